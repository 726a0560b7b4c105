"""Loops through `together`, proved to 1e-12, against Shapley's iteration in plain floats."""

from fractions import Fraction
from importlib import import_module
from itertools import combinations

from contest import Contest

DIGITS = 8


def random_game(size):
    """For each position, a 3 by 3 matrix. A cell is a reward, and a weight for each position that may follow."""
    from random import Random  # here, or Parlour would watch this module's games for random draws

    rng, weight = Random(1), Fraction(9, 20)

    def cell():
        return rng.randint(-9, 9), [(rng.randrange(size), weight) for _ in range(2)]

    return [[[cell() for _ in range(3)] for _ in range(3)] for _ in range(size)]


def tug_of_war(size):
    """Biased matching pennies move a token along a line. It starts in the middle, and player 0 wins at the top."""

    def cell(x, up):
        steps = [((x + 1) % size, up), ((x - 1) % size, 1 - up)]  # the line's two ends meet at size // 2
        wins = up if x + 1 == size // 2 else 0
        return wins, [(to, p) for to, p in steps if to != size // 2]

    odds = [[Fraction(2, 3), Fraction(1, 4)], [Fraction(1, 3), Fraction(4, 5)]]
    return [[[cell(x, up) for up in row] for row in odds] for x in range(size)]


def parlour(make, size):
    def prepare():
        from parlour import chance, game, solve, together

        import_module("parlour.solver.simultaneous.float_search")
        table = make(size)

        @game
        def play(here=0):
            row, column = together(range(len(table[here])), range(len(table[here][0])))
            reward, onward = table[here][row][column]
            discount = sum(weight for _, weight in onward)
            to = onward[chance({i: weight for i, (_, weight) in enumerate(onward)})][0]
            return reward + discount * play(to)

        return lambda: f"{float(solve(play()).interval[0]):.{DIGITS}f}"

    return prepare


def matrix_value(rows):
    """With up to three moves each: the best guarantee of a pure move, or of a mixture that equalises some columns."""
    best, columns = max(map(min, rows)), list(zip(*rows))
    if best == min(map(max, columns)):
        return best
    mixtures = []
    for one, other in combinations(columns, 2):
        gaps = [a - b for a, b in zip(one, other)]
        for i, j in combinations(range(len(rows)), 2):
            if gaps[i] * gaps[j] < 0:
                mixtures.append({i: abs(gaps[j]), j: abs(gaps[i])})
    if len(rows) == len(columns) == 3:
        u, v = ([a - b for a, b in zip(columns[0], other)] for other in columns[1:])
        normal = {i: u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)}
        if min(normal.values()) > 0 or max(normal.values()) < 0:
            mixtures.append(normal)
    for x in mixtures:
        total = sum(x.values())
        best = max(best, min(sum(column[i] * p for i, p in x.items()) / total for column in columns))
    return best


def shapley(make, size):
    def prepare():
        table = [[[(float(r), [(to, float(w)) for to, w in on]) for r, on in row] for row in m] for m in make(size)]

        def work():
            values, change = [0.0] * size, 1
            while change > 1e-13:
                change = 0
                for here, matrix in enumerate(table):
                    value = matrix_value([[r + sum(w * values[to] for to, w in on) for r, on in row] for row in matrix])
                    change, values[here] = max(change, abs(value - values[here])), value
            return f"{values[0]:.{DIGITS}f}"

        return work

    return prepare


def versus(title, make, size, rounds):
    return Contest(title, {"Parlour": parlour(make, size), "Shapley's iteration, floats": shapley(make, size)}, rounds)


CONTESTS = [
    versus("A random stochastic game, 300 positions", random_game, 300, 3),
    versus("A tug of war, 60 positions", tug_of_war, 60, 2),
]
