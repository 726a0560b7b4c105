"""All the extreme equilibria of random bimatrix games, against Gambit's enumeration in rationals."""

from fractions import Fraction
from random import Random

from contest import Contest


def matrices(size, count):
    random = Random(size)
    return [[[[random.randrange(100) for _ in range(size)] for _ in range(size)] for _ in "ab"] for _ in range(count)]


def parlour(games):
    def prepare():
        from parlour import matrix_game, solve

        def equilibria(a, b):
            found = solve(matrix_game(a, b)).equilibria
            return sorted([list(mixture.values()) for mixture in each.strategies] for each in found)

        return lambda: [equilibria(a, b) for a, b in games]

    return prepare


def gambit(games):
    def prepare():
        import pygambit

        def equilibria(a, b):
            table = pygambit.StrategicGame.from_arrays(a, b)
            found = pygambit.nash.enummixed_solve(table, rational=True).equilibria
            return sorted([[Fraction(chance) for _, chance in mixture] for mixture in each] for each in found)

        return lambda: [equilibria(a, b) for a, b in games]

    return prepare


def contest(size, count):
    games = matrices(size, count)
    title = f"All equilibria of {count} random {size} by {size} games"
    return Contest(title, {"Parlour": parlour(games), "pygambit": gambit(games)}, 3)


CONTESTS = [contest(8, 10)]
