"""A function that is rational on each of several intervals."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from operator import itemgetter

from parlour.base.errors import InputError
from parlour.base.results import Displayed
from parlour.exact.algebraic import Algebraic, Point
from parlour.exact.digits import in_full, shortened
from parlour.exact.functions import RationalFunction
from parlour.exact.numbers import fraction, is_number, rational

Part = tuple[Point, Point, RationalFunction]


@dataclass(frozen=True, repr=False)
class Piecewise(Displayed):
    """A value with a different formula on each of several intervals. Call it at a number.

    `parts` gives the open intervals in order, each with its function. `points` gives the values where they meet.
    """

    parts: tuple[Part, ...]
    points: tuple[tuple[Fraction, Fraction], ...]

    @property
    def variable(self) -> str:
        """The name of the symbol."""
        return self.parts[0][2].variable

    def __call__(self, at: Fraction | float) -> Fraction:
        """The value at a number in the domain."""
        point = read_point(at)
        low, high, function = self.parts[max(0, bisect_right(self.parts, point, key=itemgetter(0)) - 1)]
        if low < point < high:
            return function(point)
        if point in (points := dict(self.points)):
            return points[point]
        raise outside(self.variable, point)

    def __str__(self) -> str:
        """A Python expression, which may use `sqrt(n)` and `root(function, low, high)`."""
        cases = [
            f"{in_full(value)} if {self.variable} == {in_full(point)}"
            for point, value in self.points
            if not any(high == point and _agrees(function, point, value) for _, high, function in self.parts)
        ]
        cases += [f"{function} if {self.variable} <= {_expression(high)}" for _, high, function in self.parts[:-1]]
        return " else ".join([*cases, str(self.parts[-1][2])])

    __repr__ = __str__


def joined(parts: Iterable[Part], points: Mapping[Fraction, Fraction]) -> RationalFunction | Piecewise:
    """The parts as one function, with equal neighbours merged."""
    merged: list[Part] = []
    for low, high, function in parts:
        jumps = isinstance(low, Fraction) and low in points and not _agrees(function, low, points[low])
        if merged and merged[-1][1:] == (low, function) and not jumps:
            low = merged.pop()[0]
        merged.append((low, high, function))
    kept = tuple((high, points[high]) for _, high, _ in merged if isinstance(high, Fraction) and high in points)
    return Piecewise(tuple(merged), kept) if kept or len({part[2] for part in merged}) > 1 else merged[0][2]


def _agrees(function: RationalFunction, point: Fraction, value: Fraction) -> bool:
    return bool(RationalFunction(function.denominator)(point)) and function(point) == value


def read_point(at: object) -> Fraction:
    if not is_number(at):
        raise InputError(f"Expected a number, not a {type(at).__name__}.")
    return fraction(rational(at))


def outside(variable: str, point: Fraction) -> InputError:
    return InputError(
        f"{variable} = {shortened(point)} is outside the domain, where every weight is positive. "
        f"Solve the game with {variable} set to that number."
    )


def point_text(point: Point) -> str:
    return str(point) if isinstance(point, Algebraic | float) else in_full(point)


def _expression(point: Point) -> str:
    if not isinstance(point, Algebraic) or len(point.polynomial) == 3:
        return point_text(point)
    low, high = map(in_full, point.interval)
    return f"root(lambda x: {RationalFunction(point.polynomial, variable='x')}, {low}, {high})"
