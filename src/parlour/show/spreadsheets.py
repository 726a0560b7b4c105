"""CSV that a spreadsheet opens without running, rounding or reinterpreting any cell."""

import re
from collections.abc import Iterable
from fractions import Fraction

from parlour.exact.digits import in_full

SPREADSHEET_DIGITS = 15
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?(e[+-][0-9]{1,2})?")
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# The start of a formula, also in full width; of a number, date or time; or a truth value.
_REINTERPRETED = re.compile(
    rf"""[\t\r\n']|\s*([=+\-@\uff1d\uff0b\uff0d\uff20#]|[$€£.]?\d"""
    rf"""|\([\d.,]+\)$|({_MONTHS})[a-z]*[ ./-]*\d|(true|false)\s*$)""",
    re.IGNORECASE,
)
# Where `;` or a tab is the separator, a cell can start in the middle of ours.
_INNER_FORMULA = re.compile(r"""(?<=[;\t\r\n])(?=[ "]*[=+\-@])""")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """The rows as CSV, with no final newline. A cell is text, a number, or None for an empty one.

    What a spreadsheet would change gets a leading apostrophe: `'=A1`, `'7/20`, and an integer of over 15 digits.
    """
    return "\n".join(",".join(_quoted(_cell(thing)) for thing in row) for row in rows)


def _cell(thing: object) -> str:
    if thing is None or isinstance(thing, bool):
        return "" if thing is None else str(thing)
    text = in_full(thing) if isinstance(thing, int | Fraction) else str(thing)
    if _PLAIN_NUMBER.fullmatch(text) and len(re.sub(r"e.*|\D", "", text).lstrip("0")) <= SPREADSHEET_DIGITS:
        return text
    return ("'" if _REINTERPRETED.match(text) else "") + _INNER_FORMULA.sub("'", text)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', text) else text
