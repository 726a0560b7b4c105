"""Values and moves, for a person and for JSON."""

import math
from fractions import Fraction
from typing import Any

from parlour.exact.digits import decimal, in_full, shortened
from parlour.exact.values import Value
from parlour.rules.brief import brief
from parlour.rules.recorder import in_order


def value_text(value: Value, full: bool = False) -> str:
    """The fraction, shortened if long, and its decimal."""
    exact = exact_text(value, full)
    rounded = decimal_text(value)
    if rounded == exact:
        return exact
    numbers = value if isinstance(value, tuple) else (value,)
    return f"{exact} {'=' if all(map(_is_short_decimal, numbers)) else '~'} {rounded}"


def exact_text(value: Value, full: bool = False) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(exact_text(share, full) for share in value)})"
    return str(value) if isinstance(value, float) else in_full(value) if full else shortened(value)


def decimal_text(value: Value) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(decimal_text, value))})"
    if isinstance(value, float) or (value.denominator == 1 and abs(value) < 10**30):
        return exact_text(value)
    return decimal(value)


def _is_short_decimal(value: Value) -> bool:
    return isinstance(value, float) or Fraction(decimal_text(value)) == value


def move_text(move: Any) -> str:
    """A move as it was written, without quotes where it is a plain word."""
    return move if isinstance(move, str) and move.isidentifier() and len(move) < 40 else brief(move)


def value_json(value: Value) -> Any:
    """Exact numbers as strings in lowest terms."""
    return list(map(value_json, value)) if isinstance(value, tuple) else exact_text(value, full=True)


def data_json(thing: Any) -> Any:
    """A move or a state: JSON's own kinds where they fit, and text for the rest."""
    if isinstance(thing, Fraction) or (isinstance(thing, int) and abs(thing) > 2**53):
        return in_full(thing)
    if thing is None or isinstance(thing, str | int) or (isinstance(thing, float) and math.isfinite(thing)):
        return thing
    if isinstance(thing, set | frozenset):
        return list(map(data_json, in_order(thing)))
    return list(map(data_json, thing)) if isinstance(thing, tuple | list) else brief(thing)
