"""What a user's type checker sees."""

import re
from pathlib import Path

from mypy import api

ROOT = Path(__file__).parent.parent
SCRIPT = """
from fractions import Fraction
from typing import assert_type

import parlour
from parlour import Payoff, Position, Solution, audit, certify, cgt, chance, choose, game, hats, penney, solve, together
from parlour.catalog import kuhn, tennis


@game
def pig(me: int = 0, you: int = 0, turn: int = 0, *, goal: int = 100) -> int | Position:
    if me + turn >= goal:
        return 1
    if turn and choose(["roll", "hold"]) == "hold":
        return 1 - pig(you, me + turn, 0)
    die = assert_type(chance(range(1, 7)), int)
    return 1 - pig(you, me, 0) if die == 1 else pig(me, you, turn + die)


@game(minimize=True, endless=0, key=lambda round: round)
def pennies(round: int = 0) -> Payoff:
    mine, yours = together("HT", "HT")
    return (Fraction(1, 2), 0.5) if mine == yours else Fraction(9, 10) * pennies(round)


def hold_at_20(turn: int) -> str:
    return "hold" if turn >= 20 else "roll"


solution = assert_type(solve(assert_type(pig(goal=10), Position)), Solution)
value: Fraction = solution.value
moves: tuple[str, ...] = solution.best(pig(0, 0, 2))
after: dict[str, Fraction] = solution.move_values(pig(0, 0, 2))
print(float(solution.value), solution.cursor().step(0).options, solution.expected_length() + 1)
print(solve(kuhn).move_values([1, 2], player=0), solve(tennis(p=parlour.symbol("p"))).pieces[0].value)
print(audit(pig(goal=10), hold_at_20).loss * 2, parlour.simulate(pig, hold_at_20).mean, parlour.describe(pig).lines)
print(penney.first(4, progress=None).win, hats.carter(3).hits, cgt.evaluate("*"), parlour.guess([1, 2, 3]).found)
certify(pig(goal=3), "pig.jsonl")

pig("five")  # arg-type
pig(gaol=3)  # call-arg
parlour.slove(pig)  # attr-defined
solution.bets()  # attr-defined
solve(3)  # arg-type
"""


def test_a_typed_script_passes_strict_mypy_but_for_its_mistakes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # away from the project's own settings
    Path("script.py").write_text(SCRIPT)
    said, _, _ = api.run(["--strict", "--cache-dir", str(ROOT / ".mypy_cache/script"), "script.py"])
    marked = [
        (str(n), found[1]) for n, line in enumerate(SCRIPT.split("\n"), 1) if (found := re.search("  # (.*)", line))
    ]
    assert re.findall(r":(\d+): error: .*\[(.*)\]$", said, re.MULTILINE) == marked, said
