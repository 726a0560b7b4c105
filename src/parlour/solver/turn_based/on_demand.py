"""Exact values on demand, for large games with loops, where a long number at every node would not fit."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from threading import RLock

from gmpy2 import divexact, lcm, mpq

from parlour.exact.numbers import ONE, Rational
from parlour.exact.values import Infinite, Utility
from parlour.solver.turn_based.affine_forms import CONSTANT, Forms
from parlour.solver.turn_based.enclosure import Enclosure
from parlour.solver.turn_based.stages import Stages

MOST_FORMS = 64
"""A loop that is asked about more often than this is solved whole."""


class OnDemand:
    """Reads like a list of values. Reading a node's value also makes final what is played there.

    Intervals prove most choices at the start. Where they overlap, or cannot be found, exact values decide.
    It raises `OverflowError` for a game with values that are infinite, or too large for floats.
    """

    def __init__(self, stages: Stages) -> None:
        self._stages, self._known, self._lock = stages, stages.values, RLock()
        graph, order, size = stages.graph, stages.order, len(stages.order)
        self._loop_of = array("i", [-1]) * size
        self._asked = Counter[int]()
        self._enclosure = enclosure = Enclosure(graph, stages.played)
        self._forms = Forms(graph, stages.values, stages.played, self._loop_of)
        done, unsure = 0, memoryview(enclosure.unsure)
        for loop, (start, stop) in enumerate(stages.loops):
            stages.report("Enclosing", done, size)
            enclosure.chain(order[done:start])
            done, nodes = stop, order[start:stop]
            for node in nodes:
                self._loop_of[node] = loop
            if not enclosure.loop(nodes):
                self._asked[loop] = MOST_FORMS
                self._demand(nodes[0])
                for node in nodes:
                    if isinstance(self._known[node], Infinite):
                        raise OverflowError
                    enclosure.pin(node, self._known[node])
            elif any(map(unsure.__getitem__, nodes)):
                self._asked[loop] = MOST_FORMS
        enclosure.chain(order[done:])

    def interval(self, node: int) -> tuple[Fraction, Fraction]:
        return Fraction(self._enclosure.low[node]), Fraction(self._enclosure.high[node])

    def __getitem__(self, node: int) -> Utility:
        if self._known[node] is None:
            with self._lock:
                self._demand(node)
        return self._known[node]

    def worth(self, edge: int) -> Utility:
        if (target := self._stages.graph.target[edge]) >= 0:
            self[target]
        return self._stages.induction.worth(edge)

    def _demand(self, wanted: int) -> None:
        known, finished = self._known, 0
        pending: list[tuple[int, Callable[[], None] | None]] = [(wanted, None)]
        while pending:
            node, finish = pending.pop()
            if finish is not None:
                finish()
                finished += 1
            elif known[node] is None:
                needs, finish = self._plan(node)
                pending.append((node, finish))
                pending.extend((need, None) for need in needs if need >= 0 and known[need] is None)
            self._stages.report("Solving", finished, None)

    def _plan(self, node: int) -> tuple[Iterable[int], Callable[[], None]]:
        """The values that a node's own needs, and how to work it out once they are known."""
        stages, graph, known, loop = self._stages, self._stages.graph, self._known, self._loop_of[node]
        if loop < 0 and graph.aim[node] and not self._enclosure.unsure[node]:
            edge = stages.played[node]
            return [graph.target[edge]], lambda: known.__setitem__(node, stages.induction.worth(edge))
        if loop < 0:
            return graph.target[graph.first[node] : graph.first[node + 1]], lambda: stages.induction.value(node)
        self._asked[loop] += 1
        if self._asked[loop] <= MOST_FORMS and (form := self._forms.form(node)) is not None:
            return form, lambda: known.__setitem__(node, _combined(form, known))
        start, stop = stages.loops[loop]
        targets = {graph.target[edge] for member in stages.order[start:stop] for edge in graph.edges(member)}
        exits = [target for target in targets if target >= 0 and self._loop_of[target] != loop]
        return exits, lambda: stages.solve_loop(start, stop)


def _combined(form: dict[int, Rational], values: list[Utility]) -> Rational:
    """The sum over one denominator, which spares a long gcd for each term."""
    terms = [(share, ONE if node == CONSTANT else values[node]) for node, share in form.items()]
    long = lcm(*(value.denominator for _, value in terms))
    short = lcm(*(share.denominator for share, _ in terms))
    tops = (value.numerator * (divexact(long, value.denominator) * (share * short).numerator) for share, value in terms)
    return mpq(sum(tops), long * short)
