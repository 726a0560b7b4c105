from fractions import Fraction
from itertools import combinations_with_replacement, pairwise
from pathlib import Path
from random import Random

import pytest

from parlour.base.errors import ParlourError
from parlour.cgt.boards.layouts import Layout, Player
from parlour.cgt.boards.pools import as_pool, random_pool
from parlour.cgt.boards.rules import as_rule
from parlour.cgt.boards.weighting import weights


def swept(pool, size, rule, w, side):
    """The record of the formula with the weight written into it."""
    layout = Layout(pool)
    perfect = Player(layout, None, size)
    player = Player(layout, as_rule(rule.replace("w", f"({w})")), size)
    losses, exact_best, broken = [], 0, 0
    for games in combinations_with_replacement(pool, size):
        fights = [game for game in games if game.number is None]
        board = sorted(layout.numbers[game] for game in fights)
        most, worst, best = (
            Fraction(score, layout.unit) for score in (perfect.score(board, side)[0], *player.score(board, side))
        )
        losses.append(most - worst)
        exact_best += best == most
        broken += worst < sum(g.mean for g in fights) - max((g.temperature for g in fights), default=0)
    return losses.count(0), exact_best, sum(losses) / len(losses), max(losses), broken


def test_the_default_pool():
    result = weights(size=3)
    assert [result.at(w).exact_worst_ties for w in (0, "1/100", 0.5, 1)] == [145, 162, 116, 95]
    assert result.best.record == result.at(result.recommended)
    assert result.best.record.exact_worst_ties == max(piece.record.exact_worst_ties for piece in result.pieces)
    assert result.recommended == (result.best.low + result.best.high) / 2


@pytest.mark.parametrize(
    ("seed", "rule"),
    list(enumerate(["t - w*a", "max(t, w*a)", "abs(t - w) - min(a, w/2, 3)", "w*t + (1 - w)*a", "max(w, 0)^1*a - t"])),
)
def test_pieces_match_direct_sweeps(seed, rule):
    dice, pool, side = Random(seed), as_pool([*random_pool(3, seed), "{3/2|{1/4|-2},-1}", "2", "*"]), seed % 2
    result = weights(pool, 3, rule, first=("left", "right")[side])
    assert result.pieces[0].low is None
    assert result.pieces[-1].high is None
    assert all(a.high == b.low and a.is_point != b.is_point for a, b in pairwise(result.pieces))
    points = [piece.low for piece in result.pieces if piece.is_point]
    points = dice.sample(points, min(len(points), 15))
    near = [w + Fraction(sign, 10**9) for w in points for sign in (-1, 1)]
    for w in [*points, *near, *(Fraction(dice.randint(-200, 200), 24) for _ in range(10)), -(10**6), 10**6]:
        assert result.at(w) == swept(pool, 3, rule, w, side), w


def test_a_range_includes_its_ends():
    part, everything = weights(size=2, low="-1/7", high=1), weights(size=2)
    assert (part.pieces[0].high, part.pieces[-1].low) == (Fraction(-1, 7), 1)
    assert all(part.at(Fraction(n, 28)) == everything.at(Fraction(n, 28)) for n in range(-4, 29))
    with pytest.raises(ParlourError, match="outside the range"):
        part.at(2)


def test_equal_neighbours_merge_and_an_unbounded_interval_gives_a_weight_inside():
    switches = ["{1|-1}", "{2|-2}", "{5|-5}"]
    result = weights(switches, 2, "w*t")
    assert (result.best.low, result.best.high, result.recommended) == (0, None, 1)
    assert weights(switches, 2, "-w*t").recommended == -1
    alone = weights(size=1)
    assert len(alone.pieces) > 1
    assert (alone.best.low, alone.best.high, alone.recommended) == (None, None, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rule": "t - a"}, "no weight w"),
        ({"rule": "hotstrat"}, "no weight w"),
        ({"rule": "t - w*w*a"}, "multiplies w by w"),
        ({"rule": "t/w"}, "divides by w"),
        ({"rule": "w/(w + 1)"}, "divides by w"),
        ({"rule": "t - w^2"}, "raises w to a power"),
        ({"rule": "t^w"}, "power must be a whole number"),
        ({"rule": "w/a"}, "divides by zero"),
        ({"rule": "abs(2*" * 20 + "w" + "-1)" * 20}, "bend at most"),
        ({"rule": len}, "must be a formula"),
        ({"size": 0}, "whole number"),
        ({"size": 100}, "at most"),
        ({"size": 10**30}, "at most"),
        ({"low": 1, "high": 1}, "less than"),
        ({"low": "1/0"}, "finite number"),
        ({"high": []}, "finite number"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(ParlourError, match=cause):
        weights(**arguments)


def test_the_command(parlour):
    Path("pool.txt").write_text("{1|-1}\n{2|-2}\n")
    result = parlour.json("cgt", "weights", "pool.txt", "--size", 2, "--rule", "-w*t")
    rows = [(p["kind"], p["low"], p["high"], p["exact_worst_ties"], p["exact_best_ties"]) for p in result["pieces"]]
    assert rows == [("interval", None, "0", 3, 3), ("point", "0", "0", 2, 3), ("interval", "0", None, 2, 2)]
    assert "-1/2 <= w < 0" in parlour.text("cgt", "weights", "pool.txt", "--size", 2, "--rule", "-w*t", "--low", "-1/2")
    assert "no weight w" in parlour.error("cgt", "weights", "--rule", "t")
