"""The command that writes a game for another tool."""

from pathlib import Path

import click

from parlour.base.errors import InputError
from parlour.cli.arguments import read_position, same_file
from parlour.cli.options import game_arguments
from parlour.cli.printing import announce, json_option, working
from parlour.formats.exporting import export


@click.command("export")
@game_arguments
@click.option("-o", "--output", metavar="FILE", help="Write this .efg, .nfg or .drn file.")
@json_option
def export_command(game: str, assignments: tuple[str, ...], max_states: int, output: str | None) -> None:
    """Write a game as a file for Gambit or Storm.

    The suffix of FILE picks the format: .efg for Gambit's trees, .nfg for its tables, or .drn for Storm.
    """
    if output is None:
        raise InputError("Name the file to write, as in -o game.efg. It may be .efg, .nfg or .drn.")
    if same_file(Path(game), Path(output)):
        raise InputError(f"The export would overwrite the game in {game}. Give it a file of its own.")
    with working() as progress:
        note = export(read_position(game, assignments), output, max_states=max_states, progress=progress)
    announce(f"Wrote {output}\n{note}".strip(), {"file": output, "note": note})
