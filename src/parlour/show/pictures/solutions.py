"""Which picture a solution gets."""

from collections.abc import Mapping, Sequence
from typing import Any

from parlour.base.errors import InputError
from parlour.base.progress import Progress, silent
from parlour.show.pictures.files import Picture
from parlour.show.pictures.game_graphs import draw_game
from parlour.show.pictures.labels import counted, number_label, wrapped
from parlour.show.pictures.sites import Sites
from parlour.show.pictures.strategy_maps import draw_map
from parlour.solver import Solution
from parlour.solver.hidden.solution import HiddenSolution
from parlour.solver.simultaneous.solution import MixedSolution

_ONWARD = "A node's last line is its value from there on."


def draw_solution(
    solution: Solution,
    *,
    nodes: int | None = None,
    map: Sequence[str] | None = None,
    at: Mapping[str, Any] | None = None,
    progress: Progress = silent,
) -> Picture:
    """The graph, or with `map` the best move over two parameters while `at` fixes the others."""
    _require_one_picture(nodes, map, at)
    if map is not None:
        return draw_map(solution.cursor(), solution.positions, map, at, progress)
    return draw_game(Sites(solution), _title(solution), _ONWARD, nodes, progress)


def draw_mixed(solution: MixedSolution, *, nodes: int | None = None, progress: Progress = silent) -> Picture:
    reading = f"{_ONWARD} Where both players move at once, it lists the odds of each one's moves."
    return draw_game(Sites(solution), _title(solution), reading, nodes, progress)


def draw_hidden(solution: HiddenSolution, *, nodes: int | None = None, progress: Progress = silent) -> Picture:
    reading = (
        "A node's last line is the expected total, to an onlooker who sees everything. "
        "Nodes where a player sees the same are one decision."
    )
    return draw_game(Sites(solution), _title(solution), reading, nodes, progress)


def _require_one_picture(nodes: Any, axes: Any, at: Any) -> None:
    if axes is None and at:
        raise InputError("`at` fixes the other parameters of a map. Name its two axes with `map`.")
    if axes is not None and nodes is not None:
        raise InputError("`nodes` is the size of a graph, and does not go with `map`.")


def _title(solution: Solution) -> str:
    value = " to ".join(dict.fromkeys(map(number_label, solution.interval)))
    if solution.value is not None:
        value = number_label(solution.value)
    facts = f"{solution.status}, {counted(solution.states, 'position')}"
    return f"{wrapped(repr(solution.position))}\nValue {value} ({facts})"
