"""Finding a simple number in a narrow interval. What is found is a guess, until it is checked in some other way."""

from fractions import Fraction

from gmpy2 import mpq

from parlour.exact.algebraic import Algebraic, roots_between
from parlour.exact.numbers import ZERO, Rational, fraction

HIGHEST_DEGREE = 6
MOST_BITS = 600
SPARE = 3
"""A guess must fit so many times as many digits as it has itself."""


def simplest_between(low: Rational, high: Rational) -> Rational:
    """The fraction with the least denominator from `low` to `high`, by continued fractions."""
    if low <= 0:
        return ZERO if high >= 0 else -simplest_between(-high, -low)
    top, bottom, top_before, bottom_before = 1, 0, 0, 1
    while (whole := -(-low // 1)) > high:
        whole -= 1
        top, bottom, top_before, bottom_before = whole * top + top_before, whole * bottom + bottom_before, top, bottom
        low, high = 1 / (high - whole), 1 / (low - whole)
    return mpq(whole * top + top_before, whole * bottom + bottom_before)


def closed_form(number: Rational, error: Rational) -> Fraction | Algebraic | None:
    """A fraction or an algebraic number within the error, if one is far shorter than the digits that it fits."""
    error = max(error, mpq(1, 2**MOST_BITS))
    bits = int(1 / error).bit_length()
    simplest = simplest_between(number - error, number + error)
    if SPARE * _length([simplest.numerator, simplest.denominator]) + 20 <= bits:
        return fraction(simplest)
    if abs(number) > 2 ** (bits // SPARE):
        return None
    from flint import fmpz_mat

    near, low, high = mpq(int(number * 4**bits), 4**bits), fraction(number - error), fraction(number + error)
    for degree in range(2, HIGHEST_DEGREE + 1):
        powers = range(degree + 1)
        lattice = fmpz_mat([[*(int(i == j) for j in powers), int(near**i * 2**bits)] for i in powers])
        relation = [int(entry) for entry in lattice.lll().tolist()[0][:-1]]
        if SPARE * _length(relation) + 20 <= bits:
            for root in roots_between(relation, Fraction(int(low) - 2), Fraction(int(high) + 2)):
                if isinstance(root, Algebraic) and low <= root <= high:
                    return root
    return None


def _length(numbers: list[int]) -> int:
    return sum(abs(number).bit_length() + 1 for number in numbers)
