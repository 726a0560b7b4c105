# mypy: disable-error-code="untyped-decorator, valid-type, no-any-return, type-arg"
"""Kernel: guess a strategy for a loop by value iteration in floats. The guess decides nothing; it only saves time."""

from array import array

import cython

from parlour.base.progress import allow_interrupt
from parlour.solver.turn_based.arena import Arena

SWEEPS = 500
_PATIENCE = cython.declare(cython.double, 1 - 1e-12)  # a slight discount, so that a quicker win looks better
_SETTLED = cython.declare(cython.double, 1e-15)


def guess(arena: Arena) -> list[int]:
    """An edge for each node of an arena."""
    iteration: ValueIteration = ValueIteration(arena)
    iteration.start()
    iteration.iterate()
    return iteration.strategy()


def _floats(numbers: list) -> array:
    try:
        return array("d", map(float, numbers))
    except OverflowError:
        largest = max(map(abs, numbers))
        return array("d", [float(number / largest) for number in numbers])


@cython.final
@cython.cclass
class ValueIteration:
    size: cython.int
    chosen: cython.int
    first: cython.int[:]
    target: cython.int[:]
    side: cython.int[:]
    chance: cython.double[:]
    reward: cython.double[:]
    factor: cython.double[:]
    value: cython.double[:]
    known: cython.schar[:]
    queue: cython.int[:]
    source: cython.int[:]  # of each edge
    last_in: cython.int[:]  # the edges into a node, as a linked list
    previous_in: cython.int[:]

    def __init__(self, arena: Arena) -> None:
        node: cython.int
        edge: cython.int
        self.size = size = len(arena.side)
        self.first, self.target, self.side = arena.first, arena.target, array("i", arena.side)
        self.chance, self.reward, self.factor = _floats(arena.chance), _floats(arena.reward), _floats(arena.factor)
        self.value, self.known, self.queue = array("d", [0]) * size, array("b", [0]) * size, array("i", [0]) * size
        self.last_in = array("i", [-1]) * size
        self.source, self.previous_in = array("i", arena.target), array("i", arena.target)
        for node in range(self.size):
            for edge in range(self.first[node], self.first[node + 1]):
                self.source[edge] = node
                if self.target[edge] >= 0:
                    self.previous_in[edge] = self.last_in[self.target[edge]]
                    self.last_in[self.target[edge]] = edge

    @cython.cfunc
    def start(self) -> None:
        """Queue the nodes by their distance from an exit. If the loop pays as it goes, value the shortest way out.

        A loop that pays nothing starts from 0, the payoff of endless play, or it could settle on a false value.
        """
        queued: cython.schar[:] = array("b", [0]) * self.size
        pays: cython.bint = False
        count: cython.int = 0
        done: cython.int = 0
        node: cython.int
        edge: cython.int
        for edge in range(self.first[self.size]):
            node = self.source[edge]
            if self.target[edge] >= 0:
                pays = pays or self.reward[edge] != 0
            elif not queued[node]:
                queued[node], self.queue[count] = 1, node
                count += 1
        while done < count:
            node = self.queue[done]
            done += 1
            if pays:
                self.value[node] = self.estimate(node)
                self.known[node] = 1
            edge = self.last_in[node]
            while edge >= 0:
                if not queued[self.source[edge]]:
                    queued[self.source[edge]], self.queue[count] = 1, self.source[edge]
                    count += 1
                edge = self.previous_in[edge]
        for node in range(self.size):
            self.known[node] = 1
            if not queued[node]:
                self.queue[count] = node
                count += 1

    @cython.cfunc
    def iterate(self) -> None:
        """Update the queued nodes, queueing again those that lead to one that changed."""
        queued: cython.schar[:] = array("b", [1]) * self.size
        budget: cython.longlong = SWEEPS * self.size
        waiting: cython.int = self.size
        head: cython.int = 0
        node: cython.int
        edge: cython.int
        old: cython.double
        while waiting and budget:
            node = self.queue[head]
            head, waiting, budget = (head + 1) % self.size, waiting - 1, budget - 1
            queued[node] = 0
            if not budget & 0xFFFF:
                allow_interrupt()
            old = self.value[node]
            self.value[node] = self.estimate(node)
            if abs(self.value[node] - old) > _SETTLED * abs(old):
                edge = self.last_in[node]
                while edge >= 0:
                    if not queued[self.source[edge]]:
                        queued[self.source[edge]] = 1
                        self.queue[(head + waiting) % self.size] = self.source[edge]
                        waiting += 1
                    edge = self.previous_in[edge]

    @cython.cfunc
    def estimate(self, node: cython.int) -> cython.double:
        """A node's value, from those of its targets that are known. Its best edge is left in `chosen`."""
        total: cython.double = 0
        mass: cython.double = 0
        amount: cython.double
        edge: cython.int
        self.chosen = self.first[node]
        for edge in range(self.first[node], self.first[node + 1]):
            amount = self.reward[edge]
            if self.target[edge] >= 0:
                if not self.known[self.target[edge]]:
                    continue
                amount += _PATIENCE * self.factor[edge] * self.value[self.target[edge]]
            if not self.side[node]:
                total += self.chance[edge] * amount
                mass += self.chance[edge]
            elif not mass or self.side[node] * (amount - total) > 0:
                total, mass, self.chosen = amount, 1, edge
        return total / mass if mass else 0

    @cython.cfunc
    def strategy(self) -> list:
        node: cython.int
        edges: list = []
        for node in range(self.size):
            self.estimate(node)
            edges.append(self.chosen)
        return edges
