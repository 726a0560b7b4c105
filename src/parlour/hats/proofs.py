"""The most hits of any pair of strategies, proved by a complete search. docs/hat-proof.md has the argument."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from parlour.base.arguments import whole
from parlour.base.display import Displayed
from parlour.base.errors import InputError, LimitError, UnsolvedError
from parlour.base.progress import Progress, silent
from parlour.base.status import Status
from parlour.hats import checker
from parlour.hats.dolls import Doll
from parlour.hats.pairs import blocks, lossless_hits, symmetries, table
from parlour.hats.searches import search
from parlour.hats.strategies import Strategy
from parlour.parallel.workers import Finished, Threads, Workers

HIGHEST = 6
PARTS = 61
"""A prime, so that the hash which deals out the branches spreads them evenly."""
Found = tuple[int, list[int] | None, int]
"""The least loss under the ceiling, its answers or None if there is none, and the nodes searched."""


@dataclass(frozen=True, repr=False)
class Proof(Displayed):
    """`strategy` and `reply` score `hits`, and no pair scores more than `at_most`. It is exact if those are equal."""

    height: int
    hits: int
    at_most: int
    strategy: Strategy
    reply: Strategy
    nodes: int
    """The size of the search."""
    checked: bool
    """Whether the second checker has confirmed both `hits` and `at_most`."""

    @property
    def rate(self) -> Fraction:
        return Fraction(self.hits, 4**self.height)

    @property
    def status(self) -> Status:
        return Status.EXACT if self.hits == self.at_most else Status.BOUNDED

    def __repr__(self) -> str:
        bound = "" if self.status == Status.EXACT else f", at_most={self.at_most}"
        return f"Proof(height={self.height}, hits={self.hits}{bound}, status={self.status!r})"


class Piece(NamedTuple):
    """One part of the search for answers to `towers` that lose less than `below`. It needs nothing else to run."""

    height: int
    towers: tuple[int, ...]
    floors: tuple[int, ...]
    below: int
    part: int
    parts: int


def search_piece(piece: Piece) -> Found:
    height, towers, floors, below, part, parts = piece  # lists, if it has been through JSON
    doll = Doll(height, tuple(towers), tuple(floors), symmetries(height, tuple(towers)))
    answers = doll.search(below, part, parts)
    return doll.below, answers, doll.nodes


class Prover:
    """Finds the least loss of ever longer suffixes of the pairs, each a floor for the next."""

    def __init__(self, height: int, workers: Workers, progress: Progress) -> None:
        self.height, self.workers, self.progress, self.nodes = height, workers, progress, 0

    def best(self, target: int) -> tuple[Strategy, int] | None:
        """An optimal strategy and its hits if any reaches the target, and otherwise None."""
        lossless = lossless_hits(self.height)
        below = lossless - target + 1
        if below <= 0:
            return None
        *earlier, last = blocks(self.height) or [()]
        towers = (*(tower for block in earlier for tower in block), *last)
        if not towers:
            return Strategy(table(self.height, (), ())), lossless
        floors = self.floors(last)
        found = self.least(towers, (floors[0],) * (len(towers) - len(last)) + floors, below)
        return (Strategy(table(self.height, towers, found[1])), lossless - found[0]) if found else None

    def floors(self, towers: tuple[int, ...]) -> tuple[int, ...]:
        """The least loss of each suffix."""
        floors: tuple[int, ...] = (0,)
        for start in reversed(range(len(towers))):
            margin = 1  # a low ceiling prunes far more, so raise it only as needed
            while not (found := self.least(towers[start:], (floors[0], *floors), floors[0] + margin)):
                margin *= 4
            floors = (found[0], *floors)
        return floors

    def least(self, towers: tuple[int, ...], floors: tuple[int, ...], below: int) -> tuple[int, list[int]] | None:
        """The least loss under the ceiling, with its answers. Each find lowers the ceiling for the parts after it.

        Parts are read in order, so the result does not depend on the workers.
        """
        parts = PARTS if len(towers) > 16 else 1
        workers = self.workers if parts > 1 else Threads(1)
        symmetries(self.height, towers)  # once, and not in every thread
        best, done = None, 0
        while done < parts:
            pieces = [Piece(self.height, towers, floors, below, part, parts) for part in range(done, parts)]
            with closing(workers.map(search_piece, pieces)) as finished:
                for loss, answers, nodes in _in_order(finished, done):
                    self.nodes, done = self.nodes + nodes, done + 1
                    self.progress(f"Searching {len(towers)} pairs of towers", done, parts)
                    if answers is not None:
                        best, below = (loss, answers), loss
                        break
        return best


def _in_order(finished: Finished[Piece, Found], first: int) -> Iterator[Found]:
    early: dict[int, Found] = {}
    for part in count(first):
        while part not in early:
            if (latest := next(finished, None)) is None:
                return
            early[latest[0].part] = latest[1]
        yield early.pop(part)


def prove(
    n: int,
    *,
    target: int | None = None,
    check: bool = False,
    jobs: int | None = None,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> Proof:
    """The most hits that any two strategies of height n score with fair hats, on `jobs` cores or on `workers`.

    With a `target` the search must find a pair of its own with at least that many hits. If there is none, the result
    may be only a bound. `check` has the second checker confirm it all.
    """
    n = whole(n, "The height", 1)
    if n > HIGHEST:
        raise LimitError(f"A proof can be made up to height {HIGHEST}. For more hats, `search` finds good strategies.")
    if workers is not None and (jobs is not None or not hasattr(workers, "map")):
        raise InputError("Give either `jobs`, or `workers` from parlour.sweeps.open_workers.")
    workers, report = workers or Threads(jobs), progress or silent
    strategy = search(n, shared=True, restarts=8).strategies[0]
    assert isinstance(strategy, Strategy)
    hits = _counted(strategy, strategy.best_reply())
    goal = hits + 1 if target is None else max(hits, whole(target, "The target", 0))
    prover = Prover(n, workers, report)
    if (best := prover.best(goal)) is None:
        at_most = min(goal - 1, lossless_hits(n))
    else:
        strategy, at_most = best
        hits = _counted(strategy, strategy.best_reply())
    if hits > at_most or (best and hits < at_most):
        raise _fault("a recount", hits)
    for tried, reachable in ((hits, True), (at_most + 1, False)) if check else ():
        if (checker.reach(n, tried, workers=workers, progress=report) is not None) != reachable:
            raise _fault("the checker", tried)
    reply = strategy if _counted(strategy, strategy) == hits else strategy.best_reply()
    return Proof(n, hits, at_most, strategy, reply, prover.nodes, check)


def _counted(one: Strategy, other: Strategy) -> int:
    """Hits by the definition, so that the proof rests on no formula."""
    return sum(x >> a & y >> b & 1 for y, a in enumerate(one.choices) for x, b in enumerate(other.choices))


def _fault(witness: str, hits: int) -> UnsolvedError:
    return UnsolvedError(f"The search and {witness} disagree about {hits} hits. This is a fault in Parlour.")
