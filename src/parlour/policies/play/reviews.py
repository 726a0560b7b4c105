"""Hints before a person's move, and the review of their moves afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from parlour.base.progress import Progress
from parlour.base.status import Status
from parlour.exact.values import Number
from parlour.policies.perfect import PerfectPlay
from parlour.policies.play.replay import Asked, Turn
from parlour.solver import Cursor

Interval = tuple[Number, Number]
"""Proved bounds. The two are equal where the number is exact."""


@dataclass(frozen=True)
class Hint:
    """Advice on a turn. `values` and `chances` follow the order of its moves."""

    turn: Turn
    best: tuple[object, ...]
    values: tuple[Interval, ...]
    """The person's expected total after each move. Empty where a perfect opponent would never have led here."""
    chances: tuple[Fraction, ...]
    """An optimal mixture, where play is simultaneous or hidden. Otherwise empty."""
    costs: bool
    """Whether the values are costs, so that less is better."""
    status: Status


@dataclass(frozen=True)
class Blunder:
    """A move that lowered what the person could expect against perfect play."""

    turn: Turn
    move: object
    better: tuple[object, ...]
    cost: Interval


@dataclass(frozen=True)
class Review:
    """The person's mistakes, in order."""

    moves: int
    mistakes: tuple[Blunder, ...]
    cost: Interval
    """The sum of their costs."""
    unjudged: tuple[Turn, ...]
    """Turns with `sees` to which a perfect opponent would never have led."""
    status: Status


def hint_for(perfect: PerfectPlay, asked: Asked, exact: bool) -> Hint:
    cursor, player = perfect.find(asked.point)
    values, chances = _values(asked, cursor, player, exact), cursor.mixture(player)
    listed = tuple(values[place] for place in asked.places) if values else ()
    mixture = tuple(chances[place] for place in asked.places) if chances else ()
    costs = bool(asked.point.position.game.minimize)
    return Hint(asked.turn, _moves(asked, _best(cursor, player)), listed, mixture, costs, _status(listed))


def review_of(perfect: PerfectPlay, turns: Sequence[Asked], moves: Sequence[int], progress: Progress) -> Review:
    blunders, unjudged = [], []
    for done, (asked, index) in enumerate(zip(turns, moves)):
        progress("Reviewing", done, len(moves))
        cursor, player = perfect.find(asked.point)
        if (place := asked.places[index]) in (best := _best(cursor, player)):
            continue
        if not (values := _values(asked, cursor, player, True)):
            unjudged.append(asked.turn)
        elif values[best[0]] != values[place]:
            more, less = (values[place], values[best[0]])[:: 1 if asked.point.position.game.minimize else -1]
            if more[0] > less[1]:
                cost = more[0] - less[1], more[1] - less[0]
                blunders.append(Blunder(asked.turn, asked.turn.moves[index], _moves(asked, best), cost))
    costs = [blunder.cost for blunder in blunders]
    total = sum((low for low, _ in costs), Fraction(0)), sum((high for _, high in costs), Fraction(0))
    return Review(len(moves), tuple(blunders), total, tuple(unjudged), _status(costs))


def _best(cursor: Cursor, player: int) -> Sequence[int]:
    return [index for index, chance in enumerate(cursor.mixture(player)) if chance] or cursor.best


def _values(asked: Asked, cursor: Cursor, player: int, exact: bool) -> list[Interval]:
    """The person's total for the whole game after each move, as the rules list them."""
    expected = cursor.expected(player, exact)
    if cursor.hidden:  # it has walked from the start, and so has counted everything
        return expected
    return [(asked.collected + asked.discount * low, asked.collected + asked.discount * high) for low, high in expected]


def _moves(asked: Asked, places: Sequence[int]) -> tuple[object, ...]:
    wanted = set(places)
    return tuple(move for move, place in zip(asked.turn.moves, asked.places) if place in wanted)


def _status(intervals: Sequence[Interval]) -> Status:
    return Status.EXACT if all(low == high for low, high in intervals) else Status.BOUNDED
