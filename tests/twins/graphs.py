"""Attractors straight from the definition."""


def attractor(graph, resisting, goals=()):
    """Add nodes until none can be added. A target that is not a node counts as reached."""
    found = set(goals)
    while more := {
        node
        for node, targets in graph.items()
        if node not in found and (all if node in resisting else any)(to in found or to not in graph for to in targets)
    }:
        found |= more
    return found
