"""What `sweep` returns, and the formula that it guesses from the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any, Literal

from parlour.base.errors import InputError, LimitError
from parlour.base.progress import Progress
from parlour.base.results import Displayed, Status
from parlour.exact.values import Value, shares
from parlour.rules.brief import brief
from parlour.sequences import Guess, guess

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class Row(Displayed):
    """One combination of settings. A bounded row has an `interval` and no `value`, and a failed one only an `error`."""

    settings: Mapping[str, Any]
    """The value of each setting that the sweep varied or fixed, by name."""
    status: Status | Literal["failed"]
    value: Value | None = None
    """The game's value, as `solve` gives it."""
    interval: tuple[Fraction, Fraction] | None = None
    """The proved lower and upper bounds on the value."""
    states: int | None = None
    """The `states` of the row's solution: how many positions it took."""
    error: str | None = None
    """Why the row could not be solved."""

    def __repr__(self) -> str:
        name = "error" if self.error else "interval" if self.value is None else "value"
        return f"Row({brief(dict(self.settings))}, {name}={brief(getattr(self, name))}, status={self.status!r})"


@dataclass(frozen=True, repr=False)
class Sweep(Displayed):
    """A row for each combination. Of the names in `varied`, the last changes fastest."""

    game: str
    """The name of the game."""
    varied: tuple[str, ...]
    """The names of the settings that were given a range."""
    rows: tuple[Row, ...]
    patterns: tuple[Guess, ...]
    """A guess for each payoff, if just one setting varies, in equal steps."""
    reused: int
    """How many rows came from the store."""

    @property
    def values(self) -> tuple[Value | None, ...]:
        """The value of each row, which is None for a bounded or a failed one."""
        return tuple(row.value for row in self.rows)

    @property
    def pattern(self) -> Guess | None:
        """The guess for player 0."""
        return self.patterns[0] if self.patterns else None

    @property
    def failures(self) -> tuple[Row, ...]:
        """The rows that could not be solved."""
        return tuple(row for row in self.rows if row.status == "failed")

    @property
    def status(self) -> Status | Literal["failed"]:
        """That of the weakest row."""
        return max((row.status for row in self.rows), key=[*Status, "failed"].index)

    def to_pandas(self) -> "DataFrame":
        """The rows as a pandas `DataFrame`: the settings, then `value`, `decimal`, `status`, `low`, `high`, `error`.

        `value` stays exact, and `decimal` is a float, which for a bounded row is the middle of its interval. With
        several payoffs these are `value_0`, `decimal_0` and so on. A column named like a setting ends in `_`.
        """
        from parlour.sweeps.frames import data_frame  # late, as it builds on this module

        return data_frame(self.rows)

    def __repr__(self) -> str:
        return f"Sweep({self.game}, rows={len(self.rows)}, status={self.status!r}, pattern={self.pattern!r})"


def patterns_in(rows: Sequence[Row], ranges: Mapping[str, Sequence[Any]], progress: Progress) -> tuple[Guess, ...]:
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


def _evenly_spaced(values: Sequence[Any]) -> bool:
    if any(type(value) not in (int, Fraction) for value in values):
        return False
    steps = {after - before for before, after in pairwise(values)}
    return len(steps) == 1 and 0 not in steps
