import random
from fractions import Fraction
from functools import partial
from itertools import product

import pytest
from twins.hidden import leduc, levine, pure_strategies, random_tree, sights, tree_game, worth

from parlour import ParlourError, audit, chance, choose, game, hats, solve, symbol, together
from parlour.base.errors import InputError, LimitError, RulesError, UnsolvedError
from parlour.catalog.poker import kuhn
from parlour.exact.linear import solve_sparse, solve_square
from parlour.exact.numbers import ONE
from parlour.solver.hidden import Everything

THIRD = Fraction(1, 3)


def test_kuhn():
    solution = solve(kuhn())
    assert (solution.value, solution.status) == (Fraction(-1, 18), "exact")
    assert solution.strategies[1][2, "bet"] == solution.mixture([3, 2, "bet"]) == {"fold": 2 * THIRD, "call": THIRD}
    assert solution.move_values([1, 3, "bet"]) == {"fold": -1, "call": 2}
    assert solution.move_values([1, 2]) == solution.move_values([1, 3]) == {"check": -1, "bet": -1}
    assert solution.mixture([1]) == solution.mixture([1, 2, "bet", "fold"]) == {}
    assert sum(end * p for end, p in solution.distribution().items()) == solution.value


@pytest.mark.parametrize("history", [[4], [1, 2, "raise"], [1, 2, "bet", "fold", 1], 5, "bet"])
def test_a_bad_history(history):
    with pytest.raises(InputError, match="history"):
        solve(kuhn()).mixture(history)


def test_leduc_hold_em():
    assert round(solve(leduc()).value, 6) == Fraction("-0.085606")


@pytest.mark.parametrize("seed", range(24))
def test_each_strategy_guarantees_the_value(seed):
    tree = random_tree(random.Random(seed), 2)
    solution = solve(tree_game(tree))
    first, second = (*solution.strategies, {})[:2]
    assert min(worth(tree, [first, reply]) for reply in pure_strategies(tree, 1)) == solution.value
    assert max(worth(tree, [reply, second]) for reply in pure_strategies(tree, 0)) == solution.value


@pytest.mark.parametrize("seed", range(30))
def test_a_team_against_every_pure_profile(seed):
    players = 1 + seed % 3
    trees = iter(partial(random_tree, random.Random(seed), players, recall=seed % 5 == 0), None)
    tree = next(tree for tree in trees if sum(len(sights(tree, p)) for p in range(players)) <= 8)
    solution = solve(tree_game(tree, sharing=players))
    best = max(worth(tree, profile) for profile in product(*(pure_strategies(tree, p) for p in range(players))))
    assert solution.value == (best,) * players
    assert worth(tree, solution.strategies) == best


@pytest.mark.parametrize("n", [1, 2, 3])
def test_levine_agrees_with_the_proof(n):
    assert solve(levine(n=n)).value == (hats.prove(n).rate,) * 2


def test_biased_hats():
    strategies = [hats.Strategy(choices) for choices in product(range(2), repeat=4)]
    assert solve(levine(n=2, p=THIRD)).value[0] == max(a.rate(b, THIRD) for a in strategies for b in strategies)


@game
def pennies(*, pay=lambda win: win):
    return pay(choose("HT", sees=None) == choose("TH", by=1, sees=None))


def test_seats_rewards_and_discounts():
    @game
    def guess(coin):
        return 3 if choose("HT", sees="guess") == coin == "H" else 0

    @game
    def hide():
        coin = choose("HT", sees="hide")
        return (coin == "H") - Fraction(1, 2) * guess(coin)

    solution = solve(hide())
    assert solution.value == 0
    assert solution.strategies[1]["guess"]["H"] >= 2 * THIRD


def test_a_fixed_sum_and_costs():
    assert solve(pennies(pay=lambda win: (3 * win, 5 - 3 * win))).value == (Fraction(3, 2), Fraction(7, 2))

    @game(minimize=True)
    def fare():
        rain = chance({True: 1, False: 2})
        return 2 if choose(["walk", "ride"], sees=()) == "ride" else 3 * rain

    assert solve(fare()).value == 1
    assert audit(fare(), lambda: "ride").loss == 1


def test_a_key_merges_no_secrets():
    @game(key=lambda coin: 0)
    def call(coin):
        return choose("HT", sees=()) == coin

    @game
    def toss():
        return call(chance("HT"))

    assert solve(toss()).value == Fraction(1, 2)


def test_together_is_blind_and_follows_seats():
    @game
    def clash():
        mine, yours = together("ab", "cd")
        return {"ac": 2, "bd": 1}.get(mine + yours, 0)

    @game
    def start():
        choose(["go"], sees=())
        return -clash()

    solution = solve(start())
    assert solution.value == -2 * THIRD
    assert solution.strategies[1][Everything(("go",))] == solution.mixture(["go"], 1) == {"a": THIRD, "b": 2 * THIRD}
    assert solution.mixture(["go"])["a", "d"] == Fraction(2, 9)
    assert solution.move_values(["go"], 1) == {"a": 2 * THIRD, "b": 2 * THIRD}
    assert solution.mixture(["go", ("a", "d")]) == {}


def test_moves_may_come_in_another_order_but_must_be_the_same():
    @game
    def pick(*, other="ba"):
        coin = chance([0, 1])
        return choose(other if coin else "ab", sees=()) == "a"

    assert solve(pick()).value == 1
    with pytest.raises(RulesError, match=r"(?s)after 1:.*return choose.*pick\(\) after 0") as caught:
        solve(pick(other="ac"))
    assert caught.value.file == __file__


