import math
import pickle
from fractions import Fraction as F
from random import Random

import numpy as np
import pytest

from parlour import InputError, RulesError, chance, choose, game, solve, symbol
from parlour.exact.algebraic import Algebraic, roots_between
from parlour.exact.functions import RationalFunction
from parlour.exact.piecewise import Piecewise

p = symbol("p")
GOLDEN = roots_between((-1, 1, 1), 0, 1)[0]
UNIT = ((F(0), F(1)),)


@game
def shots(*, p=F(1, 2)):
    if choose(["hit twice", "miss once"]) == "hit twice":
        return chance({1: p**2, 0: 1 - p**2})
    return chance({1: 1 - p, 0: p})


@game
def heads(*, p=F(1, 2)):
    return sum(chance({1: p, 0: 1 - p}) for _ in range(10)) == 3


@game
def jump(*, p=F(1, 2), power=1):
    """Player 1 gets p until player 0 takes the gamble."""
    if choose(["safe", "gamble"]) == "safe":
        return F(1, 2), p
    return chance({(1, 0): p**power, (0, 0): 1 - p**power})


def random_function(random):
    top, bottom = ([random.randint(-9, 9) for _ in range(random.randint(1, size))] + [2] for size in (6, 2))
    return RationalFunction(top, bottom if random.random() < 0.5 else [1])


@pytest.mark.parametrize("seed", range(25))
def test_roots_and_extremes_agree_with_a_fine_grid(seed):
    function = random_function(Random(seed))
    xs = np.linspace(-2, 2, 40_001)[1:-1] + 1e-6
    bottoms = np.polyval(function.denominator[::-1], xs)
    excess = np.polyval(function.numerator[::-1], xs) - bottoms
    crossings = xs[:-1][excess[:-1] * excess[1:] < 0]
    roots = [root for root in function.where(1, between=(-2, 2)) if abs(float(root)) < 2]
    assert all(function(root) == 1 for root in roots)
    assert [float(root) for root in roots if function.derivative()(root) != 0] == pytest.approx(crossings, abs=2e-4)
    heights = excess / bottoms + 1
    for extreme, found in ((function.maximum((-2, 2)), heights.max()), (function.minimum((-2, 2)), heights.min())):
        if extreme.attained:
            assert float(extreme.value) == pytest.approx(found, rel=5e-3, abs=5e-2)
            assert all(function(point) == extreme.value for point in extreme.at)
        else:
            assert found / math.copysign(1, extreme.value) > 100


@pytest.mark.parametrize("seed", range(15))
def test_a_value_at_an_algebraic_point_is_the_root_that_it_claims_to_be(seed):
    random = Random(seed)
    function = random_function(random)
    for point in roots_between([random.randint(-9, 9) for _ in range(5)] + [3], -math.inf, math.inf):
        if isinstance(value := function(point), Algebraic):
            plain = Algebraic(value.polynomial, value.interval)
            assert roots_between(value.polynomial, *value.interval) == [plain] == [value]
            assert roots_between(value.polynomial, *value.interval)[0].polynomial == value.polynomial
            assert plain.decimal(25) == value.decimal(25)
            assert float(plain) == pytest.approx(float(function(F(point.decimal(30)))))
            low, high = (narrow := point.narrowed(F(1, 10**50))).interval
            assert narrow == point and 0 < high - low <= F(1, 10**50)


def test_the_likeliest_coin():
    value = solve(heads(p=p)).value
    top, bottom = value.maximum(), value.minimum()
    assert (top.value, top.at, top.attained, top.status) == (F(66706983, 250000000), (F(3, 10),), True, "exact")
    assert (bottom.value, bottom.at, bottom.attained) == (0, (0, 1), False)
    assert value.derivative().where(0) == (F(3, 10),)
    assert (value.where(0), value.where(top.value)) == ((), (F(3, 10),))


def test_the_domain_is_kept():
    value = solve(heads(p=p)).value
    for kept in (pickle.loads(pickle.dumps(value)), value.derivative(), 1 - value, p * value**2, value(1 - p)):
        assert kept.domain == UNIT
    assert value == value.within(None) and hash(value) == hash(value.within(None))
    assert value(2 * p).domain == ((0, F(1, 2)),)
    assert p.within(((GOLDEN, math.inf),))(p * p + p - 1 + p).domain[-1][0] < 1
    assert (value - value(1 - p)).where(0) == (F(1, 2),)
    with pytest.raises(InputError, match="in common"):
        (value + value(p - 5)).maximum()


def test_the_ends_of_between_count_within_the_domain():
    value = solve(heads(p=p)).value
    assert value.maximum(between=(0.5, 7)).at == (F(1, 2),) and value.maximum(between=(0.5, 7)).attained
    assert not value.minimum(between=(0.5, 1)).attained
    assert value.where(value(F(1, 2)), between=(0.5, math.inf)) == (F(1, 2),)
    assert (p * p + p).minimum(between=(GOLDEN, 1)).value == 1
    for ends in ((1, 0), (2, 3), 5, (0, "1"), (0, math.nan)):
        with pytest.raises(InputError, match=r"between|in that range"):
            value.maximum(between=ends)
    for x in ("1", math.inf, None):
        with pytest.raises(InputError, match="Expected a"):
            value.where(x)


