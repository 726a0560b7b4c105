"""One loop of a game, restated as a zero-sum game with a single number and no change of seats."""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from parlour.exact.markov import Numbering
from parlour.exact.numbers import ONE, ZERO, Rational
from parlour.exact.values import Infinite, Interval, Utility, finite, shares
from parlour.rules.graph import Graph


@dataclass
class Arena:
    """Edge e is worth `reward[e] + factor[e] *` the value of `target[e]`. An exit has target -1 and factor 0.

    Values are measured from the payoff of endless play, so that here it is always 0.
    """

    side: list[int] = field(default_factory=list)
    """For each node, 1 to maximise, -1 to minimise, or 0 where nobody has a choice."""
    declared: list[bool] = field(default_factory=list)
    """For each node, whether the rules say what endless play is worth."""
    first: "array[int]" = field(default_factory=lambda: array("i", [0]))
    target: "array[int]" = field(default_factory=lambda: array("i"))
    chance: list[Rational] = field(default_factory=list)
    reward: list[Rational] = field(default_factory=list)
    factor: list[Rational] = field(default_factory=list)
    _unbounded: dict[int, list[int]] = field(default_factory=dict)

    def edges(self, node: int) -> range:
        return range(self.first[node], self.first[node + 1])

    def add_edge(self, target: int, chance: Rational, reward: Rational, factor: Rational) -> None:
        self.target.append(target)
        self.chance.append(chance)
        self.reward.append(reward)
        self.factor.append(factor)

    def add_exit(self, chance: Rational, payoff: Utility) -> None:
        if isinstance(payoff, Infinite):
            self._unbounded.setdefault(payoff.sign, []).append(len(self.target))
            self.add_edge(-1, chance, ZERO, ONE)
        else:
            self.add_edge(-1, chance, finite(payoff), ZERO)

    def close(self) -> None:
        """After the last node, add those that pay for ever, which stand for infinite values beyond the loop."""
        for sign, edges in self._unbounded.items():
            sink = len(self.side)
            for edge in edges:
                self.target[edge] = sink
            self.add_edge(sink, ONE, ONE * sign, ONE)
            self.end_node(0, True)

    def end_node(self, side: int, declared: bool) -> None:
        self.side.append(side)
        self.declared.append(declared)
        self.first.append(len(self.target))

    def onward(self, edge: int, values: Sequence[Rational]) -> Rational:
        """What an edge is worth, less its reward."""
        target = self.target[edge]
        return ZERO if target < 0 else self.factor[edge] * values[target]


@dataclass(frozen=True)
class Loop:
    """A strongly connected set of a graph's nodes. All that it leads to has a value already."""

    graph: Graph
    nodes: Sequence[int]
    edge_value: Callable[[int], Utility]
    """What an edge is worth, given a value for its target."""
    endless: Callable[[int], Utility | None]
    """What endless play is worth at a node."""

    @cached_property
    def members(self) -> frozenset[int]:
        return frozenset(self.nodes)

    @cached_property
    def swaps_seats(self) -> bool:
        graph, members = self.graph, self.members
        steps = {graph.step[e] for node in self.nodes for e in graph.edges(node) if graph.target[e] in members}
        return any(graph.scales[step] < 0 for step in steps)


class LoopArena:
    """The arena of a loop for one player's payoff, with some choices fixed, and the way back to the graph.

    Where the opponent takes over, a node is entered once for each seat that it is reached in: as n or as ~n.
    Every other player who still has a choice plays against `player`.
    """

    def __init__(self, loop: Loop, player: int | None = None, fixed: Mapping[int, int] | None = None) -> None:
        self.loop, self.player, self.fixed = loop, player, fixed or {}
        self.arena = Arena()
        self._places = Numbering(loop.nodes[0])
        self.seated = self._places.met
        for seated in self._first_seats():
            self._places.of(seated)
        self._endless = {node: self._share(payoff) for node in loop.nodes if (payoff := loop.endless(node)) is not None}
        for seated in self.seated:  # the list grows as new seats are met
            self._add(seated)
        self.arena.close()

    def _first_seats(self) -> Iterable[int]:
        return () if self.loop.swaps_seats else self.loop.nodes

    def _beyond(self, edge: int, sign: int) -> Utility:
        """The value of an edge that leaves the loop, to be multiplied by the sign of the seat."""
        payoff = self.loop.edge_value(edge)
        return payoff if self.player is None else shares(payoff)[self.player]

    def _share(self, payoff: Utility) -> Rational:
        return finite(payoff if self.player is None else shares(payoff)[self.player])

    def _add(self, seated: int) -> None:
        graph, arena, members, endless = self.loop.graph, self.arena, self.loop.members, self._endless
        node, sign = (seated, 1) if seated >= 0 else (~seated, -1)
        edges = [self.fixed[node]] if node in self.fixed else graph.edges(node)
        side = graph.aim[node] * sign if len(edges) > 1 else 0
        if self.player is not None and graph.owner[node] != self.player:
            side = -side
        base = endless.get(node, ZERO)
        for edge, chance in zip(edges, [ONE] * len(edges) if graph.aim[node] else graph.chances(node)):
            target = graph.target[edge]
            if target in members:
                step = graph.step[edge]
                scale = graph.scales[step]
                reward = self._share(graph.rewards[step])
                if endless:
                    reward = reward + scale * endless.get(target, ZERO) - base
                place = self._places.of(target if (scale > 0) == (sign > 0) else ~target)
                arena.add_edge(place, chance, reward if sign > 0 else -reward, abs(scale))
            else:
                payoff = self._beyond(edge, sign)
                arena.add_exit(chance, payoff + -base if sign > 0 else -payoff + base)
        arena.end_node(side, node in endless)

    def node(self, place: int) -> int:
        return max(self.seated[place], ~self.seated[place])

    def place(self, node: int) -> int:
        """Where a node stands in the arena. Of two seats, always the maximiser's: their strategies must not mix."""
        seats = [self._places.numbers[seated] for seated in (node, ~node) if seated in self._places.numbers]
        return seats[0] if len(seats) == 1 else max(seats, key=self.arena.side.__getitem__)

    def value(self, place: int, measured: Utility) -> Utility:
        """A value in the arena, as a value in the graph."""
        value = measured if self.seated[place] >= 0 else -measured
        return value + self._endless.get(self.node(place), ZERO) if self._endless else value


class TwoSidedArena(LoopArena):
    """A loop as each side sees it, when that side assumes the worst of all that lies beyond.

    Node i of the loop is place 2i for the side that wants its number high, and place 2i + 1, negated, for the other.
    So a guarantee at the first is a lower bound, and one at the second is minus an upper bound.
    """

    def __init__(self, loop: Loop, edge_interval: Callable[[int], Interval]) -> None:
        self._edge_interval = edge_interval
        super().__init__(loop)

    def _first_seats(self) -> Iterable[int]:
        return (seated for node in self.loop.nodes for seated in (node, ~node))

    def _beyond(self, edge: int, sign: int) -> Utility:
        low, high = self._edge_interval(edge)
        return low if sign > 0 else high
