"""Levine's hat game: strategies and their rates, searches, proofs and bounds."""

from parlour.exact.functions import symbol
from parlour.hats.bounds import bound
from parlour.hats.calculator import evaluate
from parlour.hats.operations import (
    carter,
    double_reset,
    dshift,
    embed,
    left_reset,
    limit,
    lowest_black,
    lowest_white,
    lshift,
    reyes,
    right_reset,
    rshift,
    top,
)
from parlour.hats.proofs import prove
from parlour.hats.searches import search
from parlour.hats.shared import optimal_shared
from parlour.hats.strategies import Strategy

__all__ = [
    "Strategy",
    "bound",
    "carter",
    "double_reset",
    "dshift",
    "embed",
    "evaluate",
    "left_reset",
    "limit",
    "lowest_black",
    "lowest_white",
    "lshift",
    "optimal_shared",
    "prove",
    "reyes",
    "right_reset",
    "rshift",
    "search",
    "symbol",
    "top",
]
