"""The best openings: the patterns that do best against their best reply."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from gmpy2 import mpq

from parlour.base.errors import LimitError, whole
from parlour.base.progress import Progress
from parlour.base.results import Displayed, Status
from parlour.exact.digits import shortened
from parlour.exact.numbers import ZERO, Rational, fraction
from parlour.parallel.workers import Threads
from parlour.penney.patterns import GivenOdds, Odds, read_odds
from parlour.penney.replies import Candidates, reported

LONGEST_FOR_A_COIN = 28
"""The answer sets this limit, not the search: about one opening in 25 is a best one."""
MOST_FAIR_OPENINGS = 300_000
MOST_BIASED_OPENINGS = 20_000
_STAGE = "Examining openings"


@dataclass(frozen=True, repr=False)
class Openings(Displayed):
    """Every best opening, in the alphabet's order, and the opener's chance against a best reply."""

    length: int
    """The number of symbols in a pattern."""
    patterns: tuple[str, ...]
    win: Fraction
    """The opener's chance against a best reply."""
    examined: int
    """The number of patterns of this length that can appear."""
    odds: Odds
    """The die: its `symbols` and their `chances`."""
    status: Status = Status.EXACT

    def __repr__(self) -> str:
        more = f" and {len(self.patterns) - 1:,} more" if self.patterns[1:] else ""
        return f"<Openings: {self.patterns[0]!r}{more}, win {shortened(self.win)}>"


def first(k: int, odds: GivenOdds = None, *, jobs: int | None = None, progress: Progress | None = None) -> Openings:
    """The best patterns of length k to name first, when the other player then names one of the same length."""
    die, threads = read_odds("HT" if odds is None else odds), Threads(jobs)
    candidates = Candidates(whole(k, "The length", 1), die)
    if candidates.has_shortcut and len(candidates.symbols) == 2:
        _require_length(candidates, LONGEST_FOR_A_COIN, "a fair coin")
        win, patterns = _for_a_coin(candidates, threads, progress)
    else:
        most = MOST_FAIR_OPENINGS if candidates.has_shortcut else MOST_BIASED_OPENINGS
        _require_length(candidates, candidates.longest_within(most), "these odds")
        win, patterns = _for_any_die(candidates, progress)
    return Openings(candidates.length, tuple(patterns), fraction(win), candidates.size, die)


def _require_length(candidates: Candidates, longest: int, die: str) -> None:
    if candidates.length > longest:
        raise LimitError(f"With {die}, the length of an opening may be at most {longest}.")


def _for_any_die(candidates: Candidates, progress: Progress | None) -> tuple[Rational, list[str]]:
    """The likely replies put a ceiling on each opening's chance. One whose ceiling is high enough meets every reply."""
    ceilings = {
        pattern: 1 - candidates.best_among(candidates.likely_replies(pattern), pattern)[0]
        for pattern in reported(candidates, _STAGE, candidates.size, progress)
    }
    if candidates.has_shortcut:
        wins = ceilings
    else:
        wins, floor = {}, ZERO
        for pattern in sorted(ceilings, key=ceilings.__getitem__, reverse=True):
            if ceilings[pattern] < floor:
                break
            wins[pattern] = _against_all(candidates, pattern, floor, progress)
            floor = max(floor, wins[pattern])
    most = max(wins.values())
    return most, [pattern for pattern in ceilings if wins.get(pattern) == most]


def _against_all(candidates: Candidates, pattern: str, floor: Rational, progress: Progress | None) -> Rational:
    """The opening's chance against its best reply, or some number under `floor` if the chance is under it."""
    least = mpq(1)
    for rival in reported(candidates, "Trying replies", candidates.size, progress):
        if rival != pattern and (least := min(least, candidates.chance(pattern, rival))) < floor:
            break
    return least


def _for_a_coin(candidates: Candidates, threads: Threads, progress: Progress | None) -> tuple[Rational, list[str]]:
    from parlour.penney.opening_kernel import FREE_FLIPS, best_in_branch

    fixed = max(0, candidates.length - FREE_FLIPS)
    most = ZERO
    best: dict[int, Sequence[int]] = {}
    with closing(
        threads.map(lambda prefix: best_in_branch(candidates.length, fixed, prefix), range(2**fixed))
    ) as branches:
        for prefix, (ours, theirs, codes) in reported(branches, _STAGE, 2**fixed, progress):
            if (win := mpq(ours, ours + theirs)) > most:
                most, best = win, {}
            if win == most:
                best[prefix] = codes

    # Joining two halves from a table is several times quicker than spelling each code.
    half = candidates.length // 2
    halves = list(map("".join, product(candidates.symbols, repeat=half)))
    starts = list(map("".join, product(candidates.symbols, repeat=candidates.length - half)))
    mask = len(halves) - 1
    patterns: list[str] = []
    for prefix in reported(sorted(best), "Listing the best", len(best), progress):
        patterns += [starts[code >> half] + halves[code & mask] for code in best[prefix]]
    return most, patterns
