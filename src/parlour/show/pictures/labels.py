"""Numbers, moves and positions, short enough for a picture."""

import textwrap
from fractions import Fraction
from typing import Any

from parlour.exact.digits import decimal, in_full
from parlour.exact.values import Utility, public
from parlour.rules.brief import brief
from parlour.rules.positions import Position
from parlour.show.pictures.canvas import plain
from parlour.show.values import move_text

SHORT = 10_000
"""A fraction with smaller terms is written out."""


def number_label(worth: Utility) -> str:
    """A short fraction, or else a decimal, marked if it is rounded."""
    if isinstance(worth, tuple):
        return f"({', '.join(map(number_label, worth))})"
    number = worth if isinstance(worth, float | Fraction) else public(worth)
    if isinstance(number, float):
        return str(number)
    if max(abs(number.numerator), number.denominator) < (SHORT**2 if number.denominator == 1 else SHORT):
        return in_full(number)
    text = decimal(number, 5)
    return text if "e" not in text and Fraction(text) == number else f"~{text}"


def move_label(move: Any, longest: int = 24) -> str:
    return plain(move if isinstance(move, str) and move.strip() else move_text(move), longest).replace("\n", " ")


def position_label(position: Position, start: Position) -> str:
    """The state, and whatever else differs from the start."""
    game, state = position.game, position.state
    names = [f"{name}=" for name in game.parameters] + [""] * len(state)
    words = [name + brief(part).replace(", ", ",") for name, part in zip(names, state)]
    settings = {name: position.settings[name] for name in game.settings}
    words += [f"{name}={brief(value)}" for name, value in settings.items() if start.settings.get(name, value) != value]
    return wrapped(" ".join([game.__name__, *words] if game is not start.game or not words else words), 26, 4)


def wrapped(text: str, width: int = 80, lines: int = 3) -> str:
    text = plain(text[: width * lines + width])
    parts = textwrap.wrap(text, width, break_on_hyphens=False)
    return "\n".join(parts[:lines]) + "…" * (len(parts) > lines)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
