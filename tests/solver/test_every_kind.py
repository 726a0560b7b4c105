"""Every question to every kind of solution, and the cursor against the answers that do not use it."""

import inspect
import random
from fractions import Fraction
from functools import cache

import pytest

from parlour import (
    InputError,
    ParlourError,
    Solution,
    certify,
    chance,
    choose,
    game,
    given,
    solve,
    symbol,
    together,
    verify,
)
from parlour.catalog import baseball, duel, kuhn, number_line, pig, red_black, tennis
from parlour.rules.starts import settled
from parlour.solver.truncation.solving import Settling, Truncation


@game
def guess_the_coin(turn=0):
    """Hidden, with a `together` and a change of seats."""
    if not turn:
        return 1 - guess_the_coin(1)
    coin = chance({0: 1, 1: 2})
    said = choose([0, 1], sees=coin)
    mine, yours = together([0, 1], [0, 1])
    return (mine == yours) + 2 * (said == coin) - 3 * (yours == said)


@game
def standoff():
    """Its value is irrational."""
    return {(0, 0): 2, (0, 1): 0, (1, 0): 0}.get(together([0, 1], [0, 1]), 1 + standoff() / 2)


@game
def even_die():
    given((die := chance(range(1, 7))) % 2 == 0)
    return die


@game
def splitting(n=3):
    return choose([n, splitting(n - 1) + splitting(n - 1)]) if n else 1


@game
def doubling(pot=1):
    return chance([True, False, doubling(2 * pot)])


KINDS = {
    "conditioned": lambda: solve(even_die),
    "with parts": lambda: solve(splitting),
    "truncated": lambda: Truncation(Fraction(1, 10**9), "", Settling.ANY_BOUND, most=0).solve(settled(doubling)),
    "turn-based": lambda: solve(pig(goal=4)),
    "several payoffs": lambda: solve(duel()),
    "bounded": lambda: solve(pig(goal=10), bounded=1e-6),
    "simultaneous": lambda: solve(baseball()),
    "simultaneous and bounded": lambda: solve(standoff()),
    "hidden": lambda: solve(kuhn()),
    "symbolic": lambda: solve(tennis(p=symbol("p"))),
}
QUESTIONS = [name for name in dir(Solution) if not name.startswith("_")]


@cache
def solved(kind):
    return KINDS[kind]()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("question", QUESTIONS)
def test_a_solution_answers_or_says_what_to_ask_instead(kind, question, tmp_path):
    solution = solved(kind)
    assert isinstance(solution, Solution)
    start = solution.position
    needs = {"value_at": start, "interval_at": start, "chance_of_reaching": start, "certify": tmp_path / "proof.jsonl"}
    try:
        answer = getattr(solution, question)
        if inspect.ismethod(answer):
            answer(*[needs[question]] if question in needs else [])
    except ParlourError as error:
        assert any(advice in str(error) for advice in ("Ask for `", "ask for `", "so_far=", "A certificate"))
    assert inspect.getdoc(getattr(Solution, question))


def test_the_refusal_names_the_kind_and_reads_as_a_missing_attribute():
    with pytest.raises(ParlourError, match=r"`best` has no answer for a game with hidden .* Ask for `strategies`"):
        solved("hidden").best()
    assert not hasattr(solved("turn-based"), "strategies")
    assert hasattr(solved("hidden"), "strategies")


@pytest.mark.parametrize("start", [pig(goal=6), duel(), number_line(stacks=5), baseball(), kuhn(), guess_the_coin()])
def test_along_random_walks_a_value_is_the_mean_of_the_next_ones(start):
    solution, dice = solve(start), random.Random(0)
    for _ in range(20):
        cursor, history = solution.cursor(), []
        assert cursor.value == solution.value
        while not cursor.over:
            values = [cursor.step(index).value for index in range(len(cursor.options))]
            assert cursor.intervals == [(value, value) for value in values]
            weights = dict(enumerate(cursor.chances)) or {(cursor.best or [0])[0]: 1}
            assert sum(weights.values()) == 1
            for player, own in enumerate(shares(cursor.value)):
                assert own == sum(shares(values[index])[player] * weight for index, weight in weights.items())
            index = dice.randrange(len(cursor.options))
            history += [] if cursor.kind == "call" else [cursor.options[index]]
            cursor = cursor.step(index)
        assert (cursor.kind, cursor.players, len(cursor.options)) == ("end", (), 0)
        if start.game is not guess_the_coin:  # whose history has one pair for the two halves of its `together`
            assert solution.cursor().after(*history).past_calls().value == cursor.value


