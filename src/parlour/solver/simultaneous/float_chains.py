"""Solving x = b + P x in floats, for many matrices P whose entries lie in the same places."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from parlour.exact.linear import Elimination, renumbered
from parlour.solver.simultaneous.batches import Floats

Indices = NDArray[np.intp]

_NARROWEST, _WIDEST = 48, 1000
_LARGEST = 1e11
"""A solution that is so many times its constants has lost too many digits."""


class FloatChains:
    """Numbered by breadth-first search, the unknowns fall into blocks, each of which touches only its neighbours."""

    def __init__(self, size: int, sources: Indices, targets: Indices) -> None:
        self._size, self._sources, self._targets = size, sources, targets
        order, self._cuts = _levels(size, sources, targets)
        self._order, self._rank = np.array(order), np.argsort(order)
        widths, rows = np.diff(self._cuts), self._rank[sources]
        self._entries = np.argsort(rows, kind="stable")
        self._starts = np.searchsorted(rows[self._entries], self._cuts)
        self._banded = widths.max() <= _WIDEST
        # About as many sweeps as take the time of a direct solution.
        self._sweeps = min(int((widths.astype(float) ** 3).sum() / (50 * len(sources) + 100_000)), 3000)

    def solve(self, chances: Floats, constants: Floats) -> Floats | None:
        """The solution to a few digits, which is enough for a correction. None if floats cannot find it."""
        try:
            x = self._by_sweeps(chances, constants)
            if x is None:
                x = (self._by_blocks if self._banded else self._by_elimination)(chances, constants)
        except np.linalg.LinAlgError:
            return None
        return x if abs(x).max() <= _LARGEST * abs(constants).max() else None

    def _by_sweeps(self, chances: Floats, constants: Floats) -> Floats | None:
        x, term, small = constants.copy(), constants, 1e-9 * abs(constants).max()
        for _ in range(self._sweeps):
            term = np.bincount(self._sources, chances * term[self._targets], self._size).astype(float)
            x += term
            if abs(term).max() <= small:
                return x
        self._sweeps = 0  # play lasts too long here
        return None

    def _by_blocks(self, chances: Floats, constants: Floats) -> Floats:
        """Block elimination of a block tridiagonal system. Each block ends as x = b + P times the next block."""
        cuts, b = self._cuts, constants[self._order]
        solved: list[NDArray[np.floating]] = []
        for block, (start, stop) in enumerate(pairwise(cuts)):
            left, right = cuts[max(block - 1, 0)], cuts[min(block + 2, len(cuts) - 1)]
            entries = self._entries[self._starts[block] : self._starts[block + 1]]
            band = np.zeros((stop - start, right - left))
            places = self._rank[self._sources[entries]] - start, self._rank[self._targets[entries]] - left
            np.add.at(band, places, chances[entries])
            before, own, after = np.split(band, [start - left, stop - left], axis=1)
            square, known = np.identity(stop - start) - own, b[start:stop]
            if solved:
                carried = before @ solved[-1]
                square, known = square - carried[:, 1:], known + carried[:, 0]
            solved.append(np.linalg.solve(square, np.column_stack([known, after])))
        parts = [np.zeros(0)]
        for rows in reversed(solved):
            parts.append(rows[:, 0] + rows[:, 1:] @ parts[-1])
        return np.concatenate(parts[::-1])[self._rank]

    def _by_elimination(self, chances: Floats, constants: Floats) -> Floats:
        rows: dict[int, dict[int, float]] = {i: {} for i in range(self._size)}
        for i, j, chance in zip(self._sources.tolist(), self._targets.tolist(), chances.tolist()):
            if chance:
                rows[i][j] = rows[i].get(j, 0) + chance
        x: list[float] = constants.tolist()
        system = Elimination(rows, _too_costly)
        system.forward(x)
        if core := system.core:
            matrix = np.identity(len(core))
            for i, row in enumerate(renumbered(core, core)):
                matrix[i, list(row)] -= list(row.values())
            for i, value in zip(core, np.linalg.solve(matrix, [x[i] for i in core]).tolist()):
                x[i] = value
        system.backward(x, x)
        return np.array(x)


def _too_costly(entries: int, size: int) -> bool:
    """Whether NumPy would be quicker on all the rows that are left."""
    return entries > 16 and entries * 150**2 > size**2


def _levels(size: int, sources: Indices, targets: Indices) -> tuple[list[int], list[int]]:
    """The unknowns in breadth-first order, and where each block of whole levels starts and ends."""
    neighbours: list[set[int]] = [set() for _ in range(size)]
    for i, j in zip(sources.tolist(), targets.tolist()):
        neighbours[i].add(j)
        neighbours[j].add(i)
    order: list[int] = []
    cuts, unseen = [0], set(range(size))
    for root in range(size):
        level = {root} & unseen
        while level:
            order += level
            unseen -= level
            if len(order) - cuts[-1] >= _NARROWEST:
                cuts.append(len(order))
            level = {j for i in level for j in neighbours[i] if j in unseen}
    return order, cuts if cuts[-1] == size else [*cuts, size]
