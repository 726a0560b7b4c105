"""Checking the arguments that users pass from Python."""

from numbers import Integral

from parlour.base.errors import InputError


def whole(number: object, name: str, least: int = 0) -> int:
    """The number as an `int`. `name` starts the sentence that refuses it."""
    if isinstance(number, bool) or not isinstance(number, Integral) or int(number) < least:
        raise InputError(f"{name} must be a whole number, {least:,} or more.")
    return int(number)
