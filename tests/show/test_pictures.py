"""The core of pictures, and those of sweeps and guesses."""

import subprocess
import sys
from fractions import Fraction
from xml.etree import ElementTree

import matplotlib
import pytest

from parlour import InputError, choose, draw, game, guess, solve, sweep
from parlour.base.results import Status
from parlour.catalog import giving_cards, number_line, pig, red_black
from parlour.show.pictures.graphs import Edge, Node, draw_graph
from parlour.sweeps import Row, Sweep

SQUARES = guess([n * n for n in range(1, 11)])
HOSTILE = ["<script>alert(1)</script>", "$x^{$", r'\N "]; a->b', "<<b>&amp;</b>>", "中文"]


def texts(picture):
    return [text.text for text in ElementTree.fromstring(picture.svg()).findall(".//{*}text")]


def dots(picture):
    lines = picture.figure.axes[0].lines
    return [tuple(point) for line in lines if line.get_marker() in "ov" for point in line.get_xydata()]


@pytest.mark.parametrize(("name", "start"), [("a.svg", b"<?xml"), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_the_name_gives_the_format(tmp_path, name, start):
    draw(SQUARES, tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_labels_stay_text():
    nodes = {label: Node(label) for label in [*HOSTILE, "nul\0"]}
    picture = draw_graph(nodes, [Edge(label, "nul\0", label) for label in HOSTILE], HOSTILE[0])
    shown = texts(picture)
    assert all(shown.count(label) >= 2 for label in HOSTILE)
    assert "nul\ufffd" in shown
    assert "<script" not in picture.svg()
    assert picture.png().startswith(b"\x89PNG")


def test_the_users_style_is_neither_used_nor_changed():
    expected = draw(SQUARES).svg()
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        assert draw(SQUARES)._repr_svg_() == expected
        assert matplotlib.rcParams["font.size"] == 30


def test_the_commands_load_without_matplotlib():
    code = "import sys, parlour.cli.games, parlour.cli.sweeps; print('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


@pytest.mark.parametrize(
    ("result", "options", "message"),
    [
        (pig(), {}, "Solve it first"),
        (3, {}, "no picture of this int"),
        (SQUARES, {"logg": True}, "Did you mean 'log'"),
        (SQUARES, {"log": "yes"}, "True, False"),
        (SQUARES, {"path": 3}, "file name"),
        (SQUARES, {"path": "a.gif"}, "must end in"),
    ],
)
def test_bad_input(result, options, message):
    with pytest.raises(InputError, match=message):
        draw(result, **options)


def test_a_guess_shows_terms_formula_and_predictions():
    picture = draw(SQUARES)
    assert dots(picture) == [(n, n * n) for n in range(1, 16)]
    assert {f"{SQUARES.formula} (conjectured)", "term", "predicted"} <= set(texts(picture))


def test_terms_too_small_for_floats_get_a_log_scale():
    tiny = guess([Fraction(1, 10 ** (100 * n)) for n in range(1, 9)])
    picture = draw(tiny)
    assert [y for _, y in dots(picture)][:8] == pytest.approx([-100 * n for n in range(1, 9)])
    assert {"term (log scale)", "1e-400"} <= set(texts(picture))
    with pytest.raises(InputError, match="linear scale"):
        draw(guess([10**400, 1]), log=False)


def test_a_log_scale_marks_zeros_and_negatives():
    assert {"zero (1)", "negative"} <= set(texts(draw(guess([0, 1, -10, 100]), log=True)))


def test_a_sweep_with_several_payoffs_and_failed_rows():
    picture = draw(sweep(number_line, stacks=range(1, 5), jobs=1))
    assert {"player 0", "player 2", "failed (2)", "stacks"} <= set(texts(picture))
    assert sorted(y for x, y in dots(picture) if x == 3) == [1, 2, 3]


def test_the_longest_range_runs_across():
    picture = draw(sweep(red_black, red=[1, 2], black=range(4), jobs=1))
    assert picture.figure.axes[0].get_xlabel() == "black"
    assert {"red=1", "red=2"} <= set(texts(picture))


def test_a_pattern_over_fractions_lies_on_its_rows():
    @game
    def double(*, x=1):
        return 2 * x

    picture = draw(sweep(double, x=[Fraction(n, 4) for n in range(8)], jobs=1))
    assert dots(picture) == [(n / 4, n / 2) for n in range(13)]


def test_words_as_settings():
    @game
    def length(*, word=""):
        return choose([len(word)])

    assert {"$x^{$", "中文"} <= set(texts(draw(sweep(length, word=HOSTILE, jobs=1))))


def test_sweep_and_guess_take_a_file(parlour, tmp_path):
    rows = parlour.json("sweep", "giving_cards", "cards=1..12", "--jobs", 1, "-o", "s.svg")["rows"]
    assert rows[-1]["value"] == str(solve(giving_cards(cards=12)).value)
    assert "1, 1, 0, 0 repeating" in (tmp_path / "s.svg").read_text()
    assert parlour.json("guess", -1, -2, -3, -4, -5, -6, "-o", "g.pdf")["next"][0] == "-7"
    assert (tmp_path / "g.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("command", ["draw", "sweep", "guess"])
def test_the_file_is_checked_first(parlour, command):
    assert "must end in" in parlour.error(command, "no_such_thing", "-o", "a.txt")
    assert "no folder" in parlour.error(command, "no_such_thing", "-o", "missing/a.svg")


def test_a_bounded_row_is_a_bar():
    rows = Row({"n": 1}, Status.EXACT, Fraction(1)), Row({"n": 2}, Status.BOUNDED, interval=(Fraction(2), Fraction(3)))
    picture = draw(Sweep("game", ("n",), rows, (), 0))
    assert [[2, 2], [2, 3]] in [line.get_xydata().tolist() for line in picture.figure.axes[0].lines]
    assert "proved interval" in texts(picture)


def test_an_arrow_has_room_for_its_label():
    picture = draw_graph({0: Node("from"), 1: Node("to")}, [Edge(0, 1, "a label far wider than either node")])
    picture.figure.draw_without_rendering()
    axes = picture.figure.axes[0]
    label = next(text for text in axes.texts if "wider" in text.get_text()).get_window_extent()
    assert not any(box.get_window_extent().overlaps(label) for box in axes.patches[:2])
