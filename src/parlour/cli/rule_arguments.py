"""Reading RULE from the command line."""

import inspect
import sys
from pathlib import Path
from typing import Any

from parlour.base.errors import InputError, suggest
from parlour.policies.policy import Rule
from parlour.rules import Game
from parlour.rules.brief import brief
from parlour.rules.files import load_file


def find_rule(game: Game, spec: str) -> Rule:
    """A function in the game's own file, or `file.py:function`."""
    file, _, name = spec.rpartition(":")
    if name.lower().endswith(".py") or not name:
        raise InputError(f"Name the rule's function, as in {name or file or 'file.py'}:my_rule.")
    names = _names_in(Path(file), game) if file else game.namespace
    found = names.get(name, names.get(name.replace("-", "_")))
    if isinstance(found, Game):
        raise InputError(f"{name} is a game, and not a rule. A rule is a plain function, without @game.")
    if callable(found):
        rule: Rule = found
        return rule
    own = [n for n, thing in names.items() if inspect.isfunction(thing) and thing.__globals__ is names and n[0] != "_"]
    place = file or f"the file of {game.__name__}"
    listed = f"It has: {', '.join(own)}." if own else "Write one in a file, and name it as file.py:function."
    raise InputError(f"There is no rule {brief(name)} in {place}.{suggest(name, own)} {listed}")


def _names_in(path: Path, game: Game) -> dict[str, Any]:
    """What a file defines. One that has been run for this game is not run again: that would make new games."""
    own = game.namespace.get("__file__")
    if own and _same_file(path, Path(own)):
        return game.namespace
    # A file of rules may import the game's file by name, and must get the module that is already loaded.
    module, stem = sys.modules.get(game.namespace.get("__name__", "")), Path(own or "").stem
    lend = module is not None and stem not in sys.modules and _same_file(path.parent / f"{stem}.py", Path(own or ""))
    if lend and module:
        sys.modules[stem] = module
    try:
        return vars(load_file(path))
    finally:
        if lend:
            sys.modules.pop(stem, None)


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False
