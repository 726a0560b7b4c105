"""What every result has: a status, a short `repr`, and a rich display in a notebook."""

from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from typing import NoReturn, TypeVar

LONGEST_REPR = 300

Key = TypeVar("Key")
Item = TypeVar("Item")


class Status(StrEnum):
    """Proved, a proved interval, or only guessed. Each equals its own name in lower case."""

    EXACT = "exact"
    BOUNDED = "bounded"
    CONJECTURED = "conjectured"

    def __repr__(self) -> str:
        return repr(self.value)


class Displayed:
    """A result. The `__repr__` written in its class loses its middle if it is long; `__str__` stays as written.

    Importing `parlour` adds the methods that notebooks look for, so that nothing here depends on `show`.
    """

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if written := vars(cls).get("__repr__"):
            cls.__repr__ = _kept_short(written)  # type: ignore[assignment, method-assign]


class ReadOnlyDict(dict[Key, Item]):
    """A table in a result. Unlike a mapping proxy, it can be pickled and copied. `copy()` gives an ordinary dict."""

    __slots__ = ()

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("A result's table cannot be changed. Change a copy, made with dict(table).")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[object, ...]:
        return ReadOnlyDict, (dict(self),)


def clipped(text: str, width: int = LONGEST_REPR) -> str:
    """The text, or its two ends."""
    end = width // 3
    return text if len(text) <= width else f"{text[: width - end - 5]} ... {text[-end:]}"


def _kept_short(written: Callable[[Displayed], str]) -> Callable[[Displayed], str]:
    return wraps(written)(lambda result: clipped(written(result)))
