"""A whole game as a graph in flat arrays."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from parlour.exact.multilinear import Multilinear
from parlour.exact.numbers import ONE, Rational
from parlour.exact.values import Utility
from parlour.rules.explorer import PositionIndex
from parlour.rules.games import Game
from parlour.rules.mistakes import blamed
from parlour.rules.positions import Position
from parlour.rules.recorder import CHANCE, TOGETHER
from parlour.rules.settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Every `choose` and `chance` of every position is a node. Position 0 is the start.

    Edge e is worth `rewards[step[e]] + scales[step[e]] *` the value of node `target[e]`.
    """

    owner: "array[int]"
    """For each node, its player, `CHANCE`, `LINK`, `TOGETHER` or `PARTS`."""
    aim: "array[int]"
    """For each node, 1 if its player wants their number high, -1 if low, and 0 if it has no player."""
    odds: list[tuple[int, ...] | None]
    """For each node, the weights of its edges, or None if they are equal. For `TOGETHER`, its rows and columns."""
    first: "array[int]"
    """For each node, its first edge."""
    target: "array[int]"
    """For each edge, the node it leads to, or -1 where play ends."""
    step: "array[int]"
    rewards: list[Utility]
    scales: list[Rational]
    players: int
    """The length of a payoff, or 0 if it is a single number."""
    roots: "array[int]"
    """For each position, the node where it starts. That is the last of its nodes."""
    states: list[tuple[object, ...]]
    homes: list[PositionIndex]
    tables: dict[tuple[Game, Settings], PositionIndex]
    """By game function and settings."""
    hidden: bool = False
    """Whether some `choose` has `sees`."""
    simultaneous: bool = False
    """Whether some node is `TOGETHER`."""
    moves: Sequence[tuple[object, ...] | None] = ()
    """For each node, the moves of a `choose` if the compiled engine has named them, and otherwise None."""
    not_compiled: str | None = None
    """If replay ran most of the positions, the line that first made it do so, and why."""
    parts: Mapping[int, tuple[Multilinear, int]] = field(default_factory=dict)
    """For each `PARTS` node, a polynomial in the values of its edges, and its position. They come after all others."""
    rejection: int | None = None
    """The step of the edges on which a `given` fails, if there are any."""
    acceptance: Any = None
    """Once the graph has been conditioned, the chance that every `given` holds."""
    discounts: bool = False
    """Whether any call is scaled by less than 1 in size."""
    frontier: int = 0
    """How many positions, at the end, are yet to be explored. Each is one node, on which play ends and pays nothing."""
    places: Sequence[int] | None = None
    """Where `tables` numbers the positions in another order, the number that each of those has here."""
    labels: Sequence[Sequence[Any] | None] | None = None
    """If the rules give `sees`, the outcomes or moves of each node, or None for a node that was compiled."""
    sights: Sequence[Any] | None = None
    """Beside `labels`, what the player sees at each node."""

    def edges(self, node: int) -> range:
        return range(self.first[node], self.first[node + 1])

    def nodes(self, number: int) -> range:
        """The nodes of a position."""
        return range(self.roots[number - 1] + 1 if number else 0, self.roots[number] + 1)

    def chances(self, node: int) -> list[Rational]:
        """The probability of each edge of a node that has no player."""
        return probabilities(self.odds[node], len(self.edges(node)))

    def decides(self, node: int) -> bool:
        """Whether a node is a `choose` or a `together`."""
        return self.owner[node] >= 0 or self.owner[node] == TOGETHER

    def unexplored(self) -> range:
        """The nodes of the frontier."""
        return range(self.roots[-1] + 1 - self.frontier, self.roots[-1] + 1)

    def has_chance(self) -> bool:
        return any(owner == CHANCE and len(self.edges(node)) > 1 for node, owner in enumerate(self.owner))

    def has_key(self) -> bool:
        return any(game.key is not None for game, _ in self.tables)

    def holder(self, node: int) -> int:
        """The number of the position that a node is part of."""
        return self.parts[node][1] if node in self.parts else bisect_left(self.roots, node)

    def position(self, number: int) -> Position:
        home = self.homes[number]
        return Position(home.game, self.states[number], home.settings)

    def positions(self) -> Iterator[Position]:
        return map(self.position, range(len(self.states)))

    def find(self, position: Position) -> int | None:
        """The number of a position whose settings are filled in, or of the one that its key merged it with."""
        table = self.tables.get((position.game, position.settings))
        with blamed(position):
            number = None if table is None else table.find(position.state)
        if not isinstance(number, int) or number >= len(self.states):
            return None
        return number if self.places is None else self.places[number]


def probabilities(odds: tuple[int, ...] | None, count: int) -> list[Rational]:
    if odds is None:
        return [ONE / count] * count
    unit = ONE / sum(odds)
    return [unit * weight for weight in odds]
