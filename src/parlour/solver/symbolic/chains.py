"""What fixed choices are worth at each node, as functions of the symbol."""

from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush
from time import monotonic
from typing import Any

from parlour.base.errors import LimitError
from parlour.base.memory import MemoryGauge
from parlour.base.progress import BEAT, Progress
from parlour.exact.components import components
from parlour.exact.functions import RationalFunction
from parlour.exact.numbers import ONE, ZERO
from parlour.exact.values import Payoffs, Utility, shares
from parlour.solver.symbolic.family import Family
from parlour.solver.turn_based.loops import endless_worths

HIGHEST_DEGREE = 1000


class Chain:
    """Follows one strategy after another, and values again only the nodes that a change can affect."""

    def __init__(self, family: Family, progress: Progress) -> None:
        self.family, self.graph, self.progress = family, family.graph, progress
        self.order, self.loops = components(self.graph.first, self.graph.target)
        self.values: list[Utility] = [None] * len(self.order)
        self.endless = endless_worths(self.graph)
        self.changed: set[int] = set()
        """The nodes whose values the last strategy changed."""
        self._played: Sequence[int] = [-1] * len(self.order)
        self._chances: dict[tuple[int, int], list[Any]] = {}
        self._zero = Payoffs([ZERO] * self.graph.players) if self.graph.players else ZERO
        self._gauge, self._due, self._done = MemoryGauge(), monotonic() + BEAT, 0

    def follow(self, played: Sequence[int]) -> None:
        before, self._played, self.changed = self._played, played, set()
        stops, start = dict(self.loops), 0
        while start < len(self.order):
            nodes = self.order[start : stops.get(start, start + 1)]
            if any(played[node] != before[node] or self.leads_to_change(node) for node in nodes):
                self._done = start
                self._solve(nodes)
            start += len(nodes)

    def leads_to_change(self, node: int) -> bool:
        return any(self.graph.target[edge] in self.changed for edge in self.graph.edges(node))

    def worth(self, edge: int) -> Utility:
        step, target = self.graph.step[edge], self.graph.target[edge]
        if target < 0:
            return self.graph.rewards[step]
        value = self.values[target]
        return self.graph.rewards[step] + value * self.graph.scales[step] if step else value

    def beat(self) -> None:
        if monotonic() > self._due:
            self.progress(f"Solving in {self.family.name}", self._done, len(self.order))
            if self._gauge.grown() > self._gauge.room * 3 // 4:
                raise LimitError(f"The functions of {self.family.name} outgrow the free memory.")
            self._due = monotonic() + BEAT

    def _checked(self, worth: Utility) -> Utility:
        self.beat()
        if any(type(share) is RationalFunction and share.degree > HIGHEST_DEGREE for share in shares(worth)):
            name = self.family.name
            raise LimitError(
                f"A function of {name} has passed the limit of degree {HIGHEST_DEGREE:,}. "
                f"Make the game smaller, or sweep over values of {name}."
            )
        return worth

    def _taken(self, node: int) -> Iterable[tuple[int, Any]]:
        """The edges that play takes from a node, with their chances."""
        if self.graph.aim[node]:
            return [(self._played[node], ONE)]
        edges = self.graph.edges(node)
        if (kind := (self.family.kind[node], len(edges))) not in self._chances:
            self._chances[kind] = self.graph.chances(node)
        return zip(edges, self._chances[kind])

    def _solve(self, nodes: Sequence[int]) -> None:
        """Solve x = b + P x on one component."""
        graph = self.graph
        rows: dict[int, dict[int, Any]] = {node: {} for node in nodes}
        known = dict.fromkeys(nodes, self._zero)
        for node, row in rows.items():
            for edge, chance in self._taken(node):
                step, target = graph.step[edge], graph.target[edge]
                if target in rows:
                    row[target] = row.get(target, ZERO) + chance * graph.scales[step]
                if gain := graph.rewards[step] if target in rows else self.worth(edge):
                    known[node] += gain * chance
        for node in reversed(self._eliminate(rows, known)):
            value = self._checked(sum((self.values[other] * share for other, share in rows[node].items()), known[node]))
            if self.values[node] is None or value != self.values[node]:
                self.values[node] = value
                self.changed.add(node)

    def _eliminate(self, rows: dict[int, dict[int, Any]], known: dict[int, Utility]) -> list[int]:
        """Leave each row with only the nodes that come later in the order returned. The cheapest goes first."""
        users: dict[int, set[int]] = {node: set() for node in rows}
        for node, row in rows.items():
            for other in row:
                users[other].add(node)
        order, queue = [], [(len(rows[node]) * len(users[node]), node) for node in rows]
        heapify(queue)
        while queue:
            cost, node = heappop(queue)
            if cost < (now := len(rows[node]) * len(users[node])):
                heappush(queue, (now, node))
                continue
            order.append(node)
            self._isolate(node, rows, known)
            for user in users[node] - {node}:
                row, factor = rows[user], rows[user].pop(node)
                known[user] = self._checked(known[user] + known[node] * factor)
                for other, share in rows[node].items():
                    row[other] = self._checked(row.get(other, ZERO) + share * factor)
                    users[other].add(user)
            for other in rows[node]:
                users[other].discard(node)
        return order

    def _isolate(self, node: int, rows: dict[int, dict[int, Any]], known: dict[int, Utility]) -> None:
        """Take a node out of its own equation."""
        if node not in rows[node]:
            return
        if leaves := 1 - rows[node].pop(node):
            known[node] /= leaves
            rows[node] = {other: share / leaves for other, share in rows[node].items()}
        else:  # play never ends, and `cells` refuses the game unless that has a worth
            known[node] = self._zero if (worth := self.endless(node)) is None else worth
