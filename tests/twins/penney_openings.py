"""Replies and openings the plain way: Conway's formula on strings, and every pair tried."""

from functools import cache
from itertools import product
from math import prod

from gmpy2 import mpq

COIN = {"H": 1, "T": 1}


def patterns(k, weights=COIN):
    return ["".join(faces) for faces in product(weights, repeat=k)]


def overlap(a, b, weights):
    return _overlap(a, b, tuple(weights.items()))


@cache
def _overlap(a, b, pairs):
    weights = dict(pairs)
    total = sum(weights.values())
    shared = [b[:n] for n in range(1, len(b) + 1) if a[-n:] == b[:n]]
    return sum(mpq(total ** len(piece), prod(map(weights.get, piece))) for piece in shared)


def beats(a, b, weights=COIN):
    ours = overlap(b, b, weights) - overlap(b, a, weights)
    return ours / (ours + overlap(a, a, weights) - overlap(a, b, weights))


def greatest(scores):
    most = max(scores.values())
    return most, tuple(name for name, score in scores.items() if score == most)


def best_replies(a, weights=COIN):
    return greatest({b: beats(b, a, weights) for b in patterns(len(a), weights) if b != a})


def best_openings(k, weights=COIN):
    return greatest({a: 1 - best_replies(a, weights)[0] for a in patterns(k, weights)})


def best_coin_openings(openings):
    """The kernel's twin, which tries two replies to each opening."""
    return greatest({a: min(beats(a, x + a[:-1]) for x in COIN if x + a[:-1] != a) for a in openings})


def random_weights(random, most=3):
    return {face: random.randint(1, 9) for face in "ABCD"[: random.randint(2, most)]}
