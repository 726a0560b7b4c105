"""The best moves across a slice of a game, read from proved intervals wherever those decide."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from parlour.base.errors import InputError, LimitError, suggest
from parlour.base.progress import Progress
from parlour.exact.markov import Numbering
from parlour.rules.brief import brief
from parlour.rules.frozen import freeze
from parlour.rules.positions import Position
from parlour.solver.cursor import Cursor, as_key
from parlour.solver.decisions import best_moves, decisions_in_call, within_call

MOST_CELLS = 250_000
MOST_UNMERGED = 20_000
"""A `key` may merge endlessly many positions, so only so many are looked for."""


class Choice(NamedTuple):
    player: int
    best: tuple[Any, ...]


Positions = Callable[[], Iterable[Position]]
Cell = Choice | str
"""A string says why there is no one choice."""
ENDED, NO_CHOICE, DEPENDS = "game over", "no choice", "depends on chance"


class Slice(NamedTuple):
    """`cells` is by the values of the two axes."""

    game: Any
    fixed: dict[str, Any]
    cells: dict[tuple[Any, Any], Cell]
    complete: bool


def read_axes(axes: Any) -> tuple[str, str]:
    pair = isinstance(axes, Sequence) and not isinstance(axes, str) and len(axes) == 2
    if not (pair and all(isinstance(name, str) for name in axes) and axes[0] != axes[1]):
        raise InputError("A map needs the names of two different state parameters, as in map=('me', 'turn').")
    return axes[0], axes[1]


def slice_of(
    start: Cursor, solved: Positions, axes: tuple[str, str], at: Mapping[str, Any], progress: Progress
) -> Slice:
    """The slice through the first position that has both parameters."""
    games = list(dict.fromkeys(position.game for position in solved()))
    require_parameters(games, [*axes, *at])
    first = _first_with(solved, axes, at)
    names = list(first.game.parameters)
    across, up = map(names.index, axes)
    state = [freeze(at[names[i]]) if i < len(names) and names[i] in at else part for i, part in enumerate(first.state)]
    others = [(index, part) for index, part in enumerate(state) if index not in (across, up)]
    reached, complete = _unmerged(start, progress) if any(game.key for game in games) else (solved(), True)
    alike = (p.state for p in reached if p.game is first.game and p.settings == first.settings)
    states = [found for found in alike if len(found) == len(state)]
    for index, part in others:
        states = [found for found in states if found[index] == part]
    fixed = {names[index]: part for index, part in others if index < len(names)}
    if not states:
        raise InputError(f"Play reaches no position with {', '.join(f'{n}={brief(v)}' for n, v in fixed.items())}.")
    if len(states) > MOST_CELLS:
        raise LimitError(f"A map has at most {MOST_CELLS:,} cells, and this one needs {len(states):,}.")
    cells = {}
    for done, found in enumerate(states):
        if not done % 64:
            progress("Mapping", done, len(states))
        cells[found[across], found[up]] = _cell(start.at(Position(first.game, found, first.settings)))
    return Slice(first.game, fixed | {name: first.settings[name] for name in first.game.settings}, cells, complete)


def require_parameters(games: Sequence[Any], names: Sequence[str]) -> None:
    known = list(dict.fromkeys(name for game in games for name in game.parameters))
    for name in names:
        if any(name in game.settings for game in games) and name not in known:
            raise InputError(f"{name} is a setting, and a map runs over the state. To vary a setting, use `sweep`.")
        if name not in known:
            hint = suggest(str(name), known) or f" It has {', '.join(known) or 'none'}."
            raise InputError(f"The game has no state parameter {brief(name)}.{hint}")


def _first_with(solved: Positions, axes: tuple[str, str], at: Mapping[str, Any]) -> Position:
    if both := [name for name in axes if name in at]:
        raise InputError(f"{both[0]} is an axis of the map, so it cannot be fixed too.")
    names = [*axes, *at]
    if (first := next((p for p in solved() if p.game.parameters.keys() >= set(names)), None)) is None:
        raise InputError(f"No one function of this game has all of {', '.join(names)}.")
    return first


def _unmerged(start: Cursor, progress: Progress) -> tuple[list[Position], bool]:
    reached = Numbering(start.position)
    for done, position in enumerate(reached.met):
        if len(reached.met) > MOST_UNMERGED:
            return reached.met, False
        if not done % 64:
            progress("Exploring", done, None)
        pending = [start.at(position)]
        for cursor in pending:
            for after in map(cursor.step, range(len(cursor.options))):
                if within_call(after):
                    pending.append(after)
                elif not after.over:
                    reached.of(after.position)
    return reached.met, True


def _cell(cursor: Cursor) -> Cell:
    choices = {Choice(first.players[0], tuple(map(as_key, best_moves(first)))) for first in decisions_in_call(cursor)}
    if not choices:
        return ENDED if cursor.kind == "call" and cursor.step(0).over else NO_CHOICE
    return choices.pop() if len(choices) == 1 else DEPENDS
