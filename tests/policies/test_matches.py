from collections import Counter
from fractions import Fraction as F
from random import Random

import pytest

from parlour import InputError, LimitError, chance, choose, game, simulate, solve, together
from parlour.catalog.boards import number_line, tic_tac_toe
from parlour.catalog.dice import hold_at_20, pig, pig_solo
from parlour.catalog.poker import kuhn
from parlour.catalog.sports import baseball
from parlour.policies.play.matches import Match
from parlour.solver.turn_based import strategy


@game
def nim(heap=7):
    return -1 if heap == 0 else -nim(heap - choose(range(1, min(heap, 3) + 1)))


@game
def pennies():
    """Player 0 shows H with chance 2/5, player 1 shows h with chance 3/5, and the value is 1/5."""
    return {"Hh": -1, "Ht": 2, "Th": 1, "Tt": -1}["".join(together("HT", "ht"))]


@game
def pennies_reversed():
    return 1 - pennies()


@game
def bluff(card=None, raised=None):
    """Hidden information over several calls, with a reward and an order of moves that would give the card away."""
    if card is None:
        card = chance({"low": 1, "never": 0, "high": 1})
        return (10 if card == "high" else 0) + bluff(card)
    if raised is None:
        return bluff(card, choose(["pass", "raise"]) == "raise")
    sign = 1 if card == "high" else -1
    if not raised:
        return sign
    return 1 if choose(["call", "fold"][::sign], by=1, sees="raise") == "fold" else 2 * sign


def play(match, *moves):
    for move in moves:
        match = match.play(match.turn.moves.index(move))
    return match


def values(hint):
    assert all(low == high for low, high in hint.values)
    return {move: low for move, (low, _) in zip(hint.turn.moves, hint.values)}


def test_a_match_depends_only_on_its_arguments_and_undo_draws_the_same():
    match, steps = Match(pig(goal=12), seed=5), []
    while not match.over:
        steps.append(match)
        match = match.play(len(steps) % 2)
    again = Match(solve(pig(goal=12)), seed=5, moves=match.moves)
    assert (again.log, again.payoff) == (match.log, match.payoff)
    for step in reversed(steps):
        match = match.undo()
        assert (match.log, match.turn) == (step.log, step.turn)
    assert len({Match(pig(goal=12), against=hold_at_20, seed=seed).log for seed in range(20)}) > 3


def test_seats_follow_a_change_of_sides():
    match = Match(nim(7), player=1)
    assert [(event.player, event.move) for event in match.log] == [(0, 3)]
    assert (match.turn.position.state, match.turn.by) == ((4,), 0)
    assert values(match.hint()) == {1: -1, 2: -1, 3: -1}
    match = play(match, 1)
    assert (match.payoff, match.own_payoff, match.review().mistakes) == (1, -1, ())


def test_the_review_gives_the_better_move_and_the_cost():
    review = play(Match(nim(7)), 1, 1).review()
    assert [(slip.turn.number, slip.move, slip.better, slip.cost) for slip in review.mistakes] == [(1, 1, (3,), (2, 2))]
    assert (review.moves, review.cost, review.status) == (2, (2, 2), "exact")


@pytest.mark.parametrize(
    ("start", "player"), [(nim(11), 0), (nim(8), 1), (tic_tac_toe("X...O...."), 1), (number_line(stacks=6), 1)]
)
def test_without_chance_the_costs_add_up_to_what_was_lost(start, player):
    solution, random = solve(start), Random(1)
    due = solution.value[player] if isinstance(solution.value, tuple) else solution.value * (-1) ** player
    for _ in range(10):
        match = Match(solution, player)
        while not match.over:
            match = match.play(random.randrange(len(match.turn.moves)))
        assert match.review().cost[0] == due - match.own_payoff


def test_costs_are_kept_low_and_count_what_has_been_paid():
    solution = solve(pig_solo(goal=10))
    match = play(Match(solution, seed=1), "hold")
    first, hint = match.undo().hint(), match.hint()
    assert hint.costs and first.best == ("roll",)
    paid = 1 + sum(event.player is None and event.move == 1 for event in match.log)
    assert values(hint) == {move: paid + v for move, v in solution.move_values(match.turn.position).items()}
    assert match.review().cost[0] == values(first)["hold"] - values(first)["roll"] > 0


def test_quick_hints_enclose_the_exact_values(monkeypatch):
    monkeypatch.setattr(strategy, "MANY_NODES", 0)
    match = Match(pig(goal=15), player=1, seed=1)
    quick, exact = match.hint(), match.hint(exact=True)
    assert (quick.status, exact.status, quick.best) == ("bounded", "exact", exact.best)
    for (low, high), (value, _) in zip(quick.values, exact.values):
        assert low <= value <= high < low + F(1, 10**9)


