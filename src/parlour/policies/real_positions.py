"""The positions of a game as play meets them, which is to say that no `key` has merged them."""

from array import array
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any

from parlour.exact.markov import Numbering
from parlour.rules.graph import Graph
from parlour.rules.mistakes import blamed
from parlour.rules.positions import Position
from parlour.rules.trees import Fork, Leaf, expand

Path = tuple[int, ...]
"""The branches taken from the root of a position's tree."""


class RealPositions:
    """Their trees lie in arrays as in a `Graph`, but an edge that leads to position n has the target -2 - n.

    Without a `key` they are the game's own graph. With one there may be far more, so each is run when it is asked for.
    """

    def __init__(self, graph: Graph, paths: int) -> None:
        self.graph, self._keyed = graph, graph.has_key()
        self.forks = lru_cache(256)(lambda number: expand(self.position(number), paths))
        """A position's forks with their moves by name, in the order of its nodes."""
        if self._keyed:
            self._positions, self._nodes = [start := graph.position(0)], dict[int, range]()
            self._numbers = Numbering[Hashable]((start.game, start.settings, start.identity))
            self.owner, self.first, self.target, self.step = array("i"), array("i", [0]), array("i"), array("i")
            self.odds: list[Any] = []
            self.rewards, self.scales = graph.rewards[:1], graph.scales[:1]
            self._steps = {(graph.rewards[0], graph.scales[0]): 0}
        else:
            renamed = array("i", range(len(graph.owner))) + array("i", [-1])
            for number, root in enumerate(graph.roots):
                renamed[root] = -2 - number
            self.owner, self.first, self.step, self.odds = graph.owner, graph.first, graph.step, graph.odds
            self.target = array("i", map(renamed.__getitem__, graph.target))
            self.rewards, self.scales = graph.rewards, graph.scales

    def position(self, number: int) -> Position:
        return self._positions[number] if self._keyed else self.graph.position(number)

    def nodes(self, number: int) -> range:
        """Those of a position, children first."""
        if not self._keyed:
            return self.graph.nodes(number)
        if number not in self._nodes:
            self._nodes[number] = self._add(number)
        return self._nodes[number]

    def moves(self, number: int, node: int) -> Sequence[object]:
        """The moves of a `choose`."""
        named = None if self._keyed else self.graph.moves[node]
        return named or self.fork(number, node).labels

    def fork(self, number: int, node: int) -> Fork:
        return self.forks(number)[node - self.nodes(number).start]

    def follow(self, number: int, path: Path) -> tuple[tuple[object, ...], Fork]:
        """The outcomes and moves along a path, and the last fork that it comes to."""
        fork, made = self.forks(number)[-1], list[object]()
        for index in path:
            made += fork.made(index)
            fork = branch if isinstance(branch := fork.branches[index], Fork) else fork
        return tuple(made), fork

    def _add(self, number: int) -> range:
        start, forks = len(self.owner), self.forks(number)
        nodes = {fork: node for node, fork in enumerate(forks, start)}
        with blamed(self._positions[number]):
            for fork in forks:
                for branch in fork.branches:
                    target, step = (nodes[branch], 0) if isinstance(branch, Fork) else self._edge(branch)
                    self.target.append(target)
                    self.step.append(step)
                self.owner.append(fork.owner)
                self.odds.append(fork.odds)
                self.first.append(len(self.target))
        return range(start, len(self.owner))

    def _edge(self, leaf: Leaf) -> tuple[int, int]:
        reward, scale, position, _ = leaf
        if (step := self._steps.setdefault((reward, scale), len(self.rewards))) == len(self.rewards):
            self.rewards.append(reward)
            self.scales.append(scale)
        if position is None:
            return -1, step
        if (number := self._numbers.of((position.game, position.settings, position.identity))) == len(self._positions):
            self._positions.append(position)
        return -2 - number, step
