"""What the calculators share: an argument that is an expression, and a prompt for a person or for piped lines."""

import io
import sys
from collections.abc import Callable
from contextlib import suppress

import click

from parlour.base.errors import ParlourError
from parlour.cli.options import checked_picture, working

Answer = Callable[[str], str]

long_output_option = click.option(
    "--output",
    metavar="FILE",
    callback=checked_picture,
    help="Or -o FILE. Draw a picture into this .svg, .png or .pdf file.",
)


class ExpressionCommand(click.Command):
    """A command whose argument may start with a minus sign.

    click would find -h and -o in -heat(G, 1) and -cool(G, 1), so here each is an option only as a word of its own.
    """

    ignore_unknown_options = True

    def get_help_option_names(self, ctx: click.Context) -> list[str]:
        return ["--help"]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        spelt_out = [{"-o": "--output", "-h": "--help"}.get(word, word) for word in args[:end]]
        return super().parse_args(ctx, spelt_out + args[end:])


def run_prompt(name: str, answer: Answer, help_text: str) -> None:
    """Print the answer to each line, and go on after an error. Piped input that held an error exits with 2."""
    if sys.stdin is None:
        return
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty():
        _converse(name, answer, help_text)
        return
    failed = False
    for number, line in enumerate(sys.stdin, 1):
        if _is_farewell(line):
            break
        failed |= not _respond(line.removeprefix("\ufeff"), answer, help_text, f"Error on line {number}")
    if failed:
        sys.exit(2)


def _converse(name: str, answer: Answer, help_text: str) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  (importing it gives `input` editing and a history)
    click.echo("Type help for the notation, and quit or Ctrl-D to leave.", err=True)
    while True:
        try:
            line = input(f"{name}> " if sys.stdout.isatty() else "")
            if _is_farewell(line):
                return
            _respond(line, answer, help_text, "Error")
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
        except EOFError:
            click.echo(err=True)
            return


def _is_farewell(line: str) -> bool:
    return line.strip() in ("quit", "exit")


def _respond(line: str, answer: Answer, help_text: str, label: str) -> bool:
    """Whether the line was in order."""
    try:
        if line.strip() in ("help", "?"):
            click.echo(help_text, err=True)
        elif line.strip() and not line.lstrip().startswith("#"):
            with working():
                result = answer(line.rstrip())
            click.echo(result)
    except ParlourError as error:
        click.echo(f"{label}: {error}", err=True)
        return False
    return True
