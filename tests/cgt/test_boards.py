import random
import re
from fractions import Fraction
from functools import cache

import pytest
from twins import boards as twin

from parlour import choose, game, solve
from parlour.base.errors import InputError, LimitError
from parlour.cgt.boards.components import read_components
from parlour.cgt.boards.plays import board
from parlour.cgt.boards.rules import answer
from parlour.cgt.calculator import POSITIONS
from parlour.cgt.games import Game

TIED = "{10|{9|1}} + {10|{9|1}} + {1|-1}"
TRAP = "{1|{0|-8}} + {{6|{1|-15}}|{{5|{0|-16}}|-32}}"
SIDES = ["left", "right"]
TWINS = {
    "hotstrat": twin.ranked(lambda g: g.temperature),
    "t - a/2": twin.ranked(lambda g: g.temperature - answer(g) / 2),
    "greedy": twin.ranked(lambda g: g.stops[0] - g.stops[1]),
    "0": twin.ranked(lambda g: 0),
    "sentestrat": twin.sentestrat,
    "thermostrat": twin.thermostrat,
}


def random_boards(seed, count, most):
    dice = random.Random(seed)
    pool = [twin.random_component(dice) for _ in range(20)]
    return [dice.choices(pool, k=dice.randint(2, most)) for _ in range(count)]


def test_ties_decide_a_score():
    solved = board(TIED, "hotstrat")
    assert (solved.perfect, solved.worst, solved.best, solved.bound) == (19, 18, 19, 17)
    assert (solved.temperatures, solved.answers, solved.means) == ((1, 1, 1), (4, 4, 0), (9, 9, 0))
    assert repr(solved) == "Board(perfect=19, worst=18, best=19, bound=17, status='exact')"


def test_hotstrat_breaks_the_bound():
    solved = board(TRAP, "hotstrat", "right")
    assert (solved.perfect, solved.worst, solved.best, solved.bound) == (0, -3, -3, -1)


def test_perfect_play_gives_the_stops_of_the_sum():
    for games in random_boards(1, 40, 3):
        scores = tuple(board(games, first=first).perfect for first in SIDES)
        assert scores == sum(games).stops == (twin.score(games, 0), twin.score(games, 1))


def test_perfect_play_agrees_with_the_general_solver():
    read = cache(Game)

    @game
    def play(texts, side):
        games = list(map(read, texts))
        moves = [(i, str(o)) for i, g in enumerate(games) if g.number is None for o in (g.left, g.right)[side]]
        if not moves:
            return sum(g.number for g in games)
        at, option = choose(moves, by=side)
        return play([*texts[:at], option, *texts[at + 1 :]], 1 - side)

    for games in random_boards(2, 6, 3):
        for side, first in enumerate(SIDES):
            assert board(games, first=first).perfect == solve(play(list(map(str, games)), side)).value


@pytest.mark.parametrize("rule", TWINS)
def test_rules_agree_with_their_twins(rule):
    for number, games in enumerate([*random_boards(3, 16, 3), *[read_components(TRAP)[0]] * 2]):
        solved = board(games, rule, SIDES[number % 2])
        assert [solved.worst, solved.best] == [twin.score(games, number % 2, TWINS[rule], ties) for ties in (min, max)]


@pytest.mark.parametrize("rule", ["coldest", "hotstrat", "sentestrat", "thermostrat"])
def test_lines_are_legal_and_their_costs_add_up(rule):
    for number, games in enumerate(random_boards(4, 12, 3)):
        solved = board(games, rule, SIDES[number % 2])
        assert not any(turn.cost for turn in solved.perfect_line)
        for name in ("perfect", "worst", "best"):
            now, value = list(games), solved.perfect
            for side, turn in enumerate(getattr(solved, f"{name}_line"), number):
                assert (turn.side, turn.game) == (SIDES[side % 2], now[turn.component])
                assert turn.option in getattr(turn.game, turn.side)
                now[turn.component] = turn.option
                value += turn.cost if side % 2 else -turn.cost
                assert turn.value == value == sum(now).stops[1 - side % 2]
            assert sum(g.number for g in now) == value == getattr(solved, name)


def mutations(dice, count):
    for _ in range(count):
        text = re.sub(r"-?\d+", lambda n: str(int(n[0]) + dice.choice([-2, -1, 0, 0, 0, 0, 1, 2])), TRAP)
        yield [*read_components(text)[0], *[Game("+-1")] * dice.randint(0, 1)]


@pytest.mark.parametrize("rule", ["sentestrat", "thermostrat"])
def test_the_thermal_rules_keep_the_bound(rule):
    near = [TRAP, *mutations(random.Random(5), 60)]
    assert sum((solved := board(games, "hotstrat", "right")).best < solved.bound for games in near) > 5
    for games in near + random_boards(6, 60, 5):
        left, right = (board(games, rule, first) for first in SIDES)
        assert left.worst >= left.mean
        assert right.worst >= right.bound


def test_a_board_whose_key_takes_several_words():
    solved = board(["{3|{1|-2}}"] * 21 + ["+-2"] * 10 + ["{5|0}"] * 9, "sentestrat")
    assert solved.perfect == sum(solved.components).stops[0] >= solved.worst >= solved.mean


def test_numbers_infinitesimals_and_positions():
    solved = board("3 - 1/2", "thermostrat")
    assert (solved.perfect, solved.worst, solved.bound, solved.worst_line) == (*[Fraction(5, 2)] * 3, ())
    assert board("^ + *2 + 1", "sentestrat").worst == 1
    for given in ("domineering(2,3) + *", [POSITIONS["domineering"](2, 3), "*"]):
        assert [board(given, first=first).perfect for first in SIDES] == [2, Fraction(-1, 2)]


@pytest.mark.parametrize(
    ("text", "components", "notes"),
    [
        ("{2|0} - 1^ +-2 + 1*", ["{2|0}", "-1v", "+-2", "1*"], 0),
        ("-{2|0} \u2212 {3||2|1} \\pm 1", ["{0|-2}", "-{3||2|1}", "+-1"], 0),
        ("({1|0} + {3|0}) + {1+1|0}", ["{4|3||1|0}", "{2|0}"], 1),
        ("1 + 2|0", ["{3|0}"], 0),
        ("{{14|{4|-20}}|0} + {1,2|0} + {0|1}", ["{4|0}", "{2|0}", "1/2"], 2),
    ],
)
def test_summands(text, components, notes):
    games, found = read_components(text)
    assert (games, len(found)) == (tuple(map(Game, components)), notes)


@pytest.mark.parametrize("bad", ["", "{1|", "1 < 2", "1/3 + *", "x", [], None, [None], b"1", {1: 2}])
def test_bad_boards(bad):
    with pytest.raises(InputError):
        board(bad)


@pytest.mark.parametrize("big", [["*"] * 257, "*1000000000", "*2000", "^1000000000", f"+-{2**51}", range(10**12)])
def test_limits(big):
    with pytest.raises(LimitError):
        board(big)


def test_bad_side():
    with pytest.raises(InputError, match="'left' or 'right'"):
        board("*", first=0)


def test_command(parlour):
    found = parlour.json("cgt", "board", TRAP, "--rule", "hotstrat", "--first", "right")
    assert [found[key] for key in ("perfect", "worst", "best", "bound", "status")] == ["0", "-3", "-3", "-1", "exact"]
    assert parlour.json("cgt", "board", "-{2|0} + 1", "--rule", "-t")["worst"] == "1"
    assert parlour.json("cgt", "board", TIED)["worst"] is None
    assert parlour.text("cgt", "board", TIED, "--rule", "t").count("<- loses 1") == 1
    assert "is simplified to {4|0}" in parlour.text("cgt", "board", "{{14|{4|-20}}|0}")
    assert "--rul" in parlour.error("cgt", "board", TIED, "--rul", "t")
    assert "quotes" in parlour.error("cgt", "board", "1", "+", "*")
    assert "Named rules" in parlour.text("cgt", "board", "-h")


def test_right_gives_up_points_to_mislead_a_rule(parlour):
    lines = ((games, board(games, "coldest").worst_line) for games in random_boards(7, 100, 3))
    games = next(games for games, line in lines if any(turn.cost for turn in line if turn.side == "right"))
    assert "<- gives up" in parlour.text("cgt", "board", " + ".join(f"({g})" for g in games), "--rule", "coldest")
