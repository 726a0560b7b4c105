"""Temperature theory straight from the definitions, by recursion on options and with no closed forms."""

from fractions import Fraction
from functools import cache

from gmpy2 import mpq

from parlour.cgt.games import Game, from_parts

UP, STAR = from_parts(ups=1), from_parts(star=1)


def random_game(dice, depth, leaves=None):
    """Mostly hot, unless leaves are given."""
    if depth == 0 or dice.random() < 0.1:
        if leaves:
            return Game(dice.choice(leaves))
        number = Fraction(dice.randint(-8, 8), dice.choice([1, 1, 2, 4]))
        return from_parts(number, dice.choice([0, 0, 0, 1, -2]), dice.choice([0, 0, 1, 2]))
    sides = [[random_game(dice, depth - 1, leaves) for _ in range(dice.choice([1, 1, 2]))] for _ in "LR"]
    return Game(*(sides if leaves else sorted(sides, key=lambda side: -side[0].stops[0])))


def compact_games():
    numbers = [0, 3, -2, Fraction(1, 2), Fraction(-5, 4), Fraction(11, 16), Fraction(-1, 8)]
    return [from_parts(x, ups, star) for x in numbers for ups in range(-4, 5) for star in range(5)]


@cache
def is_integer(g):
    return g.number is not None and g.number.denominator == 1


@cache
def birthday(g):
    return max((1 + birthday(option) for option in g.left + g.right), default=0)


def scaffolds(g, t):
    return max(walls(x, t)[1] for x in g.left) - t, min(walls(x, t)[0] for x in g.right) + t


@cache
def temperature(g):
    """The first t at which the scaffolds meet, by bisection on a grid that is fine enough for small games."""
    low, high = mpq(-1), mpq(-1 if is_integer(g) else 127)
    while high - low > mpq(1, 2**12):
        middle = (low + high) / 2
        left, right = scaffolds(g, middle)
        low, high = (middle, high) if left > right else (low, middle)
    return high


@cache
def walls(g, t):
    return (mpq(g.number),) * 2 if is_integer(g) else scaffolds(g, min(t, temperature(g)))


@cache
def cool(g, t):
    if t > temperature(g):
        return Game(walls(g, t)[0])
    return Game([cool(x, t) - t for x in g.left], [cool(x, t) + t for x in g.right])


@cache
def heat(g, t):
    return g if g.number is not None else Game([heat(x, t) + t for x in g.left], [heat(x, t) - t for x in g.right])


@cache
def overheat(g, s, t):
    if is_integer(g):
        return sum([s if g > 0 else -s] * abs(int(g.number)), Game(0))
    return Game([overheat(x, s, t) + t for x in g.left], [overheat(x, s, t) - t for x in g.right])


def reduced(g):
    """Calistrate's construction: heat by a star, then take the star off every number."""

    @cache
    def project(g):
        if g.number is not None or (g + STAR).number is not None:
            return Game(g.stops[0])
        return Game(map(project, g.left), map(project, g.right))

    return project(heat(g, STAR))


def has_weight(g, weight):
    """Whether g is equivalent, beside a remote star, to the Norton product of the weight and up."""
    difference = g - overheat(weight, UP, 2 * UP + STAR)
    return from_parts(0, -1, 32) < difference < from_parts(0, 1, 32)
