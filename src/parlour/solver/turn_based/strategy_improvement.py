"""Solving an arena by strategy improvement (Hoffman and Karp), in exact arithmetic."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from parlour.exact.linear import Row
from parlour.exact.markov import ChainSystem
from parlour.exact.numbers import ONE, ZERO, Rational
from parlour.exact.values import GAIN, LOSS, Utility
from parlour.solver.turn_based.arena import Arena
from parlour.solver.turn_based.stalling import Cause, NoLoopValueError, stalling_edges
from parlour.solver.turn_based.value_iteration import guess

SMALL = 12
"""In an arena with no more edges than this, guessing first costs more than it saves."""


class ArenaSolution(NamedTuple):
    """An arena's values, and for each player's node the edges that are best, in order."""

    values: Sequence[Utility]
    best: dict[int, list[int]]
    stalls: set[int]
    """The edges that are worth as much as the best, but could put off collecting it for ever."""


class LaurentSeries:
    """The exact value of one strategy in an arena, even where play never ends. Terms are found when first asked for.

    Discount each edge by 1 / (1 + e). For small e the value is a series, gain / e + total + urgency * e + ...
    The gain is the reward per step in the long run. Where it is 0, the second term is the expected total.
    Later terms only break ties: the third prefers the quicker of two wins.
    """

    def __init__(self, arena: Arena, strategy: Sequence[int]) -> None:
        rows: list[Row] = []
        self._income: list[Rational] = []
        target, chance, reward, factor = arena.target, arena.chance, arena.reward, arena.factor
        for node, side in enumerate(arena.side):
            row: Row = {}
            income = ZERO
            for edge in (strategy[node],) if side else arena.edges(node):
                if reward[edge]:
                    income += chance[edge] * reward[edge]
                if target[edge] >= 0:
                    row[target[edge]] = row.get(target[edge], ZERO) + chance[edge] * factor[edge]
            rows.append(row)
            self._income.append(income)
        self._system = ChainSystem(rows)
        self.closed = self._system.closed
        self._rates = self._averages(self._income)
        self._terms = [self._pinned([ZERO] * len(rows), self._rates)]

    def term(self, order: int) -> list[Rational]:
        """Term 0 is the gain, and term 1 the total."""
        while len(self._terms) <= order:
            source = [-x for x in self._terms[-1]]
            if len(self._terms) == 1:
                source = [r + x for r, x in zip(self._income, source)] if any(self._rates) else self._income
            # Each term averages 0 over a closed class, which fixes it at the pinned node.
            term = self._pinned(source, [ZERO] * len(self.closed))
            drift = self._averages(term)
            self._terms.append(self._pinned(source, [-x for x in drift]) if any(drift) else term)
        return self._terms[order]

    def undefined_at(self) -> int | None:
        """A node from which play may gain without bound and may lose without bound, if there is one."""
        if not (any(rate > 0 for rate in self._rates) and any(rate < 0 for rate in self._rates)):
            return None
        sizes = self._pinned([ZERO] * len(self._income), list(map(abs, self._rates)))
        return next((node for node, gain in enumerate(self.term(0)) if abs(gain) != sizes[node]), None)

    def _pinned(self, source: list[Rational], pins: list[Rational]) -> list[Rational]:
        source = list(source)
        for members, pin in zip(self.closed, pins):
            source[members[0]] = pin
        return self._system.solve(source)

    def _averages(self, amounts: list[Rational]) -> list[Rational]:
        """The long-run average of an amount at each node, in each closed class."""
        if not any(amounts[node] for members in self.closed for node in members):
            return [ZERO] * len(self.closed)
        return [total / steps for total, steps in zip(self._round_trips(amounts), self._periods)]

    @cached_property
    def _periods(self) -> list[Rational]:
        return self._round_trips([ONE] * len(self._income))

    def _round_trips(self, amounts: list[Rational]) -> list[Rational]:
        """The expected sum of the amounts from each pinned node until play is back there."""
        until = self._pinned(amounts, [ZERO] * len(self.closed))
        pins = [members[0] for members in self.closed]
        return [amounts[pin] + sum(p * until[node] for node, p in self._system.rows[pin].items()) for pin in pins]


def solve_arena(arena: Arena) -> ArenaSolution:
    """Improve the minimiser's strategy as far as it goes, then the maximiser's by one step, until neither can."""
    deciders = {side: [node for node, mine in enumerate(arena.side) if mine == side] for side in (-1, 1)}
    strategy = guess(arena) if any(arena.side) and len(arena.target) > SMALL else list(arena.first[:-1])
    terms, tried = 2, set()
    while True:
        series = LaurentSeries(arena, strategy)
        while not any(_improve(arena, strategy, series, terms, deciders[side]) for side in (-1, 1)):
            try:
                return _verify(arena, strategy, series, deciders[-1] + deciders[1])
            except NoLoopValueError:
                # Three terms always find the value, if there is one.
                if terms >= 3:
                    raise
                terms += 1
        # Ties in the terms compared can lead in a circle. With enough terms none can.
        if (mark := hash((terms, *strategy))) in tried:
            terms += 1
        tried.add(mark)


def _improve(arena: Arena, strategy: list[int], series: LaurentSeries, terms: int, nodes: list[int]) -> bool:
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


def _leaders(arena: Arena, node: int, edges: list[int], series: LaurentSeries, order: int) -> list[int]:
    term = series.term(order)
    scores = [arena.onward(edge, term) for edge in edges]
    if order == 1:
        scores = [arena.reward[edge] + score for edge, score in zip(edges, scores)]
    top = max(scores) if arena.side[node] > 0 else min(scores)
    return [edge for edge, score in zip(edges, scores) if score == top]


def _verify(arena: Arena, strategy: list[int], series: LaurentSeries, deciders: list[int]) -> ArenaSolution:
    """No edge improves on the strategy. Show that each side can also collect what it is promised."""
    if (undefined_at := series.undefined_at()) is not None:
        raise NoLoopValueError(Cause.UNDEFINED, [undefined_at])
    gain, total = series.term(0), series.term(1)
    if not deciders and not series.closed:
        return ArenaSolution(total, {}, set())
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
    return ArenaSolution(
        [(GAIN if rate > 0 else LOSS) if rate else value for rate, value in zip(gain, total)], best, stalls
    )
