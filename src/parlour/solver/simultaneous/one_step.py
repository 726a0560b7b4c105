"""Proving lower bounds on a loop by looking one step ahead, which needs no linear system.

If the maximiser can keep the expected bound from falling at any step, it secures the bound wherever play ends. Play
that passes for ever through steps where the bound rises gains without limit. That leaves endless play along steps
that only keep the bound, and `stalling` shows that this can be avoided, or pays enough.
"""

from collections.abc import Sequence

from parlour.exact.numbers import Rational
from parlour.exact.values import mean
from parlour.solver.turn_based.arena import Arena
from parlour.solver.turn_based.stalling import NoLoopValueError, stalling_edges
from parlour.solver.turn_based.strategy_improvement import ArenaSolution


def secured(arena: Arena, bounds: Sequence[Rational]) -> ArenaSolution | None:
    """The bounds, with the maximiser's edges that secure them, or None if one step does not prove them."""
    steps = zip(arena.target, arena.reward, arena.factor)
    ahead = [reward if target < 0 else reward + factor * bounds[target] for target, reward, factor in steps]
    best: dict[int, list[int]] = {}
    level: dict[int, list[int]] = {}
    for node, (side, bound) in enumerate(zip(arena.side, bounds, strict=True)):
        edges = arena.edges(node)
        worths = ahead[edges.start : edges.stop]
        worth = (
            max(worths) if side > 0 else min(worths) if side else mean(worths, arena.chance[edges.start : edges.stop])
        )
        if worth < bound:
            return None
        if worth == bound:
            level[node] = [edge for edge in edges if not side or ahead[edge] == bound]
        if side > 0:
            best[node] = level.get(node) or [edge for edge in edges if ahead[edge] > bound]
    try:
        stalls = stalling_edges(arena, level, bounds, sides=(1,))
    except NoLoopValueError:
        return None
    return ArenaSolution(bounds, {node: [e for e in edges if e not in stalls] for node, edges in best.items()}, stalls)
