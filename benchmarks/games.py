"""Games that only the benchmarks need."""

import random
from collections import Counter
from functools import cache
from itertools import product

from parlour import chance, choose, game


@game
def higher_lower_sets(cards):
    """Higher or lower as one first writes it, remembering exactly which cards are left."""
    deck = frozenset(range(cards))
    card = chance(deck)
    return call(card, deck - {card})


@game
def call(showing, left):
    if not left:
        return 1
    higher = choose(["higher", "lower"]) == "higher"
    card = chance(left)
    return call(card, left - {card}) if (card > showing) == higher else 0


@game
def take_away(stones):
    return -take_away(stones - choose(k for k in (1, 3, 4) if k <= stones)) if stones else -1


@game
def longest_streak(flips=100):
    """One trial of a simulation."""
    best = run = 0
    for _ in range(flips):
        run = run + 1 if random.choice("HT") == "H" else 0
        best = max(best, run)
    return best


@game
def chase(a=0, b=50, *, n=100):
    """Two dice wander round a ring of players until they meet. It is problem 227 of Project Euler."""
    if a == b:
        return 0
    step = {1: -1, 6: 1}
    return 1 + chase((a + step.get(die(), 0)) % n, (b + step.get(die(), 0)) % n)


# The engine was not tuned on the next three.


@game
def shut_the_box(tiles):
    """Throw two dice, and shut one tile or two that make their sum. Can they all be shut?"""
    return shut(frozenset(range(1, tiles + 1)))


@game
def shut(up):
    if not up:
        return 1
    total = die() + die()
    moves = [(a, total - a) for a in range(total // 2 + 1) if (a == 0 or a in up) and total - a in up and 2 * a < total]
    return shut(up - set(choose(moves))) if moves else 0


@game(minimize=True)
def egg_drop(floors, eggs=8):
    """The expected drops to find the highest safe floor, which is equally likely to be any from 0 up."""
    if floors == 0:
        return 0
    floor = choose(range(1, floors + 1)) if eggs > 1 else 1
    if chance({"breaks": floor, "holds": floors + 1 - floor}) == "breaks":
        return 1 + egg_drop(floor - 1, eggs - 1)
    return 1 + egg_drop(floors - floor, eggs)


@game
def two_coins(pulls, heads=(0, 0), tails=(0, 0)):
    """Flip either of two coins of unknown bias, for as many heads as you can get."""
    if pulls == 0:
        return 0
    coin = choose([0, 1])
    if chance({True: heads[coin] + 1, False: tails[coin] + 1}):
        return 1 + two_coins(pulls - 1, (heads[0] + 1 - coin, heads[1] + coin), tails)
    return two_coins(pulls - 1, heads, (tails[0] + 1 - coin, tails[1] + coin))


TERRITORIES = (22, 8, 2, 2, 2, 7, 1, 1, 3, 1, 2, 3, 5, 1)


def die():
    return chance(range(1, 7))


@game
def conquest(army, held=TERRITORIES):
    """An army in Risk takes a row of territories, leaving one piece in each, with every die thrown as at the table."""
    if held[0] == 0:
        return conquest(army - 1, held[1:]) if held[1:] else 1
    if army <= 1:
        return 0
    red = sorted((die() for _ in range(min(3, army - 1))), reverse=True)
    white = sorted((die() for _ in range(min(2, held[0]))), reverse=True)
    won = [mine > theirs for mine, theirs in zip(red, white)]
    return conquest(army - won.count(False), (held[0] - sum(won), *held[1:]))


@cache
def losses(red, white):
    """How many throws of so many dice give each pair of losses."""
    table = Counter()
    for dice in product(range(6), repeat=red + white):
        won = [mine > theirs for mine, theirs in zip(sorted(dice[:red])[::-1], sorted(dice[red:])[::-1])]
        table[won.count(False), sum(won)] += 1
    return dict(table)


@game
def conquest_by_table(army, held=TERRITORIES):
    """The same, with the losses of a round counted by hand."""
    if held[0] == 0:
        return conquest_by_table(army - 1, held[1:]) if held[1:] else 1
    if army <= 1:
        return 0
    mine, theirs = chance(losses(min(3, army - 1), min(2, held[0])))
    return conquest_by_table(army - mine, (held[0] - theirs, *held[1:]))


@game
def quicksort(n):
    if n < 2:
        return 0
    pivot = chance(range(n))
    return n - 1 + quicksort(pivot) + quicksort(n - 1 - pivot)
