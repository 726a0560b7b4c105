"""Contests of skill, in which each try succeeds with a fixed chance."""

from collections.abc import Sequence
from fractions import Fraction

from parlour.catalog import displays
from parlour.catalog.requirements import require
from parlour.rules import Odds, Payoff, chance, choose, game


@game(show=displays.shooters)
def duel(order: Sequence[int] | None = None, *, aim: Sequence[Odds] = (Fraction(1, 4), Fraction(1, 2), 1)) -> Payoff:
    """Players shoot in turn, and one who hits picks who is out. The last one left wins.

    `aim` is each player's chance of a hit, and `order` lists those still in, the shooter first.

    Source: the truel, as in R. Toral and P. Amengual, "Distribution of winners in truel games" (2005).
    """
    players = range(len(aim))
    if order is None:
        return duel(tuple(players))
    require(0 < len(order) == len(set(order) & set(players)), "`order` must list players of `aim`, each once.")
    shooter, *others = order
    if not others:
        return [player == shooter for player in players]
    if chance({"hit": aim[shooter], "miss": 1 - aim[shooter]}) == "hit":
        others.remove(choose(others, by=shooter))
    return duel((*others, shooter))


@game(show=displays.tennis_score)
def tennis(mine: int = 0, yours: int = 0, *, p: Odds = Fraction(2, 3)) -> Payoff:
    """The chance of winning a game of tennis when each point is won with probability p.

    Source: P. K. Newton and J. B. Keller, "Probability of winning at tennis. I. Theory and data" (2005).
    """
    if max(mine, yours) >= 4 and abs(mine - yours) >= 2:
        return mine > yours
    if mine == yours >= 4:
        return tennis(3, 3)
    if chance({"won": p, "lost": 1 - p}) == "won":
        return tennis(mine + 1, yours)
    return tennis(mine, yours + 1)
