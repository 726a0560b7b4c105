"""What a game's form offers, going by its source. These are only guides: an address may still ask for anything."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from fractions import Fraction
from types import FunctionType

from parlour.base.binding import Parameters, signature
from parlour.policies.policy import OFFERED, Rule
from parlour.rules import Game
from parlour.rules.files import games_in
from parlour.rules.frontend.readings import read
from parlour.rules.frontend.source import codes_in
from parlour.rules.frozen import is_plain
from parlour.rules.mentions import named, reachable, variable_names

_WHOLE = (ast.Compare, ast.Slice, ast.BoolOp, ast.IfExp, ast.If, ast.While)


def _nodes(game: Game) -> Iterator[ast.AST]:
    for function in reachable(game):
        yield from ast.walk(reading.written) if (reading := read(function)) else ()


def is_opposed(game: Game) -> bool:
    """Whether the rules seem to have a second player."""
    games = {other.__name__ for other in reachable(game).values() if other}

    def calls_game(node: ast.AST) -> bool:
        return any(isinstance(part, ast.Call) and getattr(part.func, "id", "") in games for part in ast.walk(node))

    for node in _nodes(game):
        match node:
            case ast.Call(ast.Name("together") | ast.Attribute(attr="together")) | ast.keyword("by"):
                return True
            case ast.Call(ast.Name("choose") | ast.Attribute(attr="choose"), [_, _]):
                return True
            case ast.BinOp(op=ast.Sub(), right=negated) | ast.UnaryOp(ast.USub(), negated) if calls_game(negated):
                return True
    return not all(map(read, reachable(game)))


def has_choices(game: Game) -> bool:
    names = {name for function in reachable(game) for code in codes_in(function.__code__) for name in code.co_names}
    held = {getattr(thing, "__name__", "") for function in reachable(game) for thing in named(function)}
    return not {"choose", "together"}.isdisjoint(names | held)


def symbols_for(game: Game) -> list[str]:
    """The settings that are numbers, and that the rules do not seem to count with or to test."""
    tested: set[object] = set()
    for node in _nodes(game):
        parts = list(ast.iter_child_nodes(node)) if isinstance(node, _WHOLE) else []
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("range", "isinstance", "roll", "deal"):
            parts = [part for given in node.args for part in ast.walk(given)]
        tested.update(getattr(part, "id", None) for part in parts if part is not getattr(node, "body", None))
    return [
        name
        for name, default in game.settings.items()
        if type(default) in (Fraction, float)
        or (type(default) is int and name not in tested and annotation(game, name) != "int")
        or (default is inspect.Parameter.empty and name not in tested)
    ]


def annotation(game: Game, name: str) -> str:
    """A parameter's annotation as text, or nothing."""
    written = signature(game.rules).parameters[name].annotation
    return "" if written is inspect.Parameter.empty else written.__name__ if isinstance(written, type) else str(written)


def rules_for(game: Game, names: Mapping[str, object]) -> dict[str, Rule]:
    """The file's plain functions that ask only for what the game can tell them, and that no game uses.

    One is left out if the moves that it names are another game's, and none of them this one's.
    """
    games = list(games_in(names).values())
    used = [thing for other in (game, *games) for thing in (*reachable(other), *_options(other))]
    known, own = OFFERED.union(variable_names(game)), _words_of(game)
    others = {word for other in games if other is not game for word in _words_of(other)}
    return {
        name: thing
        for space in (game.namespace, names)
        for name, thing in space.items()
        if inspect.isfunction(thing) and getattr(inspect.unwrap(thing), "__globals__", None) is space
        if not inspect.unwrap(thing).__code__.co_flags & inspect.CO_VARARGS  # a rule is told things by name
        if name != "main" and not name.startswith(("_", "test_"))
        if not any(inspect.unwrap(thing) is helper for helper in used) and set(Parameters(thing).required) <= known
        if (words := _words(inspect.unwrap(thing))) & own or not words & others
    }


def _options(game: Game) -> Iterator[object]:
    for part in filter(None, reachable(game).values()):
        for option in filter(inspect.isfunction, (part.key, part.between, part.show)):
            yield from reachable(option)


def _words_of(game: Game) -> set[str]:
    return {word for function in reachable(game) for word in _words(function)}


def _words(function: FunctionType) -> set[str]:
    """The strings in a function, and in the plain collections that it names."""
    things = [constant for code in codes_in(function.__code__) for constant in code.co_consts] + list(named(function))
    for thing in things:
        things += thing if isinstance(thing, tuple | list | frozenset | set | dict) and is_plain(tuple(thing)) else ()
    return {thing for thing in things if isinstance(thing, str)}
