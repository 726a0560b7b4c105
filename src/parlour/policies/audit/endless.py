"""Valuing play under rules, and showing the loop where a rule never ends the game."""

from collections import defaultdict
from collections.abc import Iterable

from parlour.base.errors import ParlourError, UnsolvedError
from parlour.base.progress import Progress
from parlour.exact.components import components
from parlour.exact.linear import flatten
from parlour.exact.values import Infinite
from parlour.policies.audit.restriction import Restricted
from parlour.rules.graph import Graph
from parlour.solver.turn_based.loops import endless_worths, loop_text
from parlour.solver.turn_based.valuation import Valuation, evaluate, require_finite

Onward = dict[int, list[int]]
"""Some nodes, each with those among them that it can lead to."""

_NO_WORTH = "Change the rule, or say what endless play is worth with `@game(endless=v)`."
_NO_TOTAL = "Its total never settles on one value. Change the rule, or discount the loop."
_NO_BOUND = "Its total grows without bound. Change the rule, or discount the loop."


def value_under_rules(ruled: Restricted, progress: Progress) -> Valuation:
    """The valuation, whose start has a finite value."""
    graph = ruled.graph
    try:
        valuation = evaluate(graph, progress)
    except UnsolvedError as error:
        endless, nodes = endless_worths(graph), range(len(graph.owner))
        undeclared = _never_ends(ruled, {n: graph.edges(n) for n in nodes if endless(n) is None}, _NO_WORTH)
        raise undeclared or _never_ends(ruled, {n: graph.edges(n) for n in nodes}, _NO_TOTAL) or error from None
    if isinstance(value := valuation.value(0), Infinite):
        nodes_met, course = [graph.roots[0]], dict[int, Iterable[int]]()
        for node in nodes_met:
            if node >= 0 and node not in course and isinstance(valuation.values[node], type(value)):
                course[node] = edges = [valuation.played[node]] if graph.aim[node] else graph.edges(node)
                nodes_met += (graph.target[edge] for edge in edges)
        if unbounded := _never_ends(ruled, course, _NO_BOUND):
            raise unbounded
        require_finite(valuation)
    return valuation


def _never_ends(ruled: Restricted, edges: dict[int, Iterable[int]], advice: str) -> ParlourError | None:
    """The error for a loop along these edges that can go on for ever, if a rule has a part in one."""
    trap = _trap(ruled.graph, edges)
    nodes = list(trap)
    places = {node: place for place, node in enumerate(nodes)}
    order, loops = components(*flatten([places[to] for to in trap[node]] for node in nodes))
    for start, stop in loops:
        members = sorted(nodes[place] for place in order[start:stop])
        if bound := [n for n in members if n in ruled.choices and ruled.choices[n].player in ruled.policies]:
            node = min(bound, key=lambda n: ruled.choices[n].player != ruled.player)
            policy = ruled.policies[ruled.choices[node].player]
            loop = loop_text(ruled.graph, _cycle(trap, node))
            problem = f"The rule {policy.name} may never end the game. Play can go round this loop for ever:"
            return policy.mistake(f"{problem}\n    {loop}\n{advice}", ruled.position(node))
    return None


def _trap(graph: Graph, edges: dict[int, Iterable[int]]) -> Onward:
    """The nodes among which the players can keep play for ever, whatever chance does. A discount counts as leaving."""
    onward: Onward = {}
    sources, spare = defaultdict(list), {}
    for node, its_edges in edges.items():
        kept = (edge for edge in its_edges if abs(graph.scales[graph.step[edge]]) == 1)
        onward[node] = targets = [graph.target[edge] for edge in kept if graph.target[edge] in edges]
        spare[node] = len(targets) if graph.aim[node] else int(len(targets) == len(graph.edges(node)))
        for target in targets:
            sources[target].append(node)
    lost = [node for node in onward if not spare[node]]
    for node in lost:
        for source in sources[node]:
            spare[source] -= 1
            if not spare[source]:
                lost.append(source)
    return {node: [to for to in targets if spare[to] > 0] for node, targets in onward.items() if spare[node] > 0}


def _cycle(trap: Onward, start: int) -> list[int]:
    """A shortest cycle through a node that lies on one."""
    parents: dict[int, int] = {}
    queue = [start]
    for node in queue:
        for target in trap[node]:
            if target not in parents:
                parents[target] = node
                queue.append(target)
    cycle = [parents[start]]
    while cycle[-1] != start:
        cycle.append(parents[cycle[-1]])
    return cycle[::-1]
