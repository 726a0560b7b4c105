"""Random games with simultaneous moves, and Shapley's value iteration on them in floats."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from parlour import chance, choose, game, together


def random_table(seed, looped):
    """For each position: its kind, and a matrix of (reward, scale, next position)."""
    from random import Random  # here, or Parlour would watch this module's games for random draws

    rng, size, table = Random(seed), 2 + seed % 4, []
    for here in range(size):
        onward = range(size) if looped else range(here + 1, size)
        scales = [0, Fraction(1, 2), Fraction(-2, 3), Fraction(1, 3)] if looped else [0, 1, -1, Fraction(1, 2)]
        kind = rng.choice(["together", "together", "chance", 0, 1]) if here else "together"
        width = rng.randint(2, 3) if kind == "together" else 1
        cells = [
            (rng.randint(-4, 4), *((rng.choice(scales), rng.choice(onward)) if onward else (0, 0))) for _ in range(9)
        ]
        table.append((kind, [cells[3 * row : 3 * row + width] for row in range(rng.randint(2, 3))]))
    return table


def random_loop(seed, size, scales):
    """A larger table. A step that is not discounted pays nothing, and one with scale 0 ends the game."""
    from random import Random

    rng, table = Random(seed), []
    for _ in range(size):
        kind = rng.choice(["together"] * 4 + ["chance", 0, 1])
        width = rng.randint(2, 3) if kind == "together" else 1
        cells = [(rng.randint(-4, 4) * (abs(s) < 1), s, rng.randrange(size)) for s in rng.choices(scales, k=9)]
        table.append((kind, [cells[3 * row : 3 * row + width] for row in range(rng.randint(2, 3))]))
    return table


def as_game(table, minimize=False, **options):
    @game(minimize=minimize, **options)
    def play(here=0):
        kind, cells = table[here]
        rows = range(len(cells))
        if kind == "together":
            row, column = together(rows, range(len(cells[0])))
        else:
            row, column = chance(rows) if kind == "chance" else choose(rows, by=kind), 0
        reward, scale, onward = cells[row][column]
        if scale < 0:
            return reward - (-scale) * play(onward)
        return reward + scale * play(onward) if scale else reward

    return play


def matrix_value(matrix):
    """The best guarantee among the mixtures that equalise some square part of the matrix."""
    best = matrix.min(axis=1).max()
    for size in range(2, min(matrix.shape) + 1):
        for rows in combinations(range(matrix.shape[0]), size):
            for columns in combinations(range(matrix.shape[1]), size):
                part = matrix[np.ix_(rows, columns)].T
                system = np.vstack([part[1:] - part[0], np.ones(size)])
                if abs(np.linalg.det(system)) > 1e-12:
                    mixture = np.linalg.solve(system, np.eye(size)[-1])
                    if mixture.min() >= 0:
                        best = max(best, (mixture @ matrix[list(rows)]).min())
    return best


def iterate(table, minimize=False, rounds=60):
    values, wish = [0.0] * len(table), -1 if minimize else 1
    for _ in range(rounds):
        before = list(values)
        for here, (kind, cells) in reversed(list(enumerate(table))):
            matrix = wish * np.array([[r + float(s) * values[to] for r, s, to in row] for row in cells])
            values[here] = wish * {"together": matrix_value, "chance": np.mean, 0: np.max, 1: np.min}[kind](matrix)
        if values == before:
            break
    return values
