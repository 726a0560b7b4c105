"""A game from payoff matrices."""

from collections.abc import Sequence
from math import isfinite
from typing import Any

from parlour.base.errors import InputError, within
from parlour.exact.numbers import Rational, is_number, rational, simple_fraction
from parlour.exact.values import Payoffs, Utility
from parlour.formats.forms import StrategicForm
from parlour.formats.games import DataGame
from parlour.rules import Game
from parlour.rules.brief import brief


def matrix_game(a: object, b: object = None) -> Game:
    """The game in which player 0 picks a row and player 1 a column, at once. Both are numbered from 0.

    `a` holds player 0's payoffs and `b` player 1's, as NumPy arrays or lists of rows. Without `b` the game is zero-sum,
    and its value is one number. A float must stand for a simple fraction, as 0.1 and 2/3 do.
    """
    first = _matrix(a, "a")
    rows, columns = range(len(first)), range(len(first[0]))
    payoffs: list[Utility] = [first[row][column] for column in columns for row in rows]
    if b is not None:
        second = _matrix(b, "b")
        if (len(second), len(second[0])) != (len(rows), len(columns)):
            raise InputError(
                f"a is {len(rows)} by {len(columns)} and b is {len(second)} by {len(second[0])}, but they need the "
                "same shape. In both, player 0 picks the row."
            )
        payoffs = [Payoffs([first[row][column], second[row][column]]) for column in columns for row in rows]
    form = StrategicForm("Player 0 picks a row, and player 1 a column.", [rows, columns], payoffs)
    return DataGame(form, "matrix_game", "<matrix_game>")


def _matrix(given: object, name: str) -> list[list[Rational]]:
    rows = [_items(row) for row in _items(given)]
    if not rows or not all(rows):
        raise InputError(f"{name} must be a matrix, such as [[3, 0], [5, 1]], and not {brief(given)}.")
    if uneven := next((row for row in rows if len(row) != len(rows[0])), None):
        raise InputError(f"The rows of {name} need the same length, but have {len(rows[0])} and {len(uneven)} entries.")
    return [[_entry(entry, f"{name}[{i}][{j}]") for j, entry in enumerate(row)] for i, row in enumerate(rows)]


def _items(given: Any) -> Sequence[object]:
    """Nothing, if it is not a list or an array."""
    given = given.to_numpy() if hasattr(given, "to_numpy") else given
    if str(getattr(given, "dtype", "")) in ("float16", "float32"):
        given = given.astype(str).astype(float)  # as they are printed, and not with the noise of widening them
    given = given.tolist() if hasattr(given, "tolist") else given
    return given if isinstance(given, Sequence) and not isinstance(given, str | bytes) else ()


def _entry(entry: object, place: str) -> Rational:
    with within(place):
        if not is_number(entry):
            raise InputError(f"{brief(entry)} is not a number.")
        if isinstance(entry, float) and simple_fraction(entry) is None:
            raise InputError(
                f"{entry} is not a simple fraction. Round the matrix, as in `a.round(6)`."
                if isfinite(entry)
                else f"{entry} is not a finite number."
            )
        return rational(entry)
