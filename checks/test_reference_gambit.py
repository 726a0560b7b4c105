"""Files from Gambit's own collection, against the results that pygambit gave for them."""

import json
import os
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from parlour import InputError, UnsolvedError, export, read, solve
from parlour.formats.parsing import parse

if "PARLOUR_REFERENCE" not in os.environ:
    pytest.skip("PARLOUR_REFERENCE does not name a folder of reference values", allow_module_level=True)

FOLDER = Path(os.environ["PARLOUR_REFERENCE"]) / "gambit"
each_file = pytest.mark.parametrize(
    "row", json.loads((FOLDER / "answers.json").read_text()), ids=lambda row: row["file"]
)


def payoffs_of(solution):
    if equilibria := getattr(solution, "equilibria", None):
        return sorted(tuple(equilibrium.payoffs) for equilibrium in equilibria)
    return [solution.value]


@each_file
def test_a_file_is_solved_or_refused(row, tmp_path):
    game = read(path := FOLDER / row["file"])
    try:
        solution = solve(game)
    except UnsolvedError as error:
        assert row["players"] > 2 and "players" in str(error)
        return
    if "first_payoff" in row:
        assert solution.value[0] == Fraction(row["first_payoff"])
    elif "extreme_equilibrium_payoffs" in row:
        assert solution.complete
        assert payoffs_of(solution) == sorted(tuple(map(Fraction, pair)) for pair in row["extreme_equilibrium_payoffs"])
    export(game, copy := tmp_path / path.name)
    assert payoffs_of(solve(read(copy))) == payoffs_of(solution)


@each_file
def test_a_cut_or_damaged_file(row):
    text, rng = (FOLDER / row["file"]).read_text(), Random(row["file"])
    for _ in range(40):
        with pytest.raises(InputError, match=r"^cut, line \d+:"):
            parse(text[: rng.randrange(len(text) * 4 // 5)], "cut")
    for _ in range(200):
        at = rng.randrange(len(text))
        with suppress(InputError):
            parse(
                text[:at] + rng.choice(['"', "\\", "e9999", "9" * 30, *"{}-/.,0 "]) + text[at + rng.randrange(3) :], ""
            )
