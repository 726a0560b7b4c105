"""The proof that best play makes progress.

Values that no move improves on are not yet the values of a game with loops: waiting for ever is "worth" a win, yet
never collects it. Each side must be able, by best moves alone, either to leave or to stay where endless play pays it
no less than it was promised.
"""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from parlour.exact.graphs import Attractor, Successors, loops, shortest_cycle, trap
from parlour.exact.numbers import Rational
from parlour.solver.turn_based.arena import Arena


class Cause(Enum):
    """Why a loop has no value."""

    UNDECLARED = auto()
    """It can go on for ever, and the rules do not say what that is worth."""
    OSCILLATES = auto()
    """It can go on for ever with a total that never settles."""
    UNDEFINED = auto()
    """It may lead to an infinite gain, and may lead to an infinite loss."""


class NoLoopValueError(Exception):
    def __init__(self, cause: Cause, cycle: list[int]) -> None:
        self.cause, self.cycle = cause, cycle


def stalling_edges(
    arena: Arena, best: dict[int, list[int]], values: Sequence[Rational], sides: Sequence[int] = (1, -1)
) -> set[int]:
    """The best edges that a side must not keep taking. With these left out, any choice of best edges is optimal."""
    # A discount counts as a chance of leaving.
    onward = [target if factor == 1 else -1 for target, factor in zip(arena.target, arena.factor)]
    stalls: set[int] = set()
    for region in _end_components(arena, {node: [onward[edge] for edge in edges] for node, edges in best.items()}):
        unsettled = {node for node in region if not arena.declared[node] or _is_gamble(arena, node, values)}
        for side in sides:
            if unsafe := unsettled | {node for node in region if side * values[node] > 0}:
                rank, safe = _ranks(arena, region, side, unsafe)
                for node in (node for node in region if arena.side[node] == side):
                    # A move makes progress if it leaves, falls in rank, or stays within a safe trap.
                    highest = rank[node] if node in safe else rank[node] - 1
                    stalls.update(e for e in best[node] if onward[e] in region and rank[onward[e]] > highest)
    return stalls


def _is_gamble(arena: Arena, node: int, values: Sequence[Rational]) -> bool:
    """Whether chance changes the expected total here. Passing such a node for ever, the total never settles."""
    edges = () if arena.side[node] else arena.edges(node)
    return any(arena.reward[edge] + arena.onward(edge, values) != values[node] for edge in edges)


def _end_components(arena: Arena, best: Successors) -> Iterable[Successors]:
    """Disjoint regions, such that any play that goes on for ever ends up within one.

    Splitting to the end gives the maximal end components, but can take quadratic time. Stopping early is as sound,
    and only counts more moves as stalling.
    """
    pending = [(best, 8 + 20_000 // (len(best) + 1))]
    while pending:
        region, splits = pending.pop()
        for part in loops(trap(region, arena.side.__getitem__)):
            if len(part) == len(region) or not splits:
                yield part
            else:
                pending.append((part, splits - 1))


def _ranks(arena: Arena, region: Successors, side: int, unsafe: set[int]) -> tuple[dict[int, int], set[int]]:
    """Rank a region's nodes by how soon one side can force a chance of leaving it, or of reaching a safe trap.

    That is a set of safe nodes where the side can keep play, unless the opponent moves it to a lower rank. Return the
    ranks and the nodes of those traps, or raise if the side can do neither from some node.
    """
    attractor, safe = Attractor(region, lambda node: arena.side[node] == -side), set[int]()
    while rest := {node: targets for node, targets in region.items() if node not in attractor.rank}:
        within = {node: [target for target in rest[node] if target in rest] for node in rest if node not in unsafe}
        if not (kept := trap(within, lambda node: arena.side[node] == side)):
            # Show the user a short cycle through an unsafe node.
            part = loops(dict(sorted(rest.items())))[0]
            cycle = shortest_cycle(part, min(unsafe & part.keys(), key=lambda node: (arena.declared[node], node)))
            declared = all(arena.declared[node] for node in cycle)
            raise NoLoopValueError(Cause.OSCILLATES if declared else Cause.UNDECLARED, cycle)
        safe.update(kept)
        attractor.add(kept)
    return attractor.rank, safe
