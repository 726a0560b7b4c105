"""The commands for games in the rule notation."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from parlour.cli.arguments import CATALOG, read_position, read_value
from parlour.cli.output import emit, json_option, working
from parlour.rules.growth import MAX_STATES
from parlour.show.answers import answer_json, answer_text
from parlour.show.games import catalog_json, catalog_text, conformance_json, conformance_text
from parlour.show.solutions import Extras
from parlour.solver import check, solve
from parlour.solver.conformance import SAMPLE


def game_arguments(command: Callable[..., Any]) -> Callable[..., Any]:
    limit = click.option(
        "--max-states",
        type=click.IntRange(min=1),
        metavar="N",
        default=MAX_STATES,
        help=f"Refuse a game with more positions than this (default {MAX_STATES:,}).",
    )
    assignments = click.argument("assignments", metavar="[NAME=VALUE ...]", nargs=-1)
    return click.argument("game")(assignments(limit(command)))


@click.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List the built-in games."""
    emit((catalog_json if as_json else catalog_text)(CATALOG.values()))


@click.command("solve")
@game_arguments
@click.option("--length", is_flag=True, help="Also give the expected number of turns.")
@click.option("--distribution", is_flag=True, help="Also give the chance of each payoff.")
@click.option("--full", is_flag=True, help="Do not shorten long fractions.")
@click.option(
    "--symbol", metavar="NAME", help="Leave this setting as a symbol, and give the value as a function of it."
)
@click.option("--certificate", type=click.Path(path_type=Path), metavar="FILE", help="Write a proof for `verify`.")
@click.option("--bounded", metavar="WIDTH", help="Settle for a proved interval this wide, such as 1e-9.")
@json_option
def solve_command(
    game: str,
    assignments: tuple[str, ...],
    max_states: int,
    bounded: str | None,
    symbol: str | None,
    certificate: Path | None,
    as_json: bool,
    **extras: bool,
) -> None:
    """Find the exact value of a game, and its best play.

    GAME is a name from `parlour list`, file.py, or file.py:function. NAME=VALUE sets a state parameter or a setting,
    as in goal=25, p=1/3 or deck=3,1,4.
    """
    with working() as progress:
        width = None if bounded is None else read_value("--bounded", bounded, 0)
        solution = solve(
            read_position(game, assignments, symbol), bounded=width, max_states=max_states, progress=progress
        )
        if certificate is not None:
            solution.certify(certificate, progress)
        progress("Reporting", 0, None)
        result = (answer_json if as_json else answer_text)(solution, Extras(**extras))
    emit(result)


@click.command("check")
@game_arguments
@click.option(
    "--sample",
    type=click.IntRange(min=1),
    metavar="N",
    default=SAMPLE,
    help=f"Check at most this many positions (default {SAMPLE:,}).",
)
@json_option
def check_command(game: str, assignments: tuple[str, ...], max_states: int, sample: int, as_json: bool) -> None:
    """Check that a game's rules are repeatable and its key is sound."""
    with working() as progress:
        passed = check(read_position(game, assignments), sample=sample, max_states=max_states, progress=progress)
    emit((conformance_json if as_json else conformance_text)(passed))