@pytest.mark.parametrize(
    ("function", "value", "at", "attained"),
    [
        (p, math.inf, [math.inf], False),
        (p**2, math.inf, [-math.inf, math.inf], False),
        (1 / p, math.inf, [0], False),
        (-1 / p**2, 0, [-math.inf, math.inf], False),
        (1 / (p * p + p - 1), math.inf, [-1.6180339887, 0.6180339887], False),
        (p**2 / (1 + p**2), 1, [-math.inf, math.inf], False),
        (-((p * p - 2) ** 2), 0, [-1.4142135624, 1.4142135624], True),
        (p**2 * (1 - p**4), 2 / 27**0.5, [-(3**-0.25), 3**-0.25], True),
        (p**2 * (1 - p**4) + p / 10**200, 2 / 27**0.5, [3**-0.25], True),
    ],
)
def test_suprema(function, value, at, attained):
    top, bottom = function.maximum(), (-function).minimum()
    assert (float(top.value), top.attained) == (pytest.approx(value), attained)
    assert list(map(float, top.at)) == pytest.approx(at)
    assert (bottom.at, float(bottom.value)) == (top.at, -float(top.value))


def test_a_corner_at_an_irrational_breakpoint():
    value = solve(shots(p=p)).value
    low = value.minimum()
    assert (str(low.value), low.at, low.attained) == ("(3 - sqrt(5))/2", (GOLDEN,), True)
    assert repr(pickle.loads(pickle.dumps(low))) == repr(low)
    assert value.where(F(9, 16)) == (F(7, 16), F(3, 4))
    assert (value - p).where(0) == (F(1, 2),)
    assert (value + p).where(1) == (GOLDEN,) and (value + p).where(1).stretches == ((0, GOLDEN),)
    slope = value.derivative()
    assert (slope(F(1, 2)), slope(F(3, 4)), slope.where(0)) == (-1, F(3, 2), ())
    with pytest.raises(InputError, match="no value"):
        slope(GOLDEN)


def test_jumps_and_flat_stretches():
    first, second = solve(jump(p=p)).value
    assert (second.maximum().value, second.maximum().at, second.maximum().attained) == (F(1, 2), (F(1, 2),), True)
    assert (second.minimum().at, second.minimum().stretches) == ((), ((F(1, 2), 1),))
    roots = pickle.loads(pickle.dumps(first.where(0.5)))
    assert (roots, roots.stretches, roots.status) == ((F(1, 2),), ((0, F(1, 2)),), "exact")
    assert second.where(0) and not second.where(2)
    with pytest.raises(InputError, match="no value at p = 1/2"):
        second.derivative()(F(1, 2))
    assert (first - first).where(0).stretches == UNIT
    assert (first - first).derivative()(F(1, 2)) == 0
    assert not solve(jump(p=p, power=2)).value[1].maximum().attained


def test_a_hole_in_the_domain_has_no_value():
    left, right = (F(0), GOLDEN), (GOLDEN, F(1))
    value = Piecewise(((*left, 1 - p), (*right, p * p)), (), (left, right))
    assert not value.minimum().attained and not (value * 2).minimum().attained


def test_floats():
    value, corner = (1 - p) ** 100, solve(shots(p=p)).value
    assert value(0.9) == F(1, 10**100) and corner(0.25) == F(3, 4)
    assert repr(pickle.loads(pickle.dumps(1 - corner(np.float64(0.1))))) == "Fraction(1, 10)"
    assert np.array([corner(0.25), corner(0.5)]).tolist() == [0.75, 0.5]
    assert value(x := math.sqrt(0.9)) == pytest.approx((1 - x) ** 100, rel=1e-12, abs=0)
    assert (corner(0.0), corner(1.0), (1 / p)(math.inf), (p**2)(math.pi * 1e200)) == (1.0, 1.0, 0.0, math.inf)
    assert np.array_equal(corner(np.array([[-1, 0], [0.75, 2]])), [[np.nan, 1], [0.5625, np.nan]], equal_nan=True)
    assert np.array_equal((1 / p)(np.array([0, 2, np.nan])), [np.nan, 0.5, np.nan], equal_nan=True)
    for outside in (0, F(1), 1.5, math.pi):
        with pytest.raises(InputError, match="outside the domain"):
            corner(outside)


def test_scipy_can_use_a_value():
    optimize, integrate = pytest.importorskip("scipy.optimize"), pytest.importorskip("scipy.integrate")
    smooth, corner = solve(heads(p=p)).value, solve(shots(p=p)).value
    assert optimize.brentq(lambda x: corner(x) - 2 * x, 0, 1) == pytest.approx(1 / 3)
    assert optimize.brentq(smooth + 2 * p - 1, 0, 1) == pytest.approx(float((smooth + 2 * p).where(1)[0]))
    for function, at in ((-smooth, 0.3), (corner, float(GOLDEN)), (p * p - p, 0.5)):
        assert optimize.minimize_scalar(function, bounds=(0, 1), method="bounded").x == pytest.approx(at, abs=1e-4)
    assert optimize.brentq(lambda x: 3 * corner(x) - 2, 0, 0.5) == pytest.approx(1 / 3)
    assert integrate.quad(smooth, 0, 1)[0] == pytest.approx(1 / 11)
    assert integrate.quad(corner, 0, 0.5)[0] == pytest.approx(3 / 8)


def test_running_rules_may_not_call_a_function_at_an_inexact_float():
    @game
    def sloppy(*, p=p):
        return round(p(math.sqrt(2)), 3)

    with pytest.raises(RulesError, match="inexact"):
        solve(sloppy())