def shares(value):
    return value if isinstance(value, tuple) else (value,)


def test_a_cursor_keeps_the_seats_and_the_total():
    cursor = solve(pig(goal=10)).cursor().after(4, "hold", 3)
    assert (cursor.position, cursor.players, cursor.swapped) == (pig(0, 4, 3, goal=10), (1,), True)
    assert cursor.value == 1 - solve(pig(0, 4, 3, goal=10)).value
    assert cursor.expected(1) == [(-low, -low) for low, _ in cursor.intervals]
    assert cursor.at(pig(0, 4, 3)).players == (0,)


def test_a_mixture_leaves_the_other_player_nothing_better():
    cursor = solved("simultaneous").cursor()
    assert (cursor.kind, list(cursor.moves(1))) == ("together", ["ball", "strike"])
    assert cursor.expected(0) == [(cursor.value, cursor.value)] * 2
    assert dict(zip(cursor.moves(0), cursor.mixture(0))) == solved("simultaneous").mixtures()[0]


def test_with_sees_a_mover_expects_what_the_solution_says():
    solution = solved("hidden")
    cursor = solution.cursor().after(2, 1, "check")
    assert (cursor.players, cursor.sees) == ((1,), (1, "check"))
    assert [low for low, _ in cursor.expected(1)] == list(solution.move_values([2, 1, "check"]).values())


def test_a_cursor_refuses_what_cannot_happen():
    cursor = solve(red_black(1, 1)).cursor()
    for wrong, message in [
        (lambda: cursor.step(2), "no option with the index 2"),
        (lambda: cursor.after("dance"), "where the options are"),
        (lambda: cursor.after("stop", "draw"), "after play has ended"),
        (lambda: cursor.expected(1), "Player 1 does not move"),
        (lambda: solved("hidden").cursor(kuhn()), "begins at the start"),
    ]:
        with pytest.raises(InputError, match=message):
            wrong()


def test_a_certificate_is_written_from_python(tmp_path):
    certify(red_black(2, 2), tmp_path / "proof.jsonl")
    assert verify(red_black, tmp_path / "proof.jsonl").value == Fraction(2, 3)


def test_mixed_openings_list_a_position_before_those_it_leads_to():
    @game
    def stages(stage=0):
        if not stage and chance([0, 1]) == 0:
            return stages(1)
        return together([0, 1], [0, 1])[0]

    assert [(opening.position.state, opening.so_far) for opening in solve(stages).openings()] == [
        ((0,), (1,)),
        ((1,), ()),
    ]


@pytest.mark.parametrize("at_once", [False, True])
def test_a_discount_of_zero_ends_play_with_a_payoff_for_each_player(at_once):
    @game(key=lambda started, mirrored: started)
    def stop(started=False, mirrored=False):
        if not started:
            return stop(True, chance([False, True])) + (1, -1)  # noqa: RUF005
        moves = ["stop", "lose"][:: -1 if mirrored else 1]
        move = together(moves, ["wait"])[0] if at_once else choose(moves)
        return 0 * stop() if move == "stop" else (-2, 2)

    solution = solve(stop)
    assert solution.distribution() == {(1, -1): 1}
    for mirrored in (False, True):
        assert set(solution.move_values(stop(True, mirrored)).values()) == {(0, 0), (-2, 2)}
        end = solution.cursor().after(mirrored, ("stop", "wait") if at_once else "stop")
        assert (end.kind, end.value) == ("end", (1, -1))


def test_a_part_off_the_start_that_never_pays_still_has_a_payoff_for_each_player():
    @game(endless=1)
    def idle(place=0):
        return (3, 2, 0) if place == 0 else idle(choose([1, 2], by=2))

    assert solve(idle()).move_values(idle(1)) == {1: (1, 1, 1), 2: (1, 1, 1)}
