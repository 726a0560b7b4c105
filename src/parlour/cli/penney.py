"""`parlour penney`."""

from pathlib import Path

import click

from parlour.base.errors import InputError
from parlour.base.progress import Progress
from parlour.cli.options import NEGATIVE_NUMBERS, Whole, count_option, jobs_option, output_option
from parlour.cli.printing import emit, json_option, reported, wants_json, working
from parlour.exact.functions import symbol
from parlour.penney import card_table, cards, first, race, reply, roulette, score, table
from parlour.penney.patterns import Odds, read_odds, read_patterns
from parlour.penney.races import GREENS, WHEELS, wheel_odds
from parlour.penney.tricks import STANDARD_DECK
from parlour.show.penney import Roulette
from parlour.show.pictures import draw

odds_option = click.option(
    "--odds",
    metavar="ODDS",
    help="Weights (H=1/3,T=2/3), one side of a coin (H=0.6) or a fair die's symbols (123456). Default: a fair coin.",
)
patterns_argument = click.argument("patterns", nargs=-1, required=True, metavar="PATTERN...")
draws_option = count_option("--draws", default=0, help="List the chance of finishing at draws 1 to N.")
working_option = click.option("--working", "explain", is_flag=True, help="Show the overlap numbers and the tree.")
full_option = click.option("--full", is_flag=True, help="Write long numbers and patterns in full.")


@click.group("penney")
def penney_command() -> None:
    """Penney's game and its variants: races between patterns."""


@penney_command.command("race")
@patterns_argument
@odds_option
@click.option("--symbol", "name", metavar="NAME", help="Leave a coin's bias as a symbol: p stands for H=p,T=1-p.")
@draws_option
@working_option
@full_option
@output_option
@reported
def race_command(
    patterns: tuple[str, ...], odds: str | None, name: str | None, draws: int, explain: bool, progress: Progress
) -> object:
    """Find which pattern appears first, and how soon.

    Example: parlour penney race HHT THH --odds H=1/3,T=2/3
    """
    die = odds if name is None else _symbolic_die(patterns, odds, name)
    solved = race(patterns, die, draws=draws, working=explain, progress=progress)
    for note in solved.notes if wants_json() else ():
        click.echo(note, err=True)
    return solved


def _symbolic_die(patterns: tuple[str, ...], odds: str | None, name: str) -> Odds:
    _, die = read_patterns(patterns, odds)
    if odds is None:
        return read_odds({die.symbols[0]: symbol(name)})
    if not any(getattr(chance, "variable", None) == name for chance in die.chances):
        raise InputError(f"The odds do not depend on {name}. Give --symbol alone, or odds such as H={name},T=1-{name}.")
    return die


@penney_command.command("roulette")
@patterns_argument
@click.option(
    "--green",
    type=click.Choice(GREENS, case_sensitive=False),
    help="Green matches either colour, wipes all progress, or is the symbol G. Default: show each reading.",
)
@click.option("--wheel", type=click.Choice(list(WHEELS), case_sensitive=False), default="american", show_default=True)
@draws_option
@working_option
@full_option
@output_option
@json_option
def roulette_command(
    patterns: tuple[str, ...], green: str | None, wheel: str, draws: int, explain: bool, full: bool, output: Path | None
) -> None:
    """Race patterns of B and R on a roulette wheel.

    Example: parlour penney roulette BBR RBB --green wild
    """
    read, _ = read_patterns(patterns, wheel_odds(wheel))
    greens = (green,) if green else ("itself",) if "G" in "".join(read) else GREENS
    if output and len(greens) > 1:
        raise click.UsageError("Each reading of green has its own tree, so -o needs --green.")
    with working() as progress:
        readings = {g: roulette(read, g, wheel, draws=draws, working=explain, progress=progress) for g in greens}
        if output:
            draw(roulette(read, greens[0], wheel, working=True, progress=progress), output)
    emit(Roulette(readings, wheel, green), full=full)


@penney_command.command("reply")
@click.argument("pattern", nargs=-1, required=True, metavar="PATTERN")
@odds_option
@reported
def reply_command(pattern: tuple[str, ...], odds: str | None, progress: Progress) -> object:
    """Find every best reply to a pattern, and the replier's chance."""
    if len(pattern) > 1 and any(len(word.strip(",")) > 1 for word in pattern):
        raise click.UsageError("Give one pattern. To race several, use `parlour penney race`.")
    return reply("".join(pattern), odds, progress=progress)


@penney_command.command("first", context_settings=NEGATIVE_NUMBERS)
@click.argument("length", metavar="K", type=Whole())
@odds_option
@jobs_option
@reported
def first_command(length: int, odds: str | None, jobs: int | None, progress: Progress) -> object:
    """Find every best opening of K symbols, and its chance against the best reply."""
    return first(length, odds, jobs=jobs, progress=progress)


@penney_command.command("table", context_settings=NEGATIVE_NUMBERS)
@click.argument("length", metavar="K", type=Whole())
@odds_option
@output_option
@click.option("--view", type=click.Choice(["replies", "odds"]), help="What -o draws (default: replies).")
@json_option
def table_command(length: int, odds: str | None, output: Path | None, view: str | None) -> None:
    """Race all patterns of K symbols in pairs: best replies, a cycle and an optimal mixture."""
    if view and not output:
        raise click.UsageError("--view chooses a picture, so it needs -o FILE.")
    with working() as progress:
        result = table(length, odds, progress=progress)
        if output:
            draw(result, output, view=view or "replies")
    emit(result)


@penney_command.command("cards")
@click.argument("patterns", nargs=-1, metavar="[A B]")
@click.option("--deck", default=STANDARD_DECK, show_default=True, metavar="DECK", help="The cards of each colour.")
@click.option("--first-trick", is_flag=True, help="End the game at the first trick.")
@click.option("--distribution", is_flag=True, help="List the chance of each number of tricks.")
@count_option("--length", metavar="K", help="The length of the patterns in the table (default: 3).")
@reported
def cards_command(
    patterns: tuple[str, ...], deck: str, first_trick: bool, distribution: bool, length: int | None, progress: Progress
) -> object:
    """Play two patterns for tricks through a shuffled deck.

    Whoever's pattern appears takes a trick, and matching starts afresh. Most tricks wins. With no patterns, show the
    table of all match-ups.
    """
    if not patterns:
        if distribution:
            raise InputError("--distribution needs two patterns.")
        return card_table(3 if length is None else length, deck, first_trick, progress=progress)
    if len(patterns) != 2:
        raise InputError(f"Give two patterns, or none for the whole table, not {len(patterns)}.")
    if length is not None:
        raise InputError("--length is for the whole table. Leave out either it or the patterns.")
    return cards(patterns[0], patterns[1], deck, first_trick, progress=progress)


@penney_command.command("score")
@click.argument("a")
@click.argument("b")
@count_option("--flips", required=True, help="How many flips the game lasts.")
@odds_option
@click.option("--distribution", is_flag=True, help="List the chance of each lead.")
@reported
def score_command(a: str, b: str, flips: int, odds: str | None, progress: Progress) -> object:
    """Play two patterns for the most occurrences in N flips.

    Occurrences may overlap: HHH scores two points for HH.
    """
    return score(a, b, flips, odds, progress=progress)
