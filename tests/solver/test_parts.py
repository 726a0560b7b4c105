"""Sums and products of calls, against plain iteration and against listing every play."""

from fractions import Fraction as F
from math import prod

import pytest
from twins.systems import as_game, distributions, iterated, random_system

from parlour import (
    LimitError,
    ParlourError,
    RulesError,
    UnsolvedError,
    audit,
    certify,
    chance,
    check,
    choose,
    describe,
    game,
    simulate,
    solve,
    sweep,
    symbol,
    together,
)
from parlour.exact.algebraic import Algebraic

SEEDS = range(25)


@game
def quicksort(n=20):
    if n < 2:
        return 0
    pivot = chance(range(n))
    return n - 1 + quicksort(pivot) + quicksort(n - 1 - pivot)


@game
def dies_out(*, weights=(1, 1, 1, 1)):
    return prod(dies_out() for _ in range(chance(dict(enumerate(weights)))))


@game
def family(*, p=F(1, 3), each=1):
    return each + family() + family() if chance({True: p, False: 1 - p}) else each


@game(endless=1)
def tree(budget=1, *, p=F(3, 5)):
    budget -= chance({0: p, 1: 1 - p})
    return 0 if budget < 0 else 1 - (1 - tree(budget)) * (1 - tree(budget))


def test_quicksort():
    solution, harmonic = solve(quicksort), sum(F(1, k) for k in range(1, 21))
    assert (solution.value, solution.status) == (42 * harmonic - 80, "exact")
    # Knuth's formula for the variance.
    assert solution.variance() == 7 * 400 - 4 * 441 * sum(F(1, k * k) for k in range(1, 21)) - 42 * harmonic + 260
    assert solve(quicksort(3)).distribution() == {2: F(1, 3), 3: F(2, 3)}
    assert (solution.value_at(quicksort(3)), solution.value_at(quicksort(21))) == (F(8, 3), solve(quicksort(21)).value)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_games_without_loops(seed):
    system = random_system(seed, ["all", "any", "count", "gap"], size=3, loops=False, payoffs=(0, 1, -2, F(1, 2)))
    chances, solution = distributions(system)[0], solve(as_game(system))
    mean = sum(x * p for x, p in chances.items())
    assert (solution.value, solution.distribution()) == (mean, chances)
    assert solution.variance() == sum((x - mean) ** 2 * p for x, p in chances.items())


def assert_agrees(system, endless):
    """Iteration comes from one side, so it is a bound even where it has not settled."""
    values, moved = iterated(system, float(endless))
    try:
        solution = solve(as_game(system, endless=endless))
    except UnsolvedError as error:
        assert "no finite limit" in str(error) and moved > 1e-6
        return
    assert solution.status != "conjectured"
    if max(map(abs, values)) < 1e30:
        gap = (float(solution.estimate) - values[0]) * (-1 if endless else 1)
        assert abs(gap) < 1e-9 if moved < 1e-14 else -1e-9 < gap < 0.1


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("choices", [0, 0.4])
def test_random_systems_of_chances(seed, choices):
    system = random_system(seed, ["all", "any", "mean", "majority"], size=1 + seed % 5, choices=choices)
    assert_agrees(system, seed % 2)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_systems_that_may_have_no_limit(seed):
    assert_agrees(random_system(seed, ["count", "grow", "mean"], size=1 + seed % 4, choices=0.3, ends=0.7), 0)


@pytest.mark.parametrize(
    ("weights", "value"), [((1, 0, 1), 1), ((1, 2, 1), 1), ((2, 0, 0, 1), 1), ((1, 0, 2), F(1, 2)), ((0, 1, 1), 0)]
)
def test_rational_and_double_roots_are_exact(weights, value):
    solution = solve(dies_out(weights=weights))
    assert (solution.value, solution.status) == (value, "exact")


def test_a_root_that_is_nearly_double():
    hair = F(1, 10**30)
    assert solve(dies_out(weights=(1, 0, 1 + hair))).value == 1 / (1 + hair)
    assert solve(dies_out(weights=(1 + hair, 0, 1))).value == 1


def test_a_double_root_of_many_types_and_one_upon_another():
    @game
    def ring(kind=0, level=3):
        if chance("ab") == "a":
            return ring(0, level - 1) if level else 1
        return ring((kind + 1) % 30, level) * ring((kind + 7) % 30, level)

    assert solve(ring).value == 1


