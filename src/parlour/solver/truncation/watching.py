"""When to try truncation. A game is solved whole if it can be, so that comes late."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from dataclasses import replace
from fractions import Fraction

from parlour.base.errors import LimitError, ParlourError, UnsolvedError
from parlour.base.progress import Progress
from parlour.rules.growth import has_no_end_in_sight, looks_infinite
from parlour.rules.inner import is_cut
from parlour.rules.limits import USUAL_STATES, Limits
from parlour.rules.positions import Position
from parlour.solver.solution import USUAL_WIDTH, Solution
from parlour.solver.stationary import StationarySolution
from parlour.solver.truncation.solving import MOST_POSITIONS, Settling, Truncation

EARLY = 100_000
"""Where an interval was asked for, truncation is tried past so many positions."""
BYTES_PER_POSITION = 2000
_HOPELESS = " A variable had grown far past any number in the rules."
Sample = Callable[[], list[Position]]


class Found(BaseException):
    """Carries a solution, or a mistake in the rules, out of an exploration that is no longer needed."""


class _Watcher:
    """Past so many positions of a game that keeps growing, it tries truncation, and raises `Found` if that will do.

    Less will do only where no end is in sight, and `may_settle`. Otherwise the game goes on while memory lasts.
    """

    def __init__(self, start: Position, truncation: Truncation, positions: int, may_settle: bool) -> None:
        self._start, self._truncation, self._may_settle = start, truncation, may_settle
        self._first = self._due = positions
        self._occasion = f"The game still kept growing after {positions:,} positions."
        self._tried: Settling | None = None

    def __call__(self, count: int, sample: Sample, sign: str) -> None:
        if sign and self._first:
            self._first, self._due, self._occasion = 0, 0, sign
        if count <= self._due:
            return
        self._due, positions = count * 5 // 4, sample()
        # Where there are calls, only they count, so that cuts never cost a game its exact value.
        calls = sum(not is_cut(position) for position in positions[1:])
        if 0 < count * calls < self._first * len(positions) or not looks_infinite(self._start, positions):
            return
        hopeless = self._may_settle and has_no_end_in_sight(self._start, positions, count)
        if (settles := Settling.ANY_BOUND if hopeless else Settling.NOTHING) is self._tried:
            return
        self._tried, occasion = settles, self._occasion + _HOPELESS * hopeless
        with suppress(UnsolvedError):  # what the whole game is worth may yet be clear
            solution = apart(lambda: replace(self._truncation, occasion=occasion, settles=settles).solve(self._start))
            if isinstance(solution, StationarySolution) and solution.graph.frontier:  # or it has an end after all
                raise Found(solution)


def solve_or_truncate(
    start: Position, limits: Limits, progress: Progress, width: Fraction | None, whole: Callable[[Limits], Solution]
) -> Solution:
    """`whole` solves the game without truncation."""
    most = min(MOST_POSITIONS, (limits.memory or 2**62) // BYTES_PER_POSITION)
    truncation = Truncation(width or USUAL_WIDTH, "", Settling.NOTHING, progress, most)
    watched = limits.watched(
        _Watcher(start, truncation, USUAL_STATES if width is None else EARLY, limits.memory is None)
    )
    try:
        return found_or(lambda: whole(watched))
    except LimitError as error:
        # Only its words are kept, since its traceback holds all that was explored.
        refusal, occasion = LimitError(str(error)), error.problem or "The game outgrew a limit on its size."
    finally:
        watched.watch = None
    settles = Settling.ANY_BOUND if limits.memory is None else Settling.AN_ESTIMATE  # or the budget is the news
    if solution := replace(truncation, occasion=occasion, settles=settles).solve(start):
        return solution
    raise refusal


def apart(work: Callable[[], Solution | None]) -> Solution | None:
    """Do some work in the middle of an exploration, which must not take a mistake in it for one of its own."""
    try:
        return Context().run(work)
    except UnsolvedError:
        raise
    except ParlourError as error:
        raise Found(error) from None


def found_or(work: Callable[[], Solution]) -> Solution:
    try:
        return work()
    except Found as found:
        outcome: Solution | ParlourError = found.args[0]
    if isinstance(outcome, ParlourError):
        raise outcome
    return outcome
