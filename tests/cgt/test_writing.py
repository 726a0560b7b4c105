import random
from fractions import Fraction
from functools import cache

import pytest

from parlour.base.errors import LimitError
from parlour.cgt.calculator import read_game
from parlour.cgt.games import Game, from_parts
from parlour.cgt.writing import abridged

SMALL = ["0", "0", "*", "*2", "^", "v", "^*", "v*", "^[2]", "v[2]*", "^<3>", "v<2>*", "Tiny(1)", "Miny(1/2)", "+-1"]


small = cache(read_game)


def random_game(rng, depth):
    number = Fraction(rng.randint(-6, 6), rng.choice([1, 1, 2, 8])) * rng.randint(0, 1)
    if not depth or rng.random() < 0.15:
        return number + small(rng.choice(SMALL))
    left, right = ([random_game(rng, depth - 1) for _ in range(rng.choice([1, 1, 2]))] for _ in "LR")
    if rng.random() < 0.2:
        return Game(left, [-option for option in left])
    return Game([option + abs(number) for option in left], right)


def braces_only(game):
    return "{" + "|".join(",".join(map(braces_only, side)) for side in (game.left, game.right)) + "}"


@pytest.mark.parametrize("seed", range(8))
def test_what_is_printed_reads_back(seed):
    rng = random.Random(seed)
    for _ in range(60):
        game = random_game(rng, rng.randint(0, 4))
        assert read_game(str(game)) is read_game(game.latex()) is game
        assert abridged(game, 10**6) == str(game)


def test_every_game_born_by_day_two_and_their_sums_read_back():
    sides = [[], ["-1"], ["0"], ["*"], ["1"], ["0", "*"]]
    games = {Game(left, right) for left in sides for right in sides}
    assert len(games) == 22
    for game in {g + h for g in games for h in games}:
        assert read_game(str(game)) is read_game(braces_only(game)) is game


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("{|}", "0"),
        ("{0,*|0}", "^*"),
        ("{7|7}", "7*"),
        ("v+v+*2-3/8", "-3/8vv*2"),
        ("^+^+^+^", "^4"),
        ("{7/2|-7/2}", "+-7/2"),
        ("{2^|-2v}", "+-(2^)"),
        ("{{6|4}|{-4|-6}}", "+-{6|4}"),
        ("{5,{9|1}|-5,{-1|-9}}", "+-{5,{9|1}}"),
        ("{0|{0|-7}}", "Tiny(7)"),
        ("{{4|-1}|-1}", "-1Miny(5)"),
        ("{0|{0|-2*}}", "Tiny(2*)"),
        ("{{^|*}|*}", "^[3]"),
        ("{0|0,{0|0,v*}}", "v[3]*"),
        ("{{^|*}|0,*}+2", "2v<3>*"),
        ("{9|{6|{2|0}}}", "{9|||6||2|0}"),
        ("{50|{40|{30|{20|{10|0}}}}}", "{50|{40||||30|||20||10|0}}"),
    ],
)
def test_short_names(text, name):
    assert str(read_game(text)) == repr(read_game(text)) == name


def test_powers_of_up_sum_as_defined():
    total = Game()
    for n in range(1, 8):
        power = read_game(f"^<{n}>")
        total += power
        assert total is read_game(f"^[{n}]")
        assert 0 < 5 * read_game(f"^<{n + 1}>") < power
    for name in ["^[7]", "v[7]*", "1/2^<7>*", "-3v<7>"]:
        assert str(read_game(name)) == name


def test_latex():
    assert read_game("{1/2^*|-3}").latex() == r"\{\frac{1}{2}{\uparrow}{\ast} \mid -3\}"
    assert read_game("2Tiny(3)").latex() == "2{+}_{3}"


def test_long_numbers_are_written_in_full():
    game = from_parts(Fraction(10**5000 + 1, 2), 1, 0)
    assert read_game(str(game)) is game
    assert len(repr(game)) == 200


def test_text_that_doubles_at_each_level_is_refused_but_has_a_repr():
    game = Game("+-1")
    for level in range(2, 26):
        game = Game([game + level], [game - level])
    with pytest.raises(LimitError, match="characters"):
        str(game)
    assert repr(game).endswith("...")


def test_a_deep_game_reads_back():
    game = Game("+-1")
    for level in range(2, 1500):
        game = Game([2 * level], [game])
    assert read_game(str(game)) is game


def test_reads_what_cgt_py_prints():
    peer = pytest.importorskip("cgt_py")
    rng = random.Random(1)
    for _ in range(100):
        game = random_game(rng, 2)
        theirs = peer.CanonicalForm(in_peer_notation(game))
        assert read_game(str(theirs).split("'")[1]) is game


def in_peer_notation(game):
    if game.number is not None:
        return str(game.number)
    return "{" + "|".join(",".join(map(in_peer_notation, side)) for side in (game.left, game.right)) + "}"