def test_a_double_root_where_the_value_jumps():
    """One player needs either edge of an endless tree, and the other both."""

    @game(endless=1)
    def wins(mine=True, *, p):
        edges = [wins(not mine) if chance({1: p, 0: 1 - p}) else 0 for _ in range(2)]
        return 1 - (1 - edges[0]) * (1 - edges[1]) if mine else edges[0] * edges[1]

    assert (solve(wins(p=F(94, 100))).value, solve(wins(p=F(95, 100))).value > F(9, 10)) == (0, True)

    @game(endless=1)
    def touching(*, q=F(8, 9)):
        """x = q (3 x^2 - 2 x^3) has a double root at q = 8/9, and none but 0 below that."""
        if chance({True: q, False: 1 - q}):
            a, b, c = touching(), touching(), touching()
            return a * b + b * c + c * a - 2 * a * b * c
        return 0

    assert (solve(touching).value, solve(touching(q=F(8, 9) - F(1, 10**12))).value) == (F(3, 4), 0)


def test_irrational_values_are_algebraic():
    amoeba, path = solve(dies_out), solve(tree)
    assert (amoeba.value.polynomial, str(amoeba.value), amoeba.status) == ((-1, 2, 1), "sqrt(2) - 1", "exact")
    assert (str(path.value), path.value_at(tree(0))) == ("(3 + sqrt(129))/18", F(1, 3))
    assert isinstance(solve(tree(3)).value, Algebraic)


def test_a_value_of_high_degree_is_bounded():
    solution = solve(tree(12, p=F(51, 100)), bounded=1e-50)
    low, high = solution.interval
    assert (solution.status, solution.value, 0 < high - low <= F(1, 10**50)) == ("bounded", None, True)


def test_a_value_too_long_to_keep_is_bounded():
    @game
    def gone_by(generations=60):
        return generations and prod(gone_by(generations - 1) for _ in range(chance([0, 2])))

    x = 0.0
    for _ in range(60):
        x = (1 + x * x) / 2
    assert (solve(gone_by).status, float(solve(gone_by).estimate)) == ("bounded", pytest.approx(x))

    @game
    def squares(n=60):
        return squares(n - 1) * squares(n - 1) if n else 3

    with pytest.raises(LimitError, match="digits before the point"):
        solve(squares)


def test_sums_on_a_loop():
    assert (solve(family).value, solve(family).variance(), solve(family(each=-2)).value) == (3, 24, -6)
    for p, each in [(F(1, 2), 1), (F(2, 3), 1), (F(2, 3), -1)]:
        with pytest.raises(UnsolvedError, match="no finite limit"):
            solve(family(p=p, each=each))

    @game
    def doubles():
        return chance([1, 1, 2 * doubles()])

    assert solve(doubles).value == 2


def test_choices_within_parts():
    @game
    def cut(rod=7):
        piece = choose(range(1, rod + 1))
        return [0, 1, 5, 8, 9, 10, 17, 17][rod] if piece == rod else cut(piece) + cut(rod - piece)

    solution = solve(cut)
    assert (solution.value, solution.best(), solution.best(rod=4)) == (18, (1, 2, 3, 4, 5, 6), (2,))
    assert (solution.move_values(cut(2)), solution.distribution()) == ({1: 2, 2: 5}, {18: 1})


@game
def picks(low=0):
    return choose([low, 1])


@game
def turns(n=1):
    return -turns(n - 1) * choose([1, 1]) if n else picks()


@game
def flips():
    return chance([0, 1 - flips() * flips()])


@game(endless=1)
def exceeds():
    return chance([1, exceeds() + exceeds()])


@game(endless=5)
def drawn():
    return chance([1, drawn() * drawn()])


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (lambda: picks() - picks(), "not monotone"),
        (lambda: -2 * picks(), "not monotone"),
        (lambda: picks(-3) * picks(-3), "never pay less than 0"),
        (lambda: turns() + turns(), "change seats"),
        (lambda: flips(), "not monotone"),
        (lambda: exceeds(), "from 0 to 1"),
        (lambda: drawn(), "`endless` must be 0"),
        (lambda: (1, 2) + picks() + picks(), "single number"),  # noqa: RUF005
        (lambda: picks() + picks() if together([0], [1, 0])[1] else 0, "`together`"),
        (lambda: quicksort(2) + quicksort(3) if chance([0, 1]) else "none", "labels"),
    ],
)
def test_refusals(rules, reason):
    with pytest.raises((RulesError, UnsolvedError), match=reason):
        solve(game(rules))


