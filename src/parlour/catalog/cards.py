"""Card games."""

from collections.abc import Sequence

from parlour.catalog import displays
from parlour.catalog.requirements import require
from parlour.rules import Odds, Payoff, chance, choose, game


@game(show=displays.deck)
def higher_lower(cards: int = 9) -> Payoff:
    """Call each next card higher or lower. One wrong call loses.

    Source: Freddie Simmons, in FiveThirtyEight's Riddler of 17 August 2018.
    """
    require(cards >= 1, "`cards` must be 1 or more.")
    below = chance(range(cards))
    return call(below, cards - 1 - below)


@game(show=displays.unseen_cards)
def call(below: int, above: int) -> Payoff:
    """`below` and `above` count the unseen cards on each side of the one showing."""
    unseen = below + above
    if not unseen:
        return 1
    higher = choose(["higher", "lower"]) == "higher"
    rank = chance(range(unseen))
    return call(rank, unseen - 1 - rank) if higher == (rank >= below) else 0


def more_cards(below: int, above: int) -> set[str]:
    """A rule for higher or lower: call the side with more cards left, and either on a tie."""
    return {side for side, count in (("higher", above), ("lower", below)) if count == max(below, above)}


@game(show=displays.pile)
def giving_cards(top: int = 1, *, cards: int = 10, deck: Sequence[Odds] | None = None) -> Payoff:
    """Keep the top card and pass the turn, or give it away and move again. The value is the mover's lead.

    The deck runs from 1 to `cards`, unless `deck` lists it from the top.

    Source: Codeforces problem 859C, "Pie Rules".
    """
    require(top >= 1 and cards >= 0, "`top` counts from 1, and `cards` from 0.")
    deck = range(1, cards + 1) if deck is None else deck
    if top > len(deck):
        return 0
    if choose(["keep", "give"]) == "keep":
        return deck[top - 1] - giving_cards(top + 1)
    return giving_cards(top + 1) - deck[top - 1]


def always_keep() -> str:
    """A rule for giving cards: take what is offered."""
    return "keep"


@game(show=displays.colours)
def red_black(red: int = 26, black: int = 26) -> Payoff:
    """Draw from a shuffled deck for as long as you like: red pays 1, black costs 1.

    Source: Shepp's urn, in W. M. Boyce, "On a simple optimal stopping problem", Discrete Mathematics 5 (1973).
    """
    if red == 0 or choose(["draw", "stop"]) == "stop":
        return 0
    if chance({"red": red, "black": black}) == "red":
        return 1 + red_black(red - 1, black)
    return red_black(red, black - 1) - 1


def stop_when_ahead(red: int, black: int) -> str:
    """A rule for red and black: stop once more black cards are left than red ones."""
    return "stop" if black > red else "draw"
