"""Valuing a whole graph, one strongly connected component at a time."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass

from parlour.base.errors import UnsolvedError
from parlour.base.progress import Progress, silent
from parlour.exact.numbers import ONE, Rational
from parlour.exact.values import Infinite, Utility, shares
from parlour.rules.graph import Graph
from parlour.solver.turn_based.loops import loop_text, refusal
from parlour.solver.turn_based.on_demand import OnDemand
from parlour.solver.turn_based.stages import Stages

MANY_LOOPED = 500
"""With so many nodes on loops, intervals prove the choices and exact values are found on demand."""


@dataclass(frozen=True, eq=False, repr=False)
class Valuation:
    """A graph with the value of each node, and the edge played at each player's node."""

    graph: Graph
    values: list[Utility] | OnDemand
    played: "array[int]"
    """Read a node's value first: that may settle a close choice."""
    stalls: set[int]
    """Edges worth as much as the best, which could put off collecting it for ever."""
    worth: Callable[[int], Utility]
    """What an edge is worth."""
    order: "array[int]"
    """The nodes, each after all that it leads to, bar its own loop."""
    loops: list[tuple[int, int]]
    """The span of each loop in `order`."""

    def value(self, number: int) -> Utility:
        """The value of a position."""
        return self.values[self.graph.roots[number]]

    def taken(self, node: int) -> list[tuple[int, Rational]]:
        """The edges that best play takes from a node, with their chances."""
        if not self.graph.aim[node] or len(self.graph.edges(node)) == 1:
            return list(zip(self.graph.edges(node), self.graph.chances(node)))
        self.values[node]  # this settles a close choice
        return [(self.played[node], ONE)]


def evaluate(graph: Graph, progress: Progress, exact: bool = True) -> Valuation:
    """Unless `exact`, any game with a single payoff gets intervals, and no value until it is asked for."""
    if graph.hidden or graph.simultaneous:
        name = "hidden information (`sees`)" if graph.hidden else "simultaneous moves (`together`)"
        raise UnsolvedError(f"This cannot be done for a game with {name}.")
    stages = Stages(graph, progress)
    values: list[Utility] | OnDemand = stages.values
    if not graph.players and (not exact or sum(stop - start for start, stop in stages.loops) >= MANY_LOOPED):
        try:
            values = OnDemand(stages)
            if exact:
                values[graph.roots[0]]  # now, while progress is shown
        except OverflowError:
            stages = Stages(graph, progress)
            values = stages.values
    if isinstance(values, list):
        stages.solve_all()
    stages.progress = silent  # later questions outlive the caller's progress bar
    worth = stages.induction.worth if isinstance(values, list) else values.worth
    return Valuation(graph, values, stages.played, stages.stalls, worth, stages.order, stages.loops)


def require_finite(valuation: Valuation) -> None:
    """Refuse a game whose value is infinite, and show the loop that makes it so."""
    for player, share in enumerate(shares(valuation.value(0))):
        if isinstance(share, Infinite):
            raise _infinite(valuation, player)


def _infinite(valuation: Valuation, player: int) -> UnsolvedError:
    graph = valuation.graph

    def onward(node: int) -> list[int]:
        edges = [valuation.played[node]] if graph.aim[node] else graph.edges(node)
        return [graph.target[edge] for edge in edges if isinstance(shares(valuation.worth(edge))[player], Infinite)]

    # Nodes come in `order` after all they lead to, so the earliest heads for the loop that never ends.
    rank = {node: place for place, node in enumerate(valuation.order)}
    node, walked = graph.roots[0], dict[int, None]()
    while node not in walked:
        walked[node] = None
        node = min(onward(node), key=rank.__getitem__)
    cycle = list(walked)[list(walked).index(node) :]
    return refusal(
        graph,
        min(cycle),
        "The value is infinite: with best play this loop can go on for ever, adding to the total as it goes:\n"
        f"    {loop_text(graph, cycle)}\nGive the loop an end, or discount it: `return r + d * f(...)`.",
    )
