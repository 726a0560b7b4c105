"""The errors that Parlour raises on purpose, and the refusals that every layer words alike."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral


class ParlourError(Exception):
    """The base of every error that Parlour raises on purpose. Its text is written for the user."""


class InputError(ParlourError):
    """An argument, a file or a question cannot be used as given."""


class FieldError(InputError):
    """A value that was typed into a form cannot be used. `field` is its name there."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(problem)
        self.field = field

    def __reduce__(self) -> tuple[object, ...]:
        return FieldError, (self.field, str(self))


class RulesError(ParlourError):
    """The rules of a game have a mistake. `file`, `line` and `position` say where, once that is known."""

    file: str | None = None
    line: int | None = None
    position: str | None = None


class LimitError(ParlourError):
    """The work is past a stated limit."""

    problem: str | None = None
    """Where a game has grown too large, the sentence that says how."""


class UnsolvedError(ParlourError):
    """There is no sound answer to give: it is infinite, undefined, or was not found."""


def pointing(text: str, place: int, problem: str) -> InputError:
    """An error that quotes the text around an index, with a caret under it."""
    point(error := InputError(problem), text, place)
    return error


def point(error: ParlourError, text: str, place: int) -> None:
    """Make an error quote the text at an index. If it points into a part from there on, it keeps to its character."""
    part, within, problem = vars(error).get("caret", ("", 0, str(error)))
    if (found := text.find(part, place)) >= 0:
        place = found + within
    start = max(0, place - 60)
    before, after = ("..." if start else "") + text[start:place], text[place : place + 40]
    quoted = "".join(c if c.isprintable() else " " for c in before + after) + ("..." if text[place + 40 :] else "")
    error.args = (f"Column {place + 1}: {problem}\n    {quoted}\n    {' ' * len(before)}^",)
    vars(error)["caret"] = text, place, problem


def requote(error: ParlourError, text: str) -> None:
    """Make an error quote the text as it was typed, in place of a respelling with the same columns."""
    if caret := vars(error).get("caret"):
        vars(error)["caret"] = "", 0, caret[2]
        point(error, text, caret[1])


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing."""
    from difflib import get_close_matches

    close = get_close_matches(word, list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say which argument or field an error is about."""
    try:
        yield
    except ParlourError as error:
        raise InputError(f"In {place}: {error}") from None


def whole(number: object, name: str, least: int = 0) -> int:
    """The number as an `int`. `name` starts the sentence that refuses it."""
    if isinstance(number, bool) or not isinstance(number, Integral) or int(number) < least:
        raise InputError(f"{name} must be a whole number, {least:,} or more.")
    return int(number)
