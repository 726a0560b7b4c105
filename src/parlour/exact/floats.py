"""Calling an exact function at floats and arrays, as SciPy and matplotlib do."""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, SupportsFloat

from parlour.base.errors import InputError, ParlourError
from parlour.exact.numbers import LongFraction, is_number, simple_fraction

FLOAT_TESTS: list[Callable[[float], object]] = []
"""Each raises if a float must not be read as a fraction just now."""


def wants_floats(at: Any) -> bool:
    """Whether this is an array, or a float that does not stand for a simple fraction."""
    return simple_fraction(float(at)) is None if is_float(at) else hasattr(at, "__array__") and not is_number(at)


def is_float(thing: object) -> bool:
    return isinstance(thing, Real) and not isinstance(thing, Rational)


class ArrayFraction(LongFraction):
    """An exact answer at a float. NumPy reads it as a float, and so too what is computed from it.

    SciPy tests each value with `numpy.isnan`, which refuses a plain `Fraction`, and it does try floats such as 0.5.
    """

    __slots__ = ()

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        import numpy as np

        return np.array(Fraction(self) if dtype == np.dtype(object) else rounded(self), dtype)


def _kept(operation: Callable[..., object]) -> Callable[..., object]:
    return lambda *operands: for_numpy(operation(*operands))


for _name in ("add", "radd", "sub", "rsub", "mul", "rmul", "truediv", "rtruediv", "pow", "neg", "pos", "abs"):
    setattr(ArrayFraction, f"__{_name}__", _kept(getattr(Fraction, f"__{_name}__")))
ArrayFraction.__name__ = "Fraction"  # gmpy2 knows a fraction by this name


def for_numpy(value: Any) -> Any:
    return ArrayFraction(value) if isinstance(value, Fraction) else value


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
