"""Every pattern of one length against every other, and the game in which both players choose at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, combinations
from math import comb

from gmpy2 import mpq

from parlour.base.errors import LimitError, whole
from parlour.base.progress import Progress, silent
from parlour.base.results import Displayed, ReadOnlyDict, Status
from parlour.exact.graphs import loops, shortest_cycle
from parlour.exact.numbers import Rational, fraction
from parlour.exact.programs import is_only_optimum, solve_matrix
from parlour.penney.patterns import GivenOdds, Odds, read_odds
from parlour.penney.replies import Candidates, reported

MOST_IN_A_TABLE = 256
_EVEN = mpq(1, 2)


@dataclass(frozen=True, repr=False)
class RaceTable(Displayed):
    """All the races between two patterns of one length."""

    patterns: tuple[str, ...]
    """The rows of `wins`, in order, and also its columns."""
    wins: tuple[tuple[Fraction | None, ...], ...]
    """The chance that the row's pattern appears before the column's. None where they are the same."""
    replies: Mapping[str, tuple[str, ...]]
    """The graph of best replies: each pattern's, in the alphabet's order."""
    cycle: tuple[str, ...]
    """A shortest cycle in which each pattern loses to the next, one of its best replies. Empty if there is none."""
    mixture: Mapping[str, Fraction]
    """An optimal way to choose when both choose at once, and naming the same pattern is a draw."""
    only_optimum: bool
    """Whether `mixture` is the only optimal one."""
    odds: Odds
    """The die: its `symbols` and their `chances`."""
    status: Status = Status.EXACT

    def __repr__(self) -> str:
        cycle = f"a cycle of {len(self.cycle)}" if self.cycle else "no cycle"
        return f"<Table of {len(self.patterns)} patterns, with {cycle}>"


def table(k: int, odds: GivenOdds = None, *, progress: Progress | None = None) -> RaceTable:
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
    for place, (pattern, row) in enumerate(zip(patterns, chances)):
        least = min(row[:place] + row[place + 1 :])
        best = [rival for rival, chance in enumerate(row) if rival != place and chance == least]
        replies[pattern] = tuple(patterns[rival] for rival in best)
        defeats[place] = best if least < _EVEN else []
    cycles = (shortest_cycle(defeats, start) for start in sorted(chain(*loops(defeats))))
    (progress or silent)("Finding a mixture", 0, None)
    value, weights, _ = solve_matrix(chances)
    return RaceTable(
        patterns,
        tuple(tuple(None if i == j else fraction(win) for j, win in enumerate(row)) for i, row in enumerate(chances)),
        ReadOnlyDict(replies),
        tuple(patterns[place] for place in min(cycles, key=len, default=[])),
        ReadOnlyDict({pattern: fraction(weight) for pattern, weight in zip(patterns, weights) if weight}),
        is_only_optimum(chances, value, weights),
        die,
    )


def _chances(candidates: Candidates, patterns: Sequence[str], progress: Progress | None) -> list[list[Rational]]:
    """A draw, on the diagonal, counts as half a win."""
    size = len(patterns)
    chances = [[_EVEN] * size for _ in patterns]
    for i, j in reported(combinations(range(size), 2), "Racing pairs", comb(size, 2), progress):
        chances[i][j] = candidates.chance(patterns[i], patterns[j])
        chances[j][i] = 1 - chances[i][j]
    return chances
