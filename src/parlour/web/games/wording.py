"""Text that the pages of a game share."""

from collections.abc import Iterable, Sequence
from typing import Any

from parlour.exact.values import Value
from parlour.rules import Position
from parlour.rules.brief import call_text
from parlour.show.matches import amount_text
from parlour.show.values import decimal_text, exact_text, move_text, value_text

PAGE = 100
"""Moves listed at a time."""
LISTED = 12


def compact(value: Value) -> str:
    """A value for a table: only its decimal, if the fraction is long."""
    text = value_text(value)
    return text if len(text) <= 50 else f"~ {decimal_text(value)}"


def chance_text(chance: Value) -> str:
    text = exact_text(chance)
    return text if len(text) <= 25 else f"~ {decimal_text(chance)}"


def between(low: Any, high: Any) -> str:
    """Proved bounds, which are equal for an exact value."""
    if low == high:
        return compact(low)
    if isinstance(low, tuple):
        return f"({', '.join(map(between, low, high))})"
    return amount_text((min(low, high), max(low, high)))


def where(position: Position, so_far: Sequence[Any] = (), swapped: bool = False) -> str:
    after = f" after {listed(so_far)}" if so_far else ""
    return f"{call_text(position.game, position.state)}{after}{', seats swapped' * swapped}"


def listed(moves: Sequence[Any], joint: str = ", ") -> str:
    return joint.join([*map(move_text, moves[:LISTED]), *["..."] * (len(moves) > LISTED)])


def mixture_text(chances: Iterable[tuple[Any, Value]]) -> str:
    played = [f"{move_text(move)}: {chance_text(chance)}" for move, chance in chances if chance]
    return ", ".join([*played[:LISTED], *["..."] * (len(played) > LISTED)])


def window(count: int, first: int) -> range:
    """The indices of the page of moves that holds `first`, or else of the last."""
    start = min(first, max(0, count - 1)) // PAGE * PAGE
    return range(start, min(count, start + PAGE))
