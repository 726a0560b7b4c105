"""Dice games."""

from parlour.catalog import displays
from parlour.rules import Payoff, chance, choose, game


@game(show=displays.race_to_goal)
def pig(me: int = 0, you: int = 0, turn: int = 0, *, goal: int = 100) -> Payoff:
    """Roll to add to the turn's total, or hold to bank it; a 1 loses it. First to the goal wins.

    Source: T. W. Neller and C. G. M. Presser, "Optimal Play of the Dice Game Pig", The UMAP Journal 25 (2004).
    """
    if me + turn >= goal:
        return 1
    if turn and choose(["roll", "hold"]) == "hold":
        return 1 - pig(you, me + turn, 0)
    die = chance(range(1, 7))
    return 1 - pig(you, me, 0) if die == 1 else pig(me, you, turn + die)


@game(minimize=True, show=displays.solo_race)
def pig_solo(bank: int = 0, turn: int = 0, *, goal: int = 100) -> Payoff:
    """Reach the goal at Pig in as few turns as you can.

    Source: T. W. Neller, "Average Pig Turns", Nifty Assignments (2010), which plays it by a fixed rule.
    """
    if bank + turn >= goal:
        return 1
    if turn and choose(["roll", "hold"]) == "hold":
        return 1 + pig_solo(bank + turn, 0)
    die = chance(range(1, 7))
    return 1 + pig_solo(bank, 0) if die == 1 else pig_solo(bank, turn + die)


def hold_at_20(turn: int) -> str:
    """A rule for Pig: from 20 on, one more roll adds nothing on average."""
    return "hold" if turn >= 20 else "roll"


def hold_at_25(turn: int) -> str:
    """A rule for Pig, a little bolder."""
    return "hold" if turn >= 25 else "roll"
