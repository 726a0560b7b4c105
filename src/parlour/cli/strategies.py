"""The `strategy` command."""

from pathlib import Path

import click

from parlour.base.errors import InputError
from parlour.cli.arguments import read_position
from parlour.cli.games import game_arguments
from parlour.cli.output import emit, json_option, working
from parlour.policies.describe import describe
from parlour.show.strategies import description_json, description_text, strategy_csv


@click.command("strategy")
@game_arguments
@click.option("--csv", "file", metavar="FILE", help="Also write every decision and its best moves to this file.")
@json_option
def strategy_command(game: str, assignments: tuple[str, ...], max_states: int, file: str | None, as_json: bool) -> None:
    """Put the best strategy into words, where a short description fits.

    The description is audited exactly before it is shown.
    """
    if file is not None:
        _require_writable(Path(file))
    with working() as progress:
        description = describe(read_position(game, assignments), max_states=max_states, progress=progress)
        if file is not None:
            try:
                Path(file).write_text(strategy_csv(description) + "\n", encoding="utf-8", newline="")
            except OSError as error:
                raise InputError(f"Cannot write {file}: {error.strerror}.") from None
    emit((description_json if as_json else description_text)(description, file))


def _require_writable(path: Path) -> None:
    """Refuse a slip now, and not after a long solve."""
    if path.suffix == ".py":
        raise InputError(f"--csv names the file to write, and {path} is a Python file. Try --csv strategy.csv.")
    try:
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: {'it is a folder' if path.is_dir() else 'its folder is missing'}.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
