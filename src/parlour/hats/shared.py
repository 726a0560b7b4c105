"""Every best strategy for two players who use the same one.

The argument ends docs/explanation/hat-checker.md.
"""

from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from parlour.base.progress import Progress, silent
from parlour.base.results import Displayed, Status
from parlour.hats.checker import Table, check_height, moved, tables, tail_ceilings
from parlour.hats.rates import hits_by_definition
from parlour.hats.strategies import Strategy

TALLEST = 5


class SymmetryClass(NamedTuple):
    """The strategy whose table comes first in its class, and the number of strategies in the class."""

    strategy: Strategy
    size: int


@dataclass(frozen=True)
class SharedOptima(Displayed):
    """The best shared strategies, up to moving hats, swapping colours and the answers to the one-colour towers."""

    height: int
    """The number of hats in a tower."""
    hits: int
    """The most pairs of towers, out of 4^height, that a shared strategy wins."""
    classes: tuple[SymmetryClass, ...]
    """One entry for each class of optimal strategies under those symmetries."""
    status: Status = Status.EXACT

    @property
    def count(self) -> int:
        """The number of optimal strategies in all the classes."""
        return sum(size for _, size in self.classes)

    def __repr__(self) -> str:
        counts = f"count={self.count}, classes={len(self.classes)}"
        return f"SharedOptima(height={self.height}, hits={self.hits}, {counts}, status={self.status!r})"


def optimal_shared(n: int, progress: Progress | None = None) -> SharedOptima:
    """All the strategies of height n, with answers inside the tower, that have the most hits with themselves."""
    check_height(n, TALLEST, "The list of all optimal shared strategies")
    report = progress or silent
    ceilings = tail_ceilings(n, report)
    hits = top = 4**n // 2  # a player's own hat is white only half the time
    while not (found := _reaching(n, ceilings, hits)):
        hits -= 1
        report("Listing", top - hits, None)
    classes = []
    while found:
        images = _images(n, found.pop())
        found -= images
        classes.append(SymmetryClass(Strategy(min(images)), len(images) * n * n))
    return SharedOptima(n, hits, tuple(sorted(classes, key=lambda each: each.strategy.choices)))


def _reaching(n: int, ceilings: list[int], target: int) -> set[Table]:
    """At least one table from each class that has `target` hits or more with itself."""
    renamed = (
        _plain([names[answer] for answer in table])
        for table in tables(n, ceilings, target, [])
        for names in permutations(range(n))
    )
    return {table for table in set(renamed) if hits_by_definition(table, table) >= target}


def _images(n: int, table: Table) -> set[Table]:
    """The tables got by moving the hats, with and without swapping the colours."""
    images = set()
    for order in permutations(range(n)):
        image = [0] * len(table)
        for tower, answer in enumerate(table):
            image[moved(tower, order)] = order[answer]
        images |= {_plain(image), _plain(image[::-1])}
    return images


def _plain(table: list[int]) -> Table:
    """With the answer 0 to both one-colour towers. It stands for all n * n ways to answer them."""
    return (0, *table[1:-1], 0)
