"""The games and rules on offer. A name from the browser is only ever a key into these."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from parlour import catalog
from parlour.base.binding import Parameters
from parlour.base.errors import InputError
from parlour.policies.policy import Rule
from parlour.rules import Game
from parlour.rules.brief import brief
from parlour.rules.files import load_file
from parlour.rules.games import REQUIRED


class Source(NamedTuple):
    """How a worker finds a game. `file` is None for the catalog."""

    name: str
    file: Path | None = None
    digest: str = ""


@dataclass(frozen=True)
class Entry:
    source: Source
    shelf: str
    about: list[str]
    """The paragraphs of its docstring."""
    defaults: dict[str, str]
    """Each parameter and setting, with its default as one would type it."""
    settings: list[str]
    rules: list[str]


def read_library(files: Iterable[Path]) -> dict[str, Entry]:
    """The entries by their name in an address, those of the files first."""
    entries: dict[str, Entry] = {}
    for file, typed in {path.absolute(): path for path in files}.items():
        names = vars(load_file(typed))
        if not (games := _games_in(names)):
            raise InputError(f"{typed} has no game. Put @game on the function that holds the rules.")
        prefix, digest = file.name.encode(errors="replace").decode(), _digest(file)
        while any(key.startswith(f"{prefix}:") for key in entries):
            prefix += "~"
        entries |= {f"{prefix}:{name}": _entry(Source(name, file, digest), str(typed), names) for name in games}
    return entries | {name: _entry(Source(name), "The catalog", vars(catalog)) for name in catalog.__all__}


def open_game(source: Source) -> tuple[Game, dict[str, Rule]]:
    """In a worker: a game and its rules."""
    names = vars(catalog) if source.file is None else _names_in(source.file, source.digest)
    return names[source.name], _rules_for(names[source.name], names)


@cache
def _names_in(file: Path, digest: str) -> dict[str, Any]:
    if _digest(file) != digest:
        raise InputError(f"{file.name} has changed since the workbench started. Start `parlour serve` again.")
    return vars(load_file(file))


def _digest(file: Path) -> str:
    try:
        return sha256(file.read_bytes()).hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None


def _games_in(names: Mapping[str, Any]) -> list[str]:
    """A file's own games, or else those that it imports."""
    games = [name for name, thing in names.items() if isinstance(thing, Game) and not name.startswith("_")]
    return [name for name in games if names[name].namespace is names] or games


def _entry(source: Source, shelf: str, names: Mapping[str, Any]) -> Entry:
    game = names[source.name]
    about = [paragraph for paragraph in (inspect.getdoc(game.rules) or "").split("\n\n") if paragraph]
    defaults = {name: _typed(value) for name, value in (game.parameters | game.settings).items()}
    return Entry(source, shelf, about, defaults, list(game.settings), list(_rules_for(game, names)))


def _typed(default: Any) -> str:
    if isinstance(default, tuple | list) and len(default) > 1:
        return ", ".join(map(brief, default))
    return "" if default is REQUIRED else default if isinstance(default, str) else brief(default)


def _rules_for(game: Game, names: Mapping[str, Any]) -> dict[str, Rule]:
    """The file's plain functions that ask only for what the game can tell them, and that the game does not use."""
    parts, used = [game], list[Any]()
    for part in parts:
        for thing in [part.key, *map(part.namespace.get, _mentioned(part.code))]:
            used.append(thing)
            if isinstance(thing, Game) and thing not in parts:
                parts.append(thing)
    known = {"moves", "sees", "so_far"}.union(*(part.parameters | part.settings for part in parts))
    return {
        name: thing
        for space in (game.namespace, names)
        for name, thing in space.items()
        if inspect.isfunction(thing) and getattr(inspect.unwrap(thing), "__globals__", None) is space
        if name != "main" and not name.startswith(("_", "test_")) and not any(thing is helper for helper in used)
        if _needs(thing) <= known
    }


def _mentioned(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _mentioned(inner)


def _needs(rule: Rule) -> set[str]:
    return set(Parameters(rule).required)
