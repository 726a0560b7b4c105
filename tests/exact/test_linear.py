from fractions import Fraction
from random import Random

import pytest
from gmpy2 import mpq
from twins.brute_force import closure, gauss

from parlour.exact import linear, markov
from parlour.exact.components import components
from parlour.exact.functions import symbol
from parlour.exact.graphs import flatten
from parlour.exact.linear import Elimination, solve_sparse
from parlour.exact.markov import ChainSystem


@pytest.mark.parametrize("seed", range(40))
def test_components_against_reachability(seed):
    rng = Random(seed)
    size = rng.randint(1, 25)
    rows = [[rng.randrange(-1, size) for _ in range(rng.randrange(4))] for _ in range(size)]
    beyond = [
        {far for near in row if near >= 0 for far in closure(near, lambda n: set(rows[n]) - {-1})} for row in rows
    ]
    order, slices = components(*flatten(rows))
    loops = {frozenset(b for b in beyond[a] if a in beyond[b]) for a in range(size) if a in beyond[a]}
    assert {frozenset(order[start:stop]) for start, stop in slices} == loops
    assert sorted(order) == list(range(size))
    assert all(order.index(b) < order.index(a) for a in range(size) for b in beyond[a] if a not in beyond[b])


@pytest.mark.parametrize(("cheap", "brief", "runs"), [(10**9, 10**9, 20), (6, 10**9, 20), (6, 0, 2)])
def test_elimination_against_gauss(cheap, brief, runs, monkeypatch):
    """All sparse; with a dense core; and with that core in a child process."""
    monkeypatch.setattr(markov, "CHEAP_PIVOT", cheap)
    monkeypatch.setattr(linear, "BRIEF", brief)
    for seed in range(runs):
        rng = Random(seed)
        size = rng.randint(8, 18)
        rows = [{rng.randrange(size): Fraction(1, rng.randint(5, 9)) for _ in range(4)} for _ in range(size)]
        constants = [Fraction(rng.randint(-9, 9), rng.randint(1, 9)) for _ in rows]
        system = ChainSystem([{j: mpq(p) for j, p in row.items()} for row in rows])
        matrix = [[(i == j) - row.get(j, 0) for j in range(size)] for i, row in enumerate(rows)]
        assert system.solve(list(map(mpq, constants))) == gauss(matrix, constants)


def test_a_closed_class_is_pinned():
    system = ChainSystem([{1: mpq(1, 2)}, {2: mpq(1)}, {1: mpq(1)}])
    assert list(map(sorted, system.closed)) == [[1, 2]]
    constants = [mpq(0)] * 3
    constants[system.closed[0][0]] = mpq(6)
    assert system.solve(constants) == [3, 6, 6]


@pytest.mark.parametrize("field", ["floats", "functions"])
def test_elimination_in_other_fields(field):
    for seed in range(6):
        rng, half = Random(seed), Fraction(1, 2)
        rows = [{rng.randrange(7): Fraction(rng.choice([1, 1, -1]), 2) for _ in range(3)} for _ in range(7)]
        constants = [rng.randint(-9, 9) for _ in rows]
        expected = gauss(
            [[(i == j) - row.get(j, 0) / mpq(2) for j in range(7)] for i, row in enumerate(rows)], constants
        )
        unit = 0.5 if field == "floats" else symbol("p")
        system = Elimination({i: {j: unit * a for j, a in row.items()} for i, row in enumerate(rows)})
        x = [unit * 0 + constant for constant in constants]
        system.forward(x)
        system.backward(x, x)
        if field == "floats":
            assert x == pytest.approx(list(map(float, expected)))
        else:
            assert [function(half) for function in x] == expected


def test_a_zero_pivot_stays_in_the_core():
    system = Elimination({0: {1: mpq(1, 2)}, 1: {2: mpq(1)}, 2: {1: mpq(1)}})
    x = [mpq(1), mpq(0), mpq(0)]
    system.forward(x)
    (closed,) = system.core
    x[closed] = mpq(6)
    system.backward(x, x)
    assert x == [4, 6, 6]


def test_a_singular_system():
    with pytest.raises(ZeroDivisionError):
        solve_sparse([{0: mpq(1), 1: mpq(2)}, {0: mpq(2), 1: mpq(4)}], [mpq(1), mpq(2)])
