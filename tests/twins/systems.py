"""Seeded random games that add and multiply calls, and their values by plain iteration or by listing every play.

A game is a list of positions. Each is `(kind, options)`: "max", "min", or the weights of a draw. An option is a number,
or `(shape, calls)`.
"""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

from parlour import chance, choose, game

SHAPES = {
    "all": prod,
    "any": lambda xs: 1 - prod(1 - x for x in xs),
    "mean": lambda xs: sum(xs) * Fraction(1, len(xs)),
    "majority": lambda xs: xs[0] * xs[1] + xs[1] * xs[2] + xs[2] * xs[0] - 2 * xs[0] * xs[1] * xs[2],
    "count": lambda xs: 1 + sum(xs),
    "grow": lambda xs: Fraction(1, 5) + 2 * prod(xs),
    "cost": lambda xs: sum(xs) - 3,
    "gap": lambda xs: xs[0] - 2 * prod(xs[1:]),
}


def random_system(seed, shapes, *, size, loops=True, choices=0.0, payoffs=(0, 1, Fraction(1, 2)), ends=0.4):
    rng = Random(seed)

    def option(position):
        onward = range(size) if loops else range(position + 1, size)
        if not onward or rng.random() < ends:
            return rng.choice(payoffs)
        shape = rng.choice(shapes)
        return shape, tuple(rng.choice(onward) for _ in range(3 if shape == "majority" else rng.choice([2, 2, 3])))

    def position(number):
        options = tuple(option(number) for _ in range(rng.choice([2, 3])))
        chooses = rng.random() < choices
        return rng.choice(["max", "min"]) if chooses else tuple(rng.randint(1, 4) for _ in options), options

    return [position(number) for number in range(size)]


def as_game(system, **options):
    @game(**options)
    def rules(position=0):
        kind, moves = system[position]
        if isinstance(kind, str):
            move = moves[choose(range(len(moves)), by=int(kind == "min"))]
        else:
            move = moves[chance(dict(enumerate(kind)))]
        return SHAPES[move[0]]([rules(call) for call in move[1]]) if isinstance(move, tuple) else move

    return rules


def iterated(system, start=0.0, rounds=3000):
    """The values after so many rounds, and how much the last round moved them."""
    values = before = [start] * len(system)
    for _ in range(rounds):
        before, values = values, []
        for kind, moves in system:
            worths = [SHAPES[m[0]]([before[call] for call in m[1]]) if isinstance(m, tuple) else m for m in moves]
            mean = isinstance(kind, tuple) and sum(w * x for w, x in zip(kind, worths)) / (sum(kind) + 0 * start)
            values.append(max(worths) if kind == "max" else min(worths) if kind == "min" else mean)
        if values == before or max(map(abs, values)) > 1e30:
            break
    return values, max(abs(one - other) for one, other in zip(values, before))


def distributions(system):
    """Of each position of a game without loops or choices."""
    found = {}
    for number, (weights, moves) in reversed(list(enumerate(system))):
        found[number] = chances = Counter()
        for weight, move in zip(weights, moves):
            shape, calls = (SHAPES[move[0]], move[1]) if isinstance(move, tuple) else (lambda _, move=move: move, ())
            for plays in product(*(found[call].items() for call in calls)):
                chances[shape([x for x, _ in plays])] += Fraction(weight, sum(weights)) * prod(p for _, p in plays)
    return found
