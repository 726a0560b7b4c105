"""Functions and algebraic numbers as SymPy's expressions. SymPy makes this module slow to import."""

import math
from collections.abc import Iterable, Sequence

import sympy
from sympy import Expr

from parlour.exact.algebraic import Algebraic, Point, roots_between
from parlour.exact.calculus import Joint, Part
from parlour.exact.functions import RationalFunction


def number(point: Point) -> Expr:
    """A radical where SymPy has a simple one, and otherwise its `CRootOf`."""
    if isinstance(point, Algebraic):
        below = len(roots_between(point.polynomial, -math.inf, point))  # SymPy counts the real roots first, upwards
        return sympy.rootof(sympy.Poly(point.polynomial[::-1], sympy.Symbol("x")), below)
    if isinstance(point, float):
        return sympy.oo if point > 0 else -sympy.oo
    return sympy.Rational(point.numerator, point.denominator)


def quotient(function: RationalFunction) -> Expr:
    variable = sympy.Symbol(function.variable)
    return _polynomial(function.numerator, variable) / _polynomial(function.denominator, variable)


def piecewise(parts: Sequence[Part], joints: Iterable[Joint]) -> Expr:
    """It is `nan` wherever the function has no value."""
    variable = sympy.Symbol(parts[0][2].variable)
    cases = [(quotient(function), sympy.Eq(variable, number(point))) for point, function in joints]
    for low, high, function in parts:
        above = True if low == -math.inf else variable > number(low)
        below = True if high == math.inf else variable < number(high)
        cases.append((quotient(function), sympy.And(above, below)))
    return sympy.Piecewise(*cases)


def _polynomial(coefficients: Sequence[int], variable: Expr) -> Expr:
    return sympy.Add(*(coefficient * variable**power for power, coefficient in enumerate(coefficients)))
