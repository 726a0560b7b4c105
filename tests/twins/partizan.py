"""Short games straight from the definitions. A form is a pair of frozensets of forms, and nothing is compact."""

from fractions import Fraction
from functools import cache

from parlour.cgt.games import Game


def form(left=(), right=()):
    return frozenset(left), frozenset(right)


ZERO = form()


@cache
def leq(g, h):
    return not any(leq(h, option) for option in g[0]) and not any(leq(option, g) for option in h[1])


@cache
def negate(g):
    return form(map(negate, g[1]), map(negate, g[0]))


@cache
def add(g, h):
    return canonical(form(*([*(add(x, h) for x in g[side]), *(add(g, y) for y in h[side])] for side in (0, 1))))


@cache
def canonical(g):
    g = form(map(canonical, g[0]), map(canonical, g[1]))
    while (simpler := negate(simpler_for_left(negate(simpler_for_left(g))))) != g:
        g = simpler
    return g


def simpler_for_left(g):
    best = {x for x in g[0] if not any(x != y and leq(x, y) for y in g[0])}
    replies = {x: next((reply for reply in x[1] if leq(reply, g)), None) for x in best}
    return form([y for x, reply in replies.items() for y in (reply[0] if reply else [x])], g[1])


@cache
def number(x):
    x = Fraction(x)
    if x.denominator > 1:
        return form([number(x - Fraction(1, x.denominator))], [number(x + Fraction(1, x.denominator))])
    return form([number(x - 1)] if x > 0 else [], [number(x + 1)] if x < 0 else [])


@cache
def nimber(n):
    return form(*[list(map(nimber, range(n)))] * 2)


def random_form(dice, depth):
    """Numbers and nimbers at the leaves. One form in three has only nimbers there, and so is infinitesimal."""

    def grow(depth, small):
        if depth == 0 or dice.random() < 0.15:
            leaf = number(0 if small else Fraction(dice.randint(-4, 4), dice.choice([1, 1, 2, 4])))
            return add(leaf, nimber(dice.choice([0, 0, 0, 1, 2])))
        return form(*([grow(depth - 1, small) for _ in range(dice.choice([1, 1, 2, 3]))] for _ in "LR"))

    return grow(depth, dice.random() < 1 / 3)


def to_game(g):
    built = cache(lambda g: Game(map(built, g[0]), map(built, g[1])))
    return built(g)


def to_form(game):
    built = cache(lambda game: form(map(built, game.left), map(built, game.right)))
    return built(game)
