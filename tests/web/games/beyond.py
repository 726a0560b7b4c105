"""Games with a condition, with parts, and with no last position."""

from math import prod

from parlour import chance, game, given


@game
def even_die():
    given((die := chance(range(1, 7))) % 2 == 0)
    return die


@game
def amoeba():
    return prod(amoeba() for _ in range(chance(range(4))))


@game
def estimated(pot=1):
    """Its pot soon outgrows the limit on the length of a number."""
    return 1 if chance("HT") == "T" else 1 + estimated(pot * 3**30)