@pytest.mark.parametrize(
    ("start", "player", "own", "mixture"),
    [
        (pennies(), 0, F(1, 5), (F(2, 5), F(3, 5))),
        (pennies(), 1, -F(1, 5), (F(3, 5), F(2, 5))),
        (pennies_reversed(), 0, F(4, 5), (F(3, 5), F(2, 5))),
    ],
)
def test_a_simultaneous_pick_is_mixed_and_blind(start, player, own, mixture):
    solution, picks = solve(start), Counter()
    hint = Match(solution, player).hint()
    assert (set(values(hint).values()), hint.chances) == ({own}, mixture)
    for seed in range(400):
        match = Match(solution, player, seed=seed)
        assert match.log == () and match.turn.together
        (pick,) = {match.play(index).log[1].move for index in (0, 1)}
        picks[pick.upper()] += 1
    assert abs(picks["H"] / 400 - mixture[1]) < 0.08


def test_a_dominated_simultaneous_move_is_a_mistake():
    @game
    def dull():
        return {"aa": 3, "ab": 1, "ba": 0, "bb": -2}["".join(together("ab", "ab"))]

    assert [(s.better, s.cost) for s in play(Match(dull), "b").review().mistakes] == [(("a",), (3, 3))]
    assert [(s.better, s.cost) for s in play(Match(dull, 1), "a").review().mistakes] == [(("b",), (2, 2))]


def test_secrets_stay_hidden_until_the_end():
    solution, seen, cards = solve(bluff), set(), set()
    for seed in range(40):
        if not (match := Match(solution, 1, seed=seed)).over:
            seen.add((match.log, match.turn, match.hint(), match.payoff, match.last_position))
            cards.add(play(match, "call").log[0].move)
            assert play(match, "fold").log[-1].move == "fold"
    ((log, turn, hint, *rest),) = seen
    assert cards == {"low", "high"}
    assert (log, turn.position, turn.sees, rest) == ((), None, "raise", [None, None])
    assert (values(hint), hint.chances) == ({"call": F(-17, 2), "fold": F(-17, 2)}, (F(2, 3), F(1, 3)))


def test_a_player_without_sees_knows_everything():
    match = Match(bluff)
    assert [event.player for event in match.log] == [None] and match.turn.position is not None


def test_folding_the_best_card_costs_three():
    solution = solve(kuhn)
    matches = (Match(solution, 1, lambda moves: moves[1], seed) for seed in range(50))
    (slip,) = play(next(m for m in matches if m.turn.sees == (3, "bet")), "fold").review().mistakes
    assert (slip.better, slip.cost, slip.turn.position) == (("call",), (3, 3), None)


def test_a_turn_that_perfect_play_never_allows_is_not_judged():
    @game
    def trap():
        return 5 if choose(["stop", "go"]) == "stop" else choose([0, 1], by=1, sees="go")

    match = Match(trap, 1, lambda: "go")
    assert match.hint().values == ()
    assert sum(len(match.play(index).review().unjudged) for index in (0, 1)) == 1


def test_against_a_rule_nothing_is_solved_until_it_is_needed():
    match = Match(pig(goal=1000), against=hold_at_20, max_states=200).play(1)
    assert not match.is_solved
    for ask in (match.hint, match.review):
        with pytest.raises(LimitError, match="200"):
            ask()
    with pytest.raises(LimitError, match="Against a rule"):
        Match(pig(goal=1000), 1, max_states=200, seed=1)


@pytest.mark.parametrize(
    ("endless", "reward", "scale", "payoff"), [(7, 0, 1, 9), (None, 0, 1, None), (7, 1, 1, None), (None, 1, F(1, 2), 4)]
)
def test_an_opponent_who_goes_round_for_ever(endless, reward, scale, payoff):
    @game(endless=endless)
    def dawdle(begun=False):
        if not begun:
            return choose([2]) + dawdle(True)
        return reward + scale * dawdle(True) if choose(["stay", "go"], by=1) == "stay" else 0

    match = Match(dawdle, against=lambda: "stay", moves=[0])
    assert (match.ending, match.payoff) == ("endless", payoff)


def test_endless_draws_are_cut_off():
    @game
    def drift(at=0):
        return drift(at + chance([1, 2]))

    assert (Match(drift).ending, Match(drift).payoff) == ("cut off", None)


@pytest.mark.parametrize(
    "options", [{"player": -1}, {"player": 2}, {"seed": "1"}, {"moves": [3]}, {"moves": [-1]}, {"moves": [0] * 9}]
)
def test_bad_arguments_are_refused(options):
    with pytest.raises(InputError):
        Match(nim(7), **options)


@game
def secret_pennies():
    coin = chance([0, 1, 1])
    return coin * choose([0, 1], sees=None) - pennies()


@pytest.mark.parametrize("start", [kuhn(), bluff(), baseball(), pennies_reversed(), secret_pennies()])
def test_simulated_perfect_play_with_sees_or_together_earns_the_value(start):
    low, high = simulate(start, games=2000).interval
    assert abs((low + high) / 2 - solve(start).value) < high - low  # four standard errors


@pytest.mark.parametrize(("start", "rule"), [(pennies(), lambda: "H"), (kuhn(), lambda moves: moves[1])])
def test_a_simulated_mixture_cannot_be_exploited(start, rule):
    low, high = simulate(start, rule, games=2000).interval
    assert (low + high) / 2 - solve(start).value < high - low
