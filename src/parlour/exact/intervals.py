"""Interval arithmetic, with exact ends."""

from dataclasses import dataclass
from math import inf
from typing import Any, TypeAlias

from gmpy2 import mpq

from parlour.exact.numbers import Rational

End: TypeAlias = Rational | int | float
"""The only floats are `inf` and `-inf`."""
SMALLEST = 10_000
"""Rounding keeps no significant bits of a number under 2 to minus this power."""


@dataclass(frozen=True, slots=True)
class RealInterval:
    """All the real numbers from `low` to `high`. In arithmetic, a number stands for the interval that holds only it."""

    low: Any
    high: Any

    def __add__(self, other: "RealInterval | End") -> "RealInterval":
        other = around(other)
        return RealInterval(_sum(self.low, other.low), _sum(self.high, other.high))

    def __mul__(self, other: "RealInterval | End") -> "RealInterval":
        other = around(other)
        corners = [_product(one, two) for one in (self.low, self.high) for two in (other.low, other.high)]
        return RealInterval(min(corners), max(corners))

    def __neg__(self) -> "RealInterval":
        return RealInterval(-self.high, -self.low)

    def __sub__(self, other: "RealInterval | End") -> "RealInterval":
        return self + -other

    def __rsub__(self, other: End) -> "RealInterval":
        return -self + other

    def __or__(self, other: "RealInterval | End") -> "RealInterval":
        """The least interval that holds both."""
        other = around(other)
        return RealInterval(min(self.low, other.low), max(self.high, other.high))

    def __and__(self, other: "RealInterval") -> "RealInterval":
        """What two intervals that meet have in common."""
        return RealInterval(max(self.low, other.low), min(self.high, other.high))

    def __contains__(self, other: "RealInterval | End") -> bool:
        other = around(other)
        return bool(self.low <= other.low and other.high <= self.high)

    def meets(self, other: "RealInterval") -> bool:
        return bool(self.low <= other.high and other.low <= self.high)

    @property
    def is_finite(self) -> bool:
        return bool(-inf < self.low and self.high < inf)

    @property
    def width(self) -> Any:
        return _sum(self.high, -self.low)

    def rounded(self, bits: int) -> "RealInterval":
        """The ends moved outwards to so many significant bits. One that is tiny keeps none."""
        return RealInterval(_rounded_down(self.low, bits), -_rounded_down(-self.high, bits))

    __radd__ = __add__
    __rmul__ = __mul__


EVERYTHING = RealInterval(-inf, inf)
NOT_NEGATIVE = RealInterval(0, inf)
NOT_POSITIVE = RealInterval(-inf, 0)
CHANCES = RealInterval(0, 1)


def around(number: RealInterval | End) -> RealInterval:
    return number if isinstance(number, RealInterval) else RealInterval(number, number)


def _rounded_down(end: End, bits: int) -> End:
    if isinstance(end, float):
        return end
    size = end.numerator.bit_length() - end.denominator.bit_length()
    unit = mpq(2) ** (max(size, -SMALLEST) - bits)
    return mpq(end) // unit * unit


def _sum(one: Any, other: Any) -> Any:
    """gmpy2 would give an infinity of its own kind, and Python would fail to make a float of a long integer."""
    return one if isinstance(one, float) else other if isinstance(other, float) else one + other


def _product(one: Any, other: Any) -> Any:
    if not (isinstance(one, float) or isinstance(other, float)):
        return one * other
    return 0 if not (one and other) else inf if (one > 0) == (other > 0) else -inf
