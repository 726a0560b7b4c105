from pathlib import Path

import pytest

GAMES = """from parlour import chance, game

@game
def shots(x=1, hits=0, *, q=52):
    return hits == 20 if x > 50 else shots(x + 1, hits + chance({1: 1 - x / q, 0: x / q}))

@game
def heads(*, p=0.5):
    return sum(chance({1: p, 0: 1 - p}) for _ in range(10)) == 3

@game
def shared(*, p=0.5):
    return chance({(1, 0): p, (0, 2 * p * p): 1 - p})

@game
def branching(*, p=0.5):
    return p * p if p < 0.75 else 1 - p
"""


@pytest.fixture(autouse=True)
def games(parlour):
    Path("odds.py").write_text(GAMES)


def test_equals(parlour):
    answer = parlour.json("solve", "odds.py:shots", "--symbol", "q", "--equals", "2%")
    (root,) = answer["roots"]
    assert (answer["status"], answer["equals"], root["decimal"][:13]) == ("exact", "1/50", "52.6494571953")
    assert len(root["value"]["polynomial"]) == 51
    assert "p = 1/2" in parlour.text("solve", "tennis", "--symbol", "p", "--equals", "½")
    assert "no p in the domain" in parlour.text("solve", "tennis", "--symbol", "p", "--equals", "-1")


def test_extremes(parlour):
    ask = "solve", "odds.py:heads", "--symbol", "p"
    optimum = parlour.json(*ask, "--maximize")["optimum"]
    assert (optimum["value"], optimum["decimal"]) == ("66706983/250000000", "0.266827932")
    assert (optimum["at"], optimum["attained"]) == ([{"value": "3/10", "decimal": "0.3"}], True)
    assert "never attained" in parlour.text(*ask, "--minimize")
    assert parlour.json(*ask, "--maximize", "--between", "1/2", "inf")["optimum"]["value"] == "15/128"


def test_a_game_with_no_formula_is_searched(parlour):
    ask = "solve", "odds.py:branching", "--symbol", "p", "--equals", "1/2"
    assert "--between" in parlour.error(*ask)
    answer = parlour.json(*ask, "--between", 0, 1)
    assert (answer["status"], answer["value"], answer["domain"]) == ("conjectured", None, None)
    assert [(root["value"], root["decimal"][:14]) for root in answer["roots"]] == [(None, "0.707106781186")]


def test_whose_payoff(parlour):
    ask = "solve", "odds.py:shared", "--symbol", "p", "--maximize"
    assert parlour.json(*ask)["optimum"]["value"] == "1"
    assert parlour.json(*ask, "--player", 1)["optimum"]["value"] == "8/27"
    assert "no player 2" in parlour.error(*ask, "--player", 2)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--equals 0", "needs --symbol"),
        ("--symbol p --equals 0 --minimize", "only one of --equals and --minimize"),
        ("--symbol p --between 0 1", "--between goes with"),
        ("--symbol p --player 0", "--player goes with"),
        ("--symbol p --equals half", "In --equals"),
        ("--symbol p --maximize --between 1 0", "low number"),
        ("--symbol p --maximize --between 2 3", "in the domain"),
        ("--symbol p --maximize --player 1", "one payoff"),
    ],
)
def test_misused_flags(parlour, flags, words):
    assert words in parlour.error("solve", "tennis", *flags.split())
