"""Best play where players may move at once: a mixture for each at every `together`."""

from collections.abc import Sequence

from parlour.base.progress import silent
from parlour.exact.numbers import ONE, ZERO, Rational
from parlour.exact.values import Interval, Payoffs, shares
from parlour.rules.exploration import explore
from parlour.rules.graph import Graph
from parlour.rules.positions import Position
from parlour.rules.recorder import TOGETHER
from parlour.rules.trees import Fork, Leaf
from parlour.solver.simultaneous.valuation import MixedValuation, scaled, solve_fork
from parlour.solver.strategy import Analysis, ForkSolution, Strategy, identical


class MixedStrategy(Strategy[MixedValuation]):
    def evaluate(self, graph: Graph) -> MixedValuation:
        return MixedValuation(graph, self.valuation.bounded, silent)

    def analyse(self, position: Position) -> "MixedAnalysis":
        return MixedAnalysis(self, position)


class MixedAnalysis(Analysis):
    """The bounds that it keeps are player 0's. With a pair of payoffs, player 1 gets the rest of a fixed total."""

    def __init__(self, strategy: MixedStrategy, position: Position, look_ahead: bool = False) -> None:
        """With `look_ahead`, the position's own moves are judged by the values of where they lead."""
        valuation, number = strategy.locate(position)
        super().__init__(position, strategy.max_states, valuation.game.whole.players)
        self._solved: dict[Fork, ForkSolution] = {}
        self._branches: dict[Fork, list[Interval]] = {}
        graph, nodes = valuation.graph, valuation.graph.nodes(number)
        if not (look_ahead or identical(graph.states[number], position.state) or _matches(graph, nodes, self.forks)):
            look_ahead = nodes[-1] not in valuation.looped
            if not look_ahead:  # on a loop, values alone do not say which play makes progress
                valuation = strategy.evaluate(explore(position, strategy.max_states, keyed=False))
                nodes = valuation.graph.nodes(0)
        totals = valuation.game.totals
        self._total = totals[nodes[-1]] if totals else None  # rewards come with the `return`, so all forks share it
        if look_ahead:
            self._look_ahead(strategy)
            return
        for fork, node in zip(self.forks, nodes):
            self._solved[fork] = valuation.solved[node]
            self._branches[fork] = list(map(valuation.edge_interval, valuation.graph.edges(node)))

    def value(self, fork: Fork) -> Interval:
        return self._for_both(self._solved[fork][:2])

    def branch_values(self, fork: Fork, exact: bool = True) -> Sequence[Interval]:
        return [self._for_both(interval) for interval in self._branches[fork]]

    def best(self, fork: Fork) -> Sequence[int]:
        return self._solved[fork].best

    def mixtures(self, fork: Fork) -> Sequence[Sequence[Rational]]:
        return self._solved[fork].mixtures or ()

    def _for_both(self, interval: Interval) -> Interval:
        if self._total is None:
            return interval
        low, high = (Payoffs([end, -end + self._total]) for end in interval)
        return low, high

    def _look_ahead(self, strategy: MixedStrategy) -> None:
        def value(branch: Fork | Leaf) -> Interval:
            if isinstance(branch, Fork):
                return self._solved[branch][:2]
            reward = shares(branch.reward)[0]
            if branch.position is None:
                return reward, reward
            valuation, number = strategy.locate(branch.position)
            return scaled(valuation.interval(number), reward, branch.scale)

        wish = -1 if self.position.game.minimize else 1
        for fork in self.forks:
            self._branches[fork] = list(map(value, fork.branches))
            aim = {TOGETHER: wish, 0: wish, 1: -wish}.get(fork.owner, 0)
            self._solved[fork] = solve_fork(self._branches[fork], aim, fork.shape, fork.chances)


def _matches(graph: Graph, nodes: range, forks: list[Fork]) -> bool:
    """Whether a position has the same tree as the one that it was merged with, branch for branch."""
    places = dict(zip(forks, nodes))

    def lead(branch: Fork | Leaf) -> tuple[object, ...]:
        if isinstance(branch, Fork):
            return places[branch], ZERO, ONE
        if branch.position is None:
            return -1, shares(branch.reward)[0], ZERO
        number = graph.find(branch.position)
        return None if number is None else graph.roots[number], shares(branch.reward)[0], branch.scale

    def same(fork: Fork, node: int) -> bool:
        edges = [
            (graph.target[e], graph.rewards[graph.step[e]], graph.scales[graph.step[e]]) for e in graph.edges(node)
        ]
        if fork.owner != graph.owner[node] or list(map(lead, fork.branches)) != edges:
            return False
        return fork.shape == graph.odds[node] if fork.shape else fork.chances == graph.chances(node)

    return len(forks) == len(nodes) and all(map(same, forks, nodes))
