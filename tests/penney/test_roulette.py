import random
from fractions import Fraction

import pytest
from twins.penney_races import listed, solved

from parlour import InputError, LimitError
from parlour.penney.races import roulette


@pytest.mark.parametrize("green", ["wild", "restart", "itself"])
@pytest.mark.parametrize("seed", range(12))
def test_agrees_with_the_general_solver(green, seed):
    rng = random.Random(seed)
    symbols = "BRG" if green == "itself" else "BR"
    patterns = sorted({"".join(rng.choices(symbols, k=rng.randint(2, 4))) for _ in range(rng.randint(2, 3))})
    wheel, pockets = rng.choice([("american", 2), ("european", 1)])
    weights, reading = {"B": 18, "R": 18, "G": pockets}, {} if green == "itself" else {green: "G"}
    result = roulette(patterns, green, wheel)
    assert (*result.wins, result.tie, result.length) == solved(patterns, weights, **reading)
    assert result.waits[0] == solved(patterns[:1], weights, **reading)[-1]


def test_wild_finishes_agree_with_whole_histories():
    ends = listed(["BRB", "RR"], {"B": 9, "R": 9, "G": 1}, 6, wild="G")
    for draw, wins, tie, _ in roulette(["BRB", "RR"], "wild", draws=6).finishes:
        assert (*wins, tie) == (ends[draw, (0,)], ends[draw, (1,)], ends[draw, (0, 1)])


def test_wild_green_makes_ties():
    result = roulette(["BBB", "RBB"], "wild", working=True)
    assert (result.tie, result.length) == (Fraction(100, 6859), Fraction(651, 100))
    assert ("GBB", ("BBB", "RBB")) in result.tree.nodes


def test_bad_input():
    with pytest.raises(InputError, match="green must be 'itself'"):
        roulette(["BG", "RR"], "wild")
    with pytest.raises(InputError, match="Did you mean 'european'"):
        roulette(["BB"], "wild", "europe")
    with pytest.raises(InputError, match="Green must be"):
        roulette(["BB"], None)
    with pytest.raises(LimitError, match="states"):
        roulette(["".join(random.Random(0).choices("BR", k=200))], "wild")


def test_command_without_a_reading_gives_each(parlour):
    readings = parlour.json("penney", "roulette", "bbr", "rbb")["readings"]
    assert list(readings) == ["wild", "restart", "itself"]
    for green, data in readings.items():
        assert data == parlour.json("penney", "roulette", "bbr", "rbb", "--green", green)
    assert parlour.text("penney", "roulette", "bbr", "rbb").count("Expected spins") == 3
    assert list(parlour.json("penney", "roulette", "BG", "RR")["readings"]) == ["itself"]
