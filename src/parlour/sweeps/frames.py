"""The rows of a sweep as a pandas `DataFrame`. pandas is optional."""

import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from parlour.base.errors import InputError
from parlour.exact.values import Number, shares
from parlour.sweeps.results import Row

if TYPE_CHECKING:
    from pandas import DataFrame


def data_frame(rows: Sequence[Row]) -> "DataFrame":
    try:
        import pandas
    except ImportError:
        raise InputError("`to_pandas` needs pandas. Install it with: pip install pandas") from None
    columns: dict[str, list[object]] = {name: [row.settings[name] for row in rows] for name in rows[0].settings}
    for name, column in _results(rows).items():
        while name in columns:
            name += "_"
        columns[name] = list(column)
    return pandas.DataFrame(columns)


def _results(rows: Sequence[Row]) -> dict[str, Sequence[object]]:
    """The columns that a sweep's CSV has too."""
    values: list[Sequence[Number | None]] = [(None,) if row.value is None else shares(row.value) for row in rows]
    payoffs = list(zip_longest(*values))
    suffixes = [f"_{player}" for player in range(len(payoffs))] if len(payoffs) > 1 else [""]
    estimates: list[list[Number | None]] = [list(column) for column in payoffs]
    for number, row in enumerate(rows):
        if row.value is None and row.interval:
            estimates[0][number] = sum(row.interval) / 2
    lows, highs = zip(*(row.interval or (None, None) for row in rows))
    return {
        **{f"value{suffix}": column for suffix, column in zip(suffixes, payoffs)},
        **{f"decimal{suffix}": list(map(_float, column)) for suffix, column in zip(suffixes, estimates)},
        "status": [str(row.status) for row in rows],
        "low": lows,
        "high": highs,
        "error": [row.error for row in rows],
    }


def _float(number: Number | None) -> float:
    if number is None:
        return math.nan
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf
