"""The pictures that are chosen for a game: maps, neighbourhoods and distributions."""

import random
import subprocess
import sys
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from parlour import chance, choose, draw, game, given, solve
from parlour.base.progress import silent
from parlour.catalog import baseball, giving_cards, kuhn, pig, pig_solo, red_black, tic_tac_toe
from parlour.show.figures import game_figures, neighbourhood
from parlour.show.pictures.pages import layouts
from parlour.web.reports import drawn


def labels(picture):
    return {text.get_text() for text in picture.figure.axes[0].texts}


def words(svg):
    return " ".join(text.text for text in ElementTree.fromstring(svg).findall(".//{*}text"))


def until_six():
    throws = 1
    while random.randint(1, 6) != 6:
        throws += 1
    return throws


def unequal():
    a, b = random.randint(1, 3), random.randint(1, 3)
    given(a != b)
    return a + b


@game
def heads(depth=1):
    return heads(depth - 1) + heads(depth - 1) if depth else chance([0, 1])


def passage():
    place = steps = 0
    while place < 1:
        place += random.choice([1, 1, 1, -1])
        steps += 1
    return steps


@pytest.mark.parametrize(
    ("start", "axes"),
    [(pig(goal=8), ("me", "turn")), (pig_solo(goal=25), ("bank", "turn")), (red_black(6, 6), ("red", "black"))],
)
def test_a_large_game_starts_from_its_map(start, axes):
    first, second = game_figures(solve(start))
    plot = first.draw().figure.axes[0]
    assert (plot.get_xlabel(), plot.get_ylabel()) == axes
    assert "first steps" in second.description


def test_other_games_have_one_graph():
    assert ["first steps" in f.description for f in game_figures(solve(tic_tac_toe))] == [True]
    assert ["first steps" in f.description for f in game_figures(solve(giving_cards(cards=3)))] == [False]


def test_a_map_of_one_row_is_left_out():
    @game
    def heap(left=30, idle=0):
        return -heap(left - choose([1, 2]), idle) if left > 0 else -1

    assert [part.name for part in drawn(game_figures(solve(heap)), silent)] == ["heap"]


def test_choosing_needs_no_matplotlib():
    code = (
        "import sys; from parlour import solve, catalog; from parlour.show.figures import *; "
        "s = solve(catalog.red_black); game_figures(s); neighbourhood(s.cursor()); print('matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


def test_a_neighbourhood_has_the_values_of_its_cursor():
    cursor = solve(giving_cards(cards=4)).cursor().after("keep")
    shown = labels(neighbourhood(cursor).draw())
    assert f"top=2\nplayer 1 moves\n{cursor.value}" in shown
    for after in map(cursor.step, range(2)):
        assert f"top=3\nplayer {after.players[0]} moves\n{after.value}" in shown


@pytest.mark.parametrize(
    ("start", "expected"),
    [(kuhn, "player 1 sees"), (baseball, "wait & ball"), (lambda: random.choice("ab") + random.choice("xy"), "ay")],
)
def test_a_neighbourhood_within_any_kind_of_game(start, expected):
    cursor = solve(start).cursor().step(0)
    assert expected in words(neighbourhood(cursor).draw().svg())
    while not cursor.over:
        cursor = cursor.step(0)
    assert len(neighbourhood(cursor).draw().figure.axes[0].patches) == 1


def test_an_infinite_distribution_shows_its_first_terms_and_the_rest():
    picture = game_figures(solve(until_six))[0].draw()
    bars = picture.figure.axes[0].patches
    assert [bar.get_center()[0] for bar in bars] == pytest.approx(range(1, 39))
    assert [bar.get_height() for bar in bars] == pytest.approx([5**n / 6 ** (n + 1) for n in range(38)])
    assert f"left over is ~{float(Fraction(5, 6) ** 38):.3}" in words(picture.svg())
    assert "mean 6" in words(picture.svg())


@pytest.mark.parametrize(("start", "chances"), [(unequal, [1 / 3] * 3), (heads, [1 / 4, 1 / 2, 1 / 4])])
def test_a_game_with_no_graph_is_drawn_as_its_distribution(start, chances):
    solution = solve(start)
    for picture in draw(solution), game_figures(solution)[0].draw():
        assert [bar.get_width() for bar in picture.figure.axes[0].patches] == pytest.approx(chances)


def test_a_game_that_was_cut_off_shows_lower_bounds():
    shown = words(draw(solve(passage)).svg())
    assert all(part in shown for part in ("Chance, at least", "left over"))


def test_a_page_takes_the_notes_out_of_a_graph_but_saves_them():
    page = layouts(draw(solve(giving_cards(cards=2))))
    assert "whole game" in page.notes
    assert "whole game" in words(page.whole)
    assert "whole game" not in words(page.wide.svg)
