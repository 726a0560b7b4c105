"""A state as a person would see it: lines of text and rows of cells, some of which stand for moves."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from parlour.base.errors import RulesError
from parlour.rules.brief import brief
from parlour.show.values import move_text

MOST_CELLS = 2500
LONGEST_TEXT = 10_000
LONGEST_CELL = 40
_BLANK = {"", ".", "_", "·", "-"}
_LOOKS = {
    "die": re.compile("[⚀-⚅]"),
    "red card": re.compile(r"\w{0,4}[♥♦]"),
    "card": re.compile(r"\w{0,4}[♠♣]"),
    "back": re.compile("▒"),
    "first": re.compile("[Xx●]"),
    "second": re.compile("[Oo○]"),
    "word": re.compile(r".{4,}", re.DOTALL),
}


class Cell(NamedTuple):
    text: str
    move: int | None = None
    """The index of the move that it stands for."""

    @property
    def is_blank(self) -> bool:
        return self.text.strip() in _BLANK

    @property
    def look(self) -> str:
        """What a page draws it as."""
        return "blank" if self.is_blank else next((k for k, form in _LOOKS.items() if form.fullmatch(self.text)), "")


Grid = list[str | list[Cell]]
"""Each row is a line of text, or cells."""


def grid_of(shown: object, moves: Sequence[object] = ()) -> Grid:
    """What a `show` function gave. Strings of one length, with no spaces, are rows of one-letter cells."""
    shown = shown.tolist() if hasattr(shown, "tolist") else shown
    if isinstance(shown, str):
        return [shown[:LONGEST_TEXT]]
    if not isinstance(shown, Iterable):
        raise RulesError(f"`show` must give text, or rows of cells, and not {brief(shown)}.")
    given = [row for row, _ in zip(shown, range(MOST_CELLS + 1))]
    if not any(isinstance(row, Iterable) and (not isinstance(row, str) or len(row) > 1) for row in given):
        given = [given]  # one row
    elif all(isinstance(row, str) and " " not in row.strip() and len(row) == len(given[0]) for row in given):
        given = list(map(list, given))
    grid = list(map(_row, given))
    if sum(len(row) if isinstance(row, list) else 1 for row in grid) > MOST_CELLS:
        raise RulesError(f"`show` may give at most {MOST_CELLS:,} cells.")
    rows = [row for row in grid if isinstance(row, list)]
    for index, (row, column) in _places(rows, moves) if len(moves[: MOST_CELLS + 1]) <= MOST_CELLS else ():
        rows[row][column] = rows[row][column]._replace(move=index)
    return grid


def _row(row: object) -> str | list[Cell]:
    if isinstance(row, str) or not isinstance(row, Iterable):
        return str(row)[:LONGEST_TEXT]
    return [Cell("" if cell is None else str(cell)[:LONGEST_CELL]) for cell, _ in zip(row, range(MOST_CELLS + 1))]


def _places(rows: list[list[Cell]], moves: Sequence[object]) -> Iterable[tuple[int, tuple[int, int]]]:
    """The cell that each move names: as its row and column, by its text, or by its number from 0 or from 1."""
    cells = {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)}
    pairs = {i: tuple(move) for i, move in enumerate(moves) if isinstance(move, tuple | list)}
    if pairs and all(all(type(part) is int for part in pair) and pair in cells for pair in pairs.values()):
        return pairs.items()
    texts: dict[str, list[tuple[int, int]]] = {}
    for place, cell in cells.items():
        texts.setdefault(cell.text, []).append(place)
    named = {i: texts[str(move)][0] for i, move in enumerate(moves) if len(texts.get(str(move), ())) == 1}
    numbers, order = {i: move for i, move in enumerate(moves) if type(move) is int}, list(cells)
    if named and numbers.keys() <= named.keys():
        return named.items()
    for first in (0, 1):
        # A number may as well be a count, so it names a cell only if all of them name empty ones.
        if all(0 <= n - first < len(order) and cells[order[n - first]].is_blank for n in numbers.values()):
            return [(index, order[number - first]) for index, number in numbers.items()]
    return ()


def names_on(grid: Grid, moves: Sequence[object]) -> dict[int, str]:
    """The name of each move that has a cell."""
    cells = (cell for row in grid if isinstance(row, list) for cell in row)
    return {cell.move: move_text(moves[cell.move]) for cell in cells if cell.move is not None}


def grid_text(grid: Grid) -> str:
    """For a terminal, which a user's text must not be able to control."""
    rows = [row for row in grid if isinstance(row, list)]

    def line(row: list[Cell]) -> str:
        widths = (max(len(other[c].text) for other in rows if len(other) == len(row)) for c in range(len(row)))
        gap = " | " if any(" " in cell.text for cell in row) else " "
        return gap.join((cell.text or ".").ljust(width) for cell, width in zip(row, widths)).rstrip()

    text = "\n".join(row if isinstance(row, str) else line(row) for row in grid)
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
