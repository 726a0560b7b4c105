"""Describing a choice between two moves by a threshold for each range of one quantity."""

from collections.abc import Callable, Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from parlour.policies.describe.clauses import Between, Clause, Quantity, Term, Test
from parlour.policies.describe.features import MOST_EXCEPTIONS, Array, Sheet

MOST_ROWS = 16
_OPEN = 2**62


class _Scale(NamedTuple):
    """A term or its negative, with the lowest and highest threshold that serves each value of the quantity."""

    term: Term
    sign: int
    values: Array
    lows: Array
    highs: Array

    def reach(self, start: int) -> int:
        """How many values from this one on can share a threshold."""
        return int((np.maximum.accumulate(self.lows[start:]) <= np.minimum.accumulate(self.highs[start:])).sum())


def tables(sheet: Sheet, beat: Callable[[], None]) -> Iterator[tuple[Clause, ...]]:
    for action, other in permutations(sheet.actions, 2):
        must, must_not = ~other.best, action.legal & ~action.best
        for quantity, column in sheet.columns.items() if action.best[must].all() else ():
            beat()
            keys, groups = np.unique(column, return_inverse=True)
            misfits = _misfits(_scales(sheet, quantity, groups, must, must_not), groups, must, must_not)
            if misfits is None:
                continue
            usual = np.isin(np.arange(len(groups)), misfits, invert=True)
            rows = _rows(_scales(sheet, quantity, groups, must & usual, must_not & usual), quantity, keys.tolist())
            if rows and all(exceptions := list(map(sheet.exception, misfits))):
                yield *filter(None, exceptions), *(Clause(action.move, tests) for tests in rows), Clause(other.move)


def _scales(sheet: Sheet, quantity: Quantity, groups: Array, must: Array, must_not: Array) -> list[_Scale]:
    scales, count = [], groups.max() + 1
    for term, values in sheet.terms:
        for sign in (1, -1) if term.size <= 4 and term.parts != ((1, quantity),) else ():
            lows, highs = np.full(count, -_OPEN), np.full(count, _OPEN)
            np.maximum.at(lows, groups[must_not], sign * values[must_not] + 1)
            np.minimum.at(highs, groups[must], sign * values[must])
            scales.append(_Scale(term, sign, sign * values, lows, highs))
    return scales


def _misfits(scales: list[_Scale], groups: Array, must: Array, must_not: Array) -> list[int] | None:
    """The fewest cases to set aside so that each value has some threshold, or None if that takes too many."""
    if not scales:
        return None
    misfits: list[int] = []
    for group in np.flatnonzero(np.all([scale.lows > scale.highs for scale in scales], axis=0)):
        yes, no = np.flatnonzero(must & (groups == group)), np.flatnonzero(must_not & (groups == group))
        options = [
            [*yes[scale.values[yes] < bound], *no[scale.values[no] >= bound]]
            for scale in scales
            for bound in (*np.sort(scale.values[yes])[: MOST_EXCEPTIONS + 1], _OPEN)
        ]
        fewest = min(options, key=len)
        misfits.extend(map(int, fewest))
        if len(misfits) > min(MOST_EXCEPTIONS, len(groups) // 5):
            return None
    return misfits


def _rows(scales: list[_Scale], quantity: Quantity, keys: list[int]) -> list[tuple[Test, ...]] | None:
    """Take the longest range that some threshold serves, and go on from its end."""
    rows: list[tuple[Test, ...]] = []
    start = 0
    while start < len(keys) and len(rows) <= MOST_ROWS:
        reaches = [scale.reach(start) for scale in scales]
        scale, stop = scales[reaches.index(max(reaches))], start + max(reaches)
        if (bound := int(scale.highs[start:stop].min())) < _OPEN:
            ends = keys[start] if start else None, keys[stop - 1] if stop < len(keys) else None
            tests: list[Test] = [Between(Term(((1, quantity),)), *ends)] * (ends != (None, None))
            if scale.lows[start:stop].max() > -_OPEN:
                tests.append(Between(scale.term, bound, None) if scale.sign > 0 else Between(scale.term, None, -bound))
            rows.append(tuple(tests))
        start = stop
    return rows if len(rows) <= MOST_ROWS else None
