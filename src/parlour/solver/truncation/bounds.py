"""What a truncated graph proves. Every bound on the frontier comes from the source of the rules, or from a promise."""

from array import array
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from operator import or_

from parlour.base.errors import LimitError
from parlour.base.progress import Progress
from parlour.exact.components import components
from parlour.exact.intervals import EVERYTHING, RealInterval
from parlour.exact.numbers import ZERO
from parlour.rules.games import Game
from parlour.rules.graph import Graph
from parlour.rules.inner import origin
from parlour.rules.positions import Position
from parlour.rules.promises import Promises
from parlour.rules.ranges import payoff_ranges
from parlour.solver.conditioning import NeverHoldsError, conditioned, require_plain
from parlour.solver.intervals.valuation import USUAL_BITS, IntervalValuation, Known
from parlour.solver.parts.choices import require_separable

MOST_EXACT = 40_000
"""With more nodes than this, floats are tried first."""
LARGEST_LOOP = 3000
"""In nodes. Exact values on a larger loop can take minutes."""
NARROW = 20
"""With a frontier no larger, a game is much like a line. Any other may have loops only a quarter as large."""
FINEST_FLOATS = Fraction(1, 10**12)
LONGEST = 4096


def require_affordable(graph: Graph) -> None:
    """Refuse a graph that is too large for exact arithmetic."""
    if len(graph.owner) > 4 * MOST_EXACT or _has_large_loop(graph):
        raise LimitError("The truncated game is too large to solve in fractions.")


def _has_large_loop(graph: Graph) -> bool:
    most = LARGEST_LOOP // 4 if graph.parts or graph.frontier > NARROW else LARGEST_LOOP
    return any(stop - start > most for start, stop in components(graph.first, graph.target)[1])


def shown_ranges(start: Position) -> Callable[[Game], RealInterval]:
    """What the source shows. A single number is widened, so that it is never the value of play that does not end."""
    ranges = payoff_ranges(start)
    return lambda game: ranges(game) + RealInterval(-1, 1) * (not ranges(game).width and game.endless is None)


class Bounder:
    def __init__(self, start: Position, width: Fraction, progress: Progress) -> None:
        self._start, self._width, self._progress = start, width, progress
        self.promises = Promises(start)
        self._bits = max(USUAL_BITS, 4 * width.denominator.bit_length())

    def valued(self, graph: Graph, frontier: Mapping[int, Known]) -> IntervalValuation:
        """The truncated game, with these values for the nodes of its frontier."""
        valuation = IntervalValuation(graph, self._progress, frontier)
        large = len(graph.owner) > MOST_EXACT or _has_large_loop(graph)
        if large and self._width >= FINEST_FLOATS and valuation.enclose():
            return valuation
        require_affordable(graph)
        return valuation.solve(self._bits, max(LONGEST, 4 * self._bits))

    def frontier(self, graph: Graph) -> dict[int, RealInterval]:
        """Bounds on the value of each unexplored position."""
        ranges, bounds = shown_ranges(self._start), {}
        if graph.parts:
            require_separable(graph, lambda number: ranges(graph.homes[number].game))
        for node in graph.unexplored():
            position = graph.position(graph.holder(node))
            bounds[node] = shown = ranges(position.game)
            if (promised := self.promises.at(position)) is not None and shown not in promised:
                self.promises.test(position, shown)
                self.promises.used[origin(position.game)] = None
                bounds[node] = shown & promised
        return bounds

    def bound(self, graph: Graph, frontier: Mapping[int, RealInterval]) -> IntervalValuation:
        """Proved bounds on each node. With `given`, only the start has any, and the graph is conditioned."""
        if graph.frontier and self._start.settings.program.conditions:
            return self._conditioned(graph, frontier)
        return self.valued(conditioned(graph, self._progress), frontier)

    def _conditioned(self, graph: Graph, frontier: Mapping[int, RealInterval]) -> IntervalValuation:
        """The value is a mean of the plays that are known to be accepted, and of any share of those that go on."""
        require_affordable(graph)
        require_plain(graph)
        kept, ends = conditioned(graph, self._progress), shown_ranges(self._start)(self._start.game)
        if not (graph.parts or any(step for step, target in zip(graph.step, graph.target) if target >= 0)):
            ends = reduce(or_, frontier.values())  # nothing is collected on the way there
        try:
            known = conditioned(_rejecting(graph), self._progress)
        except NeverHoldsError:
            pass
        else:
            mean = self.valued(known, {}).ends(0)
            share = known.acceptance / (kept.acceptance or 1)
            ends = mean | (mean * share + ends * (1 - share))
        return IntervalValuation(
            kept, self._progress, dict.fromkeys(range(len(kept.owner)), EVERYTHING) | {kept.roots[0]: ends}
        )

    def test_promises(self, valuation: IntervalValuation) -> None:
        graph = valuation.graph
        for number in range(len(graph.states) - graph.frontier if self.promises.used else 0):
            self.promises.test(graph.position(number), valuation.ends(number))


def _rejecting(graph: Graph) -> Graph:
    """The game in which a `given` fails at each unexplored position."""
    rejection = len(graph.scales) if graph.rejection is None else graph.rejection
    step = array("i", graph.step)
    for node in graph.unexplored():
        step[graph.first[node]] = rejection
    return replace(graph, step=step, rejection=rejection, rewards=[*graph.rewards, ZERO], scales=[*graph.scales, ZERO])
