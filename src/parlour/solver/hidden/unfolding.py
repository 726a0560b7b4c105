"""From the rules to the tree of histories."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import deepcopy
from enum import Enum
from math import prod
from typing import Any, NamedTuple, TypeAlias

from parlour.base.errors import ParlourError, RulesError, UnsolvedError
from parlour.base.memory import uncollected
from parlour.base.progress import Progress, allow_interrupt
from parlour.exact.numbers import ONE, ZERO, Rational
from parlour.exact.values import Payoffs, Utility
from parlour.rules.brief import brief
from parlour.rules.exploration import explore
from parlour.rules.frozen import is_plain
from parlour.rules.graph import Graph
from parlour.rules.limits import limits_of
from parlour.rules.mistakes import last_users_line, mistake
from parlour.rules.positions import Position
from parlour.rules.recorder import CHANCE, EVERYTHING, LINK, Recorder
from parlour.rules.tree_sizes import TreeGuard
from parlour.rules.trees import expand, run_paths
from parlour.solver.cursor import as_key
from parlour.solver.hidden.histories import STRIDE, Everything, InformationSet, Node, Tree

_Labels: TypeAlias = tuple[object, ...]
_Trail: TypeAlias = "tuple[_Trail, _Labels] | None"


class _Call(NamedTuple):
    """What play has brought with it into a call."""

    position: Position
    trail: "_Trail"
    """The trail before the last call and the labels within that call, or None at the start."""
    collected: Utility
    scale: Rational
    swapped: bool
    """Whether the players have changed seats, which makes the scale negative."""

    def everything(self, so_far: _Labels) -> Everything:
        calls, trail = [so_far], self.trail
        while trail:
            trail, labels = trail
            calls.append(labels)
        return Everything(tuple(as_key(label) for labels in reversed(calls) for label in labels))


def unfold(graph: Graph, max_states: int, progress: Progress) -> Tree:
    """Every history of a game. A `key` promises equal values and not equal secrets, so it is not used."""
    if graph.has_key():
        graph = explore(graph.position(0), max_states, progress, keyed=False)
    guard = TreeGuard(limits_of(max_states))
    with uncollected():
        tree = _Unfolder(graph, guard).grow(progress)
    _require_steady_sights(tree, guard.paths)
    return tree


def _require_steady_sights(tree: Tree, paths: int) -> None:
    """An object that is made afresh on each path, and equals only itself, would tell every history apart."""
    unsure = [decision for decision in tree.decisions if not _is_steady(decision.sees)]
    calls = {id(decision.nodes[0].position): decision.nodes[0].position for decision in unsure}
    again = {fork.sees for position in calls.values() for fork in expand(position, paths)}
    if lost := next((decision for decision in unsure if decision.sees not in again), None):
        problem = (
            f"Player {lost.player} sees {lost}, which is not equal to what they see when the rules run again. "
            "In `sees`, use numbers, strings, lists, sets, dicts or a frozen dataclass."
        )
        raise mistake(problem, lost.nodes[0].position, None, lost.nodes[0].so_far)


def _is_steady(sees: Hashable) -> bool:
    """Whether it is sure to be equal from one run of the rules to the next, or has no need to be."""
    if is_plain(sees) or isinstance(sees, int | str | Everything | Enum):
        return True
    return isinstance(sees, tuple | frozenset) and all(map(_is_steady, sees))


def _count_histories(graph: Graph, limit: int) -> int:
    """The size of the tree, or some number past the limit. A loop is refused."""
    first, target, owner = graph.first, graph.target, graph.owner
    # An ending's target is -1, which finds the extra size at the end. A size of -1 marks the calls on the path.
    sizes, stack = [0] * len(owner) + [1], [0]
    while stack:
        nodes = graph.nodes(stack[-1])
        if sizes[root := nodes[-1]] == 0:
            sizes[root] = -1
            start = nodes.start
            calls = [node for node in target[first[start] : first[root + 1]] if 0 <= node < start or node >= root]
            if loop := [call for call in calls if sizes[call] < 0]:
                raise UnsolvedError(
                    f"This game has hidden information (`sees`) and a loop: play can return to "
                    f"{graph.position(graph.holder(loop[0]))!r}. Count the rounds in a parameter, and stop at a last."
                )
            stack += [graph.holder(call) for call in calls if not sizes[call]]
            continue
        stack.pop()
        if sizes[root] < 0:
            for node in nodes:
                size = int(owner[node] != LINK)
                for child in target[first[node] : first[node + 1]]:
                    size += sizes[child]
                sizes[node] = size
            if sizes[root] > limit:
                return sizes[root]
    return sizes[graph.roots[0]]


class _Unfolder:
    """It walks the graph breadth first. A node of the graph is a `fork`, and may stand for many histories."""

    def __init__(self, graph: Graph, guard: TreeGuard) -> None:
        self.graph, self.paths, self.guard = graph, guard.paths, guard
        self.labels: list[Any] = list(graph.labels or [None] * len(graph.owner))
        self.sights: list[Any] = list(graph.sights or self.labels)
        self.positions = dict(zip(graph.roots, graph.positions()))
        self.nothing: Utility = Payoffs([ZERO] * graph.players) if graph.players else ZERO
        self.chances: dict[object, list[Rational]] = {}
        self.nodes: list[Node] = []
        self.decisions: dict[tuple[int, Hashable], InformationSet] = {}
        self.moves = self.labels_kept = 0
        self.waiting: deque[tuple[Node, int, _Call, _Labels]] = deque()

    def grow(self, progress: Progress) -> Tree:
        graph, nodes, waiting = self.graph, self.nodes, self.waiting
        owners, first, targets, steps, rewards = graph.owner, graph.first, graph.target, graph.step, graph.rewards
        self.guard.check(histories := _count_histories(graph, 2**62))
        self.call(graph.roots[0], 0, _Call(graph.position(0), None, self.nothing, ONE, False), ())
        due = STRIDE
        while waiting:
            node, fork, call, so_far = waiting.popleft()
            labels, owner = self.labels[fork] or self.label(fork), owners[fork]
            position, _, collected, scale, swapped = call
            lines: Iterable[tuple[Node, Sequence[int]]]
            if owner >= 0:
                lines = [(node, self.decide(node, owner ^ swapped, self.sights[fork], labels, call, so_far))]
            elif owner == CHANCE:
                node.labels, node.chances = labels, self.chances_at(fork)
                lines = [(node, range(len(labels)))]
            else:
                lines = self.split(node, fork, call, so_far)
            bare, start = collected is self.nothing and scale is ONE, first[fork]
            for parent, order in lines:
                for index in order:
                    target = targets[edge := start + index]
                    if target < 0 and bare:
                        child = Node(len(nodes), position, (), None, (), [], (), rewards[steps[edge]], False, False)
                        nodes.append(child)
                    elif target < 0 or target in self.positions:
                        child = self.call(target, steps[edge], call, (*so_far, labels[index]))
                    else:
                        child = Node(len(nodes), position, (), None, (), [], (), ZERO, False, swapped)
                        nodes.append(child)
                        waiting.append((child, target, call, (*so_far, labels[index])))
                    parent.children.append(child)
            if len(nodes) > due:
                due += STRIDE
                allow_interrupt()
                self.guard.check(max(histories, len(nodes)), self.moves, self.labels_kept)
                progress("Unfolding", len(nodes), None)
        self.guard.check(len(nodes), self.moves, self.labels_kept)
        return Tree(nodes, list(self.decisions.values()))

    def new(self, position: Position, swapped: bool, payoff: Utility = ZERO) -> Node:
        self.nodes.append(node := Node(len(self.nodes), position, (), None, (), [], (), payoff, False, swapped))
        return node

    def call(self, fork: int, step: int, caller: _Call, so_far: _Labels) -> Node:
        """The node that a call returns to, after any further calls that pick nothing."""
        graph, (position, trail, collected, scale, swapped) = self.graph, caller
        while True:
            if reward := graph.rewards[step]:
                collected = collected + reward * scale
            if fork < 0:
                return self.new(position, swapped, collected)
            if graph.scales[step] != 1:
                scale *= graph.scales[step]
                swapped = scale < 0
            position = self.positions[fork]
            if graph.owner[fork] != LINK:
                break
            fork, step = graph.target[graph.first[fork]], graph.step[graph.first[fork]]
        node = self.new(position, swapped)
        self.waiting.append((node, fork, _Call(position, (trail, so_far), collected, scale, swapped), ()))
        return node

    def label(self, fork: int) -> Any:
        """The labels of a fork that was explored without them. Its position is run again."""
        number = self.graph.holder(fork)
        for node, again in zip(self.graph.nodes(number), expand(self.graph.position(number), self.paths)):
            self.labels[node], self.sights[node] = again.labels, again.sees
        return self.labels[fork]

    def chances_at(self, fork: int) -> list[Rational]:
        if (odds := self.graph.odds[fork] or len(self.labels[fork])) not in self.chances:
            self.chances[odds] = self.graph.chances(fork)
        return self.chances[odds]

    def split(self, node: Node, fork: int, call: _Call, so_far: _Labels) -> Iterator[tuple[Node, Sequence[int]]]:
        """Make a `together` into one blind decision after another. Give each node of the last, with its branches."""
        labels, shape, node.together = self.labels[fork], self.graph.odds[fork] or (), True
        level = [(node, 0)]
        for place, count in enumerate(shape):
            run, onward = prod(shape[place + 1 :]), list[tuple[Node, int]]()
            moves = [joint[place] for joint in labels[: count * run : run]]
            for parent, first in level:
                order = self.decide(parent, place ^ call.swapped, EVERYTHING, moves, call, so_far)
                branches = [first + index * run for index in order]
                if place == len(shape) - 1:
                    yield parent, branches
                else:
                    parent.children += [self.new(call.position, call.swapped) for _ in branches]
                    onward += zip(parent.children, branches)
            level = onward

    def decide(
        self, node: Node, player: int, sees: Hashable, labels: Sequence[object], call: _Call, so_far: _Labels
    ) -> Sequence[int]:
        """Put a node in its decision, and return where each of the decision's moves is among the labels."""
        if sees is EVERYTHING:
            sees = call.everything(so_far)
            self.labels_kept += len(sees.history)
        self.labels_kept += len(so_far)
        decision = self.decisions.get((player, sees))
        node.labels, node.so_far = labels, so_far
        if decision is not None and is_plain(moves := tuple(labels)) and moves == decision.moves:
            node.decision = decision
            decision.nodes.append(node)
            return range(len(moves))
        places: dict[Hashable, int] = {}
        for index, label in enumerate(labels):
            twin = labels[places.setdefault(as_key(label), index)]
            if twin is not label and isinstance(twin, bool) != isinstance(label, bool):
                problem = f"The moves {twin} and {label} are equal, so with `sees` they would be one move. Rename one."
                raise mistake(problem, call.position, None, so_far)
        if decision is None:
            decision = self.decisions[player, sees] = InformationSet(player, sees, tuple(places), [node])
            node.decision, self.moves = decision, self.moves + len(places)
            return list(places.values())
        node.decision = decision
        decision.nodes.append(node)
        if places.keys() != set(decision.moves):
            raise self.other_moves(decision, node)
        return [places[move] for move in decision.moves]

    def other_moves(self, decision: InformationSet, node: Node) -> ParlourError:
        """The rules are run again as far as the node, to find its line."""
        problem = (
            f"Player {decision.player} sees {decision} here, with the moves {brief(node.labels)}, and sees the same "
            f"in {decision.nodes[0]}, with the moves {brief(decision.nodes[0].labels)}. Choices with equal `sees` are "
            "one decision, so they need the same moves. Add to `sees` whatever tells them apart."
        )
        left = list(reversed(node.so_far))

        def replay(*_: object) -> object:
            if not left:
                raise RulesError(problem)
            label = left.pop()
            return deepcopy(label) if type(label) in (list, set, dict) else label

        recorder = Recorder(self.paths)
        recorder.decider = replay
        where = None
        try:
            run_paths(node.position, recorder)
        except RulesError as error:
            where = last_users_line(error.__cause__ or error, node.position.game.code.co_filename)
        return mistake(problem, node.position, where, node.so_far)
