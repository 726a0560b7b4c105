"""The solution of a game with independent parts."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from parlour.base.progress import Progress, silent
from parlour.base.results import Status
from parlour.exact.numbers import fraction
from parlour.exact.values import Value
from parlour.rules.exploration import explore
from parlour.rules.graph import Graph
from parlour.rules.positions import Position
from parlour.solver.chains import public_distribution
from parlour.solver.conditioning import conditioned
from parlour.solver.intervals.extremes import pays_0_or_1
from parlour.solver.intervals.solution import IntervalSolution, IntervalStrategy
from parlour.solver.intervals.valuation import USUAL_BITS, IntervalValuation
from parlour.solver.parts import statistics
from parlour.solver.parts.algebraic import exact_value
from parlour.solver.parts.choices import require_separable
from parlour.solver.solution import USUAL_WIDTH, shown_interval

NARROW = Fraction(1, 10**20)
"""Unless a width is asked for, a value that is only bounded is given to this one."""


@dataclass(frozen=True, eq=False, repr=False)
class PartsSolution(IntervalSolution):
    """Perfect play in a game that adds or multiplies calls. `value` may be an `Algebraic`."""

    interval: tuple[Any, Any] = field()

    _kind = "a game with independent parts, where calls are added or multiplied"
    _instead = "Ask for `value`, `value_at`, `best`, `variance` or `distribution`."

    @cached_property
    def estimate(self) -> Fraction | None:
        """Newton's method comes from the side of the endless payoff, so that end is the near one."""
        if self.status is not Status.CONJECTURED:
            return super().estimate
        end: Fraction = self.interval[self.position.game.endless == 1]
        return end

    @cached_property
    def acceptance(self) -> Fraction | None:
        return None if self.graph.acceptance is None else fraction(self.graph.acceptance)

    def value_at(self, position: Position) -> Any:
        return exact_value(*self._strategy.locate(self._strategy.settle(position)))

    def distribution(self, *, bounded: Fraction | float | None = None) -> dict[Value, Fraction]:
        if self._is_a_chance:
            return {payoff: p for payoff, p in [(Fraction(0), 1 - self.value), (Fraction(1), self.value)] if p}
        return public_distribution(statistics.distribution(self._unmerged).items())

    def variance(self) -> Fraction:
        return self.value * (1 - self.value) if self._is_a_chance else fraction(statistics.variance(self._unmerged))

    @cached_property
    def _is_a_chance(self) -> bool:
        return isinstance(self.value, Fraction) and pays_0_or_1(self._unmerged.graph)

    @cached_property
    def _unmerged(self) -> IntervalValuation:
        """A `key` promises only equal values."""
        if not self.graph.has_key():
            return self._strategy.valuation
        return _valued(explore(self.position, self.max_states, keyed=False, strict=False), silent, USUAL_BITS)


def solve_parts(graph: Graph, max_states: int, progress: Progress, width: Fraction | None) -> PartsSolution:
    bits = max(USUAL_BITS, 8 * (width or 1).denominator.bit_length())
    valuation = _valued(graph, progress, bits)
    value, ends = exact_value(valuation, 0), valuation.ends(0)
    interval: tuple[Any, Any] = value, value
    status = Status.EXACT
    if value is None:
        interval = shown_interval(ends, width or NARROW)
        status = Status.BOUNDED if interval[1] - interval[0] <= (width or USUAL_WIDTH) else Status.CONJECTURED
    strategy = IntervalStrategy(valuation, max_states, partial(_valued_from, max_states, bits))
    return PartsSolution(graph.position(0), value, status, len(graph.states), strategy, interval)


def _valued(graph: Graph, progress: Progress, bits: int) -> IntervalValuation:
    if graph.parts:
        require_separable(graph)
    valuation = IntervalValuation(conditioned(graph, progress), progress).solve(bits)
    valuation.require_finite()
    return valuation


def _valued_from(max_states: int, bits: int, position: Position) -> IntervalValuation:
    return _valued(explore(position, max_states, strict=False), silent, bits)
