import math
from fractions import Fraction
from itertools import pairwise
from random import Random

import pytest
from flint import fmpz_poly

from parlour.exact.algebraic import Algebraic, between, roots_between


def all_roots(*coefficients):
    return roots_between(coefficients, -math.inf, math.inf)


@pytest.mark.parametrize("seed", range(15))
def test_roots_agree_with_flints_balls(seed):
    random = Random(seed)
    one, other = (fmpz_poly([random.randint(-9, 9) for _ in range(random.randint(1, 5))] + [3]) for _ in range(2))
    product = one * other * other
    roots = all_roots(*map(int, product.coeffs()))
    expected = sorted(float(root.real) for root, _ in product.complex_roots() if root.imag == 0)
    assert list(map(float, roots)) == pytest.approx(expected)
    for low, high in pairwise([-math.inf, *roots, math.inf]):
        assert low < between(low, high) < high
        assert roots_between(list(map(int, product.coeffs())), low, high) == []


@pytest.mark.parametrize(
    ("coefficients", "texts"),
    [
        ((-1, 1, 1), ["(-1 - sqrt(5))/2", "(sqrt(5) - 1)/2"]),
        ((-8, 0, 1), ["-2*sqrt(2)", "2*sqrt(2)"]),
        ((1, 0, -2), ["-sqrt(2)/2", "sqrt(2)/2"]),
        ((1, -4, 1), ["2 - sqrt(3)", "2 + sqrt(3)"]),
        ((-2, 0, 0, 1), ["the root of x**3 - 2 between 1259/1000 and 63/50"]),
    ],
)
def test_text(coefficients, texts):
    assert list(map(str, all_roots(*coefficients))) == texts


def test_close_numbers_are_told_apart():
    minus, root = all_roots(-2, 0, 1)
    near = all_roots(-2 * 10**40 - 1, 0, 10**40)[1]
    assert minus < root < near
    assert minus != root == Algebraic((-2, 0, 1), (Fraction(1), Fraction(2)))
    assert root < between(root, near) < near
    assert root.decimal(20) == "1.4142135623730950488"
