# mypy: disable-error-code="untyped-decorator, valid-type, no-any-return, type-arg"
"""Kernel: a node of a loop, under a fixed strategy, as an affine form in the values that are known or lie beyond it.

The multiples are short numbers, so the long ones are touched only a few times for each loop.
"""

from array import array

import cython

from parlour.exact.numbers import ONE, ZERO
from parlour.rules.graph import Graph

CONSTANT = -1
MOST_CUTS = 16


@cython.final
@cython.auto_pickle(False)
@cython.cclass
class AffineForms:
    """A form maps nodes, and `CONSTANT`, to their multiples. No strategies can keep play in the loops it is given."""

    values: list
    odds: list
    rewards: list
    scales: list
    first: cython.int[:]
    target: cython.int[:]
    step: cython.int[:]
    aim: cython.schar[:]
    played: cython.int[:]
    loop_of: cython.int[:]

    def __init__(self, graph: Graph, values: list, played: array, loop_of: array) -> None:
        self.values, self.played, self.loop_of = values, played, loop_of
        self.first, self.target, self.step, self.aim = graph.first, graph.target, graph.step, graph.aim
        self.odds, self.rewards, self.scales = graph.odds, graph.rewards, graph.scales

    def form(self, start: cython.int) -> dict | None:
        """None if it takes more than a few nodes to cut every cycle."""
        nodes, cuts = self.walk(start)
        if len(cuts) > MOST_CUTS:
            return None
        inner = set(nodes) - cuts
        forms = {cut: self.flow(cut, nodes, inner) for cut in [start, *sorted(cuts - {start})]}
        while True:
            cut, form = forms.popitem()
            scale = 1 / (ONE - form.pop(cut, ZERO))
            form = {node: share * scale for node, share in form.items() if share}
            if not forms:
                return form
            for other in forms.values():
                if factor := other.pop(cut, None):
                    for node, share in form.items():
                        other[node] = other.get(node, ZERO) + factor * share

    @cython.cfunc
    def walk(self, start: cython.int) -> tuple:
        """The unknown nodes of the loop that play reaches, parents first, and some that cut all their cycles."""
        finished: list = []
        cuts: set = {start}
        on_path: dict = {start: True}
        path: list = [start]
        cursors: list = [self.begin(start)]
        while path:
            node: cython.int = path[-1]
            edge: cython.int = cursors[-1]
            end: cython.int = self.end(node)
            while edge < end:
                target: cython.int = self.target[edge]
                edge += 1
                if target >= 0 and self.loop_of[target] == self.loop_of[start] and self.values[target] is None:
                    met = on_path.get(target)
                    if met is None:
                        on_path[target], cursors[-1] = True, edge
                        path.append(target)
                        cursors.append(self.begin(target))
                        break
                    if met:
                        cuts.add(target)
            else:
                on_path[node] = False
                finished.append(path.pop())
                cursors.pop()
        return finished[::-1], cuts

    @cython.cfunc
    def flow(self, source: cython.int, nodes: list, inner: set) -> dict:
        """Pass a weight of 1 from the source through the inner nodes, and return where it comes to rest."""
        form: dict = {}
        node: cython.int
        edge: cython.int
        constant = ZERO
        for node in nodes:
            weight = ONE if node == source else form.pop(node, None) if node in inner else None
            if weight is not None:
                odds = self.odds[node]
                if self.end(node) - self.begin(node) > 1:
                    weight = weight / (self.end(node) - self.begin(node) if odds is None else sum(odds))
                else:
                    odds = None
                for edge in range(self.begin(node), self.end(node)):
                    share = weight if odds is None else weight * odds[edge - self.first[node]]
                    if self.step[edge]:
                        constant = constant + share * self.rewards[self.step[edge]]
                        share = share * self.scales[self.step[edge]]
                    if self.target[edge] >= 0:
                        held = form.get(self.target[edge])
                        form[self.target[edge]] = share if held is None else held + share
        form[CONSTANT] = constant
        return form

    @cython.cfunc
    @cython.exceptval(-1)
    def begin(self, node: cython.int) -> cython.int:
        return self.played[node] if self.aim[node] else self.first[node]

    @cython.cfunc
    @cython.exceptval(-1)
    def end(self, node: cython.int) -> cython.int:
        return self.played[node] + 1 if self.aim[node] else self.first[node + 1]
