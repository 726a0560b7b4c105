# mypy: disable-error-code="untyped-decorator, valid-type, no-any-return, type-arg, index, attr-defined, operator"
# cython: cdivision=True
# distutils: extra_compile_args = -funroll-loops
"""Kernel: the least loss of a list of pairs of towers, by branch and bound.

docs/explanation/hat-proof.md has the argument.

A mask has one bit for each tower of the player who replies. A reply's excess, at such a tower, is how many more
misses it has than the best reply there.
"""

from collections.abc import Sequence

import cython

from parlour.base.progress import allow_interrupt

Mask = cython.typedef(cython.ulonglong)
_NODES_A_BEAT = cython.declare(cython.longlong, 2**18 if cython.compiled else 2**7)
_MOVES = [move for b in range(6) for a in range(b) for move in ((a, b), (b, a))]
"""A move is the two answers to a pair. Moves 2k and 2k + 1 are each other's reverse."""
_SPLIT_DEPTH = cython.declare(cython.int, 4)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _ones(mask: Mask) -> cython.int:
    if not cython.compiled:
        return mask.bit_count()
    # Compilers know this idiom, and emit one instruction for it where there is one.
    mask -= (mask >> 1) & cython.cast(Mask, 0x5555555555555555)
    mask = (mask & cython.cast(Mask, 0x3333333333333333)) + ((mask >> 2) & cython.cast(Mask, 0x3333333333333333))
    mask = (mask + (mask >> 4)) & cython.cast(Mask, 0x0F0F0F0F0F0F0F0F)
    return cython.cast(cython.int, (mask * cython.cast(Mask, 0x0101010101010101)) >> 56)


