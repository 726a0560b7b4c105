from dataclasses import FrozenInstanceError
from fractions import Fraction as F

import pytest

from parlour import InputError, LimitError, RulesError, UnsolvedError, chance, choose, game, solve
from parlour.catalog import duel, giving_cards, number_line, pig, pig_solo, red_black, tennis, tic_tac_toe
from parlour.solver import chains


def test_a_solution_is_frozen_and_exact():
    solution = solve(red_black(1, 1))
    assert repr(solution) == "Solution(red_black(red=1, black=1), value=1/2, status='exact', states=4)"
    assert solution.status == "exact"
    with pytest.raises(FrozenInstanceError):
        solution.value = 0


def test_any_position_can_be_asked_about():
    solution = solve(pig(goal=10))
    assert solution.best(pig(0, 0, 4)) == ("roll",)
    assert solution.best(pig()) == solution.best(pig(0, 0, 10)) == ()
    assert solution.value_at(pig(1, 1)) == solve(pig(1, 1, goal=10)).value  # nobody can score 1
    assert solution.value_at(pig(goal=4)) == solve(pig(goal=4)).value


def test_decisions_after_chance():
    assert solve(duel).best(duel((0, 1, 2))) == solve(duel).best(duel((0, 1, 2)), so_far=["hit"]) == (2,)
    rules = game(lambda: chance([1, 2]) * choose([-1, 1], by=1))
    with pytest.raises(InputError, match=r"so_far=\[1\]"):
        solve(rules).best()
    with pytest.raises(InputError, match="cannot happen"):
        solve(rules).best(so_far=[3])
    assert [(d.so_far, d.player, d.values) for d in solve(rules).openings()] == [((1,), 1, (-1, 1)), ((2,), 1, (-2, 2))]


def test_the_line_tracks_who_really_moves():
    line = solve(giving_cards(deck=[5, 1, 9])).line()
    assert [(d.player, d.best[0], d.values) for d in line.decisions] == [
        (0, "give", (-3, 3)),
        (0, "give", (-13, 3)),
        (0, "keep", (3, -15)),
    ]
    line = solve(giving_cards(deck=[9, 1, 5])).line()
    assert ([d.player for d in line.decisions], line.ending) == ([0, 1, 1], "end")
    assert line.decisions[1].values == (13, 5)
    assert solve(giving_cards()).line(2).ending == "limit"


def test_moves_are_reported_on_real_positions():
    solution = solve(tic_tac_toe)
    assert solution.states == 765
    for board, block in [("XX..O....", 2), ("....O..XX", 6), ("X..XO....", 6), ("..X.OX...", 8)]:
        assert solution.best(tic_tac_toe(board)) == (block,)
    assert solution.chance_of_reaching(tic_tac_toe("X........")) == 1
    assert solution.chance_of_reaching(tic_tac_toe("........X")) == 0


def test_outcomes_and_ties():
    tied = solve(number_line(stacks=9))
    assert (tied.outcomes, tied.ties_matter) == (((17, 15, 13), (17, 18, 10), (18, 17, 10)), True)
    assert not solve(number_line).ties_matter
    assert (solve(duel).outcomes, solve(duel).ties_matter) == (None, False)


def test_distribution():
    assert solve(red_black(2, 2)).distribution() == {0: F(1, 2), 1: F(1, 3), 2: F(1, 6)}  # a tie draws on
    assert solve(pig(goal=10)).distribution() == {0: F(3185, 10961), 1: F(7776, 10961)}
    assert solve(duel).distribution() == {(0, 0, 1): F(9, 32), (0, 1, 0): F(17, 40), (1, 0, 0): F(47, 160)}
    with pytest.raises(UnsolvedError, match="infinitely many"):
        solve(pig_solo(goal=5)).distribution()


def test_length_and_reach():
    solution = solve(tennis(p=F(1, 2)))
    assert solution.expected_length() == solution.expected_length("draws") == F(27, 4)
    assert solution.expected_length("moves") == 0
    assert solution.chance_of_reaching(lambda mine, yours: mine == yours == 3) == F(5, 16)
    assert solution.chance_of_reaching(tennis(2, 0)) == F(1, 4)
    with pytest.raises(InputError, match="Did you mean 'mine'"):
        solution.chance_of_reaching(lambda mien: True)
    with pytest.raises(RulesError, match="ZeroDivisionError"):
        solution.chance_of_reaching(lambda mine: 1 / mine)
    with pytest.raises(InputError, match="counted in"):
        solution.expected_length("years")


def test_endless_real_positions_behind_a_key(monkeypatch):
    monkeypatch.setattr(chains, "MANY_UNMERGED", 100)

    @game(key=lambda a, b: a - b)
    def lead(a=0, b=0):
        return a > b if abs(a - b) == 2 else chance([lead(a + 1, b), lead(a, b + 1)])

    solution = solve(lead)
    assert (solution.expected_length(), solution.distribution()) == (4, {0: F(1, 2), 1: F(1, 2)})
    with pytest.raises(LimitError, match="`key` merges"):
        solution.chance_of_reaching(lambda a: a == 7)


def test_progress_is_reported(monkeypatch):
    from parlour.rules import explorer

    monkeypatch.setattr(explorer, "BEAT", -1)
    monkeypatch.setattr("parlour.base.progress.BEAT", -1)
    stages = []
    solve(pig(goal=4), progress=lambda stage, done, total: stages.append(stage))
    assert list(dict.fromkeys(stages)) == ["Exploring", "Solving"]


def test_equal_states_listed_in_another_order():
    prize = game(lambda prizes: prizes[choose(prizes)])
    assert solve(prize({"a": 1, "b": 5})).move_values(prize({"b": 5, "a": 1})) == {"a": 1, "b": 5}
    card = game(lambda cards: choose(list(cards)))
    assert solve(card({0, 8})).best(card({8, 0})) == (8,)
