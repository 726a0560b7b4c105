"""The `play` command."""

import io
import secrets
import sys
from contextlib import suppress

import click

from parlour.base.errors import InputError, ParlourError
from parlour.cli.arguments import read_position
from parlour.cli.games import game_arguments
from parlour.cli.output import emit, json_option, working
from parlour.cli.rule_arguments import find_rule
from parlour.cli.simulations import PERFECT
from parlour.cli.typed_moves import named, read_move
from parlour.policies.play import Match, Review, Turn
from parlour.show.matches import hint_text, match_json, news_text, opening_text, result_text, review_text, turn_text
from parlour.show.values import move_text

HELP = """\
Type a move: its name, the start of its name, or its number in the list. Where moves are numbers, #2 is the second.
  hint  The best moves, and what each move is worth to you.
  undo  Take back your last move.
  help  These lines.
  quit  Leave. So does Ctrl-D.
If a move has the name of a command, type the command with a slash, as in /quit."""
_COMMANDS = {"hint": "hint", "undo": "undo", "help": "help", "?": "help", "quit": "quit", "exit": "quit"}


@click.command("play")
@game_arguments
@click.option("--player", type=int, metavar="N", default=0, help="Take this seat (default 0).")
@click.option("--against", metavar="RULE", help="The rule of every other player (default: perfect play).")
@click.option("--seed", type=int, metavar="N", help="The same seed and moves give the same game (default: a new one).")
@json_option
def play_command(
    game: str,
    assignments: tuple[str, ...],
    max_states: int,
    player: int,
    against: str | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Play a game, with hints, undo, and a review of your mistakes.

    RULE is a function in the game's file, or file.py:function. Against a rule, the game is solved only for a hint or
    the review, so it may be of any size. Moves may be piped in, one a line.
    """
    with working() as progress:
        start = read_position(game, assignments)
        perfect = against is None or (against == PERFECT and against not in start.game.namespace)
        rule = None if perfect or against is None else find_rule(start.game, against)
        seed = secrets.randbelow(10**6) if seed is None else seed
        match = Match(start, player, rule, seed, max_states=max_states, progress=progress)
    dialogue = _Dialogue(match, as_json)
    dialogue.play()
    review, no_review = dialogue.review()
    if as_json:
        emit(match_json(dialogue.match, review, no_review))


class _Dialogue:
    def __init__(self, match: Match, on_stderr: bool) -> None:
        self.match, self._on_stderr = match, on_stderr
        self._typing = sys.stdin is not None and sys.stdin.isatty()
        self._editing = self._typing and sys.stdout.isatty() and not on_stderr
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        if self._editing:
            with suppress(ImportError):
                import readline  # noqa: F401  (importing it gives `input` editing and a history)

    def play(self) -> None:
        self._say(opening_text(self.match), "Type a move, or hint, undo, help or quit.", *news_text(self.match))
        while turn := self.match.turn:
            self._say("", turn_text(turn, self.match.player))
            if not self._take(turn):
                break
        self._say("", result_text(self.match))

    def review(self) -> tuple[Review | None, str | None]:
        """The review, or why there is none. Someone who leaves is not kept waiting for a solution."""
        if not self.match.moves:
            reason = "You made no moves."
        elif not self.match.over and not self.match.is_solved:
            reason = "You left before the game had been solved."
        else:
            try:
                with working() as progress:
                    review = self.match.review(progress)
                self._say("", review_text(review))
                return review, None
            except ParlourError as error:
                reason = f"The game cannot be solved. {error}"
        self._say(f"No review. {reason}")
        return None, reason

    def _take(self, turn: Turn) -> bool:
        """Ask until the match changes. False if the person leaves."""
        while (text := self._read()) is not None:
            command = None if named(text, turn.moves) else _COMMANDS.get(text.removeprefix("/").lower())
            if command == "quit":
                break
            if command == "help":
                self._say(HELP)
            elif command == "hint":
                self._hint()
            elif self._undo() if command == "undo" else self._move(text, turn):
                return True
        return False

    def _move(self, text: str, turn: Turn) -> bool:
        if not text and not (self._typing and len(turn.moves) == 1):
            return False
        try:
            index = read_move(text, turn.moves) if text else 0
        except InputError as error:
            self._say(str(error))
            return False
        told = self.match.log
        with working() as progress:
            self.match = self.match.play(index, progress)
        self._say(*news_text(self.match, told))
        return True

    def _undo(self) -> bool:
        if not self.match.moves:
            self._say("There is no move to take back.")
            return False
        index = self.match.moves[-1]
        with working():
            self.match = self.match.undo()
        self._say(f"You took back {move_text(self.match.turns[-1].moves[index])}.")
        return True

    def _hint(self) -> None:
        try:
            with working() as progress:
                text = hint_text(self.match.hint(progress))
        except ParlourError as error:
            text = f"No hint. The game cannot be solved. {error}"
        self._say(text)

    def _read(self) -> str | None:
        with suppress(EOFError):
            if self._editing:
                return input("> ").strip()
            if self._typing:
                click.echo("> ", nl=False, err=True)
            if sys.stdin is not None and (line := sys.stdin.readline()):
                return line.removeprefix("\ufeff").strip()
        if self._typing:
            click.echo(err=True)
        return None

    def _say(self, *lines: str) -> None:
        for line in lines:
            click.echo(line, err=self._on_stderr)
