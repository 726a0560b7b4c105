"""A sweep, for a person, for JSON and for a spreadsheet."""

from fractions import Fraction
from typing import Any

from parlour.exact.digits import decimal
from parlour.exact.values import shares
from parlour.rules.brief import brief
from parlour.show.guesses import guess_json, guess_text
from parlour.show.spreadsheets import csv_text
from parlour.show.tables import columns
from parlour.show.values import data_json, decimal_text, exact_text, move_text, value_json
from parlour.sweeps import Row, Sweep

ERRORS_SHOWN = 5


def sweep_text(sweep: Sweep, full: bool = False) -> str:
    return "\n".join([sweep_title(sweep), *columns(sweep_cells(sweep, full), "  "), *sweep_notes(sweep)])


def sweep_title(sweep: Sweep) -> str:
    fixed = [f"{name}={brief(value)}" for name, value in sweep.rows[0].settings.items() if name not in sweep.varied]
    return f"{sweep.game}({', '.join(fixed)})" if fixed else sweep.game


def sweep_cells(sweep: Sweep, full: bool = False) -> list[list[str]]:
    """The header, and then each row."""
    table = [[*(move_text(row.settings[name]) for name in sweep.varied), *_cells(row, full)] for row in sweep.rows]
    return [[*sweep.varied, "value", "decimal" if any(cells[-1] for cells in table) else ""], *table]


def sweep_notes(sweep: Sweep) -> list[str]:
    lines = [f"Rows from the store: {sweep.reused:,} of {len(sweep.rows):,}"] if sweep.reused else []
    for player, pattern in enumerate(sweep.patterns):
        lines += ["", *[f"Player {player}"] * (len(sweep.patterns) > 1), guess_text(pattern)]
    return lines


def _cells(row: Row, full: bool) -> tuple[str, str]:
    if row.interval:
        return row.status, "about " + " to ".join(map(decimal_text, row.interval))
    if row.value is None:
        return row.status, ""
    exact, rounded = exact_text(row.value, full), decimal_text(row.value)
    return exact, "" if rounded == exact else rounded


def failures_text(sweep: Sweep) -> str:
    failures = sweep.failures
    lines = [
        f"Error at {' '.join(f'{name}={brief(row.settings[name])}' for name in sweep.varied)}: {row.error}"
        for row in failures[:ERRORS_SHOWN]
    ]
    more = " --json and --csv give every error." if len(failures) > ERRORS_SHOWN else ""
    return "\n".join([*lines, f"{len(failures):,} of {len(sweep.rows):,} rows failed.{more}"])


def sweep_json(sweep: Sweep) -> dict[str, Any]:
    patterns = list(map(guess_json, sweep.patterns))
    return {
        "game": sweep.game,
        "status": sweep.status,
        "varied": list(sweep.varied),
        "rows": list(map(_row_json, sweep.rows)),
        "pattern": patterns[0] if patterns else None,
        "patterns": patterns,
        "reused": sweep.reused,
        "failed": len(sweep.failures),
    }


def _row_json(row: Row) -> dict[str, Any]:
    return {
        "settings": {name: data_json(value) for name, value in row.settings.items()},
        "value": None if row.value is None else value_json(row.value),
        "status": row.status,
        "interval": row.interval and value_json(row.interval),
        "states": row.states,
        "error": row.error,
    }


def sweep_csv(sweep: Sweep) -> str:
    players = max((len(shares(row.value)) for row in sweep.rows if row.value is not None), default=1)
    suffixes = [f"_{player}" for player in range(players)] if players > 1 else [""]
    numbers = [kind + suffix for kind in ("value", "decimal") for suffix in suffixes]
    header = [*sweep.rows[0].settings, *numbers, "status", "low", "high", "error"]
    return csv_text([header, *(_row_csv(row, players) for row in sweep.rows)])


def _row_csv(row: Row, players: int) -> list[Any]:
    settings = [value if isinstance(value, str | int | Fraction) else brief(value) for value in row.settings.values()]
    values = () if row.value is None else shares(row.value)
    blanks = [None] * (players - len(values))
    numbers = [*values, *blanks, *map(decimal, values), *blanks]
    return [*settings, *numbers, row.status, *(row.interval or (None, None)), row.error]
