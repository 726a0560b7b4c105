"""Upper bounds for two players with fair hats, by the method of Buhler et al. (arXiv 1407.4711).

A label (a, b) is kept as the set of points x with a.x + b = 1. A block is a bit mask of labels.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import combinations, islice, product
from numbers import Integral

from parlour.base.errors import InputError, LimitError
from parlour.base.progress import Progress, silent
from parlour.base.results import Displayed, Status

MAX_DIMENSION = 3
_BATCH = 4096

Label = tuple[int, int]
Partition = tuple[int, ...]
Symmetry = Sequence[int]


@dataclass(frozen=True)
class Bound(Displayed):
    """H(d): no pair of strategies, of any height, wins more often than `bound` with fair hats."""

    dimension: int
    """The d of H(d)."""
    bound: Fraction
    partition: tuple[tuple[Label, ...], ...] = field(repr=False)
    """Blocks of labels (a, b) that are worth `bound`."""
    examined: int = field(repr=False)
    """How many partitions were valued. Every other is symmetric to one of these."""
    status: Status = Status.EXACT


def bound(d: int, progress: Progress | None = None) -> Bound:
    """The most that any partition of the labels in dimension d is worth."""
    if isinstance(d, bool) or not isinstance(d, Integral) or d < 1:
        raise InputError(f"The dimension must be a whole number from 1 to {MAX_DIMENSION}.")
    if d > MAX_DIMENSION:
        raise LimitError(
            f"Bounds are computed up to dimension {MAX_DIMENSION}. Dimension 4 already has over 10^23 partitions."
        )
    d, report = int(d), progress or silent
    labels = _labels(d)
    leaders: list[tuple[Fraction, Partition]] = []
    examined = 0
    for batch in _batches(partitions(len(labels), _symmetries(d))):
        leaders.append(_best(d, batch))
        examined += len(batch)
        report("Valuing partitions", examined, None)
    worth, blocks = max(leaders)
    return Bound(d, worth, tuple(sorted(tuple(labels[i] for i in members(block)) for block in blocks)), examined)


def _labels(d: int) -> list[Label]:
    return list(product(range(1, 2**d), (0, 1)))


def _truth_tables(d: int) -> list[tuple[int, ...]]:
    return [tuple((a & x).bit_count() & 1 ^ b for x in range(2**d)) for a, b in _labels(d)]


def _symmetries(d: int) -> list[list[int]]:
    """How each affine bijection of the points permutes the labels. Renaming the points leaves a maximum alone."""
    tables = _truth_tables(d)
    label = {table: index for index, table in enumerate(tables)}
    found = []
    for origin, *axes in product(range(2**d), repeat=d + 1):
        image = [origin]
        for axis in axes:
            image += [x ^ axis for x in image]
        if len(set(image)) == 2**d:
            found.append([label[tuple(table[x] for x in image)] for table in tables])
    return found


def _batches(stream: Iterator[Partition]) -> Iterator[list[Partition]]:
    """The partitions, in lists whose members have equally many blocks."""
    while chunk := list(islice(stream, _BATCH)):
        by_length = defaultdict(list)
        for partition in chunk:
            by_length[len(partition)].append(partition)
        yield from by_length.values()


def _best(d: int, batch: Sequence[Partition]) -> tuple[Fraction, Partition]:
    """The most valuable partition of a batch, with its worth."""
    import numpy as np

    kept = np.zeros((len(batch), 1), np.uint16)  # for each partition, every union of its blocks
    for block in np.array(batch, np.uint16).T:
        kept = np.hstack([kept, kept | block[:, None]])
    totals = np.frombuffer(_peaks(d), np.uint8)[kept].sum(axis=1)
    winner = int(totals.argmax())
    return Fraction(int(totals[winner]), kept.shape[1] * len(_labels(d))), batch[winner]


@cache
def _peaks(d: int) -> bytes:
    """For each set of labels, the most that are 1 at one point."""
    ones = [sum(bit << label for label, bit in enumerate(column)) for column in zip(*_truth_tables(d))]
    return bytes(max((kept & mask).bit_count() for mask in ones) for kept in range(1 << len(_labels(d))))


@cache
def members(block: int) -> tuple[int, ...]:
    return tuple(item for item in range(block.bit_length()) if block >> item & 1)


def partitions(size: int, group: Sequence[Symmetry]) -> Iterator[Partition]:
    """Partitions of `range(size)` into bit masks. The group lists each of its permutations once.

    At least one comes from every class under the group.
    Rank blocks by size and then by bit mask, write a partition from its highest block down, and compare partitions as
    words. If a symmetry fixes the first few blocks and raises the next, it raises the partition. So the highest
    partition of a class has no such symmetry, and skipping all that have one loses no class.
    """
    everything = (1 << size) - 1
    return _extend((), everything, (size, everything + 1), [[1 << item for item in images] for images in group])


def _extend(blocks: Partition, rest: int, last: tuple[int, int], group: Sequence[Symmetry]) -> Iterator[Partition]:
    """Split `rest` into blocks that rank below `last`. The group is what fixes each block so far."""
    singles = _singles(rest)
    yield blocks + singles
    for size in range(2, min(last[0], len(singles)) + 1):
        for block in map(sum, combinations(singles, size)):
            if (size, block) < last and (fixing := _stabiliser(block, group)):
                yield from _extend((*blocks, block), rest ^ block, (size, block), fixing)


@cache
def _singles(block: int) -> Partition:
    return tuple(1 << item for item in reversed(members(block)))


def _stabiliser(block: int, group: Sequence[Symmetry]) -> Sequence[Symmetry]:
    """The symmetries that fix a block, or none at all if one of them raises it."""
    if len(group) == 1:
        return group
    items, fixing = members(block), []
    for symmetry in group:
        image = sum([symmetry[item] for item in items])
        if image > block:
            return []
        if image == block:
            fixing.append(symmetry)
    return fixing