@cython.final
@cython.auto_pickle(False)
@cython.cclass
class Doll:
    """One search. The arrays are sized for 6 hats and 31 pairs, and `__init__` refuses more.

    A lower tower is padded with copies of its hat 0. A copy changes no minimum, and lets every loop run to 6.
    """

    height: cython.int
    size: cython.int
    part: cython.int
    parts: cython.int
    below = cython.declare(cython.int, visibility="readonly")
    nodes = cython.declare(cython.longlong, visibility="readonly")
    firsts: cython.int[30]  # by move: the answer to the pair's first tower
    misses: Mask[30]  # by move (a, b): the towers with hat a white and hat b black
    in_turn: Mask[7]  # by the number of answers used: the moves that bring in new ones in order
    shows: Mask[192]  # by pair and reply: all ones if that hat of the pair's first tower is white
    floors: cython.int[33]
    planes: Mask[960]  # by depth, binary digit and reply: the excess
    answers: cython.int[62]
    found: cython.int[62]
    images: cython.uchar[::1]
    starts: cython.int[33]

    def __init__(
        self, height: int, towers: Sequence[int], floors: Sequence[int], images: Sequence[Sequence[Sequence[int]]]
    ) -> None:
        """`floors[d]` is at most the loss of `towers[d:]`. `images[d]` lists symmetries of the first d pairs."""
        if not (2 <= height <= 6 and 0 < len(towers) < 32 and len(floors) == len(images) == len(towers) + 1):
            raise ValueError("The search does not fit the kernel.")
        if any(sorted(image) != list(range(2 * depth)) for depth, row in enumerate(images) for image in row):
            raise ValueError("A symmetry must permute the answers so far.")
        if not cython.compiled:
            self.firsts, self.misses, self.in_turn = [0] * 30, [0] * 30, [0] * 7
            self.floors, self.starts = [0] * 33, [0] * 33
            self.answers, self.found, self.shows = [0] * 62, [0] * 62, [0] * 192
            self.planes = [0] * 960
        self.height, self.size = height, len(towers)
        white = [sum([1 << tower for tower in range(1 << height) if tower >> hat & 1]) for hat in range(6)]
        for move, (a, b) in enumerate(_MOVES):
            self.firsts[move], self.misses[move] = a, white[a] & ~white[b]
            for used in range(7):
                if a <= used and b <= max(used, a + 1) and max(a, b) < height:
                    self.in_turn[used] |= cython.cast(Mask, 1 << move)
        for reply in range(6):
            hat = reply if reply < height else 0
            for depth, tower in enumerate(towers):
                self.shows[6 * depth + reply] = (2**64 - 1) * (tower >> hat & 1)
        flat = bytearray()
        for depth, row in enumerate(images):
            self.floors[depth], self.starts[depth] = floors[depth], len(flat)
            flat.extend([slot for image in row for slot in image])
        self.starts[self.size + 1] = len(flat)
        self.images = flat or bytearray(1)

    def search(self, below: cython.int, part: cython.int, parts: cython.int) -> list | None:
        """The answers of least loss under `below` in one part of the tree, or None. `self.below` falls to that loss."""
        if not 0 <= part < parts:
            raise ValueError("There is no such part.")
        self.below, self.part, self.parts, self.nodes = below, part, parts, 0
        with cython.nogil:
            self.descend(0, 0, 0, 0, 0, self.in_turn[0])
        return [self.found[slot] for slot in range(2 * self.size)] if self.below < below else None

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def descend(
        self, depth: cython.int, loss: cython.int, used: cython.int, p: Mask, q: Mask, moves: Mask
    ) -> cython.int:
        """Try each of `moves` on pair `depth`. The replies on its black hats all have an excess on p; white, on q."""
        reply: cython.int
        some = cython.declare(Mask[6])
        spare = cython.declare(Mask[6])
        for reply in range(6):
            at: cython.int = 30 * depth + reply
            spare[reply] = self.planes[at + 6] | self.planes[at + 12] | self.planes[at + 18] | self.planes[at + 24]
            some[reply] = spare[reply] | self.planes[at]

        while moves:
            move: cython.int = _ones(~moves & (moves - 1))
            moves &= moves - 1
            dearer: Mask = (p & self.misses[move ^ 1]) | (q & self.misses[move])
            total: cython.int = loss + _ones(dearer)
            self.answers[2 * depth], self.answers[2 * depth + 1] = self.firsts[move], self.firsts[move ^ 1]
            if not self.is_ours(depth + 1):
                continue
            self.nodes += 1
            if self.nodes & (_NODES_A_BEAT - 1) == 0:
                with cython.gil:
                    allow_interrupt()
            if depth + 1 == self.size:
                self.keep(total)
                continue

            # Many nodes have no child, so look one step on before paying for the planes.
            black_misses: Mask = self.misses[move]
            differ: Mask = black_misses | self.misses[move ^ 1]
            next_p: Mask = ~cython.cast(Mask, 0)
            next_q: Mask = ~cython.cast(Mask, 0)
            for reply in range(6):
                misses: Mask = black_misses ^ (differ & self.shows[6 * depth + reply])
                excess: Mask = spare[reply] | (some[reply] & (misses | ~dearer)) | (misses & ~dearer)
                next_p &= excess | self.shows[6 * depth + 6 + reply]
                next_q &= excess | ~self.shows[6 * depth + 6 + reply]
            seen: cython.int = max(used, max(self.firsts[move], self.firsts[move ^ 1]) + 1)
            onward: Mask = self.in_turn[seen] & self.under(self.below - total - self.floors[depth + 2], next_p, next_q)
            if onward and self.is_least(depth + 1):
                self.advance(depth, differ, black_misses, dearer)
                self.descend(depth + 1, total, seen, next_p, next_q, onward)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def under(self, room: cython.int, p: Mask, q: Mask) -> Mask:
        """The moves that add less than `room` to the loss."""
        move: cython.int
        moves: Mask = 0
        for move in range(29, -1, -1):
            moves = 2 * moves + (_ones((p & self.misses[move ^ 1]) | (q & self.misses[move])) < room)
        return moves

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def advance(self, depth: cython.int, differ: Mask, black_misses: Mask, dearer: Mask) -> cython.void:
        """Each excess goes up where the reply misses, and down where the fewest misses rose."""
        reply: cython.int
        plane: cython.int
        for reply in range(6):
            carry: Mask = black_misses ^ (differ & self.shows[6 * depth + reply]) ^ dearer
            for plane in range(5):
                digit: Mask = self.planes[30 * depth + 6 * plane + reply]
                self.planes[30 * depth + 30 + 6 * plane + reply] = digit ^ carry
                carry &= digit ^ dearer

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_ours(self, depth: cython.int) -> cython.bint:
        """The first answers alone decide which part a branch is in, so the parts cover the tree whatever is pruned."""
        slot: cython.int
        code: cython.int = 0
        if depth != min(_SPLIT_DEPTH, self.size):
            return True
        for slot in range(2 * depth):
            code = 7 * code + self.answers[slot]
        return code % self.parts == self.part

    @cython.cfunc
    @cython.nogil
    @cython.boundscheck(False)
    @cython.initializedcheck(False)
    @cython.wraparound(False)
    @cython.exceptval(check=False)
    def is_least(self, depth: cython.int) -> cython.bint:
        """Whether no symmetry, with the answers renamed in order of first use, makes the answers so far smaller."""
        start: cython.int = self.starts[depth]
        slot: cython.int
        names = cython.declare(cython.int[6])
        while start < self.starts[depth + 1]:
            named: cython.int = 0
            for slot in range(6):
                names[slot] = -1
            for slot in range(2 * depth):
                answer: cython.int = self.answers[self.images[start + slot]]
                if names[answer] < 0:
                    names[answer] = named
                    named += 1
                if names[answer] < self.answers[slot]:
                    return False
                if names[answer] > self.answers[slot]:
                    break
            start += 2 * depth
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def keep(self, loss: cython.int) -> cython.void:
        slot: cython.int
        if loss < self.below:
            self.below = loss
            for slot in range(2 * self.size):
                self.found[slot] = self.answers[slot]
