"""The scripts that people write by hand."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product


@cache
def red_black(red, black):
    if red == 0:
        return 0
    draw = Fraction(red, red + black) * (1 + red_black(red - 1, black))
    if black:
        draw += Fraction(black, red + black) * (red_black(red, black - 1) - 1)
    return max(draw, 0)


def red_black_deck(cards):
    return red_black(cards, cards)


def higher_lower_sets(cards):
    @cache
    def call(showing, left):
        if not left:
            return Fraction(1)
        higher = sum(call(card, left - {card}) for card in left if card > showing)
        lower = sum(call(card, left - {card}) for card in left if card < showing)
        return Fraction(max(higher, lower), len(left))

    deck = frozenset(range(cards))
    return sum(call(card, deck - {card}) for card in deck) / cards


def take_away(stones):
    @cache
    def value(stones):
        return max(-value(stones - k) for k in (1, 3, 4) if k <= stones) if stones else -1

    for smaller in range(0, stones, 100):  # from the bottom up, or the stack would overflow
        value(smaller)
    return value(stones)


def longest_streak(flips):
    @cache
    def value(left, run, best):
        if not left:
            return Fraction(best)
        return (value(left - 1, run + 1, max(best, run + 1)) + value(left - 1, 0, best)) / 2

    return value(flips, 0, 0)


def shut_the_box(tiles):
    @cache
    def value(up):
        if not up:
            return Fraction(1)
        chance = Fraction(0)
        for total in range(2, 13):
            pairs = [{a, total - a} - {0} for a in range((total + 1) // 2)]
            chance += (6 - abs(total - 7)) * max((value(up - pair) for pair in pairs if pair <= up), default=0)
        return chance / 36

    return value(frozenset(range(1, tiles + 1)))


@cache
def egg_drop(floors, eggs=8):
    if floors == 0:
        return Fraction(0)
    totals = (
        floor * egg_drop(floor - 1, eggs - 1) + (floors + 1 - floor) * egg_drop(floors - floor, eggs)
        for floor in (range(1, floors + 1) if eggs > 1 else [1])
    )
    return 1 + min(totals) / (floors + 1)


@cache
def two_coins(pulls, a=1, b=1, c=1, d=1):
    if pulls == 0:
        return Fraction(0)
    first = (a * (1 + two_coins(pulls - 1, a + 1, b, c, d)) + b * two_coins(pulls - 1, a, b + 1, c, d)) / (a + b)
    second = (c * (1 + two_coins(pulls - 1, a, b, c + 1, d)) + d * two_coins(pulls - 1, a, b, c, d + 1)) / (c + d)
    return max(first, second)


def yahtzee(boxes):
    """An ending of Yahtzee. It scores dice with the catalog's function, and works out each scorecard's turn."""
    from parlour.catalog.scorecards import LOWER, UPPER, _score

    score = cache(_score)
    throws = [Counter(tuple(sorted(dice)) for dice in product(range(1, 7), repeat=n)) for n in range(6)]
    keeps = {dice: {keep for n in range(6) for keep in combinations(dice, n)} for dice in throws[5]}
    onward = {
        keep: [(tuple(sorted(keep + more)), ways) for more, ways in throws[5 - len(keep)].items()]
        for keep in set().union(*keeps.values())
    }

    @cache
    def card(free, upper, fifty):
        def filled(dice):
            joker = dice[0] == dice[4] and "yahtzee" not in free
            for box in (free & {dice[0]} or free & LOWER or free) if joker else free:
                points = score(box, dice, joker)
                reached = min(63, upper + points) if box in UPPER else upper
                bonus = 35 * (upper < 63 == reached) + 100 * (joker and fifty)
                yield points + bonus + card(free - {box}, reached, fifty or (box == "yahtzee" and points > 0))

        def thrown(keep):
            return sum(ways * values[dice] for dice, ways in onward[keep]) / 6 ** (5 - len(keep))

        if not free:
            return Fraction(0)
        values = {dice: max(filled(dice)) for dice in keeps}
        for _ in range(2):
            kept = {keep: thrown(keep) for keep in onward}
            values = {dice: max(kept[keep] for keep in keeps[dice]) for dice in keeps}
        return thrown(())

    value = card(boxes, 0, False)
    print(f"{card.cache_info().currsize:,} scorecards")
    return value


def pig(goal):
    """Value iteration in floats, in place and from the end of the game back, until nothing moves by 1e-11."""
    wins = [[[0.0] * (goal - me) + [1.0] * 6 for _ in range(goal)] for me in range(goal)]
    change = 1
    while change > 1e-11:
        change = 0
        for me in reversed(range(goal)):
            for you in reversed(range(goal)):
                row, theirs = wins[me][you], wins[you]
                for turn in reversed(range(goal - me)):
                    value = (1 - theirs[me][0] + sum(row[turn + 2 : turn + 7])) / 6
                    if turn:
                        value = max(value, 1 - theirs[me + turn][0])
                    change = max(change, abs(value - row[turn]))
                    row[turn] = value
    return wins[0][0][0]


@cache
def quicksort(n):
    if n < 2:
        return 0
    return n - 1 + Fraction(sum(quicksort(pivot) + quicksort(n - 1 - pivot) for pivot in range(n)), n)
