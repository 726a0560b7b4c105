"""A second, simple proof of the best pair of strategies. It shares no search code with the first.

The argument, with the lemmas named here, is in docs/explanation/hat-checker.md.
"""

from contextlib import closing
from functools import cache
from itertools import permutations

from parlour.base.errors import InputError, LimitError, UnsolvedError
from parlour.base.progress import Progress, silent
from parlour.hats.checker_kernel import Search
from parlour.parallel.workers import Threads, Workers

TALLEST = 6
PIECE = 6  # a piece of the search fixes this many answers
LOOSE = 2  # so many of the longest tails get an easy ceiling: an exact one costs more than it saves

Table = tuple[int, ...]
Piece = tuple[int, list[int], int, list[int]]


def reach(n: int, target: int, *, workers: Workers | None = None, progress: Progress | None = None) -> Table | None:
    """A strategy of height n whose best reply gives at least `target` hits, or None if no pair of strategies does."""
    check_height(n, TALLEST, "The checker")
    if type(target) is not int or target < 0:
        raise InputError("The target must be a whole number of hits, 0 or more.")
    if target > 4**n:
        return None
    progress = progress or silent
    ceilings = tail_ceilings(n, progress)
    head = mixed_towers(n)[:PIECE]
    starts = Search(n, head, [0] * (len(head) // 2), b"", 0, []).run()
    pieces = [(n, ceilings, target, start) for start in starts]
    table = first_in_order(pieces, workers or Threads(), progress)
    if table is not None and best_reply_hits(table) < target:
        raise UnsolvedError(f"The checker is at fault: the strategy it found does not reach {target} hits.")
    return table


def check_height(n: int, tallest: int, subject: str) -> None:
    if type(n) is not int or n < 1:
        raise InputError("The height must be a whole number, 1 or more.")
    if n > tallest:
        raise LimitError(f"{subject} is limited to height {tallest}.")


def best_reply_hits(table: Table) -> int:
    """The hits of a strategy with its best reply, from the definition (lemma 1)."""
    towers, hats = range(len(table)), range(len(table).bit_length() - 1)
    return sum(max(sum(y >> i & x >> table[y] & 1 for y in towers) for i in hats) for x in towers)


def mixed_towers(n: int) -> list[int]:
    """Each tower of two colours once, in couples of complements. Any order is sound; this one is fast."""
    full = 2**n - 1
    lighter = [y for y in range(1, full) if (y.bit_count(), y) < ((full - y).bit_count(), full - y)]
    lighter.sort(key=lambda y: (y.bit_count() != 2, -y.bit_count(), y))
    return [tower for y in lighter for tower in (y, full - y)]


def moved(tower: int, order: tuple[int, ...]) -> int:
    """The tower with each hat i moved to `order[i]`."""
    return sum((tower >> i & 1) << to for i, to in enumerate(order))


@cache
def symmetries(n: int, towers: tuple[int, ...]) -> bytes:
    """Each permutation of the hats that maps these towers to themselves, as a permutation of their places."""
    place = {tower: index for index, tower in enumerate(towers)}
    images = ([moved(tower, order) for tower in towers] for order in permutations(range(n)))
    return bytes(place[tower] for image in images if place.keys() == set(image) for tower in image)


def tail_ceilings(n: int, progress: Progress) -> list[int]:
    """For each couple, a bound on the hits on all the couples after it (lemma 3). The shortest tail comes first."""
    towers = mixed_towers(n)
    couples = len(towers) // 2
    ceilings = [0] * couples
    for k in reversed(range(1, couples)):
        progress("Bounding", couples - 1 - k, couples - 1)
        tail = towers[2 * k :]
        most = ceilings[k] + 3 * 2**n // 4
        while k > LOOSE and not Search(n, tail, ceilings[k:], symmetries(n, tuple(tail)), most, []).run(1):
            most -= 1
        ceilings[k - 1] = most
    return ceilings


def tables(n: int, ceilings: list[int], target: int, start: list[int], wanted: int = -1) -> list[Table]:
    """Strategies that begin with `start` and reach the target. Those that lemma 4 puts first are never left out."""
    towers = mixed_towers(n)
    search = Search(n, towers, ceilings, symmetries(n, tuple(towers)), target - 2**n // 2, start)  # lemma 2
    found = [dict(zip(towers, answers)) for answers in search.run(wanted)]
    return [tuple(answers.get(tower, 0) for tower in range(2**n)) for answers in found]


def search_piece(piece: Piece) -> list[Table]:
    return tables(*piece, wanted=1)


def first_in_order(pieces: list[Piece], workers: Workers, progress: Progress) -> Table | None:
    """The find of the earliest piece that has one, whichever piece ends first."""
    results: dict[Table, list[Table]] = {}
    with closing(workers.map(search_piece, pieces)) as finished:
        for *_, start in pieces:
            while tuple(start) not in results:
                progress("Checking", len(results), len(pieces))
                piece, found = next(finished)
                results[tuple(piece[-1])] = found
            if found := results[tuple(start)]:
                return tuple(found[0])
    return None
