"""Calling an exact function at floats and arrays, as SciPy and matplotlib do."""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, SupportsFloat

from parlour.base.errors import InputError, ParlourError
from parlour.exact.numbers import is_number, simple_fraction

FLOAT_TESTS: list[Callable[[float], object]] = []
"""Each raises if a float must not be read as a fraction just now."""


def wants_floats(at: Any) -> bool:
    """Whether this is an array, or a float that does not stand for a simple fraction.

    NumPy's own floats never do: SciPy's minimisers pass them, and fail on a `Fraction` when they hit one such as 0.5.
    """
    if type(at) is float:
        return simple_fraction(at) is None
    return (isinstance(at, Real) and not isinstance(at, Rational)) or (hasattr(at, "__array__") and not is_number(at))


def float_as_fraction(number: float) -> Fraction:
    """The simple fraction that a finite float stands for, or else its own exact value."""
    simple = simple_fraction(float(number))
    return Fraction(number) if simple is None else simple


def rounded(number: SupportsFloat) -> float:
    """The nearest float, which may be infinite."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf  # type: ignore[operator]


def in_floats(evaluate: Callable[[Fraction | float], SupportsFloat], at: Any) -> Any:
    """Evaluate exactly and round once, since long polynomials cancel badly. In an array, no value gives nan.

    `evaluate` is given a fraction or an infinite float.
    """
    if is_number(at):
        number = _allowed(at)
        return number if math.isnan(number) else rounded(evaluate(_exact(number)))
    import numpy as np

    array = np.asarray(at)
    if not all(map(is_number, items := array.ravel().tolist())):
        raise InputError("Expected an array of real numbers.")
    values = np.full(len(items), math.nan)
    for place, number in enumerate(map(_allowed, items)):
        if not math.isnan(number):
            with suppress(ParlourError):
                values[place] = rounded(evaluate(_exact(number)))
    return values.reshape(array.shape)


def _exact(number: float) -> Fraction | float:
    return number if math.isinf(number) else float_as_fraction(number)


def _allowed(number: Any) -> float:
    """Running rules refuse an inexact float with a `RulesError`. That it is not simple does not matter here."""
    if not isinstance(number, Rational):
        for test in FLOAT_TESTS:
            with suppress(InputError):
                test(number)
    return rounded(number)
