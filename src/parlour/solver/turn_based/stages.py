"""A graph's strongly connected components in order, and the exact solving of each."""

from time import monotonic

from parlour.base.errors import LimitError
from parlour.base.memory import MemoryGauge
from parlour.base.progress import BEAT, Progress
from parlour.exact.components import components
from parlour.exact.values import OppositeInfinitiesError, Utility
from parlour.rules.graph import Graph
from parlour.solver.turn_based.arena import Loop
from parlour.solver.turn_based.equilibrium import find_equilibrium
from parlour.solver.turn_based.induction import Induction
from parlour.solver.turn_based.loops import endless_worths, solve_loop, unsolved
from parlour.solver.turn_based.stalling import Flaw

LARGE_LOOP = 1000


class Stages:
    """Fills in `values`, `played` and `stalls`, which `Valuation` describes."""

    def __init__(self, graph: Graph, progress: Progress) -> None:
        self.graph, self.progress = graph, progress
        self.order, self.loops = components(graph.first, graph.target)
        self.values: list[Utility] = [None] * len(self.order)
        self.played = graph.first[: len(self.order)]
        self.stalls: set[int] = set()
        self.induction = Induction(graph, self.order, self.values, self.played)
        self._endless = endless_worths(graph)
        self._gauge, self._due = MemoryGauge(), monotonic() + BEAT

    def report(self, stage: str, done: int, total: int | None) -> None:
        """Once a beat, report progress and see that memory lasts."""
        if monotonic() > self._due:
            self.progress(stage, done, total)
            if self._gauge.grown() > self._gauge.room * 3 // 4:
                raise LimitError(f"The exact values outgrow the free memory, after {done:,} of them.")
            self._due = monotonic() + BEAT

    def solve_all(self) -> None:
        done, size = 0, len(self.order)
        for start, stop in [*self.loops, (size, size)]:
            while done < start:
                try:
                    done = self.induction.run(done, start)
                except OppositeInfinitiesError:
                    raise unsolved(self.graph, Flaw.UNDEFINED, [self.induction.node]) from None
                self.report("Solving", done, size)
            if stop - start > LARGE_LOOP:
                self.progress("Solving", done, size)
            if start < stop:
                self.solve_loop(start, stop)
                self.report("Solving", stop, size)
            done = stop

    def solve_loop(self, start: int, stop: int) -> None:
        """Solve `order[start:stop]`, once all that it leads to has a value."""
        loop = Loop(self.graph, self.order[start:stop], self.induction.worth, self._endless)
        solution = find_equilibrium(loop) if self.graph.players else solve_loop(loop)
        for node, edges in solution.best.items():
            self.played[node] = edges[0]
        self.stalls.update(solution.stalls)
        for node, value in solution.values.items():
            self.values[node] = value
