"""The `simulate` command."""

import click

from parlour.cli.arguments import read_position
from parlour.cli.games import game_arguments
from parlour.cli.output import emit, json_option, working
from parlour.cli.rule_arguments import find_rule
from parlour.policies.simulate import GAMES, MAX_CALLS, simulate
from parlour.show.simulations import simulation_json, simulation_text

PERFECT = "perfect"


@click.command("simulate")
@game_arguments
@click.option("--rule", "rules", metavar="RULE", multiple=True, help="Player 0's rule. Repeat it for the next players.")
@click.option("--everyone", metavar="RULE", help="The rule of every player who has no --rule.")
@click.option("--games", type=int, metavar="N", default=GAMES, help=f"Play this many games (default {GAMES:,}).")
@click.option("--seed", type=int, metavar="N", default=0, help="The same seed plays the same games (default 0).")
@click.option(
    "--max-calls",
    type=int,
    metavar="N",
    default=MAX_CALLS,
    help=f"Stop at a game that takes more calls than this (default {MAX_CALLS:,}).",
)
@json_option
def simulate_command(
    game: str, assignments: tuple[str, ...], rules: tuple[str, ...], everyone: str | None, as_json: bool, **counts: int
) -> None:
    """Play many games, and estimate the mean payoff.

    RULE is a function in the game's file, file.py:function, or the word `perfect`. A player without a rule plays
    perfectly. If every player has one, the game is not solved, so it may be of any size.
    """
    with working() as progress:
        position = read_position(game, assignments)
        shared, *own = (
            None
            if spec is None or (spec == PERFECT and spec not in position.game.namespace)
            else find_rule(position.game, spec)
            for spec in (everyone, *rules)
        )
        result = simulate(position, own, everyone=shared, progress=progress, **counts)
    emit((simulation_json if as_json else simulation_text)(result))
