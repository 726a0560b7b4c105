"""All extreme equilibria of a bimatrix game, as the completely labelled pairs of vertices of two polytopes.

The method is that of Avis, Rosenberg, Savani and von Stengel, "Enumeration of Nash equilibria for two-player games"
(2010). Each vertex of a player's best-reply polytope is a mixture. Its labels are the moves that it leaves out, and
the other player's best replies to it.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from math import lcm
from operator import and_
from typing import NamedTuple

from parlour.exact.numbers import ONE, ZERO, Rational

Matrix = Sequence[Sequence[Rational]]
Mixtures = tuple[list[Rational], list[Rational]]
Work = Callable[[int], None]
"""Told how many entries each pivot changes. It may raise, to give up."""
COST_A_MOVE = 40
"""To check and keep one move of an equilibrium takes as long as to change so many entries."""


class _Vertex(NamedTuple):
    weights: dict[int, int]
    """Of the moves that it plays."""
    replies: int
    """The best replies to it, as bits."""


def extreme_equilibria(a: Matrix, b: Matrix, work: Work) -> list[Mixtures]:
    """The row player gets `a` and the column player `b`. Every equilibrium is a convex combination of some of these."""
    b = list(zip(*b))
    if len(a) > len(b):
        return [(x, y) for y, x in extreme_equilibria(b, list(zip(*a)), work)]
    mine, yours = _positive(a), _positive(b)
    rows, columns = _undominated(mine, yours)
    work(len(rows) * len(columns) * (len(rows) + len(columns)))  # the ties at the first bases alone may take so long
    xs = list(_vertices(yours, columns, rows, work))
    faces = {_bits(columns): xs}
    if len(columns) > 2 * len(rows) + 4:  # the larger polytope is then best met only on the faces that matter
        faces = {}
        for x in xs:
            faces.setdefault(x.replies, []).append(x)
    found = []
    for face, group in faces.items():
        ys = list(_vertices(mine, rows, [j for j in columns if face >> j & 1], work))
        for x, y in _matches(group, ys):
            work(COST_A_MOVE * (len(a) + len(b)))
            found.append((_mixture(x, len(a)), _mixture(y, len(b))))
    return found


def _positive(matrix: Matrix) -> list[list[int]]:
    """The same preferences, in whole numbers from 1 up."""
    least, unit = min(map(min, matrix)), lcm(*(int(entry.denominator) for row in matrix for entry in row))
    return [[int((entry - least) * unit) + 1 for entry in row] for row in matrix]


def _undominated(mine: list[list[int]], yours: list[list[int]]) -> tuple[list[int], list[int]]:
    """No equilibrium plays a move that another always beats."""

    def kept(payoffs: list[list[int]], moves: list[int], against: list[int]) -> list[int]:
        return [i for i in moves if not any(all(payoffs[k][j] > payoffs[i][j] for j in against) for k in moves)]

    rows, columns, size = list(range(len(mine))), list(range(len(yours))), 0
    while size != (size := len(rows) + len(columns)):
        rows = kept(mine, rows, columns)
        columns = kept(yours, columns, rows)
    return rows, columns


def _vertices(payoffs: list[list[int]], replies: list[int], moves: list[int], work: Work) -> Iterator[_Vertex]:
    """Those of {x >= 0 : each reply's payoff against x is at most 1}, but for 0, by a walk over its bases.

    Ties are broken lexicographically, as if the polytope were simple, so a degenerate vertex may be met several times.
    Variable `k < len(moves)` is a move's weight, and the rest are the replies' slacks.
    """
    size = len(moves)
    slacks = range(size, size + len(replies))
    # Row i says: determinant * basic[i] + sum(row[j] * free[j]) = row[-1].
    start = [[*(payoffs[reply][move] for move in moves), 1] for reply in replies]
    bases, supports = {_bits(slacks)}, {_bits(slacks)}
    waiting = [(start, list(slacks), list(range(size)), 1, -1, -1)]
    while waiting:
        table, basic, free, determinant, row, column = waiting.pop()
        if row >= 0:
            work(len(table) * size)
            table, determinant = _pivot(table, row, column, determinant), table[row][column]
            basic, free = basic[:], free[:]
            basic[row], free[column] = free[column], basic[row]
        values = {variable: line[-1] for variable, line in zip(basic, table) if line[-1]}
        if (support := _bits(list(values))) not in supports:
            supports.add(support)
            weights = {moves[k]: value for k, value in values.items() if k < size}
            yield _Vertex(weights, _bits([reply for reply, k in zip(replies, slacks) if k not in values]))
        basis, places = _bits(basic), {variable: column for column, variable in enumerate(free)}
        for entering, column in places.items():
            row = _leaving(table, basic, places, column, slacks)
            if (onward := basis ^ 1 << entering ^ 1 << basic[row]) not in bases:
                bases.add(onward)
                waiting.append((table, basic, free, determinant, row, column))


def _leaving(table: list[list[int]], basic: list[int], places: dict[int, int], column: int, slacks: range) -> int:
    """The lexicographic ratio test. The polytope is bounded, so some row limits the entering variable."""
    best, least, step = -1, 1, 0
    for row, line in enumerate(table):
        if (rate := line[column]) <= 0:
            continue
        gap = line[-1] * step - least * rate
        for slack in () if gap else slacks:
            if (place := places.get(slack)) is not None:
                gap = line[place] * step - table[best][place] * rate
            else:
                gap = (basic[row] == slack) - (basic[best] == slack)
            if gap:
                break
        if gap < 0:
            best, least, step = row, line[-1], rate
    return best


def _pivot(table: list[list[int]], row: int, column: int, determinant: int) -> list[list[int]]:
    """Integer pivoting, in which each division is exact."""
    chosen, pivoted = table[row], []
    pivot = chosen[column]
    for line in table:
        factor = line[column]
        pivoted.append([(entry * pivot - factor * other) // determinant for entry, other in zip(line, chosen)])
        pivoted[-1][column] = -factor
    pivoted[row] = [*chosen[:column], determinant, *chosen[column + 1 :]]
    return pivoted


def _matches(xs: list[_Vertex], ys: list[_Vertex]) -> Iterator[tuple[_Vertex, _Vertex]]:
    """The pairs in which each plays only best replies to the other. A set of the `ys` is held as bits."""

    def among(test: Callable[[_Vertex], object]) -> int:
        return int("".join("1" if test(y) else "0" for y in reversed(ys)), 2)

    answered = {i: among(lambda y: y.replies >> i & 1) for i in {i for x in xs for i in x.weights}}  # noqa: B023
    avoiding = {j: among(lambda y: j not in y.weights) for j in {j for y in ys for j in y.weights}}  # noqa: B023
    for x in xs:
        needed = [answered[i] for i in x.weights] + [those for j, those in avoiding.items() if not x.replies >> j & 1]
        fitting = reduce(and_, needed)
        while fitting:
            yield x, ys[place := fitting.bit_length() - 1]
            fitting ^= 1 << place


def _mixture(vertex: _Vertex, count: int) -> list[Rational]:
    unit = ONE / sum(vertex.weights.values())
    return [unit * vertex.weights[move] if move in vertex.weights else ZERO for move in range(count)]


def _bits(places: Sequence[int]) -> int:
    return sum([1 << place for place in places])
