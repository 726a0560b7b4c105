"""A proved interval for a game's value."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, floor, isfinite

from parlour.base.errors import InputError
from parlour.base.status import Status
from parlour.exact.numbers import fraction, is_number, rational
from parlour.solver.solution import Solution

NARROWEST = Fraction(1, 10**1000)


@dataclass(frozen=True, eq=False, repr=False)
class Bounds(Solution):
    """Player 0's payoff under perfect play is proved to lie in `interval`. There is no exact `value`."""

    value: None = field(default=None, init=False)
    status: Status = field(default=Status.BOUNDED, init=False)
    interval: tuple[Fraction, Fraction] = field()

    _kind = "a solution that is only bounded"
    _instead = "Ask for `interval`, or call `solve` without `bounded`."


def read_width(width: object) -> Fraction:
    """A float is taken as it was written, so that 1e-9 will do."""
    if isinstance(width, float) and isfinite(width):
        width = Fraction(str(width))
    if isinstance(width, bool | float) or not is_number(width) or rational(width) < NARROWEST:
        raise InputError("`bounded` is the width of the interval: a number such as 1e-9, and at least 1e-1000.")
    return fraction(rational(width))


def rounded_out(low: Fraction, high: Fraction, width: Fraction) -> tuple[Fraction, Fraction] | None:
    """An interval around these, no wider than `width`, with short decimal ends. None if these are too far apart."""
    spare, unit = width - (high - low), Fraction(1)
    if spare <= 0:
        return None
    while 2 * unit > spare:
        unit /= 10
    return floor(low / unit) * unit, ceil(high / unit) * unit
