"""What `sweep` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from parlour.base.display import Displayed
from parlour.base.status import Status
from parlour.exact.values import Value
from parlour.rules.brief import brief
from parlour.sequences import Guess


@dataclass(frozen=True, repr=False)
class Row(Displayed):
    """One combination of settings. A bounded row has an `interval` and no `value`, and a failed one only an `error`."""

    settings: Mapping[str, Any]
    status: Status | Literal["failed"]
    value: Value | None = None
    interval: tuple[Fraction, Fraction] | None = None
    states: int | None = None
    error: str | None = None

    def __repr__(self) -> str:
        name = "error" if self.error else "interval" if self.value is None else "value"
        return f"Row({brief(dict(self.settings))}, {name}={brief(getattr(self, name))}, status={self.status!r})"


@dataclass(frozen=True, repr=False)
class Sweep(Displayed):
    """A row for each combination. Of the names in `varied`, the last changes fastest."""

    game: str
    varied: tuple[str, ...]
    rows: tuple[Row, ...]
    patterns: tuple[Guess, ...]
    """A guess for each payoff, if just one setting varies, in equal steps."""
    reused: int
    """How many rows came from the store."""

    @property
    def values(self) -> tuple[Value | None, ...]:
        return tuple(row.value for row in self.rows)

    @property
    def pattern(self) -> Guess | None:
        """The guess for player 0."""
        return self.patterns[0] if self.patterns else None

    @property
    def failures(self) -> tuple[Row, ...]:
        return tuple(row for row in self.rows if row.status == "failed")

    @property
    def status(self) -> Status | Literal["failed"]:
        """That of the weakest row."""
        return max((row.status for row in self.rows), key=[*Status, "failed"].index)

    def __repr__(self) -> str:
        return f"Sweep({self.game}, rows={len(self.rows)}, status={self.status!r}, pattern={self.pattern!r})"
