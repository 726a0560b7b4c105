"""One simultaneous move, as a matrix game in which the row player maximises."""

from collections.abc import Sequence
from typing import cast

from parlour.exact.numbers import ONE, ZERO, Rational
from parlour.exact.programs import Matrix, solve_matrix
from parlour.exact.values import GAIN, LOSS, Infinite, OppositeInfinitiesError, Utility, finite, mean

Mixture = list[Rational]
Rows = Sequence[Sequence[Utility]]


def pure(move: int, count: int) -> Mixture:
    return [ONE if other == move else ZERO for other in range(count)]


def optimum(rows: Rows) -> tuple[Utility, Mixture, Mixture]:
    """The value, and an optimal mixture of the rows and of the columns."""
    floors, ceilings = list(map(min, rows)), list(map(max, zip(*rows)))
    floor, ceiling = max(floors), min(ceilings)
    if floor == ceiling:
        return floor, pure(floors.index(floor), len(floors)), pure(ceilings.index(ceiling), len(ceilings))
    if any(low is LOSS for low in floors) or any(high is GAIN for high in ceilings):
        return _with_infinities(rows)
    numbers = cast(Matrix, rows)  # no entry is infinite, past the test above
    if len(floors) == len(ceilings) == 2:
        (a, b), (c, d) = numbers
        spread = a - b - c + d
        top, left = (d - c) / spread, (d - b) / spread
        return c + top * (a - c), [top, 1 - top], [left, 1 - left]
    return solve_matrix(numbers)


def _with_infinities(rows: Rows) -> tuple[Utility, Mixture, Mixture]:
    """Neither player risks an infinite loss. Raise if what is left has no optimum that holds in the whole game."""
    columns = list(zip(*rows))
    mine = [i for i, row in enumerate(rows) if min(row) is not LOSS]
    yours = [j for j, column in enumerate(columns) if max(column) is not GAIN]
    if mine and yours:
        value, x, y = optimum([[rows[i][j] for j in yours] for i in mine])
    elif mine or yours:
        value = GAIN if mine else LOSS
        mine, yours = mine or [0], yours or [0]
        x, y = [ONE / len(mine)] * len(mine), [ONE / len(yours)] * len(yours)
    else:
        raise OppositeInfinitiesError
    x, y = _padded(x, mine, len(rows)), _padded(y, yours, len(columns))
    if value is not LOSS and any(mean(column, x) < value for column in columns):
        raise OppositeInfinitiesError
    if value is not GAIN and any(mean(row, y) > value for row in rows):
        raise OppositeInfinitiesError
    return value, x, y


def _padded(mixture: Mixture, moves: list[int], count: int) -> Mixture:
    chances = dict(zip(moves, mixture))
    return [chances.get(move, ZERO) for move in range(count)]


def gap(low: Utility, high: Utility) -> Utility:
    """The width of an interval whose ends may be infinite."""
    if low == high:
        return ZERO
    return GAIN if isinstance(low, Infinite) or isinstance(high, Infinite) else finite(high) - finite(low)
