from itertools import pairwise
from random import Random

from twins.brute_force import closure
from twins.graphs import attractor

from parlour.exact.graphs import Attractor, loops, shortest_cycle, trap


def random_graphs():
    """With exits, repeated edges, and nodes that have no edge."""
    for seed in range(200):
        rng = Random(seed)
        nodes = rng.sample(range(50), rng.randint(1, 12))
        targets = nodes * 3 + [-1, 99]
        graph = {node: rng.choices(targets, k=rng.choice([0, 1, 1, 2, 2, 2, 3])) for node in nodes}
        yield graph, {node for node in nodes if rng.random() < 0.6}, rng.choices(nodes, k=2)


def test_attractors_and_traps_against_the_definition():
    trapped = 0
    for graph, resisting, goals in random_graphs():
        found, expected = Attractor(graph, resisting.__contains__), attractor(graph, resisting)
        assert found.rank.keys() == expected
        assert trap(graph, resisting.__contains__) == {node: graph[node] for node in graph.keys() - expected}
        trapped += len(expected) < len(graph)
        found.add(goals)
        assert found.rank.keys() == attractor(graph, resisting, goals)
        for node in found.rank.keys() - set(goals):
            falls = (to not in graph or found.rank.get(to, 99) < found.rank[node] for to in graph[node])
            assert (all if node in resisting else any)(falls)
    assert 50 < trapped < 190


def test_loops_and_cycles_against_reachability():
    for graph, _, _ in random_graphs():
        beyond = {
            node: {far for near in targets for far in closure(near, lambda n, graph=graph: graph.get(n, ()))}
            for node, targets in graph.items()
        }
        expected = {frozenset(b for b in graph if b in beyond[a] and a in beyond[b]) for a in graph if a in beyond[a]}
        assert set(map(frozenset, loops(graph))) == expected
        for loop in loops(graph):
            start = min(loop)
            cycle = shortest_cycle(loop, start)
            assert cycle[0] == start
            assert all(b in graph[a] for a, b in pairwise([*cycle, start]))
            reached = {start}
            for _ in cycle[1:]:
                reached = {to for node in reached for to in graph.get(node, ())}
                assert start not in reached
