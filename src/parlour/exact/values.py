"""Payoffs and values: a rational, an infinity, or one of those for each player."""

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import product
from typing import Any, Protocol, TypeAlias, TypeVar, overload

from parlour.exact.numbers import ONE, ZERO, Rational, fraction

Number: TypeAlias = Fraction | float
"""An exact number as users get it. The only floats are `math.inf` and `-math.inf`, for a total that has no bound."""
Value: TypeAlias = Number | tuple[Number, ...]
"""Player 0's payoff as users get it, or a tuple with one for each player."""
_Share = TypeVar("_Share")


class Utility(Protocol):
    """A payoff or a value inside the solver: an `mpq`, an `Infinite`, a function of a symbol, or a `Payoffs`."""

    def __add__(self, other: Any, /) -> "Utility": ...
    def __mul__(self, factor: Any, /) -> "Utility": ...
    def __truediv__(self, divisor: Any, /) -> "Utility": ...
    def __neg__(self) -> "Utility": ...
    def __lt__(self, other: Any, /) -> bool: ...
    def __gt__(self, other: Any, /) -> bool: ...
    def __hash__(self) -> int: ...


Interval: TypeAlias = tuple[Utility, Utility]
"""Proved bounds on a utility. The two are equal where it is exact."""


class OppositeInfinitiesError(ArithmeticError):
    """An infinite gain was added to an infinite loss."""


class Infinite:
    """A total that grows without bound. A float infinity would turn the rationals it met into floats."""

    __slots__ = ("sign",)

    def __init__(self, sign: int) -> None:
        self.sign = sign

    def __add__(self, other: Utility) -> "Infinite":
        if other is -self:
            raise OppositeInfinitiesError
        return self

    def __mul__(self, factor: Rational | int) -> "Infinite":
        return self if factor > 0 else -self

    def __neg__(self) -> "Infinite":
        return LOSS if self is GAIN else GAIN

    def __lt__(self, other: Utility) -> bool:
        return self is LOSS and other is not LOSS

    def __gt__(self, other: Utility) -> bool:
        return self is GAIN and other is not GAIN

    def __repr__(self) -> str:
        return "inf" if self is GAIN else "-inf"

    __radd__ = __add__
    __rmul__ = __truediv__ = __mul__


GAIN = Infinite(1)
LOSS = Infinite(-1)


class Payoffs(tuple[Utility, ...]):
    """One number for each player, with the arithmetic of a vector."""

    __slots__ = ()

    def __add__(self, other: "Payoffs") -> "Payoffs":  # type: ignore[override]
        return Payoffs([mine + theirs for mine, theirs in zip(self, other, strict=True)])

    def __mul__(self, factor: Rational) -> "Payoffs":  # type: ignore[override]
        return Payoffs([share * factor for share in self])

    def __neg__(self) -> "Payoffs":
        return self * -ONE

    def __truediv__(self, divisor: Rational) -> "Payoffs":
        return Payoffs([share / divisor for share in self])


def shares(utility: _Share | tuple[_Share, ...]) -> tuple[_Share, ...]:
    """Each player's number, or the only one."""
    return utility if isinstance(utility, tuple) else (utility,)


@overload
def entry(utility: Value, player: int) -> Number: ...
@overload
def entry(utility: Utility, player: int) -> Utility: ...
def entry(utility: object, player: int) -> object:
    """A player's number, or else the only one. Unlike `share`, it never negates."""
    return shares(utility)[player if isinstance(utility, tuple) else 0]


def finite(utility: Utility) -> Rational:
    """One number that the caller knows to be finite. A function of a symbol has the same arithmetic, and passes too."""
    return utility  # type: ignore[return-value]


def share(utility: Utility, player: int) -> Utility:
    """A player's own number. Where there is only one, player 1's is its negative."""
    return shares(utility)[player] if isinstance(utility, tuple) else -utility if player else utility


@overload
def mean(utilities: Iterable[Rational], chances: Iterable[Rational]) -> Rational: ...
@overload
def mean(utilities: Iterable[Utility], chances: Iterable[Rational]) -> Utility: ...
def mean(utilities: Iterable[Utility], chances: Iterable[Rational]) -> Utility:
    """The expected utility. An infinite one that has no chance does not count."""
    nothing: Utility = ZERO
    return sum((utility * chance for utility, chance in zip(utilities, chances) if chance), nothing)


def joint(mixtures: Iterable[Iterable[Rational]]) -> list[Rational]:
    """The chance of each combination of independent picks, with the last changing fastest."""
    return [math.prod(chances, start=ONE) for chances in product(*mixtures)]


def public(utility: Utility) -> Value:
    """A utility as users get it."""
    return tuple(map(public_number, utility)) if isinstance(utility, Payoffs) else public_number(utility)


def public_number(utility: Utility) -> Number:
    """One player's utility as users get it."""
    return math.inf * utility.sign if isinstance(utility, Infinite) else fraction(finite(utility))
