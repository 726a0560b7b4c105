"""Markov chains: building one as it is met, and solving its equations, x = b + P x, exactly."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from parlour.exact.components import components
from parlour.exact.graphs import flatten
from parlour.exact.linear import Elimination, Row, renumbered, solve_dense
from parlour.exact.numbers import ONE, ZERO, Rational

Key = TypeVar("Key", bound=Hashable)

CHEAP_PIVOT = 200
"""A pivot that would update more entries than this leaves the rest to the dense solver, if that is crowded enough."""
CROWDED = 40
"""The rest is crowded when one entry in so many is filled."""


class Numbering(Generic[Key]):
    """Numbers things as they are met. Looping over `met` while numbering more is a breadth-first search."""

    def __init__(self, start: Key) -> None:
        self.met = [start]
        self.numbers = {start: 0}

    def of(self, thing: Key) -> int:
        number = self.numbers.setdefault(thing, len(self.met))
        if number == len(self.met):
            self.met.append(thing)
        return number


def add_up(pairs: Iterable[tuple[Key, Rational]]) -> dict[Key, Rational]:
    """The total chance of each thing."""
    totals: dict[Key, Rational] = {}
    for thing, chance in pairs:
        totals[thing] = totals.get(thing, ZERO) + chance
    return totals


class ChainSystem:
    """The system for one matrix P of positive entries, whose rows (or else columns) add up to at most 1.

    A closed class, which the chain never leaves, makes the system singular. Each is listed in `closed`, and its
    first member is pinned: its equation becomes x = b.
    """

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.closed: list[list[int]] = []
        self._order, loops = components(*flatten(rows))
        self._blocks: list[tuple[int, int, dict[int, Row], Elimination[Rational]]] = []
        for start, stop in loops:
            members = list(self._order[start:stop])
            within: dict[int, Row] = {i: {} for i in members}
            outside: dict[int, Row] = {i: {} for i in members}
            for i in members:
                for j, p in rows[i].items():
                    (within if j in within else outside)[i][j] = p
            if all(sum(row.values()) == 1 for row in within.values()):
                self.closed.append(members)
                within[members[0]] = {}
            self._blocks.append((start, stop, outside, Elimination(within, _too_costly)))

    def solve(self, constants: Sequence[Rational]) -> list[Rational]:
        """The solution for one b, a strongly connected component at a time."""
        x = list(constants)
        if not any(x):
            return x
        done = 0
        for start, stop, outside, block in self._blocks:
            _substitute(self.rows, self._order[done:start], x)
            _substitute(outside, outside, x)
            block.forward(x)
            if any(b := [x[i] for i in block.core]):
                for i, value in zip(block.core, solve_dense(renumbered(block.core, block.core), b)):
                    x[i] = value
            block.backward(x, x)
            done = stop
        _substitute(self.rows, self._order[done:], x)
        return x


def _too_costly(entries: int, size: int) -> bool:
    return entries > CHEAP_PIVOT and entries * CROWDED**2 > size**2


def _substitute(rows: Sequence[Row] | dict[int, Row], unknowns: Iterable[int], x: list[Rational]) -> None:
    for i in unknowns:
        total = x[i]
        for j, p in rows[i].items():
            total = total + p * x[j]
        x[i] = total


def expected_visits(rows: Sequence[Row]) -> list[Rational]:
    """The expected visits to each state of a chain that starts at state 0, and has no closed class."""
    arrivals: list[Row] = [{} for _ in rows]
    for source, row in enumerate(rows):
        for target, chance in row.items():
            arrivals[target][source] = chance
    return ChainSystem(arrivals).solve([ONE] + [ZERO] * (len(rows) - 1))
