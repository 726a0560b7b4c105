"""What given mixtures guarantee on a loop: the value of the best reply to them, found exactly."""

from collections.abc import Callable, Mapping, Sequence

from parlour.exact.numbers import ONE, ZERO, Rational
from parlour.exact.values import Utility, finite
from parlour.rules.graph import Graph
from parlour.rules.recorder import TOGETHER
from parlour.rules.trees import lines
from parlour.solver.simultaneous.matrices import Mixture, gap
from parlour.solver.turn_based.arena import Arena
from parlour.solver.turn_based.strategy_improvement import ArenaSolution, solve_arena


class TwoSidedArena:
    """A loop as each side sees it, when that side maximises and assumes the worst of all that lies beyond.

    Node i of the loop is place 2i for the side that wants its number high, and place 2i + 1, negated, for the other.
    So a guarantee at the first is a lower bound, and one at the second is minus an upper bound.
    """

    def __init__(
        self,
        graph: Graph,
        nodes: Sequence[int],
        least: Callable[[int, int], Utility],
        endless: Callable[[int], Utility | None],
    ) -> None:
        """`least(edge, sign)` is a lower bound on `sign` times the value of an edge that leaves the loop."""
        self.graph, self.nodes, self.arena = graph, nodes, Arena()
        self.matrices: dict[int, list[list[int]]] = {}
        """For the place of each `together`, its edges: a row for each move of the maximiser."""
        self._index = {node: i for i, node in enumerate(nodes)}
        self._endless = {node: finite(payoff) for node in nodes if (payoff := endless(node)) is not None}
        for node in nodes:
            for sign in (1, -1):
                self._add(node, sign, least)
        self.arena.close()

    def place(self, node: int, sign: int) -> int:
        return 2 * self._index[node] + (sign < 0)

    def _add(self, node: int, sign: int, least: Callable[[int, int], Utility]) -> None:
        graph, arena = self.graph, self.arena
        edges, side, base = graph.edges(node), graph.aim[node] * sign, self._endless.get(node, ZERO)
        if graph.owner[node] == TOGETHER:
            moves = lines(graph.odds[node] or (), side < 0)
            self.matrices[len(arena.side)] = [[len(arena.target) + branch for branch in line] for line in moves]
        for edge, chance in zip(edges, [ONE] * len(edges) if side else graph.chances(node)):
            if (target := graph.target[edge]) in self._index:
                scale = graph.scales[graph.step[edge]]
                reward = finite(graph.rewards[graph.step[edge]]) + scale * self._endless.get(target, ZERO) - base
                arena.add_edge(self.place(target, sign if scale > 0 else -sign), chance, reward * sign, abs(scale))
            else:
                arena.add_exit(chance, least(edge, sign) + -base * sign)
        arena.end_node(side, node in self._endless)

    def prove(self, mixtures: Mapping[int, Mixture]) -> "Guarantee":
        """Fix the maximiser's mixtures, and solve what is left: a game in which the players move in turn."""
        arena, fixed = self.arena, Arena()
        replies: list[tuple[int, tuple[int, ...]]] = []

        def copy(edge: int, chance: Rational) -> None:
            fixed.add_edge(arena.target[edge], chance, arena.reward[edge], arena.factor[edge])

        for place, side in enumerate(arena.side):
            if place in self.matrices:
                for column in zip(*self.matrices[place]):
                    fixed.add_edge(len(arena.side) + len(replies), ONE, ZERO, ONE)
                    replies.append((place, column))
            else:
                for edge in arena.edges(place):
                    copy(edge, arena.chance[edge])
            fixed.end_node(-1 if place in self.matrices else side, arena.declared[place])
        for place, column in replies:
            for edge, chance in zip(column, mixtures[place]):
                if chance:
                    copy(edge, chance)
            fixed.end_node(0, arena.declared[place])
        return Guarantee(self, mixtures, fixed, solve_arena(fixed))

    def bound(self, node: int, sign: int, values: Sequence[Utility]) -> Utility:
        return values[self.place(node, sign)] * sign + self._endless.get(node, ZERO)

    def cycle(self, places: Sequence[int]) -> list[int]:
        """The graph's nodes along a cycle of places."""
        return [self.nodes[place // 2] for place in places if place < 2 * len(self.nodes)] or [self.nodes[0]]


class Guarantee:
    """Proved bounds on each node of a loop, and the play that secures them."""

    def __init__(
        self, loop: TwoSidedArena, mixtures: Mapping[int, Mixture], fixed: Arena, solved: ArenaSolution
    ) -> None:
        self.low = {node: loop.bound(node, 1, solved.values) for node in loop.nodes}
        self.high = {node: loop.bound(node, -1, solved.values) for node in loop.nodes}
        self.width = max(gap(self.low[node], self.high[node]) for node in loop.nodes)
        self.secured = {place: (solved.values[place], mixture) for place, mixture in mixtures.items()}
        self.mixtures: dict[int, tuple[Mixture, Mixture]] = {}
        self.best: dict[int, list[int]] = {}
        for node in loop.nodes:
            place = loop.place(node, loop.graph.aim[node])
            if place in mixtures:
                self.mixtures[node] = mixtures[place], mixtures[place ^ 1]
            elif loop.graph.aim[node]:
                self.best[node] = [edge - fixed.first[place] for edge in solved.best[place]]

    def spliced(self, other: "Guarantee") -> dict[int, Mixture] | None:
        """At each place, the mixture of whichever secures more there. None unless each of the two does somewhere."""
        pairs = {place: (mine, other.secured[place]) for place, mine in self.secured.items()}
        if len({mine[0] > theirs[0] for mine, theirs in pairs.values() if mine[0] != theirs[0]}) < 2:
            return None
        return {place: (mine if mine[0] > theirs[0] else theirs)[1] for place, (mine, theirs) in pairs.items()}