@game
def forgetful():
    first, guess = choose("ab", sees=1), choose("ab", by=1, sees=())
    return (choose("ab", sees=2) == first) - (guess == first)


@game
def driver(passed=0):
    return 1 if passed == 2 else 4 * passed if choose(["exit", "on"], sees=()) == "exit" else driver(passed + 1)


@game
def matching():
    card = chance(range(40))
    return [choose([0, 1], sees=card) == choose([0, 1], by=1, sees=card)] * 2


@game
def circle():
    return 1 if choose([0, 1], sees=()) else circle()


@game
def doubling(left=60):
    return choose([0, 1], sees=left) + doubling(left - 1) if left else 0


@pytest.mark.parametrize(
    ("position", "error", "words"),
    [
        (forgetful(), UnsolvedError, "Player 0 forgets whether they played 'a' or 'b' on seeing 1"),
        (driver(), UnsolvedError, "absent-minded"),
        (circle(), UnsolvedError, "loop"),
        (doubling(), LimitError, "tree of histories"),
        (matching(), LimitError, "too many strategies"),
    ],
)
def test_refusals(position, error, words):
    with pytest.raises(error, match=f"hidden information.*{words}"):
        solve(position)


@pytest.mark.parametrize("seed", range(24))
def test_audits_against_every_pure_reply(seed):
    rng, player = random.Random(seed), seed % 2
    while not sights(tree := random_tree(rng, 2), 1):
        pass
    table = {s: rng.choice([0, 1, {0, 1}, {0: THIRD, 1: 2 * THIRD}]) for s in sights(tree, player)}
    report, sense = audit(tree_game(tree), lambda sees: table[sees], player=player), 1 - 2 * player
    ways = [[a] if isinstance(a, dict) else [{m: 1} for m in (a if a == {0, 1} else [a])] for a in table.values()]
    values = [
        min(
            sense * worth(tree, {player: dict(zip(table, way)), 1 - player: r})
            for r in pure_strategies(tree, 1 - player)
        )
        for way in product(*ways)
    ]
    assert sense * report.worst == min(values)
    assert max(values) <= sense * report.best <= sense * report.optimal
    assert sum(mistake.cost for mistake in report.mistakes) >= report.loss


def test_auditing_kuhn():
    uniform = audit(kuhn(), lambda moves: dict.fromkeys(moves, 1))
    assert (uniform.optimal, uniform.worst, uniform.best) == (Fraction(-1, 18), Fraction(-5, 12), Fraction(-5, 12))
    assert audit(kuhn(), lambda moves: set(moves)).best == Fraction(-1, 18)
    strategy = solve(kuhn()).strategies[1]
    assert audit(kuhn(), lambda sees: strategy[sees], player=1).loss == 0
    assert audit(kuhn(), lambda moves: moves[1], against=lambda moves: moves[0]).worst == 1
    with pytest.raises(ParlourError, match="peeks"):
        audit(kuhn(), lambda so_far, moves: moves[so_far[0] > so_far[1]])


def test_auditing_a_partner():
    def lowest_white(sees):
        return sees.index(1) if 1 in sees else 0

    report = audit(levine(n=3), lowest_white, against=lowest_white)
    assert report.worst == hats.lowest_white(3).rate()
    assert audit(levine(n=2), lambda: 0).worst == Fraction(1, 4)
    with pytest.raises(UnsolvedError, match="symbol"):
        audit(levine(n=1, p=symbol("p")), lambda: 0)


@pytest.mark.parametrize("fill", [0, 4, 2500])
def test_sparse_elimination_agrees_with_dense(fill, monkeypatch):
    monkeypatch.setattr("parlour.exact.linear.FILL", fill)
    rng = random.Random(fill)
    rows = [{j: ONE * rng.randint(-2, 2) for j in rng.sample(range(30), 4)} | {i: ONE * 9} for i in range(30)]
    constants = [ONE * rng.randint(-9, 9) / 7 for _ in rows]
    rng.shuffle(rows)
    assert solve_sparse(rows, constants) == solve_square(rows, constants)


def test_the_command(parlour, tmp_path):
    file = tmp_path / "poker.py"
    file.write_text(
        "from parlour import game\nfrom parlour.catalog.poker import kuhn\n@game\ndef poker(): return kuhn()"
    )
    data = parlour.json("solve", file)
    assert data["value"] == "-1/18"
    assert {"sees": [2, "bet"], "moves": ["fold", "call"], "weights": ["2/3", "1/3"]} in data["strategies"][1]
    assert "fold: 2/3, call: 1/3" in parlour.text("solve", file)


def test_a_fresh_object_in_sees_gives_nothing_away():
    class Card:
        pass

    @game
    def name_the_coin(coin, card):
        return choose("HT", sees=[card]) == coin

    @game
    def deal(card):
        return name_the_coin(chance("HT"), card or Card())

    assert solve(deal(Card())).value == Fraction(1, 2)
    with pytest.raises(RulesError, match="not equal to what they see when the rules run again"):
        solve(deal(None))


def test_false_and_zero_are_not_merged_into_one_move():
    @game
    def bid():
        return choose([0, False], sees=None) is False

    with pytest.raises(RulesError, match="0 and False are equal"):
        solve(bid)
