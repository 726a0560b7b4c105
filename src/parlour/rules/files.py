"""Loading the games in a user's Python file."""

import codecs
import io
import linecache
import sys
import tokenize
from pathlib import Path
from types import CodeType, ModuleType

from parlour.base.errors import InputError, RulesError, suggest
from parlour.base.text_files import read_text
from parlour.exact.reading import TYPOGRAPHY
from parlour.rules.games import Game
from parlour.rules.mistakes import last_users_line, placed, problem_in

LARGEST_FILE = 10 * 2**20
# Python refuses these outside strings and comments. A curly quote is left to it, since its string may hold others.
_STRAYS = {stray: meant for stray, meant in TYPOGRAPHY.items() if meant not in ("'", '"')}


def load_game(path: Path, name: str | None = None) -> Game:
    """The named game in a file; else the one named like the file; else the first that it defines."""
    module = load_file(path)
    games = {name: thing for name, thing in vars(module).items() if isinstance(thing, Game)}
    if name is not None and name not in games:
        if callable(vars(module).get(name)):
            raise InputError(f"{name} in {path} is not a game. Put @game on it.")
        raise InputError(f"{path} has no game {name!r}.{suggest(name, games)} It has: {', '.join(games) or 'none'}.")
    if not games:
        raise InputError(f"{path} has no game. Put @game on the function that holds the rules.")
    own = [game for game in games.values() if game.namespace is vars(module)]
    return games.get(name or path.stem.replace("-", "_")) or (own or list(games.values()))[0]


def load_file(path: Path) -> ModuleType:
    """Run a Python file as a module. It can import the files beside it."""
    file, folder = str(path.absolute()), str(path.absolute().parent)
    code = _compile(read_text(path, "a file of rules", LARGEST_FILE, _coding_line), path, file)
    module = ModuleType(f"_parlour_file_{path.stem}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    sys.path.insert(0, folder)
    try:
        exec(code, vars(module))
    except (Exception, SystemExit) as error:
        problem = problem_in(error).replace("The rules raised", "The file raised", 1)
        raise RulesError(placed(problem, *(last_users_line(error, file) or (code, 1)))) from error
    finally:
        # Keep the folder for late imports, but behind the libraries, which a neighbour's name must not hide.
        sys.path.remove(folder)
        if folder not in sys.path:
            sys.path.append(folder)
    return module


def _coding_line(source: bytes) -> str | None:
    """The encoding that the file names for itself, if that is not UTF-8."""
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
    except SyntaxError:
        return None
    return None if encoding.startswith("utf-8") else codecs.lookup(encoding).name


def _compile(text: str, path: Path, file: str) -> CodeType:
    lines = text.split("\n")
    while True:
        try:
            code = compile("\n".join(lines), file, "exec", dont_inherit=True)
        except SyntaxError as error:
            row = min((error.lineno or 1), len(lines)) - 1
            stray = next((c for c in _STRAYS if f"U+{ord(c):04X}" in error.msg and c in lines[row]), None)
            if stray is None:
                quoted = lines[row].strip()[:200]
                raise RulesError(f"{path}, line {row + 1}:\n    {quoted}\nThis is not Python: {error.msg}.") from None
            column = max(0, (error.offset or 1) - 1)
            column = column if lines[row][column : column + 1] == stray else lines[row].index(stray)
            lines[row] = lines[row][:column] + _STRAYS[stray] + lines[row][column + 1 :]
        except (RecursionError, MemoryError):
            raise InputError(f"{path} is nested too deeply for Python to read.") from None
        else:
            linecache.cache[file] = (len(text), None, [line + "\n" for line in lines], file)
            return code
