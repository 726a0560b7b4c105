"""What commands share: common options, a progress bar, and a standard output that holds only the result."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial, wraps
from pathlib import Path
from typing import SupportsIndex, SupportsInt, TypedDict

import click

from parlour.base.errors import InputError
from parlour.base.progress import Progress
from parlour.exact.reading import read_whole
from parlour.rules.growth import MAX_STATES
from parlour.show import terminal
from parlour.show.dispatch import call
from parlour.show.pictures import draw, picture_path
from parlour.show.report import as_json, report
from parlour.show.values import JsonObject

Command = Callable[..., None]
NEGATIVE_NUMBERS = {"ignore_unknown_options": True}
"""The settings of a command that reads -1 as an argument."""


class Whole(click.types.IntParamType):
    """A whole number in any form that Parlour reads, such as 1e6."""

    def convert(
        self, value: SupportsInt | SupportsIndex, param: click.Parameter | None, ctx: click.Context | None
    ) -> int:
        number = read_whole(str(value))
        return int(super().convert(value if number is None else number, param, ctx))


class WholeRange(Whole, click.IntRange):
    """A whole number within limits."""


class Workers(TypedDict):
    """What `worker_options` gives a command."""

    jobs: int | None
    scheduler: str | None
    store: str | None


def _note_json(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    context.meta["json"] = wanted


def wants_json() -> bool:
    return bool(click.get_current_context().meta["json"])


def checked_picture(_context: click.Context, _option: click.Parameter, name: str | None) -> Path | None:
    return None if name is None else picture_path(name)


json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_note_json, help="Print one JSON object."
)
count_option = partial(click.option, type=Whole(), metavar="N")
jobs_option = count_option("--jobs", help="Use this many cores (default: all).")
full_option = click.option("--full", is_flag=True, help="Do not shorten long fractions.")
output_option = click.option(
    "-o", "--output", metavar="FILE", callback=checked_picture, help="Draw a picture into this .svg, .png or .pdf file."
)


def game_arguments(command: Command) -> Command:
    about = f"Refuse a game with more positions than this (default {MAX_STATES:,})."
    limit = count_option("--max-states", type=WholeRange(min=1), default=MAX_STATES, help=about)
    assignments = click.argument("assignments", metavar="[NAME=VALUE ...]", nargs=-1)
    return click.argument("game")(assignments(limit(command)))


def worker_options(command: Command) -> Command:
    scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
    store = click.option("--store", metavar="FILE", help="Keep finished work in this file, and resume from it.")
    return jobs_option(scheduler(store(command)))


def refuse_options(words: Iterable[str]) -> None:
    """Where arguments may start with a minus sign, click takes a misspelt option for one of them."""
    for word in words:
        if re.fullmatch(r"--[A-Za-z][A-Za-z-]*(=.*)?", word):
            raise click.NoSuchOption(word)


@contextmanager
def working() -> Iterator[Progress]:
    """Show progress, and send whatever a user's code prints to standard error."""
    with terminal.progress_bar() as progress, redirect_stdout(sys.stderr):
        yield progress


def written(result: object, **options: object) -> str:
    """A result's report as text, or its JSON. Where that may take long, call this while `working`."""
    return json.dumps(as_json(result, **options)) if wants_json() else terminal.text(report(result, **options))


def emit(result: object, **options: object) -> None:
    click.echo(written(result, **options))


def reported(command: Callable[..., object]) -> Command:
    """Make a command of a function that returns a result. The result is printed, and drawn if there is an `-o`.

    The function and the result's report each get those of the command's arguments that they name.
    The function may also ask for `progress`.
    """

    @wraps(command)
    def run(**arguments: object) -> None:
        with working() as progress:
            result = call(command, progress=progress, **arguments)
            if isinstance(output := arguments.get("output"), Path):
                draw(result, output)
            progress("Reporting", 0, None)
            text = written(result, **arguments)
        click.echo(text)

    return json_option(run)


def announce(text: str, data: JsonObject) -> None:
    """Say what a command did, where it has no result."""
    click.echo(json.dumps(data) if wants_json() else text)


def write_file(name: str, text: str) -> None:
    try:
        Path(name).write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"Cannot write {name}: {error.strerror}.") from None
