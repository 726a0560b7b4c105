"""The value of a rational function at an algebraic number, and its limit at any point."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from parlour.exact.algebraic import WIDEST, Algebraic, Point, sign_changes
from parlour.exact.functions import RationalFunction, polynomial
from parlour.exact.numbers import fraction, rational

if TYPE_CHECKING:
    from flint import fmpq, fmpq_poly

Whole = tuple[int, ...]
FIRST_BITS = 64


def image(function: RationalFunction, point: Point) -> Point | None:
    """The exact value at a finite point, or None at a pole."""
    if is_pole(function, point):
        return None
    if not isinstance(point, Algebraic):
        return function(Fraction(point))
    minimal = _minimal_polynomial(function.numerator, function.denominator, point.polynomial)
    if len(minimal) == 2:
        return fraction(rational(-minimal[0]) / minimal[1])
    return _isolate(minimal, enclosures(function, point))


def is_pole(function: RationalFunction, point: Point) -> bool:
    return bool((polynomial(function.denominator) % _vanishing_at(point)).is_zero())


def is_root(function: RationalFunction, point: Point) -> bool:
    return bool((polynomial(function.numerator) % _vanishing_at(point)).is_zero())


def limit(function: RationalFunction, point: Point, side: int) -> Point:
    """The limit from above if `side` is 1, and from below if it is -1. It may be infinite."""
    top, bottom = function.numerator, function.denominator
    if isinstance(point, float):
        if (excess := len(top) - len(bottom)) <= 0:
            return Fraction(0 if excess else top[-1], bottom[-1])
        return math.inf if top[-1] * (1 if point > 0 else -1) ** excess > 0 else -math.inf
    if (value := image(function, point)) is not None:
        return value
    return math.inf * _sign_beside(top, point, side) * _sign_beside(bottom, point, side)


def _sign_beside(coefficients: Whole, point: Point, side: int) -> int:
    """By Taylor's theorem, it follows from the first derivative that is not zero at the point."""
    derived, sign, vanishing = polynomial(coefficients), 1, _vanishing_at(point)
    while (derived % vanishing).is_zero():
        derived, sign = derived.derivative(), sign * side
    bounds = enclosures(RationalFunction(derived.coeffs()), point)
    return next(sign if low > 0 else -sign for low, high in bounds if low > 0 or high < 0)


def _vanishing_at(point: Point) -> fmpq_poly:
    return polynomial(point.polynomial if isinstance(point, Algebraic) else (-point, 1))


def enclosures(function: RationalFunction, point: Point) -> Iterator[tuple[Fraction, Fraction]]:
    """Ever narrower bounds on the value at a finite point that is no pole. They cost far less than `image`."""
    if not isinstance(point, Algebraic):
        yield (value := function(Fraction(point))), value
        return
    bits = FIRST_BITS
    while True:
        point = point.narrowed(Fraction(1, 2**bits))
        tops, bottoms = (_range(part, *point.interval) for part in (function.numerator, function.denominator))
        if bottoms[0] * bottoms[1] > 0:
            corners = [top / bottom for top in tops for bottom in bottoms]
            yield _fraction(min(corners)), _fraction(max(corners))
        bits *= 2


def _range(coefficients: Whole, low: Fraction, high: Fraction) -> tuple[fmpq, fmpq]:
    """Bounds on a polynomial over an interval, by the mean value theorem."""
    start, width, reach = (polynomial([number])[0] for number in (low, high - low, max(-low, high)))
    value, error = polynomial(coefficients)(start), polynomial(map(abs, coefficients)).derivative()(reach) * width
    return value - error, value + error


def _fraction(number: fmpq) -> Fraction:
    return fraction(rational(int(number.p)) / int(number.q))


@lru_cache(maxsize=16)  # conjugate points share it
def _minimal_polynomial(numerator: Whole, denominator: Whole, minimal: Whole) -> Whole:
    """That of top(x)/bottom(x), where x is a root of an irreducible polynomial.

    The resultant in x of that polynomial and top - y*bottom is a power of it, and is found by interpolation in y.
    """
    from flint import fmpz_poly

    modulus = polynomial(minimal)
    top, bottom = polynomial(numerator) % modulus, polynomial(denominator) % modulus
    if top == (ratio := top[bottom.degree()] / bottom[bottom.degree()]) * bottom:
        return -int(ratio.p), int(ratio.q)
    whole, top, bottom = (fmpz_poly(list(part)) for part in (minimal, numerator, denominator))
    degree, values = max(top.degree(), bottom.degree()), []
    for y in range(len(minimal)):
        level = top - y * bottom  # a resultant depends on the degree, which drops where the leading terms cancel
        values.append(whole.resultant(level) * minimal[-1] ** (degree - level.degree()))
    power = _interpolated(values).numer()
    coefficients = [int(term) for term in (power // power.gcd(power.derivative())).coeffs()]
    common = math.gcd(*coefficients) * (1 if coefficients[-1] > 0 else -1)
    return tuple(term // common for term in coefficients)


def _interpolated(values: list[Any]) -> fmpq_poly:
    """The polynomial with these values at 0, 1, 2 and so on, by Newton's forward differences."""
    leading = []
    while values:
        leading.append(values[0])
        values = [after - before for before, after in pairwise(values)]
    total = polynomial([])
    for order in reversed(range(len(leading))):
        total = total * polynomial([-order, 1]) / (order + 1) + leading[order]
    return total


def _isolate(minimal: Whole, bounds: Iterator[tuple[Fraction, Fraction]]) -> Algebraic:
    """The root that the bounds close in on, between neighbouring decimals."""
    from flint import fmpz_poly

    whole, unit = fmpz_poly(list(minimal)), WIDEST
    low, high = next(bounds)
    while True:
        start = low // unit * unit
        if high > start + unit:
            low, high = next(bounds)
        elif start and start + unit and sign_changes(whole, start, start + unit) == 1:
            return Algebraic(minimal, (start, start + unit))
        else:
            unit /= 10
