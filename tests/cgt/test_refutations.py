from fractions import Fraction

import pytest

from parlour.base.errors import ParlourError
from parlour.cgt.boards.components import read_components
from parlour.cgt.boards.refutations import leaves, refute, shrunk
from parlour.cgt.games import Game


def best_score(board, left_moves, merit):
    """Plain minimax, with Left taking the best of the moves that the rule allows."""
    fights = [at for at, game in enumerate(board) if game.number is None]
    if not fights:
        return sum(game.number for game in board)
    moves = [(at, option) for at in fights for option in board[at].right]
    if left_moves:
        top = max(merit(board[at]) for at in fights)
        stops = {at: max(option.stops[1] for option in board[at].left) for at in fights if merit(board[at]) == top}
        moves = [(at, option) for at in stops for option in board[at].left if option.stops[1] == stops[at]]
    scores = [best_score((*board[:at], option, *board[at + 1 :]), not left_moves, merit) for at, option in moves]
    return max(scores) if left_moves else min(scores)


def check(text, first, best, bound, merit):
    board, notes = read_components(text)
    total = sum(board)
    assert not notes
    assert best == best_score(board, first == "left", merit)
    assert best < bound == total.mean - max(game.temperature for game in board)
    return total.stops[first == "right"]


def test_hotstrat_falls_with_the_default_seed(parlour):
    result = parlour.json("cgt", "refute", "--rule", "hotstrat")
    assert (result["found"], result["status"]) == (True, "exact")
    best, bound = Fraction(result["best"]), Fraction(result["bound"])
    assert check(result["board"], result["first"], best, bound, lambda g: g.temperature) == Fraction(result["perfect"])


@pytest.mark.parametrize("first", ["left", "right"])
@pytest.mark.parametrize("seed", range(2))
def test_a_function_falls_with_either_side_first(first, seed):
    result = refute(lambda t: 1 / t, seed=seed, first=first)
    assert result.first == first
    assert result.perfect == check(result.board, first, result.best, result.bound, lambda g: -g.temperature)


def test_a_seed_gives_one_result_and_effort_is_a_count():
    result = refute("t - a", seed=3)
    assert result.found
    assert refute("t - a", seed=3, effort=result.searched) == result
    assert not refute("t - a", seed=3, effort=result.searched - 1).found


@pytest.mark.parametrize("rule", ["sentestrat", "thermostrat"])
def test_the_rules_with_the_theorem_stand(parlour, rule):
    result = parlour.json("cgt", "refute", "--rule", rule, "--effort", 5000)
    assert (result["found"], result["board"], result["searched"]) == (False, None, 5000)
    assert result["status"] == "conjectured"


def test_shrinking_drops_components_leaves_and_points():
    board = read_components("{40|{7|-30}} + {{90|50}|3} + {9|1}")[0]
    (game,) = shrunk(board, lambda games: any(game.temperature >= 3 for game in games))
    assert len(leaves(game)) == 2
    assert sum(map(abs, leaves(game))) == 6
    assert shrunk((Game("{1|0}"),), lambda games: True) == (Game("{1|0}"),)


def test_the_text(parlour):
    assert "breaks the bound under every tie-break" in parlour.text("cgt", "refute", "--rule", "-t")
    assert "does not prove" in parlour.text("cgt", "refute", "--rule", "t", "--effort", 10)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rule": "hotstart"}, "no rule"),
        ({"rule": "t/a"}, "divides by zero"),
        ({"rule": "t", "effort": 0}, "effort"),
        ({"rule": "t", "seed": "x"}, "seed"),
        ({"rule": "t", "first": "up"}, "'left' or 'right'"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(ParlourError, match=cause):
        refute(**arguments)
