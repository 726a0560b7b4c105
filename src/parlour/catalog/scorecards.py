"""Solitaire Yahtzee."""

from collections import Counter
from itertools import combinations

from parlour.catalog import displays
from parlour.rules import Payoff, choose, game, roll

Box = int | str
Dice = tuple[int, ...]

UPPER: frozenset[Box] = frozenset(range(1, 7))
LOWER: frozenset[Box] = frozenset(
    ["three alike", "four alike", "full house", "small run", "large run", "yahtzee", "chance"]
)


@game(show=displays.scorecard)
def yahtzee(free: frozenset[Box] = UPPER | LOWER, upper: int = 0, fifty: bool = False) -> Payoff:
    """Throw five dice up to three times, and score them in a free box, until all 13 are filled. It takes minutes.

    A total of 63 in the boxes 1 to 6 earns 35 more. Five alike with the Yahtzee box filled must be played as a joker,
    and earn 100 more if that box holds 50. `upper` is the total so far in the boxes 1 to 6, up to 63.
    To solve an ending, name the boxes that are left, as in free=6,yahtzee,chance.

    Source: T. Verhoeff, "Optimal Solitaire Yahtzee Strategies" (1999), which finds 254.5896 with another joker rule.
    """
    if not free:
        return 0
    dice = _throw_three_times()
    joker = dice[0] == dice[4] and "yahtzee" not in free
    box = choose((free & {dice[0]} or free & LOWER or free) if joker else free)
    points = _score(box, dice, joker)
    reached = min(63, upper + points) if box in UPPER else upper
    bonus = 35 * (upper < 63 == reached) + 100 * (joker and fifty)
    return points + bonus + yahtzee(free - {box}, reached, fifty or (box == "yahtzee" and points > 0))


def _throw_three_times() -> Dice:
    dice = roll(5)
    for _ in range(2):
        kept = choose({keep for size in range(6) for keep in combinations(dice, size)})
        dice = tuple(sorted(kept + roll(5 - len(kept))))
    return dice


def _score(box: Box, dice: Dice, joker: bool) -> int:
    if isinstance(box, int):
        return box * dice.count(box)
    counts = sorted(Counter(dice).values())
    return {
        "three alike": sum(dice) * (counts[-1] >= 3),
        "four alike": sum(dice) * (counts[-1] >= 4),
        "full house": 25 * (joker or counts == [2, 3]),
        "small run": 30 * (joker or _has_run(dice, 4)),
        "large run": 40 * (joker or _has_run(dice, 5)),
        "yahtzee": 50 * (counts == [5]),
        "chance": sum(dice),
    }[box]


def _has_run(dice: Dice, length: int) -> bool:
    return any(set(range(low, low + length)) <= set(dice) for low in dice)
