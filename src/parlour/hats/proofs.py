"""The most hits of any pair of strategies, proved by a complete search.

docs/explanation/hat-proof.md has the argument.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import accumulate, count, permutations
from typing import NamedTuple

from parlour.base.errors import InputError, LimitError, UnsolvedError, whole
from parlour.base.progress import Progress, silent
from parlour.base.results import Displayed, Status
from parlour.hats import checker
from parlour.hats.dolls import Doll
from parlour.hats.rates import hits_by_definition
from parlour.hats.searches import search
from parlour.hats.strategies import Strategy
from parlour.parallel.workers import Finished, Threads, Workers

HIGHEST = 6
PARTS = 61
"""A prime, so that the hash which deals out the branches spreads them evenly."""
Found = tuple[int, list[int] | None, int]
"""The least loss under the ceiling, its answers or None if there is none, and the nodes searched."""
Image = bytes
"""For each slot, the slot whose answer it takes. Pair k has slot 2k for its first tower and 2k + 1 for the opposite."""
DEEPEST_SYMMETRY = 12
"""Past so many pairs, testing symmetries costs more than it saves."""
_SWAP = bytes(slot ^ 1 for slot in range(256))


@dataclass(frozen=True, repr=False)
class Proof(Displayed):
    """`strategy` and `reply` score `hits`, and no pair scores more than `at_most`. It is exact if those are equal."""

    height: int
    """The number of hats in a tower."""
    hits: int
    """How many of the 4^height pairs of towers `strategy` and `reply` win."""
    at_most: int
    """The proved ceiling on the hits of any pair of strategies."""
    strategy: Strategy
    """One player's strategy in the best pair that was found."""
    reply: Strategy
    """The other player's. It is `strategy` itself if that scores as many hits."""
    nodes: int
    """The size of the search."""
    checked: bool
    """Whether the second checker has confirmed both `hits` and `at_most`."""

    @property
    def rate(self) -> Fraction:
        """The share of all pairs of towers that `strategy` and `reply` win."""
        return Fraction(self.hits, 4**self.height)

    @property
    def status(self) -> Status:
        """Exact if `hits` is proved to be the most, and otherwise bounded."""
        return Status.EXACT if self.hits == self.at_most else Status.BOUNDED

    def __repr__(self) -> str:
        bound = "" if self.status == Status.EXACT else f", at_most={self.at_most}"
        return f"Proof(height={self.height}, hits={self.hits}{bound}, status={self.status!r})"


class Subtree(NamedTuple):
    """One part of the search for answers to `towers` that lose less than `below`. It needs nothing else to run."""

    height: int
    towers: tuple[int, ...]
    floors: tuple[int, ...]
    below: int
    part: int
    parts: int


def search_piece(piece: Subtree) -> Found:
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
            pieces = [Subtree(self.height, towers, floors, below, part, parts) for part in range(done, parts)]
            with closing(workers.map(search_piece, pieces)) as finished:
                for loss, answers, nodes in _in_order(finished, done):
                    self.nodes, done = self.nodes + nodes, done + 1
                    self.progress(f"Searching {len(towers)} pairs of towers", done, parts)
                    if answers is not None:
                        best, below = (loss, answers), loss
                        break
        return best


def _in_order(finished: Finished[Subtree, Found], first: int) -> Iterator[Found]:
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
    hits = hits_by_definition(strategy.choices, strategy.best_reply().choices)
    goal = hits + 1 if target is None else max(hits, whole(target, "The target", 0))
    prover = Prover(n, workers, report)
    if (best := prover.best(goal)) is None:
        at_most = min(goal - 1, lossless_hits(n))
    else:
        strategy, at_most = best
        hits = hits_by_definition(strategy.choices, strategy.best_reply().choices)
    if hits > at_most or (best and hits < at_most):
        raise _fault("a recount", hits)
    for tried, reachable in ((hits, True), (at_most + 1, False)) if check else ():
        if (checker.reach(n, tried, workers=workers, progress=report) is not None) != reachable:
            raise _fault("the checker", tried)
    reply = strategy if hits_by_definition(strategy.choices, strategy.choices) == hits else strategy.best_reply()
    return Proof(n, hits, at_most, strategy, reply, prover.nodes, check)


def _fault(witness: str, hits: int) -> UnsolvedError:
    return UnsolvedError(f"The search and {witness} disagree about {hits} hits. This is a fault in Parlour.")


def lossless_hits(height: int) -> int:
    """The hits of a strategy with no loss."""
    towers = 1 << height
    return towers // 2 + (towers // 2 - 1) * 3 * towers // 4


def blocks(height: int) -> list[tuple[int, ...]]:
    """Every pair but the one-colour towers, by its lighter tower: those of even weight, then those of odd.

    Any order is sound. This one is fast: it puts first what lies within one half of the hats, where loss comes early.
    """
    white, half = (1 << height) - 1, height // 2
    lighter = [min(tower, tower ^ white, key=int.bit_count) for tower in range(1, 1 << height - 1)]

    def rank(tower: int) -> tuple[int, ...]:
        hats = [hat for hat in range(height) if tower >> hat & 1]
        straddles = hats[0] < half <= hats[-1]
        return len(hats), straddles, straddles and (hats[-1] - hats[0]) % half, tower

    both = [tuple(sorted((t for t in lighter if t.bit_count() % 2 == parity), key=rank)) for parity in (0, 1)]
    return [block for block in both if block]


def slots(height: int, towers: Sequence[int]) -> list[int]:
    return [side for tower in towers for side in (tower, tower ^ (1 << height) - 1)]


def table(height: int, towers: Sequence[int], answers: Sequence[int]) -> list[int]:
    """The strategy with these answers, and 0 for the one-colour towers."""
    answer = dict(zip(slots(height, towers), answers))
    return [answer.get(tower, 0) for tower in range(1 << height)]


@cache
def symmetries(height: int, towers: tuple[int, ...]) -> list[list[Image]]:
    """For each d, how the hat permutations and colour swap that keep both `towers` and `towers[:d]` move the slots."""
    sides = bytes(slots(height, towers))
    slot = bytes(sides.find(tower) % 256 for tower in range(256))
    images: list[set[Image]] = [set() for _ in range(len(towers) + 1)]
    for moved in _hat_permutations(height):
        image = sides.translate(moved).translate(slot)
        if 255 in image:
            continue
        for depth, highest in enumerate(accumulate(image[: 2 * DEEPEST_SYMMETRY : 2], max), 1):
            if highest < 2 * depth:
                images[depth] |= {image[: 2 * depth], image[: 2 * depth].translate(_SWAP)}
    return [sorted(row)[1:] for row in images]  # the first is the identity


@cache
def _hat_permutations(height: int) -> list[bytes]:
    """Where each permutation of the hats sends each tower."""
    tables = []
    for order in permutations(range(height)):
        moved = [0]
        for hat in order:
            moved += [tower | 1 << hat for tower in moved]
        tables.append(bytes(moved).ljust(256))
    return tables
