"""Penney's game and its variants: races between patterns of coin flips, cards or spins."""

from parlour.penney.openings import first
from parlour.penney.races import race, roulette
from parlour.penney.replies import reply
from parlour.penney.scoring import score
from parlour.penney.tables import table
from parlour.penney.tricks import card_table, cards

__all__ = ["card_table", "cards", "first", "race", "reply", "roulette", "score", "table"]
