"""Simulations and puzzles as people first write them, run unchanged, against values that other programs computed."""

import ast
import json
import os
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

if "PARLOUR_REFERENCE" not in os.environ:
    pytest.skip("PARLOUR_REFERENCE does not name a folder of reference values", allow_module_level=True)

REFERENCE = Path(os.environ["PARLOUR_REFERENCE"])
SIMULATIONS = json.loads((REFERENCE / "answers" / "simulations.json").read_text())
PUZZLES = json.loads((REFERENCE / "answers" / "puzzles.json").read_text())
BEYOND = json.loads((REFERENCE / "answers" / "beyond_finite.json").read_text())
SOLVED = ["risk", "opposed", "full_house", "last_three"]


def parlour(command, file, name, *options):
    words = [sys.executable, "-m", "parlour", command, f"{REFERENCE / file}:{name}", *options, "--json"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode in (0, 2), done.stderr
    return done.stdout + done.stderr if done.returncode else json.loads(done.stdout)


@pytest.mark.parametrize("file", sorted((REFERENCE / "misread").glob("*.py")), ids=lambda file: file.stem)
def test_rules_are_read_rightly_or_refused(file):
    right = ast.get_docstring(ast.parse(file.read_text()))
    answer = parlour("solve", file, "g")
    if isinstance(answer, str):
        assert "refusal" in right
        assert re.search(rf"{file.name}, line \d+", answer)
    else:
        assert re.match(rf"Right: {answer['value']}[.,]", right)


@pytest.mark.parametrize("row", SIMULATIONS, ids=lambda row: row["game"])
def test_simulation(row):
    answer = parlour("solve", "examples/simulations.py", row["game"])
    assert (answer["status"], answer["value"]) == ("exact", row.get("value"))
    if "distribution" in row:
        assert {entry["payoff"]: entry["chance"] for entry in answer["distribution"]} == row["distribution"]


@pytest.mark.parametrize(("name", "cause", "about"), [("birthdays", "`days`", 0.5073), ("darts", "continuous", 0.7854)])
def test_what_is_refused_can_be_simulated(name, cause, about):
    refusal = parlour("solve", "examples/simulations.py", name)
    assert cause in refusal
    assert "parlour simulate" in refusal
    assert abs(Fraction(parlour("simulate", "examples/simulations.py", name)["mean"]) - about) < 0.02


@pytest.mark.parametrize("row", [row for row in PUZZLES if row["game"] in SOLVED], ids=lambda row: row["game"])
def test_puzzle(row):
    assert parlour("solve", f"examples/{row.get('file', 'puzzles.py')}", row["game"])["value"] == row["value"]


def holds(answer, value):
    """Whether it is that exactly, or a proved interval around it that is no wider than 1e-9."""
    low, high = map(Fraction, answer.get("interval", [answer["value"]] * 2))
    return answer["status"] != "conjectured" and low <= Fraction(value) <= high <= low + Fraction(1, 10**9)


@pytest.mark.parametrize("row", BEYOND, ids=lambda row: row["game"])
def test_beyond_finite(row):
    answer = parlour("solve", "examples/beyond_finite.py", row["game"])
    about = row.get("about") or float(Fraction(row["value"]))
    assert float(answer["decimal"]) == pytest.approx(about, abs=1e-9)
    if row["game"] in ("table_tennis", "greedy"):
        assert holds(answer, row["value"])
    elif row["game"] in ("prime_total", "cliff"):
        assert answer["status"] == "conjectured"
        assert about - 1e-9 < Fraction(answer["interval"][0]) <= about
    else:
        assert answer["status"] == "exact"
        assert answer["value"] == row["value"] if "value" in row else answer["value"]["polynomial"]


def test_petersburg_has_no_estimate():
    answer = parlour("solve", "examples/beyond_finite.py", "petersburg")
    assert (answer["status"], answer["interval"][1], "decimal" in answer) == ("conjectured", "inf", False)


ODDS = [row for row in PUZZLES if row["game"] in ("wild", "shots", "three_of_ten", "tree")]


@pytest.mark.parametrize("row", ODDS, ids=lambda row: row["game"])
def test_puzzle_with_parts_or_odds(row):
    question = ["--equals", row["equals"]] if "equals" in row else ["--maximize"] * ("maximum" in row)
    answer = parlour(
        "solve", "examples/puzzles.py", row["game"], *["--symbol", row.get("symbol")] * bool(question), *question
    )
    if "equals" in row:
        assert [float(root["decimal"]) for root in answer["roots"]] == [pytest.approx(row["at"], abs=1e-10)]
    elif "maximum" in row:
        assert (answer["optimum"]["value"], [at["value"] for at in answer["optimum"]["at"]]) == (
            row["maximum"],
            [row["at"]],
        )
    else:
        assert (
            holds(answer, row["value"])
            if "value" in row
            else float(answer["decimal"]) == pytest.approx(row["about"], abs=1e-12)
        )
