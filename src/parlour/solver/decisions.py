"""Decisions as users see them: at one position, along the line of best play, and at the opening."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from parlour.base.errors import InputError
from parlour.base.results import Displayed
from parlour.exact.values import Value
from parlour.rules.brief import brief
from parlour.rules.positions import Position
from parlour.solver.cursor import Cursor, as_key

CALLS_PER_DECISION = 50
"""A walk that is asked for so many decisions gives up after this many times as many calls."""


@dataclass(frozen=True, repr=False)
class Decision(Displayed):
    """One `choose`. `player` and `values` are as seen from where the question started, however seats have changed."""

    position: Position
    """The call in which the decision is made."""
    so_far: tuple[Any, ...]
    """The outcomes and moves already made within this call."""
    player: int
    """Who chooses."""
    moves: tuple[Any, ...]
    """The legal moves, as the rules list them."""
    values: tuple[Value, ...]
    """What the game is worth after each move."""
    best: tuple[Any, ...]
    """Every best move. The first is played."""

    def __repr__(self) -> str:
        return f"Decision({self.position!r}, player={self.player}, best={brief(self.best)})"


@dataclass(frozen=True, repr=False)
class Line(Displayed):
    """Best play from the start, and why the list stops."""

    decisions: tuple[Decision, ...]
    """The decisions in order. At each, the first of `best` is played."""
    ending: Literal["end", "chance", "repeats", "limit"]
    """Whether play ended, met chance, came back to a position, or reached the limit that was asked for."""

    def __repr__(self) -> str:
        moves = [decision.best[0] for decision in self.decisions]
        return f"Line({brief(moves)}, ending={self.ending!r})"


def decision_of(cursor: Cursor) -> Decision:
    """The `choose` at a cursor. Moves that are equal count once."""
    options, values = cursor.options, [low for low, _ in cursor.intervals]
    listed = _distinct(options, range(len(options)))
    moves, values_listed = tuple(options[i] for i in listed), tuple(values[i] for i in listed)
    return Decision(cursor.position, cursor.so_far, cursor.players[0], moves, values_listed, best_moves(cursor))


def best_moves(cursor: Cursor | None) -> tuple[Any, ...]:
    return tuple(cursor.options[index] for index in _distinct(cursor.options, cursor.best)) if cursor else ()


def _distinct(options: Sequence[object], indices: Sequence[int]) -> list[int]:
    firsts: dict[Hashable, int] = {}
    for index in indices:
        firsts.setdefault(as_key(options[index]), index)
    return list(firsts.values())


def within_call(cursor: Cursor) -> bool:
    """Whether the step to this cursor stayed in its call, which has yet to return."""
    return bool(cursor.so_far) and not cursor.over


def past_chance(cursor: Cursor) -> tuple[list[Cursor], list[Cursor]]:
    """The decisions to which chance alone can lead within a call, and the calls to which it can lead without one."""
    inside, calls = [cursor], list[Cursor]()
    for here in inside:
        for after in () if here.players else map(here.step, range(len(here.options))):
            if not after.over:
                (inside if after.so_far else calls).append(after)
    return [here for here in inside if here.players], calls


def next_decision(start: Cursor, so_far: Sequence[object]) -> Cursor | None:
    """The next decision within a call, after these outcomes and moves. None if the call has no more."""
    cursor: Cursor | None = start if start.kind != "call" else None
    for made in so_far:
        if cursor is None or (index := cursor.index(made)) is None:
            instead = f"Next comes one of {brief(cursor.options)}." if cursor else "The call has returned by then."
            raise InputError(f"{brief(made)} cannot happen at that point of {start.position!r}. {instead}")
        cursor = onward if within_call(onward := cursor.step(index)) else None
    found = past_chance(cursor)[0] if cursor else []
    if len(found) > 1:
        raise InputError(
            f"At {start.position!r} chance comes first, and leads to {len(found):,} decisions. "
            f"Say which you mean, as in so_far={brief(list(found[0].so_far))}."
        )
    return found[0] if found else None


def best_line(cursor: Cursor, limit: int | None) -> Line:
    """Follow best play until it ends, meets chance or comes round again."""
    decisions: list[Decision] = []
    seen: set[tuple[Position, bool]] = set()
    while not cursor.over:
        if not cursor.so_far:
            if (visit := (cursor.position, cursor.swapped)) in seen:
                return Line(tuple(decisions), "repeats")
            seen.add(visit)
        deciding = cursor.kind == "move"
        if not deciding and len(cursor.options) > 1:
            return Line(tuple(decisions), "chance")
        if limit is not None and ((deciding and len(decisions) >= limit) or len(seen) > limit * CALLS_PER_DECISION):
            return Line(tuple(decisions), "limit")
        if deciding:
            decisions.append(decision_of(cursor))
        cursor = cursor.step(cursor.best[0] if deciding else 0)
    return Line(tuple(decisions), "end")


def first_decisions(start: Cursor, limit: int) -> Iterator[Cursor]:
    """Up to `limit` decisions that can come first, whatever chance does before them, nearest first."""
    seen, found = set[Position](), 0
    pending: deque[Iterable[Cursor]] = deque([[start]])
    while pending:
        for cursor in pending.popleft():
            if not cursor.so_far and not cursor.over:
                if cursor.position in seen:
                    continue
                seen.add(cursor.position)
            if found >= limit or len(seen) > limit * CALLS_PER_DECISION:
                return
            if cursor.players:
                found += 1
                yield cursor
            else:
                pending.append(map(cursor.step, range(len(cursor.options))))
