"""The rulesets as they are stated, with no splitting, symmetry or bitboards.

Each function gives a side's moves as a mapping from names to states. Side 0 is Left. A grid is a tuple of rows.
"""

from functools import cache
from itertools import count, product

from parlour.cgt.games import Game

ROOK = [(0, 1), (1, 0), (0, -1), (-1, 0)]
QUEEN = [*ROOK, (1, 1), (1, -1), (-1, 1), (-1, -1)]


def valuer(moves):
    @cache
    def value(state):
        return Game(*([value(after) for after in moves(state, side).values()] for side in (0, 1)))

    return value


def squares(grid):
    return {(r, c): mark for r, row in enumerate(grid) for c, mark in enumerate(row)}


def marked(grid, changes):
    rows = list(grid)
    for (r, c), mark in changes.items():
        rows[r] = rows[r][:c] + mark + rows[r][c + 1 :]
    return tuple(rows)


@cache
def name(square):
    return "abcdefghijklmnopqrstuvwxyz"[square[1]] + str(square[0] + 1)


def pairs(grid, steps, first, second):
    marks = squares(grid)
    starts = [square for square, mark in marks.items() if mark == first]
    ends = [((r, c), (r + down, c + across)) for (r, c), (down, across) in product(starts, steps)]
    return [(a, b) for a, b in ends if marks.get(b) == second]


def domineering(grid, side):
    steps = [(0, 1) if side else (1, 0)]
    return {f"{name(a)}-{name(b)}": marked(grid, {a: "#", b: "#"}) for a, b in pairs(grid, steps, ".", ".")}


def cram(grid, side):
    return domineering(grid, 0) | domineering(grid, 1)


def clobber(grid, side):
    own, other = "ox" if side else "xo"
    return {f"{name(a)}-{name(b)}": marked(grid, {a: ".", b: own}) for a, b in pairs(grid, ROOK, own, other)}


def queen_moves(grid, start):
    marks = squares(grid)
    for down, across in QUEEN:
        square = start
        while marks.get(square := (square[0] + down, square[1] + across)) == ".":
            yield square


def amazons(grid, side):
    moves = {}
    for start in (square for square, mark in squares(grid).items() if mark == "xo"[side]):
        for end in queen_moves(grid, start):
            moved = marked(grid, {start: ".", end: "xo"[side]})
            for arrow in queen_moves(moved, end):
                moves[f"{name(start)}-{name(end)}/{name(arrow)}"] = marked(moved, {arrow: "#"})
    return moves


def toads_and_frogs(strip, side):
    own, other, step = ("f", "t", -1) if side else ("t", "f", 1)
    marks, moves = dict(enumerate(strip)), {}
    for at in marks:
        end = at + 2 * step if marks.get(at + step) == other else at + step
        if marks[at] == own and marks.get(end) == ".":
            moves[f"{at + 1}-{end + 1}"] = "".join((marks | {at: ".", end: own}).values())
    return moves


def colouring(edges, is_col):
    """A state has each vertex's side, or None."""

    def moves(colours, side):
        barred = side if is_col else 1 - side
        return {
            v: (*colours[:v], side, *colours[v + 1 :])
            for v, colour in enumerate(colours)
            if colour is None and not any(colours[a + b - v] == barred for a, b in edges if v in (a, b))
        }

    return moves


def remainders(code, heap):
    for taken, digit in enumerate(map(int, code.replace(".", ""))):
        rest = heap - taken
        if digit & 1 and rest == 0:
            yield (0,)
        if digit & 2 and rest > 0:
            yield (rest,)
        if digit & 4:
            yield from ((a, rest - a) for a in range(1, rest // 2 + 1))


def nim_values(code, size):
    values = []
    for heap in range(size):
        reached = {values[left[0]] ^ (values[left[1]] if left[1:] else 0) for left in remainders(code, heap)}
        values.append(next(n for n in count() if n not in reached))
    return values
