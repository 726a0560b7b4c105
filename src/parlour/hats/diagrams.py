"""A strategy as a reduced ordered decision diagram, which reads the hats from the lowest up.

The diagram of a family grows only in step with its height. Strategies with the same answers have the same diagram.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from parlour.base.errors import LimitError
from parlour.hats.shapes import Constant, Shape, Stack

MAX_NODES = 3_000_000


class DiagramNode(NamedTuple):
    """Look at a hat, and go to the node for its colour. A leaf's `hat` is the height, and both ways hold its answer."""

    hat: int
    black: int
    white: int


Diagram: TypeAlias = tuple[DiagramNode, ...]
"""Sorted by hat: the root is first and the leaves are last."""

_Task: TypeAlias = tuple[Shape, int, int, int]
"""A shape, its first hat, and the nodes that its all-black and all-white towers must lead to."""


class _DiagramBuilder:
    def __init__(self, height: int) -> None:
        self.height = height
        self.numbers: dict[tuple[int, int, int], int] = {}
        self.built: dict[_Task, int] = {}

    def leaf(self, answer: int) -> int:
        return self.numbers.setdefault((self.height, answer, answer), len(self.numbers))

    def node(self, hat: int, black: int, white: int) -> int:
        return black if black == white else self.numbers.setdefault((hat, black, white), len(self.numbers))

    def build(self, shape: Shape) -> int:
        whole = (shape, 0, self.leaf(shape.ends[0]), self.leaf(shape.ends[1]))
        waiting = [whole]
        while waiting:
            if len(self.numbers) + len(self.built) > MAX_NODES:
                raise LimitError(f"This strategy's decision diagram is past the limit of {MAX_NODES:,} nodes.")
            try:
                self.built[waiting[-1]] = self.attempt(*waiting[-1])
                waiting.pop()
            except KeyError as missing:  # a part must be built first
                waiting.append(missing.args[0])
        return self.built[whole]

    def attempt(self, shape: Shape, first: int, black: int, white: int) -> int:
        if isinstance(shape, Stack):
            above = first + shape.low.height
            if shape.black.height:
                black = self.built[shape.black, above, black, self.leaf(above + shape.black.ends[1])]
                white = self.built[shape.white, above, self.leaf(above + shape.white.ends[0]), white]
            return self.built[shape.low, first, black, white]
        if isinstance(shape, Constant):
            mixed = self.leaf(first + shape.ends[0])
            if black == white == mixed:
                return mixed
            for hat in reversed(range(first + 1, first + shape.height)):
                black, white = self.node(hat, black, mixed), self.node(hat, mixed, white)
            return self.node(first, black, white)
        leaves = {answer: self.leaf(first + answer) for answer in set(shape.choices)}
        row = [leaves[answer] for answer in shape.choices]
        row[0], row[-1] = black, white
        for hat in reversed(range(first, first + shape.height)):
            row = [self.node(hat, *ways) for ways in zip(row, row[len(row) // 2 :])]
        return row[0]


def diagram_of(shape: Shape) -> Diagram:
    builder = _DiagramBuilder(shape.height)
    root = builder.build(shape)
    nodes = list(builder.numbers)
    # Number the nodes hat by hat in the order they are met, which does not depend on how they were built.
    met: defaultdict[int, dict[int, None]] = defaultdict(dict, {nodes[root][0]: {root: None}})
    for hat in range(shape.height):
        for number in met.get(hat, ()):
            for child in nodes[number][1:]:
                met[nodes[child][0]][child] = None
    order = [number for hat in sorted(met) for number in met[hat]]
    place = {number: index for index, number in enumerate(order)}
    return tuple(
        DiagramNode(hat, black, white) if hat == shape.height else DiagramNode(hat, place[black], place[white])
        for hat, black, white in map(nodes.__getitem__, order)
    )


def expand(diagram: Diagram) -> tuple[int, ...]:
    """The answer for every tower."""
    row = [diagram[0]]
    for hat in range(diagram[-1].hat):
        blacks = [diagram[node.black] if node.hat == hat else node for node in row]
        row = blacks + [diagram[node.white] if node.hat == hat else node for node in row]
    return tuple(leaf.black for leaf in row)


def equivalent(one: Diagram, other: Diagram) -> bool:
    """Whether two shared strategies win on the same pairs of towers.

    Suppose s wins on (t, u) and s' loses. As the game is symmetric, say that s' fails on seeing t. Then s(t) = j and
    s'(t) = k differ, u has hat j white and hat k black or missing, and t has hat s(u) white. So for each (j, k) it is
    enough to compare two sets: the hats that are white in some such t, and the answers of s to some such u.
    """
    cleared: defaultdict[tuple[int, int], int] = defaultdict(int)
    for j, k, whites in _disagreements(one, other):
        new = whites & ~cleared[j, k]
        if _wins_alone(one, j, k, new) or _wins_alone(other, k, j, new):
            return False
        cleared[j, k] |= new
    return True


def _disagreements(one: Diagram, other: Diagram) -> Iterator[tuple[int, int, int]]:
    """Unequal answers as they are found, each with a mask of hats that are white in some tower that gets them."""
    height = one[-1].hat
    # A pair of nodes waits at its lower hat, with the hats that are black on every way to it.
    waiting: defaultdict[int, dict[tuple[int, int], int]] = defaultdict(dict)
    waiting[min(one[0].hat, other[0].hat)][0, 0] = 0
    for hat in range(height):
        for (x, y), blacks in waiting.pop(hat, {}).items():
            ways = zip(one[x][1:] if one[x].hat == hat else (x, x), other[y][1:] if other[y].hat == hat else (y, y))
            for (a, b), mask in zip(ways, (blacks | 1 << hat, blacks)):
                pairs = waiting[min(one[a].hat, other[b].hat)]
                pairs[a, b] = pairs.get((a, b), mask) & mask
        for (x, y), blacks in waiting.pop(height, {}).items():
            if one[x].black != other[y].black:
                yield one[x].black, other[y].black, (1 << height) - 1 - blacks


def _wins_alone(diagram: Diagram, white_hat: int, black_hat: int, wanted: int) -> bool:
    """Whether some tower with these two colours gets an answer in the mask `wanted`."""
    height = diagram[-1].hat
    if not (wanted and 0 <= white_hat < height):
        return False
    reached = {0}
    for index, (hat, black, white) in enumerate(diagram):
        if index not in reached:
            continue
        if hat < height:
            reached.update((white,) if hat == white_hat else (black,) if hat == black_hat else (black, white))
        elif 0 <= black < height and wanted >> black & 1:
            return True
    return False
