"""The proof that best play makes progress.

Values that no move improves on are not yet the values of a game with loops: waiting for ever is "worth" a win, yet
never collects it. Each side must be able, by best moves alone, either to leave or to stay where endless play pays it
no less than it was promised.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from itertools import count

from parlour.exact.components import components
from parlour.exact.linear import flatten
from parlour.exact.numbers import Rational
from parlour.solver.turn_based.arena import Arena

Edges = dict[int, list[int]]
"""Some nodes of an arena, each with the edges that best play may take."""


class Flaw(Enum):
    """Why a loop has no value."""

    UNDECLARED = auto()
    """It can go on for ever, and the rules do not say what that is worth."""
    SWINGS = auto()
    """It can go on for ever with a total that never settles."""
    UNDEFINED = auto()
    """It may lead to an infinite gain, and may lead to an infinite loss."""


class UnsettledError(Exception):
    def __init__(self, flaw: Flaw, cycle: list[int]) -> None:
        self.flaw, self.cycle = flaw, cycle


def stalling_edges(arena: Arena, best: Edges, values: Sequence[Rational]) -> set[int]:
    """The best edges that a side must not keep taking. With these left out, any choice of best edges is optimal."""
    stalls: set[int] = set()
    for region in _regions(arena, best):
        restless = {node for node in region if not arena.declared[node] or _is_gamble(arena, node, values)}
        for side in (1, -1):
            unsafe = restless | {node for node in region if side * values[node] > 0}
            if not unsafe:
                continue
            ranks = _Escape(arena, region, side, unsafe)
            if trap := region.keys() - ranks.rank.keys():
                cycle = _cycle(arena, {node: region[node] for node in sorted(trap)}, unsafe)
                declared = all(arena.declared[node] for node in cycle)
                raise UnsettledError(Flaw.SWINGS if declared else Flaw.UNDECLARED, cycle)
            mine = (node for node in region if arena.side[node] == side)
            stalls.update(edge for node in mine for edge in region[node] if not ranks.progresses(node, edge))
    return stalls


def _is_gamble(arena: Arena, node: int, values: Sequence[Rational]) -> bool:
    """Whether chance changes the expected total here. Passing such a node for ever, the total never settles."""
    edges = () if arena.side[node] else arena.edges(node)
    return any(arena.reward[edge] + arena.onward(edge, values) != values[node] for edge in edges)


def _stays(arena: Arena, edge: int, nodes: Edges | set[int]) -> bool:
    """Whether an edge keeps play among these nodes. A discount counts as a chance of leaving."""
    return arena.target[edge] in nodes and arena.factor[edge] == 1


def _incoming(arena: Arena, region: Edges) -> dict[int, list[int]]:
    """For each node, the source of every edge that stays in the region and leads to it."""
    sources = defaultdict(list)
    for node, edges in region.items():
        for edge in edges:
            if _stays(arena, edge, region):
                sources[arena.target[edge]].append(node)
    return sources


def _kept(arena: Arena, region: Edges, sides: tuple[int, ...]) -> Edges:
    """The largest part of a region in which these sides can keep play for ever, whatever the rest do."""
    spare = {}
    for node, edges in region.items():
        staying = sum(_stays(arena, edge, region) for edge in edges)
        spare[node] = staying if arena.side[node] in sides else int(staying == len(edges))
    lost = [node for node in region if not spare[node]]
    sources = _incoming(arena, region)
    for node in lost:
        for source in sources[node]:
            spare[source] -= 1
            if not spare[source]:
                lost.append(source)
    return {node: edges for node, edges in region.items() if spare[node] > 0}


def _loops(arena: Arena, region: Edges) -> list[Edges]:
    """The strongly connected parts of a region, each after those it leads to."""
    nodes = list(region)
    place = {node: i for i, node in enumerate(nodes)}
    rows = ([place[arena.target[edge]] for edge in region[node] if _stays(arena, edge, region)] for node in nodes)
    order, spans = components(*flatten(rows))
    return [{nodes[i]: region[nodes[i]] for i in order[start:stop]} for start, stop in spans]


def _regions(arena: Arena, best: Edges) -> Iterable[Edges]:
    """Disjoint regions, such that any play that goes on for ever ends up within one.

    Splitting to the end gives the maximal end components, but can take quadratic time. Stopping early is as sound,
    and only counts more moves as stalling.
    """
    pending = [(best, 8 + 20_000 // (len(best) + 1))]
    while pending:
        region, splits = pending.pop()
        kept = _kept(arena, region, (1, -1))
        for part in _loops(arena, kept) if kept else []:
            if len(part) == len(region) or not splits:
                yield part
            else:
                pending.append((part, splits - 1))


class _Escape:
    """Ranks a region's nodes by how soon one side can force a chance of leaving it, or of reaching a haven.

    A haven is a set of safe nodes where the side can keep play, unless the opponent moves it to a lower rank.
    """

    def __init__(self, arena: Arena, region: Edges, side: int, unsafe: set[int]) -> None:
        self.arena, self.region = arena, region
        self.rank: dict[int, int] = {}
        self.havens: set[int] = set()
        sources = _incoming(arena, region)
        # The opponent's nodes wait for all their edges, and the others for one.
        waiting = {}
        for node, edges in region.items():
            staying = sum(_stays(arena, edge, region) for edge in edges)
            waiting[node] = staying if arena.side[node] == -side else int(staying == len(edges))
        level = [node for node in region if not waiting[node]]
        for rank in count():
            if not level:
                open_nodes = [node for node in region if node not in self.rank]
                left = set(open_nodes)
                safe = {n: [e for e in region[n] if _stays(arena, e, left)] for n in open_nodes if n not in unsafe}
                level = list(_kept(arena, safe, (side,)))
                if not level:
                    return
                self.havens.add(rank)
            self.rank.update(dict.fromkeys(level, rank))
            reached = [source for node in level for source in sources[node] if source not in self.rank]
            level = []
            for source in reached:
                waiting[source] -= 1
                if not waiting[source]:
                    level.append(source)

    def progresses(self, node: int, edge: int) -> bool:
        if not _stays(self.arena, edge, self.region):
            return True
        here, there = self.rank[node], self.rank[self.arena.target[edge]]
        return there < here or (there == here and here in self.havens)


def _cycle(arena: Arena, trap: Edges, unsafe: set[int]) -> list[int]:
    """A short cycle through an unsafe node of a trap, to show the user."""
    part = _loops(arena, trap)[0]
    start = min(unsafe & part.keys(), key=lambda node: (arena.declared[node], node))
    parents: dict[int, int] = {}
    queue = [start]
    for node in queue:
        for edge in part[node]:
            if _stays(arena, edge, part) and arena.target[edge] not in parents:
                parents[arena.target[edge]] = node
                queue.append(arena.target[edge])
    cycle = [parents[start]]
    while cycle[-1] != start:
        cycle.append(parents[cycle[-1]])
    return cycle[::-1]
