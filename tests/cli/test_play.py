import io
import json
import sys
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import pytest

from parlour import InputError
from parlour.catalog.poker import kuhn
from parlour.cli.playing import read_move
from parlour.policies.play.matches import Match

NIM = """
from parlour import choose, game

@game
def nim(heap=7):
    return -1 if heap == 0 else -nim(heap - choose(range(1, min(heap, 3) + 1)))

@game
def leave():
    return choose(["stay", "quit", "hint"]) == "quit"

def greedy(moves):
    return moves[-1]
"""


@pytest.fixture
def play(parlour, monkeypatch):
    Path("nim.py").write_text(NIM)

    def run(typed, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed.replace(";", "\n") + "\n"))
        done = parlour.run("play", *arguments)
        assert done.returncode == 0, done.stderr
        return done

    return run


@pytest.fixture
def terminal(play):
    pexpect = pytest.importorskip("pexpect")
    with pexpect.spawn(sys.executable, ["-m", "parlour", "play", "nim.py"], encoding="utf-8", timeout=60) as child:
        child.expect_exact("> ")
        yield child


def test_a_whole_game_in_a_terminal(terminal):
    def answer(line):
        terminal.sendline(line)
        terminal.expect_exact("> ")
        return " ".join(terminal.before.split())

    assert "Best: 3 Move Your expected payoff 1 -1 2 -1 3 1" in answer("hint")
    assert "not a move here" in answer("4")
    assert "Player 1 1 at nim(heap=5), from the other side Move 2, at nim(heap=4)" in answer("2")
    assert "You took back 2. Move 1, at nim(heap=7)" in answer("undo")
    assert "Move 2, at nim(heap=3)" in answer("3")
    terminal.sendline("1")
    ending = " ".join(terminal.read().split())
    assert "Your payoff is -1." in ending
    assert "1 mistake in 2 moves. Move Where Played Better Cost 2 at nim(heap=3) 1 3 2" in ending
    assert terminal.wait() == 0


@pytest.mark.parametrize(("key", "farewell", "code"), [("d", "You left", 0), ("c", "Stopped.", 130)])
def test_control_keys_leave_cleanly(terminal, key, farewell, code):
    terminal.sendline("help")
    terminal.expect_exact("> ")
    terminal.send("")  # waits a moment, so that the prompt is listening
    terminal.sendcontrol(key)
    ending = terminal.read()
    assert farewell in ending and "Traceback" not in ending
    assert terminal.wait() == code


@pytest.mark.parametrize(("player", "typed"), [(0, "hint;check;hint;undo;check;call"), (1, "hint;help;1")])
def test_nothing_before_the_end_of_a_poker_hand_depends_on_the_other_card(play, player, typed):
    texts, cards = defaultdict(set), defaultdict(set)
    for seed in range(40):
        match = Match(kuhn, player, seed=seed, moves=[1 - player])
        match = match if match.over else match.play(0)
        text = play(typed, "kuhn", "--player", player, "--seed", seed).stdout
        before, after = text.split("The whole history:")
        own, other = match.log[player].move, match.log[1 - player].move
        assert f"Chance {other}" in " ".join(after.split())
        visible = (own, *(event.move for event in match.log[2:]))
        texts[visible].add(before)
        cards[visible].add(other)
    assert all(len(seen) == 1 for seen in texts.values())
    assert any(len(seen) > 1 for seen in cards.values())


def test_leaving_a_hand_does_not_show_the_cards(play):
    result = json.loads(play("quit", "kuhn", "--json").stdout)
    assert (result["ending"], result["payoff"], result["history"]) == ("left", None, [])


def test_json_has_the_result_and_the_dialogue_goes_to_standard_error(play):
    done = play("undo;;1;3", "nim.py", "--against", "greedy", "--seed", 4, "--json")
    result = json.loads(done.stdout)
    assert "no move to take back" in done.stderr
    assert [result[key] for key in ("against", "seed", "moves", "payoff")] == ["greedy", 4, [0, 2], "1"]
    (mistake,) = result["review"]["mistakes"]
    assert [mistake[key] for key in ("position", "move", "better", "cost")] == ["nim(heap=7)", 1, [3], "2"]


def test_a_game_too_large_to_solve_is_played_against_a_rule(play):
    text = play("hint" + ";3" * 5, "nim.py", "heap=27", "--against", "greedy", "--max-states", 5).stdout
    assert "No hint. The game cannot be solved." in text and "No review. The game cannot be solved." in text
    assert "Your payoff is 1." in text


def test_a_move_may_have_the_name_of_a_command(play):
    text = play("/hint;quit", "nim.py:leave").stdout
    assert "Best: quit" in text and "Your payoff is 1." in text


@pytest.mark.parametrize("arguments", [("--player", 2), ("--player", -1), ("--seed", -1), ("--against", "nobody")])
def test_bad_options(parlour, arguments):
    assert "Error" in parlour.error("play", "pig", "goal=5", *arguments)


@pytest.mark.parametrize(
    ("text", "moves", "index"),
    [
        ("HOLD", ("roll", "hold"), 1),
        ("h", ("roll", "hold"), 1),
        ("2", ("roll", "hold"), 1),
        ("go", ("gone", "go"), 1),
        ("a", ("A", "a"), 1),
        ("2", (2, 1), 0),
        ("#2", (2, 1), 1),
        ("1 2", ((2, 1), (1, 2)), 1),
        ("-1", (1, -1), 1),
        ("go l", ("go right", "go left"), 1),
        ("500000000000", range(10**12), 500000000000),
    ],
)
def test_ways_to_type_a_move(text, moves, index):
    assert read_move(text, moves) == index


@pytest.mark.parametrize(
    ("text", "moves"),
    [("1", (10, 20)), ("1", ("pass", 5)), ("c", ("call", "check")), ("0", "ab"), (",", "a"), ("9" * 5000, range(3))],
    ids=lambda thing: str(thing)[:20],
)
def test_unclear_moves_are_refused(text, moves):
    with pytest.raises(InputError):
        read_move(text, moves)


@pytest.mark.parametrize("text", ["1/4", "0.25", "25%", "¼", "2.5e-1"])
def test_a_move_that_is_a_number_may_be_typed_in_any_form(text):
    assert read_move(text, [0, Fraction(1, 4), 1]) == 1
    assert read_move("\u2212" + text, [Fraction(1, 4), Fraction(-1, 4)]) == 1
