"""One simultaneous move, as a matrix game in which the row player maximises."""

from collections.abc import Sequence
from operator import mul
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


def on_supports(rows: Matrix, x: Sequence[object], y: Sequence[object]) -> tuple[Rational, Mixture, Mixture] | None:
    """The optimum, if it mixes the same moves as these mixtures. Checking that is quicker than a linear program."""
    mine, yours = [i for i, p in enumerate(x) if p], [j for j, q in enumerate(y) if q]
    if len(mine) != len(yours):
        return None
    square = [[rows[i][j] for j in yours] for i in mine]
    if not ((top := _equalising(list(zip(*square)))) and (left := _equalising(square))):
        return None
    value = sum(map(mul, square[0], left), ZERO)
    if any(sum(rows[i][j] * p for i, p in zip(mine, top)) < value for j, q in enumerate(y) if not q):
        return None
    if any(sum(rows[i][j] * q for j, q in zip(yours, left)) > value for i, p in enumerate(x) if not p):
        return None
    return value, _padded(top, mine, len(x)), _padded(left, yours, len(y))


def _equalising(square: Matrix) -> Mixture | None:
    """The mixture of the columns that makes all rows worth the same, if there is just one."""
    pending, solved = [[a - b for a, b in zip(row, square[0])] for row in square[1:]], []
    while pending:
        if (chosen := next((i for i, row in enumerate(pending) if row[0]), None)) is None:
            return None
        pivot, *rest = pending.pop(chosen)
        solved.append(terms := [-a / pivot for a in rest])
        pending = [[a + row[0] * term for a, term in zip(row[1:], terms)] for row in pending]
    weights = [ONE]
    for terms in reversed(solved):
        weights.insert(0, sum(map(mul, terms, weights), ZERO))
    return _normalised(weights) if min(weights) >= 0 else None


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


def simplest(number: Rational, limit: int) -> Rational:
    """The last convergent of its continued fraction whose denominator is within a limit."""
    top, bottom = int(number.numerator), int(number.denominator)
    (p, q), (before_p, before_q) = (1, 0), (0, 1)
    while bottom:
        whole, rest = divmod(top, bottom)
        if before_q + whole * q > limit:
            break
        top, bottom, p, q, before_p, before_q = bottom, rest, before_p + whole * p, before_q + whole * q, p, q
    return Rational(p, q)


def simplified(mixture: Mixture, limit: int) -> Mixture:
    """A nearby mixture in simple fractions."""
    weights = [simplest(chance, limit) for chance in mixture]
    return _normalised(weights) if any(weights) else mixture


def rounded(mixture: Mixture, unit: Rational) -> Mixture:
    """A nearby mixture in multiples of a unit."""
    chances = [round(chance / unit) * unit for chance in mixture]
    chances[chances.index(max(chances))] += 1 - sum(chances)
    return chances if min(chances) >= 0 else mixture


def _normalised(weights: Mixture) -> Mixture:
    total = sum(weights, ZERO)
    return [weight / total for weight in weights]


def gap(low: Utility, high: Utility) -> Utility:
    """The width of an interval whose ends may be infinite."""
    if low == high:
        return ZERO
    return GAIN if isinstance(low, Infinite) or isinstance(high, Infinite) else finite(high) - finite(low)
