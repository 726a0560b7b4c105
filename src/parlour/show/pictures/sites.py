"""A solved game as sites joined by links, made only when a picture reaches them."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from parlour.rules.recorder import CHANCE, LINK, TOGETHER
from parlour.show.pictures.labels import move_label, number_label, position_label, wrapped
from parlour.solver.cursor import Cursor, StateCursor, as_key
from parlour.solver.hidden import Everything
from parlour.solver.solution import Solution
from parlour.solver.stationary import StationarySolution

_OWNERS = {"chance": CHANCE, "call": LINK, "together": TOGETHER}


class Link(NamedTuple):
    target: Hashable
    label: str
    chance: Fraction | None = None
    best: bool = False
    step: str = ""
    """What is collected on the way, as a formula in the next value."""


class Site(NamedTuple):
    text: str
    owner: int | None
    """A real player, `CHANCE`, `LINK` or `TOGETHER`. None where play ends."""
    links: Sequence[Link] = ()


class _Place(NamedTuple):
    """Within a call, values are its own player 0's. `swapped` says whether that is the game's player 1."""

    cursor: Cursor
    swapped: bool = False


class _Ending(NamedTuple):
    """Endings are not shared between forks, which would draw long edges across the picture."""

    payoff: str
    source: _Place


class Sites:
    """Call it with `start`, or with the target of a link."""

    def __init__(self, solution: Solution) -> None:
        first = self._first = solution.cursor()
        self._at = cache(first.at)
        self._seats_change = isinstance(solution, StationarySolution) and solution.seats_change
        self.start = _Place(first if first.hidden else self._at(first.position))

    def __call__(self, place: Hashable) -> Site:
        if isinstance(place, _Ending):
            return Site(place.payoff + self._whose(place.source), None)
        assert isinstance(place, _Place)
        cursor = place.cursor
        if cursor.hidden:
            return _history(cursor)
        value = " to ".join(dict.fromkeys(map(number_label, cursor.interval))) + self._whose(place)
        name = [] if cursor.so_far else [position_label(cursor.position, self._first.position)]
        if cursor.kind == "call" and cursor.step(0).over:
            return Site("\n".join([*name, f"ends: {value}"]), None)
        owner = cursor.players[0] ^ place.swapped if cursor.kind == "move" else _OWNERS[cursor.kind]
        moving = [f"player {owner} moves"] if owner >= 0 else _mixtures(place)
        return Site("\n".join([*name, *moving, value]), owner, self._links(place))

    def _whose(self, place: _Place) -> str:
        return f" for player {place.swapped:d}" if self._seats_change else ""

    def _links(self, place: _Place) -> list[Link]:
        cursor, links = place.cursor, []
        best, chances = set(cursor.best), cursor.chances if cursor.kind == "chance" else None
        for index, option in enumerate(cursor.options):
            label = "" if cursor.kind == "call" else move_label(option)
            if cursor.kind == "together":
                label = " & ".join(map(move_label, option[:: -1 if place.swapped else 1]))
            target, step = self._lead(place, cursor.step(index))
            links.append(Link(target, label, chances[index] if chances else None, index in best, step))
        return links

    def _lead(self, place: _Place, after: Cursor) -> tuple[Hashable, str]:
        """Where a step leads, and what it collects on the way."""
        assert isinstance(after, StateCursor)
        if after.over:
            return _Ending(number_label(after.collected), place), ""
        if after.so_far:
            return _Place(after, place.swapped), ""
        return _Place(self._at(after.position), place.swapped ^ after.swapped), _step(after)


def _mixtures(place: _Place) -> list[str]:
    cursor, lines = place.cursor, []
    for player in cursor.players:
        played = zip(cursor.moves(player), cursor.mixture(player))
        moves = ", ".join(f"{move_label(move)} {number_label(p)}" for move, p in played if p)
        lines.append(wrapped(f"player {player ^ place.swapped}: {moves}", 44, 2))
    return sorted(lines)


def _step(after: StateCursor) -> str:
    reward, scale = after.collected, after.scale
    onward = "next" if abs(scale) == 1 else f"{number_label(abs(scale))} * next"
    if any(reward) if isinstance(reward, tuple) else reward:
        return f"{number_label(reward)} {'-' if scale < 0 else '+'} {onward}"
    return "" if scale == 1 else "-" * (scale < 0) + onward


def _history(cursor: Cursor) -> Site:
    value = number_label(cursor.interval[0])
    if cursor.over:
        return Site(value, None)
    steps = [(_Place(cursor.step(i)), move_label(cursor.options[i]), p) for i, p in enumerate(cursor.chances)]
    if not cursor.players:
        return Site(value, CHANCE, [Link(*step) for step in steps])
    sees = "everything" if isinstance(cursor.sees, Everything) else move_label(as_key(cursor.sees), 40)
    links = [Link(target, label, p if 0 < p < 1 else None, p > 0) for target, label, p in steps]
    return Site(f"player {cursor.players[0]} sees {sees}\n{value}", cursor.players[0], links)
