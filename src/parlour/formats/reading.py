"""A game from one of Gambit's files."""

import os
import re
from pathlib import Path

from parlour.base.errors import InputError
from parlour.base.text_files import read_text
from parlour.formats.games import DataGame
from parlour.formats.parsing import parse
from parlour.rules import Game

LARGEST_FILE = 64 * 2**20


def is_gambit_file(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() in (".efg", ".nfg")


def read(path: str | os.PathLike[str]) -> Game:
    """The game in a Gambit file, which ends in .efg or .nfg. Use it like any other, as in `solve(read("poker.efg"))`.

    Its payoffs are tuples, with a number for each player. The file's first player is player 0.
    """
    if isinstance(path, str | os.PathLike) and not is_gambit_file(path):
        raise InputError(f"Cannot read a game from {path}. The name must end in .efg or .nfg, as Gambit's do.")
    form = parse(read_text(path, "a Gambit file", LARGEST_FILE), str(path))
    return DataGame(form, re.sub(r"\W", "_", Path(path).stem), os.path.abspath(path))
