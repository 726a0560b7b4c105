"""The task behind the page that steps through a game. A path is the index taken at each fork since the start."""

from dataclasses import dataclass, field
from typing import NamedTuple

from parlour.base.errors import InputError
from parlour.base.progress import Progress
from parlour.show.hidden import sight_text
from parlour.show.values import move_text, value_text
from parlour.solver import Cursor
from parlour.web.games.setups import Setup, solved
from parlour.web.games.wording import between, chance_text, listed, mixture_text, where, window

MOST_LINKS = 200
"""Calls that pick nothing are passed over, up to so many in a row."""


class Option(NamedTuple):
    label: str
    value: str
    chance: str = ""
    best: bool = False
    expects: str = ""
    """With `sees`, the mover's own expectation."""


@dataclass
class Step:
    trail: list[str] = field(default_factory=list)
    facts: list[tuple[str, str]] = field(default_factory=list)
    kind: str = "Move"
    count: int = 0
    shown: range = range(0)
    options: list[Option] = field(default_factory=list)


def step_task(progress: Progress, setup: Setup, path: tuple[int, ...], first: int) -> Step:
    cursor, step = _past_links(solved(setup, progress).cursor()), Step()
    progress("Valuing the moves", 0, None)
    for place, index in enumerate(path, 1):
        if index >= (count := len(cursor.options)):
            cause = f"the last index there is {count - 1}" if count else "play has ended by then"
            raise InputError(f"Step {place} of the path has the index {index}, and {cause}.")
        step.trail.append(f"{_mover(cursor)}: {_label(cursor, index)}")
        cursor = _past_links(cursor.step(index))
    step.facts.append(("Position", where(cursor.position, cursor.so_far, cursor.swapped)))
    low, high = cursor.interval
    if cursor.over:
        step.facts.append(("Final payoff", value_text(low)))
        return step
    seeing = f", who sees {sight_text(cursor.sees)}" if cursor.hidden and cursor.players else ""
    step.facts += [("Next", _mover(cursor) + seeing), ("Value", value_text(low) if low == high else between(low, high))]
    if cursor.kind == "together":
        for player in cursor.players:
            step.facts.append(
                (f"Player {player} plays", mixture_text(zip(cursor.moves(player), cursor.mixture(player))))
            )
    step.kind, step.count = "Outcome" if cursor.kind == "chance" else "Move", len(cursor.options)
    step.shown = window(step.count, first)
    step.options = _options(cursor, step.shown)
    return step


def _past_links(cursor: Cursor) -> Cursor:
    for _ in range(MOST_LINKS - 1):
        if cursor.kind != "call":
            break
        cursor = cursor.step(0)
    return cursor


def _mover(cursor: Cursor) -> str:
    if cursor.kind == "together":
        return "players {} and {} at once".format(*cursor.players)
    return f"player {cursor.players[0]}" if cursor.players else "chance" if cursor.kind == "chance" else "nobody"


def _label(cursor: Cursor, index: int) -> str:
    if cursor.kind == "together":
        return listed(cursor.options[index], " and ")
    return "go on" if cursor.kind == "call" else move_text(cursor.options[index])


def _options(cursor: Cursor, shown: range) -> list[Option]:
    chances, values = cursor.chances, cursor.intervals
    best = set() if chances else set(cursor.best)
    expected = cursor.expected(cursor.players[0]) if cursor.hidden and cursor.players else []
    return [
        Option(
            _label(cursor, i),
            between(*values[i]),
            chance_text(chances[i]) if chances else "",
            i in best,
            between(*expected[i]) if expected else "",
        )
        for i in shown
    ]
