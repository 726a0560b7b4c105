"""Where two components' merits cross, under a formula that is piecewise linear in a weight w."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple, TypeAlias

from parlour.base.errors import InputError, LimitError

Merit: TypeAlias = "_Affine | Fraction"

MOST_BENDS = 100
MOST_CROSSINGS = 50_000


class Segment(NamedTuple):
    """`level + slope * w` from `start` to `end`. None is no end."""

    start: Fraction | None
    end: Fraction | None
    slope: Fraction
    level: Fraction


@dataclass
class _Span:
    """The weights for which every comparison so far comes out as it does just above `start`."""

    start: Fraction | None
    end: Fraction | None


class _Affine:
    """A value that varies with w. Comparing it cuts its span short where the answer would change."""

    def __init__(self, span: _Span, slope: Fraction, level: Fraction) -> None:
        self.span, self.slope, self.level = span, slope, level

    def _like(self, slope: Fraction, level: Fraction) -> Merit:
        return _Affine(self.span, slope, level) if slope else level

    def __add__(self, other: Merit) -> Merit:
        slope, level = _terms(other)
        return self._like(self.slope + slope, self.level + level)

    def __mul__(self, other: "Merit | int") -> Merit:
        if isinstance(other, _Affine):
            raise _curved("multiplies w by w")
        return self._like(self.slope * other, self.level * other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Merit:
        return self * -1

    def __pos__(self) -> Merit:
        return self

    def __sub__(self, other: Merit) -> Merit:
        return self + -other

    def __rsub__(self, other: Merit) -> Merit:
        return -self + other

    def __truediv__(self, other: Merit) -> Merit:
        return self * (1 / other)

    def __rtruediv__(self, other: object) -> Merit:
        raise _curved("divides by w")

    def __pow__(self, exponent: int) -> Merit:
        if exponent not in (0, 1):
            raise _curved("raises w to a power")
        return self if exponent else Fraction(1)

    def __abs__(self) -> Merit:
        return max(self, -self)

    def __gt__(self, other: Merit) -> bool:
        slope, level = _terms(self - other)
        if not slope:
            return level > 0
        root, span = -level / slope, self.span
        if span.start is not None and root <= span.start:
            return slope > 0
        span.end = root if span.end is None else min(span.end, root)
        return slope < 0

    def __lt__(self, other: Merit) -> bool:
        return -self > -other


def _terms(value: Merit) -> tuple[Fraction, Fraction]:
    return (value.slope, value.level) if isinstance(value, _Affine) else (Fraction(), value)


def _curved(cause: str) -> InputError:
    return InputError(f"The rule must be piecewise linear in w, as t - w*a and max(t, w*a) are, but it {cause}.")


def segments(merit: Callable[[_Affine], Merit], low: Fraction | None, high: Fraction | None) -> tuple[Segment, ...]:
    """A function of w as straight pieces. It is worked out once for each, on a line in place of a number."""
    found: list[Segment] = []
    while len(found) <= MOST_BENDS:
        span = _Span(low, high)
        terms = _terms(merit(_Affine(span, Fraction(1), Fraction())))
        found.append(Segment(low, span.end, *terms))
        if span.end == high:
            return tuple(found)
        low = span.end
    raise LimitError(f"The rule may bend at most {MOST_BENDS} times as w varies.")


def crossings(merits: Iterable[tuple[Segment, ...]]) -> set[Fraction]:
    """Each weight at which two merits meet or part."""
    found: set[Fraction] = set()
    for ours, theirs in combinations(set(merits), 2):
        found.update(_meetings(ours, theirs))
        if len(found) > MOST_CROSSINGS:
            raise LimitError(f"There are over {MOST_CROSSINGS:,} crossings. Use a smaller pool or range of weights.")
    return found


def _meetings(ours: tuple[Segment, ...], theirs: tuple[Segment, ...]) -> Iterator[Fraction]:
    i = j = 0
    while i < len(ours) and j < len(theirs):
        a, b = ours[i], theirs[j]
        if a.slope != b.slope:
            w = (b.level - a.level) / (a.slope - b.slope)
            if all((s.start is None or s.start <= w) and (s.end is None or w <= s.end) for s in (a, b)):
                yield w
        if a.end is not None and (b.end is None or a.end < b.end):
            i += 1
        else:
            j += 1
