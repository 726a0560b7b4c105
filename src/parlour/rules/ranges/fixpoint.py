"""Solving recursive equations between values, by widening and then narrowing."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from parlour.rules.ranges.values import ZERO, Value, join, widen

T = TypeVar("T")
_MOST_ROUNDS, _PATIENCE, _NARROWINGS = 300, 3, 4


class Equations:
    """Each unknown is worked out when it is asked for. One that depends on itself is guessed, and the guess checked."""

    def __init__(self) -> None:
        self.grown = False
        """To be set when an unknown gains a definition, as this round may have read it already."""
        self._guesses: dict[Hashable, Value] = {}
        self._found: dict[Hashable, Value] = {}
        self._open: dict[Hashable, list[Value]] = {}
        self._guessed: set[Hashable] = set()

    def value(self, unknown: Hashable, definitions: Iterable[Value]) -> Value:
        """The join of the definitions, which must be lazy."""
        if unknown in self._open:
            self._guessed.add(unknown)
            return self._guesses.setdefault(unknown, join(self._open[unknown] or [ZERO]))
        if unknown not in self._found:
            self._open[unknown] = found = []
            for value in definitions:
                found.append(value)
            self._found[unknown] = join(self._open.pop(unknown))
        return self._found[unknown]

    def solve(self, work: Callable[[], T]) -> T | None:
        """The result of a round in which every guess held all that followed from it, and so is true by induction."""
        proved, narrowings, failures = None, 0, Counter[Hashable]()
        for _ in range(_MOST_ROUNDS):
            self._found, self._guessed, self.grown = {}, set(), False
            result, guesses = work(), self._guesses
            found = {unknown: self._found[unknown] for unknown in self._guessed}
            wider = {u: both for u in found if (both := join([guesses[u], found[u]])) != guesses[u]}
            if not (wider or self.grown):
                proved, narrowings = result, narrowings + 1
                if narrowings > _NARROWINGS or found.items() <= guesses.items():
                    break
                guesses.update(found)
            elif narrowings:
                break
            failures.update(wider.keys())
            guesses.update({u: widen(guesses[u], new) if failures[u] > _PATIENCE else new for u, new in wider.items()})
        return proved
