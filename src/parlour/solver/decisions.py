"""Decisions as users see them: at one position, along the line of best play, and at the opening."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from parlour.base.errors import InputError
from parlour.base.results import Displayed
from parlour.exact.values import Value
from parlour.rules.brief import brief
from parlour.rules.inner import Inner
from parlour.rules.positions import Position
from parlour.solver.cursor import Cursor, as_key

CALLS_PER_DECISION = 50
"""A walk that is asked for so many decisions gives up after this many times as many calls."""
CUTS_PER_CALL = 4
"""So many positions within a call count as one call."""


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
    values: tuple[Value | Any, ...]
    """What the game is worth after each move, or None where that is only bounded."""
    best: tuple[Any, ...]
    """Every best move. The first is played."""
    inner: Inner | None = field(default=None, compare=False)
    """Where runs merge within the call, the line and its variables. `so_far` is then one of the ways to get there."""

    def __repr__(self) -> str:
        return f"Decision({(self.inner or self).position!r}, player={self.player}, best={brief(self.best)})"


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
    options, values = cursor.options, [low if low == high else None for low, high in cursor.intervals]
    listed = _distinct(options, range(len(options)))
    moves, values_listed = tuple(options[i] for i in listed), tuple(values[i] for i in listed)
    player = cursor.players[0]
    return Decision(cursor.position, cursor.so_far, player, moves, values_listed, best_moves(cursor), cursor.inner)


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
    """The decisions to which chance alone can lead within a call, and the calls to which it can lead without one.

    Runs that merge are followed once, or twice if their counters differ, which is enough to show that they do.
    """
    inside, decisions, calls = [cursor], list[Cursor](), list[Cursor]()
    totals: dict[Position, set[object]] = {}
    for here in inside:
        if here.inner and here.reached is not None:
            met, total = totals.setdefault(here.reached, set()), getattr(here, "collected", None)
            if total in met or len(met) > 1:
                continue
            met.add(total)
        if here.players:
            decisions.append(here)
            continue
        for after in map(here.step, range(len(here.options))):
            if not after.over:
                (inside if after.so_far else calls).append(after)
    return decisions, calls


def next_decision(start: Cursor, so_far: Sequence[object]) -> Cursor | None:
    """The next decision within a call, after these outcomes and moves. None if the call has no more."""
    cursor: Cursor | None = start if start.kind != "call" else None
    history = list(so_far)
    while history:
        if cursor is None or (cursor.table is None and cursor.index(history[0]) is None):
            instead = f"Next comes one of {brief(cursor.options)}." if cursor else "The call has returned by then."
            raise InputError(f"{brief(history[0])} cannot happen at that point of {start.position!r}. {instead}")
        onward, used = cursor.follow(history)
        cursor = onward if within_call(onward) else None
        del history[:used]
    found = past_chance(cursor)[0] if cursor else []
    if len(found) > 1:
        inner = found[0].inner
        named = f", or by its variables, as in {keywords(inner.variables)}" if inner and inner.variables else ""
        raise InputError(
            f"At {start.position!r} chance comes first, and leads to {len(found):,} decisions. "
            f"Say which you mean, as in so_far={brief(list(found[0].so_far))}{named}."
        )
    return found[0] if found else None


def keywords(variables: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={brief(value)}" for name, value in variables.items())


def best_line(cursor: Cursor, limit: int | None) -> Line:
    """Follow best play until it ends, meets chance or comes round again."""
    decisions: list[Decision] = []
    seen: set[tuple[Position, bool]] = set()
    while not cursor.over:
        if cursor.reached is not None:
            if (visit := (cursor.reached, cursor.swapped)) in seen:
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
    seen, found, effort = set[Position](), 0, 0
    pending: deque[Iterable[Cursor]] = deque([[start]])
    while pending:
        for cursor in pending.popleft():
            if (position := cursor.reached) is not None:
                if position in seen:
                    continue
                seen.add(position)
                effort += 1 if cursor.so_far else CUTS_PER_CALL
            if found >= limit or effort > limit * CALLS_PER_DECISION * CUTS_PER_CALL:
                return
            if cursor.players:
                found += 1
                yield cursor
            else:
                pending.append(map(cursor.step, range(len(cursor.options))))
