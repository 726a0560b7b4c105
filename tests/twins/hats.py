"""The hat game straight from its definitions: strategies are lists, and every pair of towers is tried."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache


def height(s):
    return len(s).bit_length() - 1


def white(tower, position):
    return position >= 0 and tower >> position & 1


def winning_pairs(s, partner=None):
    return _winning_pairs(tuple(s), tuple(partner or s))


@lru_cache(maxsize=4)
def _winning_pairs(s, partner):
    towers = range(len(s))
    right = {position: {u for u in towers if white(u, position)} for position in {*s, *partner}}
    return frozenset((t, u) for t in towers for u in right[s[t]] if t in right[partner[u]])


def rate(s, partner=None, p=Fraction(1, 2)):
    whites = Counter(t.bit_count() + u.bit_count() for t, u in winning_pairs(s, partner))
    return sum(count * p**k * (1 - p) ** (2 * height(s) - k) for k, count in whites.items())


def embed(s, k):
    return [s[t % len(s)] for t in range(2**k)]


def _reset(a, b, lows):
    m = height(a)
    return [m + b[t >> m] if t % len(a) in lows else a[t % len(a)] for t in range(len(a) * len(b))]


def left_reset(a, b):
    return _reset(a, b, [0])


def right_reset(a, b):
    return _reset(a, b, [len(a) - 1])


def double_reset(a, b):
    return _reset(a, b, [0, len(a) - 1])


def lshift(s):
    return [height(s) if t == len(s) else s[t % len(s)] for t in range(2 * len(s))]


def rshift(s):
    return [height(s) if t == len(s) - 1 else s[t % len(s)] for t in range(2 * len(s))]


def dshift(s):
    return [height(s) + 1 if t == 3 * len(s) else answer for t, answer in enumerate(lshift(rshift(s)))]
