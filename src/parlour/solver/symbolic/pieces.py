"""From a graph with a symbol to its solution: cells, merged into pieces."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from parlour.base.errors import InputError, UnsolvedError
from parlour.base.progress import Progress
from parlour.exact.algebraic import Point
from parlour.exact.functions import RationalFunction
from parlour.exact.piecewise import Piecewise, joined
from parlour.exact.values import Utility, public, shares
from parlour.rules.exploration import explore
from parlour.rules.graph import Graph
from parlour.rules.positions import Position
from parlour.rules.symbols import pinned
from parlour.solver.symbolic.cells import Cell, Splitter
from parlour.solver.symbolic.family import Family, worth_at
from parlour.solver.symbolic.solution import Piece, SymbolicSolution


def solve_in(names: list[str], start: Position, graph: Graph, max_states: int, progress: Progress) -> SymbolicSolution:
    _refuse_unsupported(names, start, graph, max_states, progress)
    family = Family(graph, names[0], max_states)
    domain, splitter = family.domain(), Splitter(family, progress)
    runs: list[list[Cell]] = []
    points: dict[Fraction, Utility] = {}
    for interval in domain:
        cells = splitter.split(*interval)
        runs.append(cells[:1])
        for before, cell in pairwise(cells):
            same, point = before.value == cell.value and before.play == cell.play, cell.low
            if isinstance(point, Fraction):  # a tie there can change the others' payoffs, at that point alone
                points[point] = family.solved_at(point, progress).value(0)
                same = same and points[point] == worth_at(cell.value, point)
            if not same:
                runs.append([])
            runs[-1].append(cell)

    def shaped(functions: list[Any]) -> Any:
        return tuple(functions) if graph.players else functions[0]

    zero = RationalFunction([0], variable=family.name)
    rows = [(run[0].low, run[-1].high, [_as_function(share, zero) for share in shares(run[0].value)]) for run in runs]
    value = [
        joined(
            [(low, high, functions[player]) for low, high, functions in rows],
            {point: public(shares(worth)[player]) for point, worth in points.items()},
        )
        for player in range(graph.players or 1)
    ]
    value = [_confined(function, domain) for function in value]
    pieces = tuple(
        Piece(low, high, shaped(functions), tuple(cell.sample for cell in run), family)
        for (low, high, functions), run in zip(rows, runs)
    )
    looped = bool(splitter.chain.loops)
    return SymbolicSolution(start, shaped(value), len(graph.states), family.name, tuple(domain), pieces, looped, family)


def _confined(value: RationalFunction | Piecewise, domain: list[tuple[Point, Point]]) -> RationalFunction | Piecewise:
    """Split any part that spans a hole in the domain. The game's value can jump there."""
    if not isinstance(value, Piecewise):
        return value
    parts = ((max(low, start), min(high, stop), f) for low, high, f in value.parts for start, stop in domain)
    return replace(value, parts=tuple(part for part in parts if part[0] < part[1]))


def _as_function(share: Any, zero: RationalFunction) -> RationalFunction:
    return share if isinstance(share, RationalFunction) and share.degree else share + zero


def _refuse_unsupported(names: list[str], start: Position, graph: Graph, max_states: int, progress: Progress) -> None:
    if len(names) > 1:
        with pinned(names[0]):  # explore again, to be stopped at the line that uses another
            explore(start, max_states, progress)
        raise InputError(f"Only one symbol can be used at a time, not {names[0]} and {names[1]}.")
    advice = f"Give {names[0]} a number, or sweep over its values."
    if graph.hidden or graph.simultaneous:
        kind = "hidden information (`sees`)" if graph.hidden else "simultaneous moves (`together`)"
        raise UnsolvedError(f"A game with {kind} cannot be solved with a symbol. {advice}")
    if any(isinstance(share, RationalFunction) for game, _ in graph.tables for share in shares(game.endless)):
        raise UnsolvedError(f"`endless` cannot hold a symbol. {advice}")
