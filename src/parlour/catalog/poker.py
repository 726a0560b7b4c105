"""Games in which each player sees only their own cards."""

from parlour.catalog import displays
from parlour.catalog.requirements import require
from parlour.rules import Payoff, chance, choose, game


@game(show=displays.hands)
def kuhn(*, cards: int = 3) -> Payoff:
    """Poker with one card each, an ante of 1 and one bet of 1. The higher card wins a showdown.

    Source: H. W. Kuhn, "Simplified two-person poker", Contributions to the Theory of Games 1 (1950), 97-103.
    """
    require(isinstance(cards, int) and cards >= 2, "`cards` must be a whole number, 2 or more.")
    deck = range(1, cards + 1)
    mine = chance(deck)
    yours = chance(set(deck) - {mine})
    showdown = 1 if mine > yours else -1
    if choose(["check", "bet"], sees=mine) == "bet":
        return 1 if choose(["fold", "call"], by=1, sees=(yours, "bet")) == "fold" else 2 * showdown
    if choose(["check", "bet"], by=1, sees=(yours, "check")) == "check":
        return showdown
    return -1 if choose(["fold", "call"], sees=(mine, "check", "bet")) == "fold" else 2 * showdown
