"""A Nash equilibrium as users get it, and how one is read off a solved game."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from parlour.solver.cursor import Cursor, as_key

Mixture = dict[Any, Fraction]
"""The chance of each move."""


@dataclass(frozen=True)
class NashEquilibrium:
    """A strategy for each player, from which none gains by changing alone."""

    payoffs: tuple[Fraction | Any, ...]
    """What each player can expect."""
    strategies: tuple[Mapping[Any, Any], ...]
    """For each player. In a game that is one `together`, it is the chance of each move.

    Otherwise it maps each decision to those chances. A decision is named by what the player sees, or in a game without
    `sees` by a pair: its position, and the outcomes and moves made so far within that call.
    """


def mixture_of(moves: Sequence[object], chances: Iterable[Fraction]) -> Mixture:
    """A move that is listed twice counts once."""
    mixture = dict.fromkeys(keys := list(map(as_key, moves)), Fraction(0))
    for key, chance in zip(keys, chances):
        mixture[key] += chance
    return mixture


def played(cursor: Cursor, player: int) -> Mixture:
    """The chance of each of a player's moves, be it a mixture or one best move."""
    moves = cursor.moves(player)
    return mixture_of(moves, cursor.mixture(player) or (Fraction(i == cursor.best[0]) for i in range(len(moves))))


def decisions_from(start: Cursor) -> Iterator[Cursor]:
    """Each decision of a game where everyone sees everything, nearest first, whether or not best play leads there."""
    waiting, met = [start.at_cuts(start.position)], {start.position}
    for cursor in waiting:
        if cursor.players:
            yield cursor
        for onward in map(cursor.step, range(len(cursor.options))):
            if not onward.over and onward.reached not in met:
                waiting.append(onward)
                met.update([] if onward.reached is None else [onward.reached])
