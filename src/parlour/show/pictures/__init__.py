"""Pictures of results. matplotlib is imported only when one is drawn."""

import inspect
import os
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from parlour.base.errors import InputError, suggest
from parlour.base.progress import Progress
from parlour.show.pictures.files import Picture, picture_path

__all__ = ["Picture", "draw"]

_DRAWERS = {
    "solver.turn_based.solution.TurnBasedSolution": "solutions.draw_solution",
    "solver.simultaneous.solution.MixedSolution": "solutions.draw_mixed",
    "solver.hidden.solution.HiddenSolution": "solutions.draw_hidden",
    "solver.symbolic.solution.SymbolicSolution": "curves.draw_curve",
    "sweeps.results.Sweep": "sweeps.draw_sweep",
    "sequences.results.Guess": "sweeps.draw_guess",
    "cgt.games.Game": "thermographs.draw_thermographs",
    "cgt.thermographs.Thermograph": "thermographs.draw_thermographs",
    "cgt.boards.plays.Board": "thermographs.draw_thermographs",
    "cgt.boards.weighting.Weights": "weights.draw_weights",
    "hats.strategies.Strategy": "hats.draw_strategy",
    "hats.searches.Search": "hats.draw_strategy",
    "hats.proofs.Proof": "hats.draw_strategy",
    "penney.tables.Table": "penney.draw_table",
    "penney.race_results.Race": "penney.draw_race",
}
"""By name, so that drawing one subject does not import the others."""

_HINTS = {
    "rules.positions.Position": "Solve it first: draw(solve(...)).",
    "rules.games.Game": "Solve it first: draw(solve(...)).",
    "solver.bounds.Bounds": "It holds no moves. Solve the game without `bounded`.",
}


def draw(
    result: Any, path: str | os.PathLike[str] | None = None, *, progress: Progress | None = None, **options: Any
) -> Picture:
    """Draw a result, and save it if `path` names an SVG, PNG or PDF file. The options depend on the result."""
    target = None if path is None else picture_path(path)
    drawer = _drawer(result)
    parameters = list(inspect.signature(drawer).parameters.values())[1:]
    known = [parameter.name for parameter in parameters]
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        _check_options(options, [name for name in known if name != "progress"])
    if progress is not None and "progress" in known:
        options["progress"] = progress
    picture = drawer(result, **options)
    if target is not None:
        picture.save(target)
    return picture


def _drawer(result: Any) -> Callable[..., Picture]:
    kinds = [f"{kind.__module__}.{kind.__name__}".removeprefix("parlour.") for kind in type(result).__mro__]
    found = [_DRAWERS[kind] for kind in kinds if kind in _DRAWERS]
    if not found and isinstance(result, list | tuple | Mapping):
        found = [_DRAWERS["cgt.games.Game"]]
    if not found:
        hint = _HINTS.get(kinds[0], "Give a solution, a sweep, a guess, or a result from `cgt`, `hats` or `penney`.")
        raise InputError(f"There is no picture of this {type(result).__name__}. {hint}")
    module, name = found[0].split(".")
    drawer: Callable[..., Picture] = getattr(import_module(f"{__name__}.{module}"), name)
    return drawer


def _check_options(options: Mapping[str, Any], known: list[str]) -> None:
    for name in options:
        if name not in known:
            offer = suggest(name, known) or f" It takes {', '.join(known) or 'none'}."
            raise InputError(f"This picture has no option {name!r}.{offer}")
