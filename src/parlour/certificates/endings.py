"""The second half of the proof: nobody's promised value can be put off for ever. docs/certificates.md argues it."""

from collections import defaultdict
from collections.abc import Iterable

from parlour.base.progress import Progress
from parlour.certificates.files import RejectedError, Shares
from parlour.certificates.walking import Node, edge_value
from parlour.rules.games import Game

Vertex = tuple[Node, int]
"""A node, with 1 if the side that follows the certificate wants its number high, or -1 if low."""


def check_endings(nodes: list[Node], players: int, progress: Progress) -> None:
    endless = _endless_payoffs(nodes, players)
    for share in range(players or 1):
        trap = _EndComponents(nodes, share, progress)
        unsafe = [vertex for vertex in trap.onward if _is_unsafe(vertex, share, endless[vertex[0].position.game])]
        while doomed := trap.onward.keys() - trap.leading_to(unsafe):
            progress("Checking endless play", 0, None)
            trap.remove(doomed)
        if trap.onward:
            position = next(vertex for vertex in unsafe if vertex in trap.onward)[0].position
            outcome = "the rules do not say what that is worth"
            if endless[position.game] is not None:
                outcome = "that does not pay the value claimed"
            raise RejectedError(f"The strategy lets play stall here for ever, and {outcome}.", repr(position))


def _is_unsafe(vertex: Vertex, share: int, endless: Shares | None) -> bool:
    """Whether passing here for ever might pay the side less than it was promised."""
    node, side = vertex
    if endless is None or node.replies or side * node.value[share] > side * endless[share]:
        return True
    return not node.aim and any(edge_value(edge)[share] != node.value[share] for edge in node.edges)


class _EndComponents:
    """The vertices among which the opponent can keep play for ever, by moves that lose nothing."""

    def __init__(self, nodes: list[Node], share: int, progress: Progress) -> None:
        self.onward: dict[Vertex, int] = {}  # how many more of its edges must leave before a vertex does
        self.sources: dict[Vertex, list[Vertex]] = defaultdict(list)
        for done, node in enumerate(nodes):
            if not done % 256:
                progress("Checking endless play", done, len(nodes))
            self._add((node, 1), share)
            self._add((node, -1), share)
        self.remove([vertex for vertex, spare in self.onward.items() if not spare])

    def _add(self, vertex: Vertex, share: int) -> None:
        node, side = vertex
        free = node.aim == -side and node.share == share
        if node.replies:  # as if the opponent picked both moves, which can only enlarge the trap
            free, edges = True, node.edges
        elif free:
            edges = [edge for edge in node.edges if edge_value(edge)[share] == node.value[share]]
        else:
            edges = node.edges if node.played is None else [node.played]
        # A discount is a chance that play ends.
        targets = [(e.target, side if e.scale > 0 else -side) for e in edges if e.target and abs(e.scale) == 1]
        self.onward[vertex] = len(targets) if free else int(len(targets) == len(edges))
        for target in targets if self.onward[vertex] else ():
            self.sources[target].append(vertex)

    def remove(self, vertices: Iterable[Vertex]) -> None:
        """Take these out, and then every vertex that cannot stay without them."""
        gone = list(vertices)
        for vertex in gone:
            del self.onward[vertex]
        for vertex in gone:
            for source in self.sources.pop(vertex, ()):
                if source in self.onward:
                    self.onward[source] -= 1
                    if not self.onward[source]:
                        del self.onward[source]
                        gone.append(source)

    def leading_to(self, goals: list[Vertex]) -> set[Vertex]:
        queue = [vertex for vertex in goals if vertex in self.onward]
        found = set(queue)
        for vertex in queue:
            for source in self.sources[vertex]:
                if source in self.onward and source not in found:
                    found.add(source)
                    queue.append(source)
        return found


def _endless_payoffs(nodes: list[Node], players: int) -> dict[Game, Shares | None]:
    """A function that does not say takes what the others agree on, unless a change of seats makes that unclear."""
    values: dict[Game, Shares | None] = {}
    for game in {node.position.game for node in nodes}:
        said = game.endless
        values[game] = None if said is None else tuple(said) if isinstance(said, tuple) else (said,) * (players or 1)
    declared = {said for said in values.values() if said is not None}
    if len(declared) != 1:
        return values
    (shared,) = declared
    handovers = (
        edge.reward[0]
        for node in nodes
        for edge in node.edges
        if edge.target and edge.scale < 0 and edge.target.position.game is not node.position.game
    )
    return dict.fromkeys(values, shared) if all(reward == 2 * shared[0] for reward in handovers) else values
