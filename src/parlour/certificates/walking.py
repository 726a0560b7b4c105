"""Run the rules at every real position, and set each beside what the certificate claims for it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from parlour.base.errors import LimitError, RulesError
from parlour.base.progress import Progress
from parlour.certificates.files import Certificate, Claim, RejectedError, Shares
from parlour.certificates.transcripts import position_name, sides, transcribe
from parlour.exact.numbers import ONE, ZERO, Rational, rational
from parlour.exact.values import Payoffs, Utility
from parlour.rules.brief import brief
from parlour.rules.positions import Position
from parlour.rules.recorder import EVERYTHING, TOGETHER
from parlour.rules.trees import Fork, Leaf

_MISFIT = "The certificate's payoffs do not fit the players of this game."


class Edge(NamedTuple):
    """It is worth `reward + scale *` the value of `target`, which is None where play ends."""

    name: str
    chance: Rational
    reward: Shares
    scale: Rational
    target: "Node | None"


@dataclass(eq=False, slots=True)
class Node:
    """A `choose`, `chance` or `together`. The first node of a position has the value that the certificate claims."""

    position: Position
    value: Shares = ()
    aim: int = 0
    """1 if its player wants their number high, -1 if low, and 0 if it has no player."""
    share: int = 0
    """Which number of a value is its player's."""
    edges: list[Edge] = field(default_factory=list)
    played: Edge | None = None
    replies: dict[tuple[int, str], list[tuple[Rational, Edge]]] | None = None
    """For `together`: where each player's each move leads, against the other's mixture."""


def edge_value(edge: Edge) -> Shares:
    if edge.target is None:
        return edge.reward
    return tuple([reward + edge.scale * onward for reward, onward in zip(edge.reward, edge.target.value)])


def _mixtures(fork: Fork, claimed: str | list[dict[str, Rational]], position: Position) -> list[list[Rational]]:
    """The chance of each row, and of each column."""
    if isinstance(claimed, str):
        raise RejectedError("The certificate gives one move where two mixtures are needed.", repr(position))
    mixtures = []
    for names, given in zip(sides(fork), claimed):
        chances = [given.get(name, ZERO) for name in sorted(names, key=names.__getitem__)]
        if given.keys() - names.keys() or min(chances) < 0 or sum(chances) != 1:
            raise RejectedError("A mixture must share a chance of 1 among its player's moves.", repr(position))
        mixtures.append(chances)
    return mixtures


def _replies(
    fork: Fork, edges: dict[int, Edge], rows: list[Rational], columns: list[Rational]
) -> dict[tuple[int, str], list[tuple[Rational, Edge]]]:
    width, (row_names, column_names) = len(columns), sides(fork)
    replies = {(0, name): [(p, edges[i * width + j]) for j, p in enumerate(columns)] for name, i in row_names.items()}
    for name, j in column_names.items():
        replies[1, name] = [(p, edges[i * width + j]) for i, p in enumerate(rows)]
    return replies


class Walk:
    """`trees` holds the nodes of each position, parents first. The walk stops at any position that is not listed."""

    def __init__(self, start: Position, certificate: Certificate, progress: Progress) -> None:
        self.players, self._unmet = certificate.players, dict(certificate.claims)
        self._nothing = (ZERO,) * (self.players or 1)
        self._roots: dict[object, Node] = {}
        self._queue: list[tuple[Node, Claim]] = []
        self._several = False
        self.trees: list[list[Node]] = []
        self._root(start)
        for root, claim in self._queue:
            if not len(self.trees) % 64:
                progress("Running the rules", len(self.trees), len(certificate.claims))
            self.trees.append(self._tree(root, claim))
        if self._unmet:
            raise RejectedError("The file lists a position that play cannot reach.", brief(next(iter(self._unmet))))
        if self.players and not self._several:
            raise RejectedError(_MISFIT, repr(start))

    def _root(self, position: Position) -> Node:
        call = (position.game, position.state, position.settings)
        if call not in self._roots:
            claim = self._unmet.pop(position_name(position), None)
            if claim is None:
                raise RejectedError("Play can reach this position, but the file does not list it.", repr(position))
            self._roots[call] = Node(position, claim.value)
            self._queue.append((self._roots[call], claim))
        return self._roots[call]

    def _tree(self, root: Node, claim: Claim) -> list[Node]:
        position = root.position
        try:
            forks, branches, digest = transcribe(position)
        except (RulesError, LimitError) as error:
            raise RejectedError(f"The rules fail here. {error}", repr(position)) from None
        if digest != claim.rules:
            raise RejectedError("The rules here are not those that the certificate was written for.", repr(position))
        if any((fork.shape and self.players) or fork.sees is not EVERYTHING for fork in forks):
            raise RejectedError(
                "A certificate cannot cover `sees`, or `together` with several payoffs.", repr(position)
            )
        if len(claim.play) != sum(fork.owner >= 0 or fork.owner == TOGETHER for fork in forks):
            raise RejectedError("The certificate does not give one move for each choice.", repr(position))
        if isinstance(position.game.endless, Payoffs):
            self._shares(position.game.endless, position)
        nodes = {fork: root if fork is forks[-1] else Node(position) for fork in branches}
        moves = iter(claim.play)
        for fork, node in nodes.items():
            mixtures = _mixtures(fork, next(moves), position) if fork.shape else None
            chances = [row * column for row in mixtures[0] for column in mixtures[1]] if mixtures else fork.chances
            for name, index in branches[fork].items():
                branch = fork.branches[index]
                step = (self._nothing, ONE, nodes[branch]) if isinstance(branch, Fork) else self._step(branch, position)
                node.edges.append(Edge(name, chances[index], *step))
            if mixtures:
                node.replies = _replies(fork, dict(zip(branches[fork].values(), node.edges)), *mixtures)
            if fork.owner >= 0:
                self._seat(node, fork.owner, next(moves))
        return list(nodes.values())

    def _seat(self, node: Node, player: int, move: object) -> None:
        if player >= (self.players or 2):
            raise RejectedError(_MISFIT, repr(node.position))
        wish = -1 if node.position.game.minimize else 1
        node.aim, node.share = (wish, player) if self.players else (-wish if player else wish, 0)
        node.played = next((edge for edge in node.edges if edge.name == move), None)
        if node.played is None:
            raise RejectedError(f"The certificate plays {brief(move)}, which is not a move.", repr(node.position))

    def _step(self, leaf: Leaf, position: Position) -> tuple[Shares, Rational, Node | None]:
        if self.players and leaf.scale < 0:
            raise RejectedError(_MISFIT, repr(position))
        target = None if leaf.position is None else self._root(leaf.position)
        return self._shares(leaf.reward, position), leaf.scale, target

    def _shares(self, payoff: Utility, position: Position) -> Shares:
        if isinstance(payoff, tuple) and len(payoff) == self.players:
            self._several = True
            return payoff
        if isinstance(payoff, tuple) or (payoff and self.players):
            raise RejectedError(_MISFIT, repr(position))
        return (rational(payoff),) if payoff else self._nothing
