"""`@game(show=fn)`: what it may give, which cells stand for moves, and the catalog's boards."""

from random import Random

import pytest

from parlour import RulesError, catalog, chance, choose, game, solve
from parlour.policies.play import Match
from parlour.show.grids import grid_of, grid_text
from parlour.show.matches import board_of

SMALL = {
    "pig": {"goal": 8},
    "pig_solo": {"goal": 8},
    "number_line": {"stacks": 5},
    "red_black": {"red": 3, "black": 3},
    "yahtzee": {"free": frozenset([6])},
}


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        ("two\nlines", "two\nlines"),
        (["x.", ".o"], "x .\n. o"),
        ([1, None, 22], "1 . 22"),
        (["A score", ["a b", "c"]], "A score\na b | c"),
        ([["\x1b[2J"]], " [2J"),
    ],
)
def test_what_show_may_give(shown, text):
    assert grid_text(grid_of(shown)) == text


@pytest.mark.parametrize(
    ("shown", "moves", "places"),
    [
        (["x.", ".o"], [(1, 0), (0, 1)], [None, 1, 0, None]),
        (["x.", ".o"], [1, 2], [None, 0, 1, None]),
        (["x.", ".o"], [2, 3], [None, 0, 1, None]),
        ([["a", "b", "c"]], ["c", "pass"], [None, None, 0]),
        ([["|", "|", "|"]], [1, 2], [None, None, None]),
    ],
)
def test_the_cells_that_moves_name(shown, moves, places):
    assert [cell.move for row in grid_of(shown, moves) for cell in row] == places


@pytest.mark.parametrize(
    ("show", "cause"),
    [
        (lambda stone: "", "Did you mean 'stones'"),
        (lambda: 7, "text, or rows"),
        (lambda: [[0] * 100] * 100, "at most 2,500"),
        (lambda stones: stones // 0, "ZeroDivisionError"),
    ],
)
def test_a_mistake_in_show_is_named(show, cause):
    @game(show=show)
    def take(stones=3):
        return choose([1, 2])

    assert solve(take()).value == 2
    with pytest.raises(RulesError, match=cause):
        board_of(Match(solve(take()), 0, None, 0, ()))


def test_show_can_ask_for_a_local_variable():
    @game(show=lambda die: f"You threw {die}")
    def again():
        die = chance([4])
        return die if choose(["keep", "throw"]) == "keep" else chance([1, 2])

    assert board_of(Match(again(), 0, None, 0, ())) == ["You threw 4"]


@pytest.mark.parametrize("name", sorted(set(catalog.__all__) - {"tennis"}))
def test_a_catalog_game_has_a_board_at_every_move(name):
    start, random = getattr(catalog, name)(**SMALL.get(name, {})), Random(1)
    against = start if name == "yahtzee" else solve(start)
    for seed in range(4):
        moves = ()
        while (match := Match(against, 0, None, seed, moves)).turn:
            assert board_of(match)
            moves += (random.randrange(len(match.turn.moves)),)
        assert board_of(match)
