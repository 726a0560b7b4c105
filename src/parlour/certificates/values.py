"""The first half of the proof: each value follows from the next ones, and no move beats the one played."""

from collections import Counter

from parlour.base.progress import Progress
from parlour.certificates.files import RejectedError, Shares
from parlour.certificates.walking import Node, edge_value
from parlour.exact.digits import shortened
from parlour.exact.numbers import ZERO


def check_values(trees: list[list[Node]], progress: Progress) -> None:
    """It also gives a value to each node within a position."""
    faults: dict[Node, str] = {}
    suspects = Counter[Node | None]()
    for done, tree in enumerate(trees):
        if not done % 64:
            progress("Checking values", done, len(trees))
        if fault := _fault(tree):
            faults[tree[0]] = fault
            suspects.update({tree[0]} | {edge.target for node in tree for edge in node.edges})
    if faults:
        # One wrong value also upsets each position that leads to it, so name the one that most faults share.
        root = max(faults, key=suspects.__getitem__)
        raise RejectedError(faults[root], repr(root.position))


def _fault(tree: list[Node]) -> str | None:
    for node in reversed(tree):
        values = list(map(edge_value, node.edges))
        if node.played is None:
            value = tuple(sum((e.chance * x for e, x in zip(node.edges, shares)), ZERO) for shares in zip(*values))
        else:
            value = edge_value(node.played)
            for edge, other in zip(node.edges, values):
                if node.aim * other[node.share] > node.aim * value[node.share]:
                    return (
                        f"The move {node.played.name} is worth {shown(value)}, "
                        f"but {edge.name} is better, at {shown(other)}."
                    )
        for (player, move), reply in (node.replies or {}).items():
            gain = sum(chance * edge_value(edge)[0] for chance, edge in reply) - value[0]
            if (gain > 0) if player == bool(node.position.game.minimize) else (gain < 0):
                return f"The mixtures are worth {shown(value)}, but player {player} does better with {move}."
        if node is not tree[0]:
            node.value = value
    if value != tree[0].value:
        return f"The value is given as {shown(tree[0].value)}, but the next positions make it {shown(value)}."
    return None


def shown(value: Shares) -> str:
    text = ", ".join(map(shortened, value))
    return text if len(value) == 1 else f"({text})"
