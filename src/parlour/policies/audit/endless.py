"""Valuing play under rules, and showing the loop where a rule never ends the game."""

from collections.abc import Iterable

from parlour.base.errors import ParlourError, UnsolvedError
from parlour.base.progress import Progress
from parlour.exact.graphs import loops, shortest_cycle, trap
from parlour.exact.values import Infinite
from parlour.policies.audit.restriction import Restricted
from parlour.solver.turn_based.loops import endless_payoffs, loop_text
from parlour.solver.turn_based.valuation import Valuation, evaluate, require_finite

_NO_WORTH = "Change the rule, or say what endless play is worth with `@game(endless=v)`."
_NO_TOTAL = "Its total never settles on one value. Change the rule, or discount the loop."
_NO_BOUND = "Its total grows without bound. Change the rule, or discount the loop."


def value_under_rules(ruled: Restricted, progress: Progress) -> Valuation:
    """The valuation, whose start has a finite value."""
    graph = ruled.graph
    try:
        valuation = evaluate(graph, progress)
    except UnsolvedError as error:
        endless, nodes = endless_payoffs(graph), range(len(graph.owner))
        undeclared = _never_ends(ruled, {n: graph.edges(n) for n in nodes if endless(n) is None}, _NO_WORTH)
        raise undeclared or _never_ends(ruled, {n: graph.edges(n) for n in nodes}, _NO_TOTAL) or error from None
    if isinstance(value := valuation.value(0), Infinite):
        nodes_met, played = [graph.roots[0]], dict[int, Iterable[int]]()
        for node in nodes_met:
            if node >= 0 and node not in played and isinstance(valuation.values[node], type(value)):
                played[node] = edges = [valuation.played[node]] if graph.aim[node] else graph.edges(node)
                nodes_met += (graph.target[edge] for edge in edges)
        if unbounded := _never_ends(ruled, played, _NO_BOUND):
            raise unbounded
        require_finite(valuation)
    return valuation


def _never_ends(ruled: Restricted, edges: dict[int, Iterable[int]], advice: str) -> ParlourError | None:
    """The error for a loop along these edges that can go on for ever, if a rule has a part in one."""
    graph = ruled.graph
    # A discount counts as leaving.
    onward = {n: [graph.target[e] if abs(graph.scales[graph.step[e]]) == 1 else -1 for e in edges[n]] for n in edges}
    for part in loops(trap(onward, graph.aim.__getitem__)):
        members = sorted(part)
        if bound := [n for n in members if n in ruled.choices and ruled.choices[n].player in ruled.policies]:
            node = min(bound, key=lambda n: ruled.choices[n].player != ruled.player)
            policy = ruled.policies[ruled.choices[node].player]
            loop = loop_text(graph, shortest_cycle(part, node))
            problem = f"The rule {policy.name} may never end the game. Play can go round this loop for ever:"
            return policy.mistake(f"{problem}\n    {loop}\n{advice}", ruled.position(node))
    return None
