"""Pools: the components from which boards are made."""

import os
import random
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import TypeAlias

from parlour.base.errors import InputError, LimitError, ParlourError, whole
from parlour.base.text_files import read_text
from parlour.cgt.boards.components import read_component
from parlour.cgt.games import Game, GameLike, as_game
from parlour.exact.reading import plain

DEFAULT_POOL = (
    "{1|-1}",
    "{3|-3}",
    "{5|0}",
    "{10|{9|1}}",
    "{{8|2}|0}",
    "{6|{3|-5}}",
    "{{7|5}|{1|-3}}",
    "{{12|2}|{0|-1}}",
    "{2|{0|-10}}",
    "{{9|{5|1}}|-2}",
)
PoolLike: TypeAlias = str | os.PathLike[str] | Iterable[GameLike] | None
LARGEST_POOL = 1000
LARGEST_FILE = 2**20
_SCORES = range(-12, 13)
_QUOTED_OR_COMMENT = re.compile(r"""("[^"]*"|'[^']*')|(?:[#%]|//).*""")
_CELL = re.compile(r"""^\s*"((?:[^"]|"")*)"[\s,;]*$""")
_LAYOUT = re.compile(r"\\\\|\\[,;]|\\(?:begin|end)\{\w+\*?\}(?:\{[lcr| ]+\})?|\\(?:hline|nonumber|[\[\]()])|[$&`]")
_MARK = re.compile(
    r"""^\s*(?: \\item\b | [•◦▪] | [0-9]+[.)](?=\s+\S|\s*\\?\{) | \([0-9]+\)(?=\s+[{\\])
    | \*(?=\s+[{\\\w±]|\s+\+-) )""",
    re.VERBOSE,
)
_LABEL = re.compile(r"^\s*[A-Za-z]\w*(?:\{\w+\})?\s*:?=(?!=)")
_DASH = re.compile(r"^\s*-(?=\s)")


class Pool(tuple[Game, ...]):
    """Different components in canonical form. `notes` tells what was simplified or left out on the way in."""

    notes: tuple[str, ...] = ()


def read_pool(path: str | os.PathLike[str]) -> Pool:
    """The pool in a file that holds one component a line."""
    lines, notes = component_lines(read_text(path, "a pool", LARGEST_FILE), str(path))
    return _gathered(lines, str(path), "line", notes)


def as_pool(thing: object = None) -> Pool:
    """The default pool for None; else a file's path, or a collection of games or their texts."""
    if isinstance(thing, Pool):
        return thing
    if isinstance(thing, str) and "{" in thing and not os.path.exists(thing):
        raise InputError("Give a pool as the path of a file, or as a list such as ['{1|-1}', '{5|0}'].")
    if isinstance(thing, str | os.PathLike):
        return read_pool(thing)
    components = DEFAULT_POOL if thing is None else thing
    if not isinstance(components, Iterable) or isinstance(components, bytes | Mapping):
        raise InputError(f"A pool is a list of components or the path of a file, not a {type(thing).__name__}.")
    return _gathered(dict(enumerate(islice(components, LARGEST_POOL + 1), 1)), "The pool", "component", [])


def random_pool(size: int = 10, seed: int = 0) -> Pool:
    """Different hot components, each with two to four whole scores from -12 to 12. A seed always gives the same."""
    _require_fit(whole(size, "The size of a pool", 1))
    dice = random.Random(whole(seed, "The seed"))
    components: dict[Game, None] = {}
    while len(components) < size:
        scores = sorted(dice.sample(_SCORES, dice.randint(2, 4)), reverse=True)
        components[_fight(scores, dice)] = None
    return Pool(components)


def _fight(scores: list[int], dice: random.Random) -> Game:
    """A tree of random shape, whose leaves fall from Left's side to Right's."""
    if len(scores) == 1:
        return Game(scores[0])
    cut = dice.randrange(1, len(scores))
    return Game([_fight(scores[:cut], dice)], [_fight(scores[cut:], dice)])


def _gathered(entries: Mapping[int, object], source: str, unit: str, notes: list[str]) -> Pool:
    if not entries:
        raise InputError(f"{source} has no components.")
    _require_fit(len(entries))
    places: dict[Game, int] = {}
    for place, entry in entries.items():
        try:
            game, note = read_component(entry) if isinstance(entry, str) else (as_game(entry), None)
        except ParlourError as error:
            raise type(error)(f"{source}, {unit} {place}: {error}") from None
        remarks = [note] if note else []
        if places.setdefault(game, place) != place:
            remarks.append(f"{game!r} repeats {unit} {places[game]}, and counts once.")
        elif game.number is not None:
            remarks.append(f"{game!r} is a number: it adds to a board's score, and nobody moves in it.")
        notes += [f"{unit.capitalize()} {place}: {remark}" for remark in remarks]
    pool = Pool(places)
    pool.notes = tuple(notes)
    return pool


def _require_fit(size: int) -> None:
    if size > LARGEST_POOL:
        raise LimitError(f"A pool may have at most {LARGEST_POOL:,} components.")


def component_lines(text: str, source: str) -> tuple[dict[int, str], list[str]]:
    """Each line that holds something, by its number, and notes on how they were read."""
    bare = {number: _bare(line) for number, line in enumerate(text.split("\n"), 1)}
    lines = {number: line for number, line in bare.items() if line.strip()}
    dashed = [number for number, line in lines.items() if _DASH.match(line)]
    if len(dashed) == len(lines) > 1:
        note = "Every line starts with a dash and a space, which were read as a bullet and not as a minus sign."
        return {number: _blanked(_LABEL, _blanked(_DASH, line)) for number, line in lines.items()}, [note]
    if dashed:
        raise InputError(
            f"{source}, line {dashed[0]}: The dash could be a bullet or a minus sign. "
            "Remove it, or remove the space after it."
        )
    return {number: _blanked(_LABEL, line) for number, line in lines.items()}, []


def _bare(line: str) -> str:
    """What surrounds the component turns to spaces, so that a mistake keeps its column."""
    line = _QUOTED_OR_COMMENT.sub(r"\1", plain(line))
    if cell := _CELL.match(line):  # a spreadsheet quotes a cell that holds a comma
        line = " " * cell.start(1) + cell[1].replace('""', '"')
    line = _blanked(_LAYOUT, line)
    end = len(line)
    while end and (line[end - 1].isspace() or line[end - 1] in ",;."):
        end -= 1
    return _blanked(_MARK, line[:end])


def _blanked(pattern: re.Pattern[str], line: str) -> str:
    return pattern.sub(lambda match: " " * len(match[0]), line)
