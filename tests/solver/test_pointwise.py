import math
from dataclasses import dataclass
from fractions import Fraction as F
from random import Random

import numpy as np
import pytest

from parlour import InputError, UnsolvedError, chance, draw, game, solve, symbol, together
from parlour.base.progress import silent
from parlour.exact.functions import RationalFunction
from parlour.rules.exploration import explore
from parlour.rules.starts import settled
from parlour.show import terminal
from parlour.show.report import as_json, report
from parlour.solver import Bounds
from parlour.solver.symbolic import solve_pointwise

p = symbol("p")


@game
def coin(*, p):
    return chance({1: p, 0: 1 - p})


@game
def weight(*, p):
    return chance({1: p, 0: 1})


@game
def payoff(*, p):
    return p


def pointwise(call, solve_at=solve, explored=True):
    start = settled(call)
    return solve_pointwise(start, explore(start, 1000, silent) if explored else None, solve_at, "A reason.", silent)


def standing_for(function, rules=coin, width=0, tried=None):
    """The value of a game that is worth `function(p)`, to within a width."""

    def solve_at(position):
        point = position.settings["p"]
        if tried is not None:
            tried.append(point)
        value = F(function(point))
        low = value - width * F(Random(str(point)).random())
        solution = Bounds(settled(position), 1, (low, low + width))
        return solution if width else type(exact := solve(payoff(p=value)))(**vars(exact))

    return pointwise(rules(p=p), solve_at).value


def is_sound(found, exact):
    """Whether it is right but for one in its last digit, or else to eight places."""
    if math.isinf(found):
        return found == exact
    places = len(f"{found:.15f}".rstrip("0").partition(".")[2])
    return abs(found - float(exact)) <= max(10.0**-places * (places > 2), 1e-8, 1e-14 * abs(found))


@pytest.mark.parametrize("width", [0, F(1, 10**9)])
@pytest.mark.parametrize("seed", range(8))
def test_a_search_agrees_with_the_formula(seed, width):
    random, tried = Random(seed), []
    terms = (random.randint(-9, 9) * math.comb(6, k) * p**k * (1 - p) ** (6 - k) for k in range(7))
    formula = (sum(terms) / RationalFunction([1, random.randint(0, 3)])).within(((F(0), F(1)),))
    value = standing_for(formula, width=width, tried=tried)
    found, exact = value.where(F(1, 7)), formula.where(F(1, 7))
    assert len(found) == len(exact) and all(map(is_sound, found, exact))
    assert found.status == "conjectured" and "missed other roots" in found.caveat
    for found, exact in ((value.maximum(), formula.maximum()), (value.minimum(), formula.minimum())):
        assert (found.attained, len(found.at), found.status) == (exact.attained, len(exact.at), "conjectured")
        assert is_sound(found.value, exact.value) and all(map(is_sound, found.at, exact.at))
    assert len(tried) == len(set(tried)) < 160 and max(point.denominator for point in tried) < 10**16


def test_unbounded_domains():
    value = standing_for(lambda x: x / (x + 1), weight)
    assert value.where(F(999_999, 10**6)) == (999_999,) and value.where(F(1, 10**6 + 1)) == (1e-6,)
    assert not value.where(1) and not value.where(0)
    assert (value.maximum().value, value.maximum().at, value.maximum().attained) == (1, (math.inf,), False)
    value = standing_for(lambda x: x * x - 2, payoff)
    assert value.where(0) == pytest.approx((-(2**0.5), 2**0.5), abs=1e-13)
    assert (value.minimum().at, value.maximum().value, value.maximum().at) == ((0,), math.inf, (-math.inf, math.inf))


def test_a_jump_or_a_pole_is_no_root():
    assert not standing_for(lambda x: x + (x * x > F(1, 2))).where(1)
    assert not standing_for(lambda x: x + F(x > F(3, 7), 10**6)).where(F(3, 7) + F(1, 10**7))
    pole = standing_for(lambda x: 1 / (2 * x * x - 1))
    assert not pole.where(0)
    assert (pole.maximum().value, pole.maximum().at) == (math.inf, pytest.approx((0.5**0.5,)))
    for function, attained in ((lambda x: x * (x < F(3, 7)), False), (lambda x: x * (x <= F(3, 7)), True)):
        top = standing_for(function).maximum()
        assert (top.value, *top.at, top.attained) == (pytest.approx(3 / 7), pytest.approx(3 / 7), attained)


def test_corners_near_misses_and_flat_stretches():
    assert standing_for(lambda x: max(1 - x, x * x)).minimum().at == pytest.approx((0.6180339887499,), abs=1e-11)
    assert standing_for(lambda x: (x - F(31, 100)) ** 2).where(F(1, 10**6)) == (0.309, 0.311)
    flat = standing_for(lambda x: max(0, 2 * x - 1))
    assert flat.where(0).stretches == flat.minimum().stretches == ((0, 0.5),)
    assert (flat.maximum(between=(0, 0.8)).at, flat.maximum(between=(0, 0.8)).attained) == ((0.8,), True)


def test_points_with_no_value_are_passed_over():
    def finite_below_half(x):
        if x >= F(1, 2):
            raise UnsolvedError("It is infinite.")
        return 1 / (1 - 2 * x)

    value = standing_for(finite_below_half)
    assert value.where(1000) == (0.4995,) and "At p = 1/2: It is infinite." in value.where(1000).caveat
    assert (value.maximum().value, value.maximum().at) == (math.inf, (0.5,))
    assert np.array_equal(value(np.array([0.25, 0.75])), [2, np.nan], equal_nan=True)
    with pytest.raises(UnsolvedError, match="infinite"):
        value.maximum(between=(0.6, 0.9))


@dataclass(frozen=True)
class Coin:
    heads: object


def test_the_symbol_may_be_nested():
    @game
    def nested(odds, *, table, bent):
        return odds[0][1] + table["a"] + bent.heads

    value = pointwise(nested([(0, p)], table={"a": 1 - 3 * p}, bent=Coin(p * p)), explored=False).value
    assert (value(F(1, 2)), value(math.pi)) == (F(1, 4), pytest.approx((math.pi - 1) ** 2))
    assert value.minimum(between=(0, 3)).at == (1,)
    with pytest.raises(InputError, match="between="):
        value.minimum()
    with pytest.raises(UnsolvedError, match="`derivative`"):
        value.derivative()


def test_a_payoff_for_each_player():
    @game
    def shared(*, p):
        return chance({(1, 0): p, (0, 2): 1 - p})

    assert pointwise(shared(p=p)).value[1].where(1) == (0.5,)
    value = pointwise(shared(p=p), explored=False).value
    assert value.of_player(1).where(1, between=(0, 1)) == (0.5,)
    with pytest.raises(InputError, match="of_player"):
        value(0.5)


def test_simultaneous_moves_are_reported_and_drawn():
    @game
    def pennies(*, p):
        mine, yours = together((0, 1), (0, 1))
        return chance({1: p if mine else 1 - p, 0: 1 - p if mine else p}) if mine == yours else 0

    solution = pointwise(pennies(p=p))
    assert (solution.status, solution.symbol, solution.domain) == ("conjectured", "p", ((0, 1),))
    assert "A reason." in terminal.text(report(solution)) and as_json(solution)["value"] is None
    top = solution.value.maximum()
    assert "numerical search" in terminal.text(report(top))
    assert as_json(top)["optimum"]["at"] == [{"value": None, "decimal": "0.5"}]
    assert "each dot" in draw(solution).svg()
