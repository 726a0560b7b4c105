"""The minimal polynomial of one coordinate of a solution, by eliminating the others with resultants."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import TYPE_CHECKING

from gmpy2 import mpq

from parlour.exact.algebraic import Algebraic, roots_between
from parlour.exact.intervals import RealInterval, around
from parlour.exact.numbers import fraction

if TYPE_CHECKING:
    from flint import fmpq_mpoly

HIGHEST_DEGREE = 80
BITS = 200
MOST_WORK = 10**7
"""FLINT does not hear Ctrl-C, so it gets no resultant whose terms times bits may pass this."""


def first_coordinate(equations: "Sequence[fmpq_mpoly]", box: Sequence[RealInterval]) -> Fraction | Algebraic | None:
    """Of a point in the box that is known to make all these polynomials 0. None if that is too hard to find."""
    left = [_vanishing(equation, box) for equation in equations if equation]
    while options := [(f.degrees()[v], len(f), v, i) for i, f in enumerate(left) for v in _variables(f) if v]:
        *_, variable, index = min(options)
        pivot = left.pop(index)
        for index, other in enumerate(left):
            if other.degrees()[variable] > 0:
                if _is_too_large(pivot, other, variable):
                    return None
                left[index] = _vanishing(pivot.resultant(other, variable), box)
        left = list(filter(None, left))
    low, high = fraction(mpq(box[0].low)), fraction(mpq(box[0].high))
    for last in left:
        whole = {powers[0]: share for powers, share in (last * prod({c.q for c in last.coeffs()})).terms()}
        coefficients = [int(whole.get(power, 0)) for power in range(last.degrees()[0] + 1)]
        near = roots_between(coefficients, Fraction(int(low) - 2), Fraction(int(high) + 2))
        if len(roots := [root for root in near if low <= root <= high]) == 1:
            return roots[0]  # type: ignore[return-value]
    return None


def _variables(polynomial: "fmpq_mpoly") -> list[int]:
    return [variable for variable, degree in enumerate(polynomial.degrees()) if degree > 0]


def _is_too_large(one: "fmpq_mpoly", other: "fmpq_mpoly", variable: int) -> bool:
    mine, theirs = one.degrees(), other.degrees()
    degrees = [
        int(a * theirs[variable] + b * mine[variable]) for v, (a, b) in enumerate(zip(mine, theirs)) if v != variable
    ]
    terms = min(
        prod(degree + 1 for degree in degrees), len(one) ** int(theirs[variable]) * len(other) ** int(mine[variable])
    )
    bits = max(share.height_bits() for share in [*one.coeffs(), *other.coeffs()]) * int(
        mine[variable] + theirs[variable]
    )
    return bool(max(degrees) > HIGHEST_DEGREE or terms * bits > MOST_WORK)


def _vanishing(polynomial: "fmpq_mpoly", box: Sequence[RealInterval]) -> "fmpq_mpoly":
    """The polynomial without repeated factors, nor any that cannot be 0 in the box."""
    if not polynomial:
        return polynomial
    factors = [factor for factor, _ in polynomial.factor()[1]]
    kept = (factor for factor in factors if len(factors) == 1 or 0 in _image(factor, box))
    return prod(kept, start=polynomial.context().constant(1))


def _image(polynomial: "fmpq_mpoly", box: Sequence[RealInterval]) -> RealInterval:
    total, raised = around(0), [[around(1)] for _ in box]
    for side, powers, degree in zip(box, raised, polynomial.degrees()):
        powers += ((powers[-1] * side).rounded(BITS) for _ in range(degree))
    for exponents, share in polynomial.terms():
        total += prod((powers[n] for powers, n in zip(raised, exponents) if n), start=mpq(int(share.p), int(share.q)))
    return total
