"""The best strategy in words, and as a table."""

from fractions import Fraction
from typing import Any

from parlour.exact.digits import in_full
from parlour.policies.describe import Description
from parlour.rules.recorder import in_order
from parlour.show.spreadsheets import csv_text

_COVERS = {
    "all": "It plays a best move at all {:,} decisions.",
    "reached": "It plays a best move at the {:,} decisions that best play can meet, and may err elsewhere.",
}


def description_text(description: Description, file: str | None) -> str:
    lines = [repr(description.position)]
    if description.covers is None:
        lines.append(f"No short description fits the {description.decisions:,} decisions.")
        lines += [] if file else ["Add --csv FILE for a table of their best moves."]
    else:
        order = ", by the first line that applies and is legal" if len(description.lines) > 1 else ""
        lines += [f"Best play{order}:", *(f"  {line}" for line in description.lines)]
        if description.decisions:
            lines.append(f"Status: {description.status}. {_COVERS[description.covers].format(description.decisions)}")
        if description.also:
            lines.append(f"It also holds with {', '.join(_changes(description))}. Other settings were not tried.")
    return "\n".join([*lines, f"The table of best moves is in {file}."] if file else lines)


def _changes(description: Description) -> list[str]:
    own = description.position.settings
    return [
        f"{name}={value}" for other in description.also for name, value in other.settings.items() if value != own[name]
    ]


def description_json(description: Description, file: str | None) -> dict[str, Any]:
    return {
        "game": repr(description.position),
        "found": description.found,
        "lines": description.lines,
        "covers": description.covers,
        "decisions": description.decisions,
        "also": _changes(description),
        "status": description.status,
        "csv": file,
    }


def strategy_csv(description: Description) -> str:
    """A row for each decision: the move to play, and the others that are as good."""
    header, *rows = description.table()
    body = ([*map(_cell, row[:-1]), _cell(row[-1][0]), " | ".join(str(_cell(m)) for m in row[-1][1:])] for row in rows)
    return csv_text([[*header, "as_good"], *body])


def _cell(thing: Any) -> Any:
    return thing if thing is None or isinstance(thing, str | int | Fraction) else _in_full(thing)


def _in_full(thing: Any) -> str:
    """Unlike `brief`, this never shortens, so that distinct positions keep distinct rows."""
    if isinstance(thing, dict):
        return "{" + ", ".join(f"{_in_full(key)}: {_in_full(value)}" for key, value in thing.items()) + "}"
    if isinstance(thing, frozenset | set):
        return "{" + ", ".join(map(_in_full, in_order(thing))) + "}"
    if isinstance(thing, tuple | list):
        return f"({', '.join(map(_in_full, thing))})"
    return in_full(thing) if type(thing) in (int, Fraction) else repr(thing)