def test_one_result_may_be_used_twice_but_not_squared():
    @game
    def coin():
        return chance([0, 1])

    def either():
        a, b = coin(), coin()
        return a + b - a * b

    assert solve(either).value == F(3, 4)
    assert solve(either).variance() == F(3, 16)
    with pytest.raises(UnsolvedError, match="used twice"):
        solve(lambda: 2 * either()).variance()


@pytest.mark.parametrize(
    "work",
    [
        lambda path: certify(quicksort(4), path),
        lambda path: solve(quicksort(4)).certify(path),
        lambda path: solve(quicksort(4)).cursor(),
        lambda path: describe(quicksort(4)),
        lambda path: audit(game(lambda: picks() + picks()), lambda: 1),
    ],
)
def test_what_needs_one_position_refuses_by_name(work, tmp_path):
    with pytest.raises(ParlourError, match=r"added or multiplied|adds or multiplies"):
        work(tmp_path / "proof.jsonl")


def test_other_tools_take_parts():
    low, high = simulate(quicksort(8), games=2000).interval
    assert low < solve(quicksort(8)).value < high
    assert check(quicksort(8)).status == "exact"
    low, high = sweep(tree, budget=[1], jobs=1).rows[0].interval
    assert low < solve(tree).value < high <= low + F(1, 10**9)


def test_symbols():
    @game
    def connects(depth=2, *, p):
        if not depth:
            return 1
        return 1 - prod(1 - chance({connects(depth - 1): p, 0: 1 - p}) for _ in range(2))

    p = symbol("p")
    assert solve(connects(p=p)).value == 1 - (1 - p * (1 - (1 - p) ** 2)) ** 2
    (root,) = solve(tree(p=p)).value.where(F(1, 2))
    assert float(root) == pytest.approx(0.5306035754, abs=1e-10)


def test_a_key_does_not_change_the_spread():
    @game(key=lambda n: 0)
    def spread(n):
        return chance([-n, n])

    solution = solve(lambda: spread(1) + spread(10))
    assert (solution.variance(), list(solution.distribution())) == (101, [-11, -9, 9, 11])


def test_a_chance_has_a_distribution_on_loops_too():
    solution = solve(tree(0))
    assert (solution.distribution(), solution.variance()) == ({0: F(2, 3), 1: F(1, 3)}, F(2, 9))


@pytest.mark.parametrize(("p", "value"), [(F(1, 10), 0), (F(9, 10), None)])
def test_gains_and_losses_that_cancel_need_play_to_end(p, value):
    sign = game(lambda: chance([1, -1]))

    @game
    def total():
        return sign() + (total() + total() if chance({True: p, False: 1 - p}) else 0)

    if value is None:
        with pytest.raises(UnsolvedError, match="no finite limit"):
            solve(total)
    else:
        assert solve(total).value == value


def test_a_move_that_pays_only_once_the_rest_is_worth_enough():
    @game
    def firm():
        return F(1, 2) + (option() + option() + firm() if chance({True: 1, False: 3}) else 0)

    @game
    def option():
        return choose([0, firm() - F(3, 5)])

    assert solve(firm).value == F(4, 5)


def test_a_move_that_stalls_through_chance():
    @game
    def waits(ready=True):
        if not ready or choose(["go", "wait"]) == "wait":
            return waits(not ready or chance([True, False]))
        return prod(waits() for _ in range(chance(range(4))))

    low, high = solve(waits).interval
    assert (low + 1) ** 2 < 2 < (high + 1) ** 2 < 2 + F(1, 10**18)


def test_an_infinite_loss_that_is_avoided():
    @game
    def cost():
        return -10 if choose("ab") == "a" else chance([-1, -1 + cost() + cost()])

    @game(minimize=True)
    def avoid():
        return choose([family(p=F(2, 3)), 50])

    assert solve(avoid).value == 50
    assert solve(cost).value == -10
