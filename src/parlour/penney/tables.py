"""Every pattern of one length against every other, and the game in which both players choose at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import comb
from types import MappingProxyType
from typing import Any

from gmpy2 import mpq

from parlour.base.arguments import whole
from parlour.base.display import Displayed
from parlour.base.errors import LimitError
from parlour.base.progress import Progress, silent
from parlour.base.status import Status
from parlour.exact.numbers import Rational, fraction
from parlour.penney.patterns import Odds, read_odds
from parlour.penney.replies import Candidates, reported

MOST_IN_A_TABLE = 256
_EVEN = mpq(1, 2)


@dataclass(frozen=True, repr=False)
class RaceTable(Displayed):
    """All the races between two patterns of one length."""

    patterns: tuple[str, ...]
    wins: tuple[tuple[Fraction | None, ...], ...]
    """The chance that the row's pattern appears before the column's. None where they are the same."""
    replies: Mapping[str, tuple[str, ...]]
    """The graph of best replies: each pattern's, in the alphabet's order."""
    cycle: tuple[str, ...]
    """A shortest cycle in which each pattern loses to the next, one of its best replies. Empty if there is none."""
    mixture: Mapping[str, Fraction]
    """An optimal way to choose when both choose at once, and naming the same pattern is a draw."""
    only_optimum: bool
    odds: Odds
    status: Status = Status.EXACT

    def __repr__(self) -> str:
        cycle = f"a cycle of {len(self.cycle)}" if self.cycle else "no cycle"
        return f"<Table of {len(self.patterns)} patterns, with {cycle}>"


def table(k: int, odds: Any = None, *, progress: Progress = silent) -> RaceTable:
    """The chances between all patterns of length k, their best replies, a cycle and an optimal mixture."""
    die = read_odds("HT" if odds is None else odds)
    candidates = Candidates(whole(k, "The length", 1), die)
    if candidates.length > (longest := candidates.longest_within(MOST_IN_A_TABLE)):
        raise LimitError(
            f"A table may have at most {MOST_IN_A_TABLE} patterns, "
            f"so with {len(candidates.symbols)} symbols the length may be at most {longest}."
        )
    patterns = tuple(candidates)
    chances = _chances(candidates, patterns, progress)
    replies, defeats = {}, {}
    for pattern, row in zip(patterns, chances):
        least = min(chance for rival, chance in zip(patterns, row) if rival != pattern)
        replies[pattern] = tuple(rival for rival, chance in zip(patterns, row) if rival != pattern and chance == least)
        defeats[pattern] = replies[pattern] if least < _EVEN else ()
    progress("Finding a mixture", 0, None)
    weights, only = _mixture(chances)
    return RaceTable(
        patterns,
        tuple(tuple(None if i == j else fraction(win) for j, win in enumerate(row)) for i, row in enumerate(chances)),
        MappingProxyType(replies),
        _shortest_cycle(defeats),
        MappingProxyType({pattern: fraction(weight) for pattern, weight in zip(patterns, weights) if weight}),
        only,
        die,
    )


def _chances(candidates: Candidates, patterns: Sequence[str], progress: Progress) -> list[list[Rational]]:
    """A draw, on the diagonal, counts as half a win."""
    size = len(patterns)
    chances = [[_EVEN] * size for _ in patterns]
    for i, j in reported(combinations(range(size), 2), "Racing pairs", comb(size, 2), progress):
        chances[i][j] = candidates.chance(patterns[i], patterns[j])
        chances[j][i] = 1 - chances[i][j]
    return chances


def _mixture(chances: list[list[Rational]]) -> tuple[list[Rational], bool]:
    from parlour.exact.programs import is_only_optimum, solve_matrix

    value, weights, _ = solve_matrix(chances)
    return weights, is_only_optimum(chances, value, weights)


def _shortest_cycle(graph: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    return min(filter(None, (_cycle_through(start, graph) for start in graph)), key=len, default=())


def _cycle_through(start: str, graph: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    paths: list[tuple[str, ...]] = [(start,)]
    seen = {start}
    for path in paths:
        for following in graph[path[-1]]:
            if following == start:
                return path
            if following not in seen:
                seen.add(following)
                paths.append((*path, following))
    return ()
