"""Results pass into pandas, SymPy and pickle."""

import copy
import pickle
import subprocess
import sys
from fractions import Fraction
from math import factorial

import pandas as pd
import pytest
import sympy

from parlour import (
    InputError,
    ParlourError,
    UnsolvedError,
    chance,
    choose,
    game,
    guess,
    penney,
    solve,
    symbol,
    together,
)
from parlour.catalog import kuhn
from parlour.exact.algebraic import roots_between
from parlour.sweeps import sweep

P, N = sympy.symbols("p n")


@game
def varied(*, value=0):
    if value == 2:
        return 1 // 0
    if value == 3:
        mine, yours = together([0, 1], [0, 1])
        return 1 + 0.5 * varied() if mine == yours == 0 else mine == yours
    return Fraction(1, 3) + 10 ** (400 * value)


@game
def bet(*, p=0.5):
    if choose(["stay", "play"]) == "stay":
        return Fraction(1, 2)
    return chance({1: p, 0: 1 - p}) * chance({1: p, 0: 1 - p})


@pytest.fixture(scope="module")
def swept():
    return sweep(varied, value=range(4), jobs=1)


def test_a_sweep_becomes_a_data_frame(swept):
    frame = swept.to_pandas()
    assert list(frame) == ["value", "value_", "decimal", "status", "low", "high", "error"]
    assert list(frame["status"]) == ["exact", "exact", "failed", "bounded"]
    assert frame["value_"][0] == Fraction(4, 3)
    assert list(frame["decimal"]) == pytest.approx([4 / 3, float("inf"), float("nan"), 0.5615528], nan_ok=True)
    assert (frame["low"][3], frame["high"][3]) == swept.rows[3].interval
    assert list(pd.DataFrame(swept.rows)["settings"]) == [{"value": value} for value in range(4)]


def test_each_payoff_has_a_column():
    @game
    def split(*, n=0):
        return n, 1 - n

    assert list(sweep(split, n=[2, 3], jobs=1).to_pandas()["value_1"]) == [-1, -2]


def test_pandas_is_optional(swept, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(InputError, match="pip install pandas"):
        swept.to_pandas()


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda result: pickle.loads(pickle.dumps(result))])
def test_results_are_copied_and_stay_read_only(swept, copied):
    table, strategies = penney.table(3), solve(kuhn()).strategies
    assert (copied(swept), copied(table), copied(strategies)) == (swept, table, strategies)
    for mapping in copied(swept).rows[0].settings, copied(table).mixture, copied(strategies)[0]:
        with pytest.raises(TypeError):
            mapping["new"] = 1


def test_a_table_from_a_result_is_an_argument():
    @game
    def pick(mixture):
        return chance(mixture).count("H")

    assert solve(pick(penney.table(3).mixture)).status == "exact"


def test_a_series_stands_for_its_values():
    series = pd.Series([1, 3], index=[10, 20])
    weights = series.to_dict()
    assert solve(lambda: chance(series)).value == 2
    assert solve(lambda: chance(weights)).value == solve(lambda: chance(series.to_dict())).value == Fraction(35, 2)
    squares = pd.Series({n: n * n for n in range(5, 15)})
    assert (guess(squares)(1), guess(squares.to_dict())(20)) == (25, 400)


def test_a_sympy_symbol_is_a_setting():
    value = solve(bet(p=P)).value
    assert value == solve(bet(p=symbol("p"))).value
    converted = sympy.sympify(value)
    for point in Fraction(1, 3), Fraction(9, 10):
        assert converted.subs(P, point) == value(point)
    assert converted.subs(P, sympy.sqrt(2) / 2) == sympy.Rational(1, 2)
    assert converted.subs(P, 2) is sympy.nan
    with pytest.raises(ParlourError, match="word"):
        bet(p=sympy.Symbol("p 1"))


def test_functions_convert_only_when_asked():
    p = symbol("p")
    assert sympy.cancel(sympy.sympify((p / 3 + 1) / (1 - p**2)) - (P / 3 + 1) / (1 - P**2)) == 0
    half = sympy.Rational(1, 2)
    assert {type(f) for f in (half * p, half + p, sympy.Integer(1) - p, sympy.Integer(2) / p)} == {type(p)}


@pytest.mark.parametrize("coefficients", [(-1, -1, 1), (1, -3, 0, 1), (-2, 0, 0, 0, 1), (1, -4, 0, 0, 0, 1)])
def test_algebraic_numbers(coefficients):
    for root in roots_between(coefficients, Fraction(-9), Fraction(9)):
        converted = sympy.sympify(root)
        assert not converted.has(sympy.Float)
        assert float(converted) == pytest.approx(float(root))


@pytest.mark.parametrize(("start", "step"), [(1, 1), (3, 2)])
@pytest.mark.parametrize(
    "term",
    [
        lambda k: k * k,
        lambda k: 7,
        lambda k: 9 if k == 0 else k % 3,
        lambda k: Fraction(k, k + 2),
        lambda k: int(sympy.fibonacci(k)),
        lambda k: k * k // 2,
        lambda k: 2 ** (k // 2) + k % 2,
        lambda k: Fraction(2**k, 2 ** (k + 1) - 1),
    ],
)
def test_guessed_formulas(term, start, step):
    formula = sympy.sympify(guess(map(term, range(24)), start=start, step=step))
    for k in 25, 26, 27:
        assert sympy.expand(formula.subs(N, start + step * k)) == term(k)


def test_a_guess_with_no_closed_form():
    a = sympy.Function("a")
    assert sympy.sympify(guess(map(factorial, range(1, 15)))) == sympy.Eq(a(N), N * a(N - 1))
    with pytest.raises(UnsolvedError, match="No pattern"):
        sympy.sympify(guess([3, 1, 4]))


def test_neither_library_is_loaded_unasked():
    program = (
        "import sys, parlour, parlour.catalog as c; c.tennis(p=0.5); sys.exit(any(map(sys.modules.get, sys.argv)))"
    )
    subprocess.run([sys.executable, "-c", program, "pandas", "sympy"], check=True)
