"""Solving an arena by strategy improvement (Hoffman and Karp), in exact arithmetic."""

from collections import defaultdict
from dataclasses import dataclass

from parlour.exact.values import GAIN, LOSS, Utility
from parlour.solver.turn_based.arena import Arena
from parlour.solver.turn_based.series import Series
from parlour.solver.turn_based.stalling import Flaw, UnsettledError, stalling_edges
from parlour.solver.turn_based.value_iteration import guess

SMALL = 12
"""In an arena with no more edges than this, guessing first costs more than it saves."""


@dataclass(frozen=True)
class Proof:
    """An arena's values, and for each player's node the edges that are best, in order."""

    values: list[Utility]
    best: dict[int, list[int]]
    stalls: set[int]
    """The edges that are worth as much as the best, but could put off collecting it for ever."""


def solve_arena(arena: Arena) -> Proof:
    """Improve the minimiser's strategy as far as it goes, then the maximiser's by one step, until neither can."""
    deciders = {side: [node for node, mine in enumerate(arena.side) if mine == side] for side in (-1, 1)}
    strategy = guess(arena) if any(arena.side) and len(arena.target) > SMALL else list(arena.first[:-1])
    terms, tried = 2, set()
    while True:
        series = Series(arena, strategy)
        while not any(_improve(arena, strategy, series, terms, deciders[side]) for side in (-1, 1)):
            try:
                return _prove(arena, strategy, series, deciders[-1] + deciders[1])
            except UnsettledError:
                # Three terms always find the value, if there is one.
                if terms >= 3:
                    raise
                terms += 1
        # Ties in the terms compared can lead in a circle. With enough terms none can.
        if (mark := hash((terms, *strategy))) in tried:
            terms += 1
        tried.add(mark)


def _improve(arena: Arena, strategy: list[int], series: Series, terms: int, nodes: list[int]) -> bool:
    """Switch each of these nodes that has a strictly better edge, comparing term by term."""
    orders = range(0 if any(series.term(0)) else 1, terms)
    improved, tied = [], {}
    for node in nodes:
        edges = list(arena.edges(node))
        for order in orders:
            edges = _leaders(arena, node, edges, series, order)
            if len(edges) == 1:
                break
        if strategy[node] not in edges:
            strategy[node] = edges[0]
            improved.append(node)
        elif len(edges) > 1:
            tied[node] = edges
    if improved and tied:
        _spread(arena, strategy, improved, tied)
    return bool(improved)


def _spread(arena: Arena, strategy: list[int], improved: list[int], tied: dict[int, list[int]]) -> None:
    """Break ties towards the nodes that improved. Otherwise news would travel one node a round."""
    incoming = defaultdict(list)
    for node, side in enumerate(arena.side):
        for edge in tied.get(node, [strategy[node]]) if side else arena.edges(node):
            incoming[arena.target[edge]].append((node, edge))
    reached, queue = set(improved), list(improved)
    for target in queue:
        for node, edge in incoming[target]:
            if node not in reached:
                reached.add(node)
                queue.append(node)
                strategy[node] = edge


def _leaders(arena: Arena, node: int, edges: list[int], series: Series, order: int) -> list[int]:
    term = series.term(order)
    scores = [arena.onward(edge, term) for edge in edges]
    if order == 1:
        scores = [arena.reward[edge] + score for edge, score in zip(edges, scores)]
    top = max(scores) if arena.side[node] > 0 else min(scores)
    return [edge for edge, score in zip(edges, scores) if score == top]


def _prove(arena: Arena, strategy: list[int], series: Series, deciders: list[int]) -> Proof:
    """No edge improves on the strategy. Show that each side can also collect what it is promised."""
    if (torn := series.torn()) is not None:
        raise UnsettledError(Flaw.UNDEFINED, [torn])
    gain, total = series.term(0), series.term(1)
    if not deciders and not series.closed:
        return Proof(total, {}, set())
    finite: dict[int, list[int]] = {}
    best: dict[int, list[int]] = {}
    stalls: set[int] = set()
    for node, side in enumerate(arena.side):
        edges = list(arena.edges(node))
        if not gain[node]:
            if side:
                edges = [edge for edge in edges if not arena.onward(edge, gain)] if series.closed else edges
                best[node] = edges = _leaders(arena, node, edges, series, 1)
            finite[node] = edges
        elif side:
            best[node] = edges
            if side * gain[node] > 0:
                stalls.update(edge for edge in edges if edge != strategy[node])
    stalls |= stalling_edges(arena, finite, total)
    if stalls:
        best = {node: [edge for edge in edges if edge not in stalls] for node, edges in best.items()}
    return Proof([(GAIN if rate > 0 else LOSS) if rate else value for rate, value in zip(gain, total)], best, stalls)
