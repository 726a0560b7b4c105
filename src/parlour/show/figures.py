"""Which pictures suit a game. Every report of a solution asks, so no work is done until one is drawn."""

from functools import partial
from itertools import combinations

from parlour.base.progress import Progress, silent
from parlour.show.pictures import Picture, PointlessError
from parlour.show.report import Figure, figure
from parlour.solver import Bounds, Cursor, HiddenSolution, LabelledSolution, Solution, TurnBasedSolution
from parlour.solver.conditioning import ConditionedSolution
from parlour.solver.intervals.solution import IntervalSolution

SMALL = 24
"""A game with more positions cannot be drawn whole."""
MOST_MAPPED, MOST_SLICED = 40_000, 2_000_000
"""The most positions for a map that holds them all, and for a slice through a graph that is at hand."""
MOST_TRIED = 3
"""Pairs of axes."""


def game_figures(solution: Solution) -> list[Figure]:
    """The pictures of a game without a symbol, the most telling first."""
    name = solution.position.game.__name__
    if isinstance(solution, LabelledSolution):
        return [figure(name, "The chance of each outcome.", solution)]
    figures = []
    if _is_a_trial(solution):
        figures.append(Figure(f"{name}-distribution", "The chance of each payoff.", partial(_payoffs, solution)))
    if isinstance(solution, Bounds | IntervalSolution | ConditionedSolution):  # they cannot be walked
        return figures
    best = "" if figures else ", with best play marked"
    if (solution.histories if isinstance(solution, HiddenSolution) else solution.states) <= SMALL:
        return [*figures, figure(name, f"The game from its start{best}.", solution)]
    if isinstance(solution, TurnBasedSolution) and (axes := _axes(solution)):
        figures.append(Figure(f"{name}-map", "A map of the best moves.", partial(_map, solution, axes)))
    return [*figures, Figure(name, f"The first steps from the start{best}.", partial(_opening, solution))]


def neighbourhood(cursor: Cursor) -> Figure:
    """A small graph of what can follow, with values for the whole walk, as the cursor gives them."""
    return Figure(cursor.position.game.__name__, "What can follow from here.", partial(_around, cursor))


def _is_a_trial(solution: Solution) -> bool:
    """Whether chance alone settles one number."""
    if not isinstance(solution, TurnBasedSolution | IntervalSolution | ConditionedSolution):
        return False
    return not solution.has_choices and not isinstance(solution.value, tuple)


def _axes(solution: TurnBasedSolution) -> list[tuple[str, str]]:
    """Pairs of whole-number parameters. The first and the last lead, as in Pig's score and turn total."""
    start = solution.position
    names = [name for name, part in zip(start.game.parameters, start.state) if type(part) is int]
    most = MOST_SLICED if len(names) > 2 and solution.has_loops else MOST_MAPPED
    if not solution.has_choices or solution.states > most:
        return []
    return sorted(combinations(names, 2), key=lambda pair: pair[1] != names[-1])[:MOST_TRIED]


def _payoffs(solution: Solution, progress: Progress = silent) -> Picture:
    from parlour.show.pictures.distributions import draw_payoffs

    return draw_payoffs(solution)


def _map(solution: TurnBasedSolution, axes: list[tuple[str, str]], progress: Progress = silent) -> Picture:
    from parlour.show.pictures.maps import draw_telling_map

    if picture := draw_telling_map(solution.graph, solution.cursor(), axes, progress):
        return picture
    raise PointlessError("No two parameters vary where there is a choice.")


def _opening(solution: Solution, progress: Progress = silent) -> Picture:
    return _around(solution.cursor(), progress)


def _around(cursor: Cursor, progress: Progress = silent) -> Picture:
    from parlour.show.pictures.neighbourhoods import draw_neighbourhood

    return draw_neighbourhood(cursor, progress)
