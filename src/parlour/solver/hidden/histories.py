"""The tree of a game's histories, and the information sets, which gather those a player cannot tell apart."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from parlour.exact.numbers import ONE, ZERO, Rational
from parlour.exact.values import Utility, entry, finite
from parlour.rules.brief import brief, call_text
from parlour.rules.positions import Position

STRIDE = 4096
"""Nodes between two reports of progress."""


@dataclass(frozen=True, repr=False)
class Everything:
    """What a player sees at a decision without `sees`: all the outcomes and moves since the start."""

    history: tuple[Any, ...]

    def __repr__(self) -> str:
        return f"Everything({brief(self.history)})"


@dataclass(eq=False, slots=True)
class InformationSet:
    """All of one player's choices with equal `sees`."""

    player: int
    sees: Hashable
    moves: tuple[Hashable, ...]
    nodes: "list[Node]" = field(default_factory=list, repr=False)

    @property
    def is_free(self) -> bool:
        return len(self.moves) > 1

    def __str__(self) -> str:
        if isinstance(self.sees, Everything):
            return f"everything ({self.nodes[0]})"
        return brief(self.sees)


@dataclass(eq=False, slots=True, repr=False)
class Node:
    """A history. It ends in a decision, a draw, or a payoff."""

    number: int
    position: Position
    so_far: tuple[object, ...] = ()
    decision: InformationSet | None = None
    labels: Sequence[object] = ()
    """The outcomes or moves, as the rules list them here."""
    children: "list[Node]" = field(default_factory=list)
    """At a decision, they are in the order of its moves."""
    chances: Sequence[Rational] = ()
    payoff: Utility = ZERO
    """At the end of play, all that was collected."""
    together: bool = False
    """Whether this is the first half of a `together`. Its children are the second."""
    swapped: bool = False

    def __setstate__(self, state: tuple[None, dict[str, object]]) -> None:
        self.swapped = False  # a stored node may lack it
        for name, value in state[1].items():
            setattr(self, name, value)

    def __str__(self) -> str:
        after = (" after ..., " if len(self.so_far) > 6 else " after ") + ", ".join(map(brief, self.so_far[-6:]))
        return call_text(self.position.game, self.position.state) + (after if self.so_far else "")


Profile = Mapping[InformationSet, Sequence[Rational]]
"""The chance of each move at each decision."""


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """Parents come before their children, and decisions in the order of their first nodes."""

    nodes: list[Node]
    decisions: list[InformationSet]

    def free(self, player: int) -> list[InformationSet]:
        """A player's decisions that have more than one move."""
        return [decision for decision in self.decisions if decision.player == player and decision.is_free]

    def reach(self, profile: Profile) -> list[Rational]:
        """The chance of each node. A decision that the profile leaves out counts as certain, whatever the move."""
        reach = [ONE] * len(self.nodes)
        for node in self.nodes:
            if node.children:
                here, weights = reach[node.number], profile.get(node.decision) if node.decision else node.chances
                if weights and here:
                    for child, weight in zip(node.children, weights):
                        reach[child.number] = here * weight
                else:
                    for child in node.children:
                        reach[child.number] = here
        return reach

    def endings(self, profile: Profile) -> Iterator[tuple[Node, Rational]]:
        """The ends of play whose `reach` is not 0, with it. Good play keeps to a small part of most trees."""
        stack = [(self.nodes[0], ONE)]
        while stack:
            node, here = stack.pop()
            if not node.children:
                yield node, here
            elif weights := profile.get(node.decision) if node.decision else node.chances:
                for child, weight in zip(node.children, weights):
                    if weight:
                        stack.append((child, here * weight))
            else:
                for child in node.children:
                    stack.append((child, here))

    def value(self, profile: Profile, player: int = 0) -> Rational:
        """The first of `values`."""
        return sum((chance * paid(node.payoff, player) for node, chance in self.endings(profile)), ZERO)

    def values(self, profile: Profile, player: int = 0) -> list[Rational]:
        """The expected total from each node, of that entry of the payoff."""
        values = [ZERO] * len(self.nodes)
        for node in reversed(self.nodes):
            if not node.children:
                values[node.number] = paid(node.payoff, player)
                continue
            for child, weight in zip(node.children, profile[node.decision] if node.decision else node.chances):
                if weight:
                    values[node.number] += weight * values[child.number]
        return values


def paid(payoff: Utility, player: int = 0) -> Rational:
    return finite(entry(payoff, player))


def pure(decision: InformationSet, index: int) -> list[Rational]:
    weights = [ZERO] * len(decision.moves)
    weights[index] = ONE
    return weights


def move_values(decision: InformationSet, reach: list[Rational], values: list[Rational]) -> list[Rational]:
    """The average value of each move over the decision's nodes, or nothing if none is reached."""
    total = sum(reach[node.number] for node in decision.nodes)
    return [
        sum((reach[node.number] * values[node.children[index].number] for node in decision.nodes), ZERO) / total
        for index in range(len(decision.moves) if total else 0)
    ]
