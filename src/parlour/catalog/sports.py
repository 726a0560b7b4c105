"""Sports in which both sides commit at once."""

from fractions import Fraction

from parlour.catalog import displays
from parlour.rules import Odds, Payoff, chance, game, together


@game(show=displays.count)
def baseball(balls: int = 0, strikes: int = 0, *, p: Odds = Fraction(1, 4)) -> Payoff:
    """Batter and pitcher choose at once. A walk scores 1, a home run 4 and a strikeout 0.

    A swing at a strike is a home run with probability p.

    Source: Jane Street's puzzle "Robot Baseball" (October 2025).
    """
    if balls >= 4:
        return 1
    if strikes >= 3:
        return 0
    bat, pitch = together(["wait", "swing"], ["ball", "strike"])
    if (bat, pitch) == ("wait", "ball"):
        return baseball(balls + 1, strikes)
    if (bat, pitch) == ("swing", "strike") and chance({True: p, False: 1 - p}):
        return 4
    return baseball(balls, strikes + 1)
