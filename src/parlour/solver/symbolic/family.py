"""A graph whose numbers are functions of a symbol: where it is a game, and which game it is at a point."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from parlour.base.errors import RulesError, UnsolvedError
from parlour.base.progress import Progress, silent
from parlour.exact.algebraic import Point, between
from parlour.exact.digits import shortened
from parlour.exact.functions import RationalFunction
from parlour.exact.numbers import rational
from parlour.exact.roots import roots_between
from parlour.exact.values import Payoffs, Utility, shares
from parlour.rules.brief import brief
from parlour.rules.graph import Graph
from parlour.rules.symbols import direction, pinned
from parlour.rules.weights import whole_weights
from parlour.solver.turn_based.strategy import PureStrategy
from parlour.solver.turn_based.valuation import Valuation, evaluate, require_finite

NODES_KEPT = 500_000
"""Solutions at single points are remembered, up to about so many nodes in all."""


class Family:
    """One game for each value of the symbol. Throughout the domain, all have the same nodes and edges."""

    def __init__(self, graph: Graph, name: str, max_states: int) -> None:
        self.graph, self.name, self.max_states = graph, name, max_states
        kinds: dict[Any, int] = {}
        self.kind = [kinds.setdefault(odds, len(kinds)) for odds in graph.odds]
        """For each node, the place of its weights in `odds`."""
        self.odds = list(kinds)
        self._strategies: dict[Fraction, PureStrategy] = {}

    def domain(self) -> list[tuple[Point, Point]]:
        """The open intervals on which weights are positive, discounts are between 0 and 1, and payoffs are finite."""
        positive = [weight for odds in self.odds for weight in odds or ()]
        for scale in _functions(self.graph.scales):
            positive += [scale * direction(scale), 1 - scale * direction(scale)]
        intervals = [(-math.inf, math.inf)]
        for function in _functions(positive):
            split = _cut(_cut(intervals, function.numerator), function.denominator)
            intervals = [interval for interval in split if function(between(*interval)) > 0]
            if not intervals:
                raise RulesError(
                    f"No value of {self.name} makes every weight positive and keeps every discount between 0 and 1: "
                    f"{brief(function)} cannot be positive along with the rest."
                )
        for function in _functions([share for reward in self.graph.rewards for share in shares(reward)]):
            intervals = _cut(intervals, function.denominator)
        return intervals

    def solved_at(self, point: Fraction, progress: Progress = silent) -> Valuation:
        """The ordinary solution at a point of the domain."""
        graph = self.graph
        with pinned(self.name, point):
            odds = [weights and tuple(whole_weights(weights, list(weights))) for weights in self.odds]
        rewards, scales = ([worth_at(worth, point) for worth in worths] for worths in (graph.rewards, graph.scales))
        ordinary = replace(graph, odds=[odds[kind] for kind in self.kind], rewards=rewards, scales=scales)
        try:
            valuation = evaluate(ordinary, progress)
            require_finite(valuation)
        except UnsolvedError as error:
            raise UnsolvedError(f"At {self.name} = {shortened(point)}: {error}") from None
        return valuation

    def strategy_at(self, point: Fraction) -> PureStrategy:
        """Ask it questions with the symbol pinned at the same point."""
        if (strategy := self._strategies.get(point)) is None:
            if len(self._strategies) * len(self.kind) > NODES_KEPT:
                self._strategies.clear()
            strategy = self._strategies[point] = PureStrategy(self.solved_at(point), self.max_states)
        return strategy


def worth_at(worth: Utility, point: Fraction) -> Utility:
    if isinstance(worth, Payoffs):
        return Payoffs([worth_at(share, point) for share in worth])
    return rational(worth(point)) if isinstance(worth, RationalFunction) else worth


def _functions(numbers: list[Any]) -> list[RationalFunction]:
    return list(dict.fromkeys(number for number in numbers if isinstance(number, RationalFunction)))


def _cut(intervals: list[tuple[Point, Point]], coefficients: tuple[int, ...]) -> list[tuple[Point, Point]]:
    """The intervals, split at the roots of a polynomial."""
    return [part for low, high in intervals for part in pairwise([low, *roots_between(coefficients, low, high), high])]
