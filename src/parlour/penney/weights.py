"""Reading one weight from text: a number, or arithmetic in one symbol. Nothing that is read gets run."""

import re
from typing import Any, TypeAlias

from gmpy2 import mpq

from parlour.base.errors import InputError, LimitError
from parlour.exact.formulas import ARITHMETIC, Formula
from parlour.exact.functions import RationalFunction, symbol
from parlour.exact.numbers import fraction, is_number, rational
from parlour.exact.reading import NUMERAL, plain

Chance: TypeAlias = Any
"""An `mpq`, or a `RationalFunction` where the odds hold a symbol."""

LONGEST_WEIGHT = 200
HIGHEST_POWER = 100
_TOO_HIGH = f"A weight may hold powers up to {HIGHEST_POWER}, and no power of a power."


def read_weight(weight: Any) -> Chance:
    if isinstance(weight, str):
        return simplest(_parse(weight))
    if isinstance(weight, RationalFunction):
        return simplest(weight)
    if not is_number(weight):
        raise InputError(f"A weight must be a number or a formula in one symbol, not a {type(weight).__name__}.")
    return rational(weight)


def simplest(chance: Chance) -> Chance:
    """A function that does not depend on its variable becomes a number."""
    if isinstance(chance, RationalFunction) and len(chance.numerator) == len(chance.denominator) == 1:
        return mpq(chance.numerator[0], chance.denominator[0])
    return chance


def published(chance: Chance) -> Any:
    """The value as users get it: a `Fraction` or a `RationalFunction`."""
    return chance if isinstance(chance, RationalFunction) else fraction(chance)


def _parse(written: str) -> Chance:
    if len(written) > LONGEST_WEIGHT:
        raise LimitError(f"A weight may be written with at most {LONGEST_WEIGHT} characters.")
    text = re.sub(rf"(?<![\w.])((?>{NUMERAL}))(?=[A-Za-z(])", r"\1*", plain(written))  # 2p is 2*p
    unreadable = InputError(f"Cannot read the weight {written!r}. Write a number or formula: 2, 1/3, 0.4, 1-p.")
    if re.search(r"(?<![\w.])[\d.]+[eE][-+]?\d{3}", text):  # an exponent has at most two digits
        raise unreadable
    try:
        formula = Formula(text.replace("%", "/100"), {**ARITHMETIC, "number": mpq, "Pow": _power})
    except InputError:
        raise unreadable from None
    if formula.nested_powers > 1:
        raise LimitError(_TOO_HIGH)
    try:
        return formula(**{name: symbol(name) for name in formula.names})
    except ZeroDivisionError:
        raise InputError(f"The weight {written!r} divides by zero.") from None
    except ValueError:
        raise unreadable from None


def _power(base: Chance, exponent: Chance) -> Chance:
    if isinstance(exponent, RationalFunction) or exponent.denominator != 1 or exponent < 0:
        raise ValueError(exponent)
    if exponent > HIGHEST_POWER:
        raise LimitError(_TOO_HIGH)
    return base ** int(exponent)
