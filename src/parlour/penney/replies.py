"""The best replies to a pattern, by Conway's odds between patterns of one length."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from typing import TypeVar, cast

from parlour.base.errors import InputError, LimitError
from parlour.base.progress import Monitor, Progress
from parlour.base.results import Displayed, Status
from parlour.exact.digits import shortened
from parlour.exact.numbers import ZERO, Rational, fraction
from parlour.penney.overlaps import overlap_number, rarities
from parlour.penney.patterns import Chance, GivenOdds, Odds, quoted, read_patterns

Item = TypeVar("Item")
LONGEST_PATTERN = 10_000
MOST_REPLIES = 300_000
"""Where every reply has to be tried."""


class Candidates:
    """The patterns of one length that can appear: a symbol with no chance is in none of them."""

    def __init__(self, length: int, odds: Odds) -> None:
        if odds.symbolic:
            raise InputError("Which pattern is best depends on the bias, so give the odds as numbers, not symbols.")
        self.length = length
        chances = {face: chance for face, chance in odds.by_symbol().items() if chance}
        self.symbols = "".join(chances)
        if len(self.symbols) < 2:
            raise InputError(f"Only {self.symbols} is ever drawn, so no second pattern of the same length can appear.")
        # Guibas and Odlyzko: under this condition every best reply is among `likely_replies`.
        self.has_shortcut = length >= 3 and len(set(chances.values())) == 1
        self._rarity = rarities(chances)
        self._wait = cache(lambda pattern: self._overlap(pattern, pattern))

    def __iter__(self) -> Iterator[str]:
        return map("".join, product(self.symbols, repeat=self.length))

    @property
    def size(self) -> int:
        return int(len(self.symbols) ** self.length)

    def longest_within(self, patterns: int) -> int:
        """The greatest length at which the alphabet makes no more than this many patterns."""
        return max(length for length in range(patterns.bit_length()) if len(self.symbols) ** length <= patterns)

    def chance(self, pattern: str, rival: str) -> Rational:
        """The chance that a pattern appears before a different one."""
        ours = self._wait(rival) - self._overlap(rival, pattern)
        theirs = self._wait(pattern) - self._overlap(pattern, rival)
        return cast(Rational, ours / (ours + theirs))

    def _overlap(self, text: str, pattern: str) -> Chance:
        """The patterns are short and each pair meets once, so an automaton would not pay."""
        lengths, start = [], -1
        while (start := text.find(pattern[0], start + 1)) >= 0:
            if pattern.startswith(text[start:]):
                lengths.append(self.length - start)
        return overlap_number(pattern, lengths, self._rarity)

    def likely_replies(self, pattern: str) -> list[str]:
        """One symbol, and then all of the pattern but its last."""
        return [rival for face in self.symbols if (rival := face + pattern[:-1]) != pattern]

    def best_among(self, rivals: Iterable[str], pattern: str) -> tuple[Rational, list[str]]:
        """The greatest chance of a rival against the pattern, and the rivals that have it."""
        most = ZERO
        best: list[str] = []
        for rival in rivals:
            if rival != pattern and (chance := self.chance(rival, pattern)) >= most:
                if chance > most:
                    most, best = chance, []
                best.append(rival)
        return most, best


def reported(items: Iterable[Item], stage: str, total: int, progress: Progress | None) -> Iterator[Item]:
    """The items, with a report of progress at the start and on each beat."""
    monitor = Monitor(progress)
    monitor.progress(stage, 0, total)
    for done, item in enumerate(items):
        monitor(stage, done, total)
        yield item


@dataclass(frozen=True, repr=False)
class Reply(Displayed):
    """Every best reply of the pattern's length, in the alphabet's order, and the chance that the replier wins."""

    pattern: str
    """The pattern that is replied to."""
    replies: tuple[str, ...]
    win: Fraction
    """The chance that a best reply appears before it."""
    odds: Odds
    """The die: its `symbols` and their `chances`."""
    status: Status = Status.EXACT

    def __repr__(self) -> str:
        more = f" and {len(self.replies) - 1:,} more" if self.replies[1:] else ""
        return f"<Reply to {quoted(self.pattern)}: {quoted(self.replies[0])}{more}, win {shortened(self.win)}>"


def reply(pattern: str | Sequence[str | int], odds: GivenOdds = None, *, progress: Progress | None = None) -> Reply:
    """The patterns of the same length that are likeliest to appear before this one."""
    (opening,), die = read_patterns([pattern], odds)
    candidates = Candidates(len(opening), die)
    if never := [face for face in opening if face not in candidates.symbols]:
        raise InputError(f"The pattern {quoted(opening)} can never appear: the chance of {never[0]} is 0.")
    if candidates.has_shortcut:
        if candidates.length > LONGEST_PATTERN:
            raise LimitError(f"A pattern to reply to may have at most {LONGEST_PATTERN:,} symbols.")
        rivals = reported(candidates.likely_replies(opening), "Trying replies", len(candidates.symbols), progress)
    elif candidates.length > (longest := candidates.longest_within(MOST_REPLIES)):
        raise LimitError(
            f"With biased symbols every reply is tried, so the pattern may have at most {longest} symbols."
        )
    else:
        rivals = reported(candidates, "Trying replies", candidates.size, progress)
    win, replies = candidates.best_among(rivals, opening)
    return Reply(opening, tuple(replies), fraction(win), die)
