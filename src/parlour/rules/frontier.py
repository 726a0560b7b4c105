"""Exploring a game that may have no last position, the likeliest positions first."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from math import log

from parlour.base.errors import LimitError
from parlour.base.progress import Progress
from parlour.rules.exploration import Exploration
from parlour.rules.games import Game
from parlour.rules.graph import Graph
from parlour.rules.growth import require_small_states
from parlour.rules.limits import MAX_STATES
from parlour.rules.positions import Position
from parlour.rules.recorder import CHANCE

FIRST = 128
_STEP = 0.01
"""What each position adds to the length of a path, so that one with no chance on it does not starve the rest."""
MOST_EDGES = 2**20
LARGEST_FRONTIER = 100_000


def growing_graphs(
    start: Position, most: int, progress: Progress, is_bounded: Callable[[Game], bool] = lambda _: True
) -> Iterator[Graph]:
    """Graphs of the likeliest positions, each of twice as many as the last, up to `most` or to a limit on growth.

    The frontier is kept clear of positions whose function is not `is_bounded`, as far as that can be done.
    """
    exploration = Exploration(start, MAX_STATES, keyed=True, strict=False)
    explorer = exploration.explorer
    explorer.queue = queue = _LikeliestFirst(exploration, is_bounded)
    exploration.order = queue.order
    while queue.size <= max(most, FIRST):
        try:
            while not exploration.beat():
                require_small_states([explorer.states[number] for number in queue.sample()])
                if queue.edges > MOST_EDGES or len(explorer.states) - len(explorer.roots) > LARGEST_FRONTIER:
                    return
                progress("Truncating", len(explorer.roots), None)
        except LimitError:
            return
        yield (graph := exploration.graph())
        if not graph.frontier:
            return
        queue.size = 2 * len(queue.order)


class _LikeliestFirst:
    """Dijkstra's order, where the length of a path is minus the logarithm of its chance. A choice costs nothing."""

    def __init__(self, exploration: Exploration, is_bounded: Callable[[Game], bool]) -> None:
        self._explorer, self._recorder, self._is_bounded = exploration.explorer, exploration.recorder, is_bounded
        self.size, self.order, self.edges = FIRST, list[int](), 0
        self._lengths, self._heap, self._unbounded = {0: 0.0}, [(0.0, 0)], list[int]()
        self._done: set[int] = set()
        self._nodes = 0

    def sample(self) -> list[int]:
        return [self.order[(len(self.order) - 1) * part // 4] for part in (1, 2, 4)]

    def pop(self) -> int:
        if len(self._recorder.odds) > self._nodes:
            self._follow(self._lengths[self.order[-1]] + _STEP)
        while True:
            if self._heap and len(self.order) < self.size:
                number = heappop(self._heap)[1]
            elif self._unbounded and len(self.order) < 4 * self.size:
                number = self._unbounded.pop()
            else:
                return -1
            if number not in self._done:
                self._done.add(number)
                self.order.append(number)
                return number

    def _follow(self, length: float) -> None:
        """Queue what the last position leads to. Its nodes were recorded children first."""
        recorder, base = self._recorder, self._nodes
        owners, first, targets = (
            recorder.owner.items(base),
            recorder.first.items(base),
            recorder.target.items(self.edges),
        )
        lengths = [length] * len(owners)
        for node in reversed(range(len(owners))):
            branches, odds = targets[first[node] - first[0] : first[node + 1] - first[0]], recorder.odds[base + node]
            if owners[node] != CHANCE or odds is None or type(odds[0]) is not int:
                costs = [log(len(branches)) if owners[node] == CHANCE else 0] * len(branches)
            else:
                whole = log(sum(odds))
                costs = [whole - log(weight) for weight in odds]
            for target, cost in zip(branches, costs):
                if target >= 0:
                    lengths[target - base] = lengths[node] + cost
                else:
                    for number in self._explorer.reached(~target):
                        self._meet(number, lengths[node] + cost)
        self._nodes, self.edges = base + len(owners), self.edges + len(targets)

    def _meet(self, number: int, length: float) -> None:
        if number not in self._lengths and not self._is_bounded(self._explorer.homes[number].game):
            self._unbounded.append(number)
        if length < self._lengths.get(number, length + 1):
            self._lengths[number] = length
            heappush(self._heap, (length, number))
