"""Tables as text: `[0100]` for single digits, and `(0,1,-1,12)` for any positions."""

import re

from parlour.base.errors import pointing

POSITION_DIGITS = 18
_DASH = r"[-\u2010-\u2015]"
_POSITION = re.compile(rf"\s*({_DASH}?)([0-9]{{1,{POSITION_DIGITS}}})\s*")


def wrong_length(length: int) -> str | None:
    """What to say of a table whose length is no power of two."""
    if length.bit_count() == 1:
        return None
    if not length:
        return "This table is empty. The strategy of height 0 is [-1]."
    above = length.bit_length()
    near, far = (above, above - 1) if 4 * length >= 3 << above else (above - 1, above)
    return (
        f"This table has {length} positions, which is no power of two: "
        f"expected {1 << near} for height {near} (or {1 << far} for height {far})."
    )


def read_table(text: str, start: int, end: int) -> tuple[int, ...]:
    """The table written in text[start:end]. An error points into the whole text."""
    closer = {"[": "]", "(": ")"}.get(text[start : start + 1])
    if closer is None:
        raise pointing(text, start, "Expected a table, such as [0100] or (0,1,0,0).")
    if text[end - 1] != closer:
        raise pointing(text, end, f"Expected {closer} to close the table.")
    body = text[start + 1 : end - 1]
    listed = closer == ")" or "," in body or re.fullmatch(rf"\s*{_DASH}1\s*", body)
    choices = (_read_list if listed else _read_digits)(text, start + 1, body)
    if problem := wrong_length(len(choices)):
        raise pointing(text, start, problem)
    return choices


def _read_digits(text: str, place: int, body: str) -> tuple[int, ...]:
    if stray := re.search(rf"(?!{_DASH})[^\s0-9]", body):
        raise pointing(text, place + stray.start(), f"Expected a digit, not {stray[0]!r}.")
    return tuple(map(int, re.sub("[^0-9]", "", body)))


def _read_list(text: str, place: int, body: str) -> tuple[int, ...]:
    choices = []
    for item in body.rstrip().removesuffix(",").split(","):
        if not (found := _POSITION.fullmatch(item)):
            raise pointing(text, place, f"Expected a position: a whole number of at most {POSITION_DIGITS} digits.")
        choices.append(-int(found[2]) if found[1] else int(found[2]))
        place += len(item) + 1
    return tuple(choices)


def table_text(choices: tuple[int, ...]) -> str:
    if choices == (-1,) or 0 <= min(choices) <= max(choices) <= 9:
        return f"[{''.join(map(str, choices))}]"
    return str(choices).replace(" ", "")
