"""Guessing a formula from the rows of a sweep."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Any

from parlour.base.errors import InputError, LimitError
from parlour.base.progress import Progress
from parlour.exact.values import shares
from parlour.sequences import Guess, guess
from parlour.sweeps.results import Row


def patterns_in(rows: Sequence[Row], ranges: Mapping[str, list[Any]], progress: Progress) -> tuple[Guess, ...]:
    """A guess for each payoff, from the longest run of exact rows. Fractional settings go by the row's number."""
    varying = [name for name, values in ranges.items() if len(values) > 1]
    if len(varying) != 1 or not _evenly_spaced(values := ranges[varying[0]]):
        return ()
    whole = all(value.denominator == 1 for value in values)
    indices = list(map(int, values) if whole else range(1, len(rows) + 1))
    terms = sorted((index, () if row.value is None else shares(row.value)) for index, row in zip(indices, rows))
    runs = [list(run) for players, run in groupby(terms, key=lambda term: len(term[1])) if players]
    if len(run := max(runs, key=len, default=[])) < 2:
        return ()
    start, step, variable = run[0][0], run[1][0] - run[0][0], varying[0] if whole else "row"
    try:
        columns = zip(*(payoffs for _, payoffs in run))
        return tuple(guess(column, start=start, step=step, variable=variable, progress=progress) for column in columns)
    except (InputError, LimitError):
        return ()  # terms that `guess` refuses must not cost the rows


def _evenly_spaced(values: list[Any]) -> bool:
    if any(type(value) not in (int, Fraction) for value in values):
        return False
    steps = {after - before for before, after in pairwise(values)}
    return len(steps) == 1 and 0 not in steps
