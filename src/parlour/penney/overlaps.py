"""Conway's overlap numbers, and the race that they solve, ties included.

Let x(Q) be the chance that the race ends on a draw that completes Q. Append Q to every unfinished run of draws, and
sort the results by where the race then ends. If no pattern lies inside Q short of its end, this gives

    expected length = sum over A of x(A) * overlap(A, Q),

where A ranges over the patterns that contain no other. For those Q it is Conway's system. For a Q that ends with
another pattern, x(Q) / chance(Q) joins the sum, and so follows from the rest.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from parlour.base.progress import Progress, silent
from parlour.exact.functions import RationalFunction
from parlour.exact.linear import solve_dense
from parlour.exact.numbers import ONE, ZERO
from parlour.penney.patterns import Chance, Odds, automaton

FEW = 8
"""Up to so many unknowns, elimination here is quicker than importing FLINT."""


class Ending(NamedTuple):
    """How a race ends. `finishers` maps the places of the patterns that end it together to the chance of that."""

    finishers: dict[tuple[int, ...], Chance]
    length: Chance
    variance: Chance


class Overlaps:
    """How the end of each pattern fits the start of each. Every symbol in them must have a chance above zero."""

    def __init__(self, patterns: Sequence[str], die: Odds) -> None:
        self.patterns, self.die = patterns, die
        self.states = automaton(patterns, die.symbols)
        self.paths = [self._path(pattern) for pattern in patterns]
        self._rarities: dict[str, Chance] = {}
        self._sums: dict[int, tuple[Chance, Chance]] = {}

    def _path(self, pattern: str) -> list[int]:
        path, moves = [0], self.states.moves
        for face in map(self.die.symbols.index, pattern):
            path.append(moves[path[-1]][face])
        return path

    def contenders(self) -> list[int]:
        """The patterns that can be completed before the race is over."""
        return [i for i, path in enumerate(self.paths) if not any(map(self.states.ends.__getitem__, path[:-1]))]

    def ending_with(self, a: int) -> tuple[int, ...]:
        """The patterns that pattern a ends with, itself included."""
        return self.states.ends[self.paths[a][-1]]

    def _longest(self, a: int, b: int) -> int:
        """The state of the longest end of a that starts b."""
        state, path, depths = self.paths[a][-1], self.paths[b], self.states.depths
        while depths[state] >= len(path) or path[depths[state]] != state:
            state = self.states.fallbacks[state]
        return state

    def lengths(self, a: int, b: int) -> list[int]:
        """Each k for which the last k symbols of a are the first k of b, longest first."""
        state, path, found = self._longest(a, b), self.paths[b], []
        while state:
            if path[depth := self.states.depths[state]] == state:
                found.append(depth)
            state = self.states.fallbacks[state]
        return found

    def rarity(self, run: str) -> Chance:
        """One over the chance of drawing these symbols in a row."""
        if run not in self._rarities:
            powers = (chance ** run.count(face) for face, chance in self.die.by_symbol().items() if face in run)
            self._rarities[run] = 1 / math.prod(powers, start=ONE)
        return self._rarities[run]

    def sums(self, a: int, b: int) -> tuple[Chance, Chance]:
        """The overlap number, which adds up the rarities of the overlaps, and that sum weighted by their lengths."""
        if (state := self._longest(a, b)) not in self._sums:
            number, moment, lengths = ZERO, ZERO, self.lengths(a, b)
            for longer, shorter in zip(lengths, [*lengths[1:], 0]):  # Horner's rule, so one factor is always short
                step = self.rarity(self.patterns[b][shorter:longer])
                number, moment = (number + 1) * step, (moment + longer) * step
            self._sums[state] = number, moment
        return self._sums[state]

    def number(self, a: int, b: int) -> Chance:
        return self.sums(a, b)[0]


def ending(overlaps: Overlaps, progress: Progress = silent) -> Ending:
    contenders = overlaps.contenders()
    simple = [a for a in contenders if len(overlaps.ending_with(a)) == 1]
    numbers: list[list[Chance]] = []
    for b in simple:
        progress("Overlaps", len(numbers), len(simple))
        numbers.append([overlaps.number(a, b) for a in simple])
    rates = _solve(numbers, [ONE] * len(simple), progress)
    length = 1 / sum(rates)
    shares = {a: rate * length for a, rate in zip(simple, rates)}
    # The same equations hold for generating functions, and their derivative gives the second moment.
    moments = [sum(share * overlaps.sums(a, b)[1] for a, share in shares.items()) for b in simple]
    variance = length * (length + 1 - 2 * sum(_solve(numbers, moments, progress)))
    finishers: dict[tuple[int, ...], Chance] = {(a,): share for a, share in shares.items()}
    for b in sorted(set(contenders) - set(simple), key=lambda b: len(overlaps.patterns[b])):
        unexplained = length - sum(share * overlaps.number(a, b) for a, share in shares.items())
        together = overlaps.ending_with(b)
        finishers[together] = unexplained / overlaps.rarity(overlaps.patterns[b])
        finishers[tuple(a for a in together if a != b)] -= finishers[together]
    return Ending(finishers, length, variance)


def _solve(matrix: list[list[Chance]], right: list[Chance], progress: Progress) -> list[Chance]:
    """Solve a regular system, of numbers or of functions."""
    size = len(matrix)
    rows = [[*row, constant] for row, constant in zip(matrix, right)]
    if size > FEW and not any(isinstance(entry, RationalFunction) for row in rows for entry in row):
        progress("Solving", 0, None)
        return solve_dense([{j: (i == j) - x for j, x in enumerate(row)} for i, row in enumerate(matrix)], right)
    for i in range(size):
        progress("Solving", i, size)
        found = next(k for k in range(i, size) if rows[k][i])
        rows[i], rows[found] = rows[found], rows[i]
        rows[i] = pivot = [entry / rows[i][i] for entry in rows[i]]
        for k, row in enumerate(rows):
            if k != i and row[i]:
                rows[k] = [entry - row[i] * above if above else entry for entry, above in zip(row, pivot)]
    return [row[-1] for row in rows]
