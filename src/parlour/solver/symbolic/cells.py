"""Splitting the domain into cells, on each of which the same moves are best at every node.

Solve at a sample, and value that strategy as functions. No move gains on it until some margin changes sign. That is a
proof where play must end, since a player who keeps giving up a margin loses without bound. Where best moves can go
round for ever, the margins against the worth of endless play must keep their signs too.
"""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from parlour.base.errors import LimitError
from parlour.base.progress import Progress
from parlour.exact.algebraic import Point, between
from parlour.exact.components import components
from parlour.exact.functions import RationalFunction
from parlour.exact.roots import roots_between
from parlour.exact.values import Infinite, Utility, shares
from parlour.solver.symbolic.chains import Chain
from parlour.solver.symbolic.family import Family, worth_at
from parlour.solver.turn_based.loops import refusal
from parlour.solver.turn_based.valuation import Valuation

MOST_CELLS = 2000


@dataclass(frozen=True)
class Cell:
    low: Point
    high: Point
    sample: Fraction
    value: Utility
    play: bytes
    """The best edges that best play can come to."""


class Splitter:
    def __init__(self, family: Family, progress: Progress) -> None:
        self.family, self.graph, self.progress = family, family.graph, progress
        self.chain = Chain(family, progress)
        self.choices = [node for node, aim in enumerate(self.graph.aim) if aim and len(self.graph.edges(node)) > 1]
        self._margins: dict[int, list[Any]] = {}
        """For each choice, how far each edge's worth is from the node's, for its player."""
        self._tried = 0

    def split(self, low: Point, high: Point) -> list[Cell]:
        """The cells of an interval of the domain, in order."""
        cells, pending = [], [(low, high)]
        while pending:
            low, high = pending.pop()
            self._count()
            sample = between(low, high)
            if cell := self._cell(sample, low, high):
                cells.append(cell)
            start, stop = (cell.low, cell.high) if cell else (sample, sample)
            pending += [gap for gap in [(stop, high), (low, start)] if gap[0] != gap[1]]
        return sorted(cells, key=lambda cell: cell.sample)

    def _count(self) -> None:
        self.progress("Finding breakpoints", self._tried, None)
        self._tried += 1
        if self._tried > MOST_CELLS:
            name = self.family.name
            raise LimitError(
                f"The best moves change at more than {MOST_CELLS:,} values of {name}. "
                f"Make the game smaller, or sweep over values of {name}."
            )

    def _cell(self, sample: Fraction, low: Point, high: Point) -> Cell | None:
        """The cell around a sample, or None if the sample is itself a breakpoint."""
        valuation = self.family.solved_at(sample, self.progress)
        for node in valuation.order:  # reading a value also settles the choice there
            if any(isinstance(share, Infinite) for share in shares(valuation.values[node])):
                raise refusal(self.graph, node, "This position has an infinite value, which rules out a symbol.")
        self.chain.follow(valuation.played[:])
        self._measure()
        margins = [margin for node in self.choices for margin in self._margins[node]]
        for margin in dict.fromkeys([*margins, *self._against_endless()]):
            self.chain.beat()
            if type(margin) is RationalFunction and margin:
                if not margin(sample):
                    return None
                for root in roots_between(margin.numerator, low, high):
                    low, high = (max(low, root), high) if root < sample else (low, min(high, root))
        root = self.graph.roots[0]
        if worth_at(self.chain.values[root], sample) != valuation.values[root]:
            raise refusal(self.graph, root, _ENDLESS)
        return Cell(low, high, sample, self.chain.values[root], self._play(valuation))

    def _measure(self) -> None:
        chain, graph = self.chain, self.graph
        for node in self.choices:
            if node in chain.changed or chain.leads_to_change(node):
                chain.beat()
                player = graph.owner[node] if graph.players else 0
                own = shares(chain.values[node])[player]
                self._margins[node] = [shares(chain.worth(edge))[player] - own for edge in graph.edges(node)]

    def _level(self, node: int) -> list[int]:
        """The edges of a node that give nothing up."""
        edges = self.graph.edges(node)
        margins = self._margins.get(node, [0] * len(edges))
        return [edge for edge, margin in zip(edges, margins) if not margin]

    def _play(self, valuation: Valuation) -> bytes:
        taken, pending = bytearray(len(self.graph.target)), [self.graph.roots[0]]
        seen = {-1, *pending}
        while pending:
            for edge in self._level(pending.pop()):
                if edge not in valuation.stalls:
                    taken[edge] = 1
                    if (target := self.graph.target[edge]) not in seen:
                        seen.add(target)
                        pending.append(target)
        return bytes(taken)

    def _against_endless(self) -> Iterator[Any]:
        """The margins between going round for ever and playing on."""
        graph = self.graph
        for node, edges in self._circling().items():
            worth = self.chain.endless(node)
            if worth is None or (graph.players and node in self._margins):
                raise refusal(graph, node, _ENDLESS)
            for edge in edges:
                reward, scale = graph.rewards[graph.step[edge]], graph.scales[graph.step[edge]]
                if self.chain.endless(graph.target[edge]) != worth or reward + worth * scale != worth:
                    raise refusal(graph, node, _ENDLESS)
            yield from (value - share for value, share in zip(shares(self.chain.values[node]), shares(worth)))

    def _circling(self) -> dict[int, list[int]]:
        """The nodes and edges on which play can stay for ever, undiscounted, with nobody giving anything up."""
        graph, chain = self.graph, self.chain
        whole = [scale in (1, -1) for scale in graph.scales]
        group = {node: start for start, stop in chain.loops for node in chain.order[start:stop]}
        kept = {node: self._level(node) for node in group}
        while kept:
            chain.beat()
            inner = {}
            for node in group:
                edges = [e for e in kept[node] if whole[graph.step[e]] and group.get(graph.target[e]) == group[node]]
                if edges and (graph.aim[node] or edges == kept[node]):
                    inner[node] = edges
            if inner == kept:
                break
            kept = self._trapped(inner)
            group = self._groups(kept)
        return kept

    def _trapped(self, kept: dict[int, list[int]]) -> dict[int, list[int]]:
        """Drop the edges that leave these nodes, and then each node that cannot be sure to stay among the rest."""
        sources: dict[int, list[tuple[int, int]]] = {}
        for node, edges in kept.items():
            for edge in edges:
                sources.setdefault(self.graph.target[edge], []).append((node, edge))
        gone = [target for target in sources if target not in kept]
        while gone:
            for node, edge in sources.get(gone.pop(), ()):
                if node in kept:
                    kept[node].remove(edge)
                    if not (kept[node] and self.graph.aim[node]):
                        del kept[node]
                        gone.append(node)
        return kept

    def _groups(self, kept: dict[int, list[int]]) -> dict[int, int]:
        """For each node on a loop of these edges, a number for its loop."""
        nodes, first, targets = list(kept), array("i", [0]), array("i")
        places = {node: place for place, node in enumerate(nodes)}
        for edges in kept.values():
            targets.extend(places.get(self.graph.target[edge], -1) for edge in edges)
            first.append(len(targets))
        order, loops = components(first, targets) if kept else (first, [])
        return {nodes[place]: start for start, stop in loops for place in order[start:stop]}


_ENDLESS = (
    "Best play can go round a loop here for ever. With a symbol, such a loop must collect nothing and have one "
    "`endless` worth throughout; with a payoff for each player, it must also hold no choice."
)
