# mypy: disable-error-code="untyped-decorator, valid-type, no-any-return, type-arg"
# cython: wraparound=False, boundscheck=False, initializedcheck=False, cdivision=True
"""Kernel: an interval that is proved to hold each node's value, and the choices that those intervals prove.

Every step is widened by more than rounding can lose. A loop is taken only if no strategies can keep play in it. Its
values are then the one fixed point of a contraction, which lies in any box that some sweeps map into itself.
"""

from array import array
from math import inf, nextafter

import cython

from parlour.base.progress import allow_interrupt
from parlour.exact.numbers import Rational
from parlour.rules.graph import Graph

_ULP = cython.declare(cython.double, 2.0**-52)
_TINY = cython.declare(cython.double, 1e-200)  # covers underflow, while sizes stay under _HUGE
_HUGE = cython.declare(cython.double, 1e100)
_PATIENCE = cython.declare(cython.int, 256)  # sweeps within which a loop must halve its change


@cython.final
@cython.auto_pickle(False)
@cython.cclass
class Enclosure:
    """For a game with a single payoff. It raises `OverflowError` if the numbers are too large for it."""

    low = cython.declare(cython.double[::1], visibility="readonly")
    high = cython.declare(cython.double[::1], visibility="readonly")
    unsure = cython.declare(cython.uchar[::1], visibility="readonly")  # by node: the intervals leave its choice open
    played: cython.int[::1]
    first: cython.int[::1]
    target: cython.int[::1]
    step: cython.int[::1]
    aim: cython.schar[::1]
    chance: cython.double[::1]
    reward: cython.double[::1]
    scale: cython.double[::1]
    discounts: cython.uchar[::1]
    state: cython.uchar[::1]  # 1 in this loop, 2 once walked, 3 once known to leave it; 0 elsewhere
    least: cython.double  # of the edge last measured
    most: cython.double
    size: cython.double  # the largest value of the last sweep
    work: cython.longlong

    def __init__(self, graph: Graph, played: array) -> None:
        node: cython.int
        edge: cython.int
        nodes = len(graph.owner)
        self.played, self.first, self.target, self.step = played, graph.first, graph.target, graph.step
        self.low, self.high, self.aim = array("d", [0]) * nodes, array("d", [0]) * nodes, graph.aim
        self.unsure, self.state, self.work = bytearray(nodes), bytearray(nodes), 0
        rewards: list = graph.rewards
        if max(map(abs, rewards)) > _HUGE:
            raise OverflowError
        self.reward, self.scale = array("d", map(float, rewards)), array("d", map(float, graph.scales))
        self.discounts = bytearray([abs(scale) < 1 for scale in graph.scales])
        self.chance = array("d", [0]) * len(graph.target)
        odds: list = graph.odds
        for node in range(len(odds)):
            weights = odds[node]
            total = None if weights is None else sum(weights)
            for edge in range(self.first[node], self.first[node + 1]):
                if weights is None:
                    self.chance[edge] = 1.0 / (self.first[node + 1] - self.first[node])
                else:
                    self.chance[edge] = weights[edge - self.first[node]] / total

    def pin(self, node: cython.int, low: Rational, high: Rational) -> None:
        """Take exact bounds."""
        if max(-low, high) > _HUGE:
            raise OverflowError
        self.low[node], self.high[node] = nextafter(float(low), -inf), nextafter(float(high), inf)

    def chain(self, nodes: cython.int[::1]) -> None:
        """Enclose nodes that lie on no loop, each after all that it leads to."""
        self.sweep(nodes)
        self.choose(nodes)

    def loop(self, members: cython.int[::1]) -> bool:
        """Enclose a loop's nodes, unless play can stay in it or the floats settle too slowly."""
        at: cython.int
        nodes: cython.int[::1] = self.children_first(members)
        leaves: cython.bint = self.must_leave(nodes)
        for at in range(len(nodes)):
            self.state[nodes[at]] = 0
        settled: cython.bint = leaves and self.settle(nodes, True) and self.settle(nodes, False)
        if not (settled and (self.confirm(nodes, 2.0**-44) or self.confirm(nodes, 2.0**-34))):
            return False
        self.choose(nodes)
        return True

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def measure(self, edge: cython.int) -> cython.int:
        """Set `least` and `most` around what an edge is worth."""
        reward: cython.double = self.reward[self.step[edge]]
        target: cython.int = self.target[edge]
        low: cython.double = 0
        high: cython.double = 0
        if target >= 0:
            scale: cython.double = self.scale[self.step[edge]]
            low, high = scale * self.low[target], scale * self.high[target]
            if scale < 0:
                low, high = high, low
        error: cython.double = 4 * _ULP * (abs(reward) + max(-low, high)) + _TINY
        self.least, self.most = reward + low - error, reward + high + error
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def sweep(self, nodes: cython.int[::1]) -> cython.double:
        """Work out each node's interval from those of its targets, and return the largest change."""
        at: cython.int
        edge: cython.int
        change: cython.double = 0
        self.size = 0
        for at in range(len(nodes)):
            node: cython.int = nodes[at]
            begin: cython.int = self.first[node]
            end: cython.int = self.first[node + 1]
            low: cython.double = 0
            high: cython.double = 0
            if self.aim[node]:
                self.measure(begin)
                low, high = self.least, self.most
                for edge in range(begin + 1, end):
                    self.measure(edge)
                    if self.aim[node] > 0:
                        low, high = max(low, self.least), max(high, self.most)
                    else:
                        low, high = min(low, self.least), min(high, self.most)
            else:
                error: cython.double = 0
                for edge in range(begin, end):
                    self.measure(edge)
                    low += self.chance[edge] * self.least
                    high += self.chance[edge] * self.most
                    error += self.chance[edge] * max(-self.least, self.most)
                error = (end - begin + 4) * (_ULP * error + _TINY)
                low, high = low - error, high + error
            change = max(change, abs(low - self.low[node]), abs(high - self.high[node]))
            self.low[node], self.high[node], self.size = low, high, max(self.size, -low, high)
            if self.size > _HUGE:
                raise OverflowError
            self.count(end - begin)
        return change

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def count(self, edges: cython.int) -> cython.int:
        self.work += edges
        if self.work > 2**21 or not cython.compiled:
            self.work = 0
            allow_interrupt()
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def guess(self, nodes: cython.int[::1]) -> cython.double:
        """The same in plain floats, which is far quicker and proves nothing."""
        at: cython.int
        edge: cython.int
        change: cython.double = 0
        size: cython.double = 0
        for at in range(len(nodes)):
            node: cython.int = nodes[at]
            aim: cython.double = self.aim[node]
            value: cython.double = -_HUGE if aim else 0
            for edge in range(self.first[node], self.first[node + 1]):
                worth: cython.double = self.low[self.target[edge]] if self.target[edge] >= 0 else 0
                if self.step[edge]:
                    worth = self.reward[self.step[edge]] + self.scale[self.step[edge]] * worth
                value = max(value, aim * worth) if aim else value + self.chance[edge] * worth
            value = aim * value if aim else value
            change, size = max(change, abs(value - self.low[node])), max(size, abs(value))
            self.low[node] = self.high[node] = value
            self.count(self.first[node + 1] - self.first[node])
        self.size = size
        return change

    @cython.cfunc
    @cython.exceptval(-1)
    def settle(self, nodes: cython.int[::1], plain: cython.bint) -> cython.bint:
        change: cython.double = self.guess(nodes) if plain else self.sweep(nodes)
        before: cython.double = _HUGE
        while change <= before / 2:
            before = change
            for _ in range(_PATIENCE):
                change = self.guess(nodes) if plain else self.sweep(nodes)
                if change <= 16 * _ULP * self.size + _TINY:
                    return True
            if before == 0:
                break
        return False

    @cython.cfunc
    @cython.exceptval(-1)
    def confirm(self, nodes: cython.int[::1], margin: cython.double) -> cython.bint:
        """Widen the intervals, and see whether sweeps bring them all back inside."""
        at: cython.int
        box: cython.double[::1] = array("d", [0]) * (2 * len(nodes))
        margin = margin * (self.size + 2**60 * _TINY)
        for at in range(len(nodes)):
            box[2 * at], box[2 * at + 1] = self.low[nodes[at]] - margin, self.high[nodes[at]] + margin
            self.low[nodes[at]], self.high[nodes[at]] = box[2 * at], box[2 * at + 1]
        for _ in range(_PATIENCE):
            self.sweep(nodes)
            at = 0
            while at < len(nodes) and box[2 * at] <= self.low[nodes[at]] and self.high[nodes[at]] <= box[2 * at + 1]:
                at += 1
            if at == len(nodes):
                return True
        return False

    @cython.cfunc
    @cython.exceptval(-1)
    def choose(self, nodes: cython.int[::1]) -> cython.int:
        """Play the first edge that may be best. The choice is proved if no different edge may be."""
        at: cython.int
        edge: cython.int
        for at in range(len(nodes)):
            node: cython.int = nodes[at]
            chosen: cython.int = -1
            for edge in range(self.first[node], self.first[node + 1] if self.aim[node] else 0):
                self.measure(edge)
                if self.most >= self.low[node] if self.aim[node] > 0 else self.least <= self.high[node]:
                    if chosen < 0:
                        self.played[node] = chosen = edge
                    elif self.target[edge] != self.target[chosen] or self.step[edge] != self.step[chosen]:
                        self.unsure[node] = True
            if self.aim[node] and chosen < 0:
                self.unsure[node] = True
        return 0

    @cython.cfunc
    def children_first(self, members: cython.int[::1]) -> array:
        """The loop's nodes as a depth-first walk finishes them, so that one sweep carries news round the loop."""
        at: cython.int
        result = array("i", [0]) * len(members)
        nodes: cython.int[::1] = result
        path: cython.int[::1] = array("i", [0]) * len(members)
        cursor: cython.int[::1] = array("i", [0]) * len(members)
        depth: cython.int = 0
        node: cython.int = members[0]
        for at in range(len(members)):
            self.state[members[at]], node = 1, min(node, members[at])
        at = 0
        while node >= 0 or depth:
            if node >= 0:
                self.state[node], path[depth], cursor[depth] = 2, node, self.first[node]
                depth += 1
            if cursor[depth - 1] == self.first[path[depth - 1] + 1]:
                depth -= 1
                nodes[at], node = path[depth], -1
                at += 1
            else:
                node = self.target[cursor[depth - 1]]
                node = node if node >= 0 and self.state[node] == 1 else -1
                cursor[depth - 1] += 1
        return result

    @cython.cfunc
    @cython.exceptval(-1)
    def must_leave(self, nodes: cython.int[::1]) -> cython.bint:
        """Whether play has a chance to leave from every node, whatever is chosen. A discount counts as one.

        This is an attractor found by sweeps. `Attractor`, in Python, would take longer than all the rest of the kernel.
        """
        at: cython.int
        edge: cython.int
        staying: cython.int = len(nodes)
        for _ in range(_PATIENCE):
            before: cython.int = staying
            for at in range(len(nodes)):
                node: cython.int = nodes[at]
                if self.state[node] == 2:
                    ways: cython.int = 0
                    for edge in range(self.first[node], self.first[node + 1]):
                        target: cython.int = self.target[edge]
                        ways += target < 0 or self.state[target] != 2 or self.discounts[self.step[edge]]
                    if ways == self.first[node + 1] - self.first[node] or (ways and not self.aim[node]):
                        self.state[node] = 3
                        staying -= 1
            if staying == 0 or staying == before:
                break
        return staying == 0
