"""What `where`, `maximum` and `minimum` return."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from parlour.base.results import Displayed, Status
from parlour.exact.algebraic import Algebraic, Point
from parlour.exact.digits import shortened
from parlour.exact.domains import Domain

LONGEST_EXACT = 80


class Roots(tuple[Point, ...], Displayed):
    """The points where a function takes a value, in order. Those found by a numerical search are floats."""

    variable: str
    """The name of the symbol."""
    target: Fraction
    """The value that was asked for."""
    stretches: Domain
    """The open intervals throughout which the function has that value. Their insides are not listed as points."""
    status: Status
    """`"exact"`, or `"conjectured"` after a numerical search."""
    caveat: str
    """What a numerical search may have missed, in whole sentences."""

    @classmethod
    def of(cls, points: Iterable[Point], variable: str, target: Fraction, stretches: Domain, caveat: str = "") -> Self:
        roots = cls(points)
        roots.variable, roots.target, roots.stretches, roots.caveat = variable, target, stretches, caveat
        roots.status = Status.CONJECTURED if caveat else Status.EXACT
        return roots

    def __bool__(self) -> bool:
        return bool(len(self) or self.stretches)

    def __repr__(self) -> str:
        return f"Roots({_listed(self)}{_stretches(self.stretches)}, status={self.status!r})"


@dataclass(frozen=True, repr=False)
class Extreme(Displayed):
    """The highest or lowest that a function gets. Numbers found by a numerical search are floats."""

    kind: str
    """`"maximum"` or `"minimum"`."""
    variable: str
    """The name of the symbol."""
    value: Point
    """A `Fraction`, an `Algebraic`, or an infinite float if there is no bound."""
    at: tuple[Point, ...]
    """Every point where the value is taken, in order. If there is none, every point where it is approached."""
    attained: bool
    """Whether the function takes the value, and does not only come ever closer to it."""
    stretches: Domain = ()
    """The open intervals throughout which the value is taken. Their insides are not listed in `at`."""
    status: Status = Status.EXACT
    """`"exact"`, or `"conjectured"` after a numerical search."""
    caveat: str = ""
    """What a numerical search may have missed, in whole sentences."""

    def __repr__(self) -> str:
        places = f"at={_listed(self.at)}{_stretches(self.stretches)}"
        return f"{self.kind.title()}({_short(self.value)}, {places}, attained={self.attained}, status={self.status!r})"


def _short(point: Point) -> str:
    if not isinstance(point, Algebraic):
        return str(point) if isinstance(point, float) else shortened(point)
    is_short = point.is_quadratic() and len(text := repr(point)) <= LONGEST_EXACT
    return text if is_short else f"{point.decimal()}..."


def _listed(points: Iterable[Point]) -> str:
    return f"[{', '.join(map(_short, points))}]"


def _stretches(stretches: Domain) -> str:
    pairs = ", ".join(f"({_short(low)}, {_short(high)})" for low, high in stretches)
    return f", stretches=[{pairs}]" if pairs else ""
