# mypy: disable-error-code="untyped-decorator, valid-type, no-any-return, type-arg"
"""Kernel: the checker's depth-first search. The lemmas are those of docs/explanation/hat-checker.md.

Rows are always 64 towers wide, so that the C compiler can vectorise the loops over x. A tower past the real ones is
all black and never hits. C arrays have no bounds checks, so `Search` checks every size and index as it is made.
"""

import cython

from parlour.base.progress import allow_interrupt

SYMMETRY_DEPTH = cython.declare(cython.int, 16)  # lemma 4 is slow to test, so it is used only near the root


@cython.final
@cython.cclass
class Search:
    """The ways to answer `towers`, two at a time, so that the best reply has at least `target` hits on them.

    Each tower at an even place is followed by its complement. `ceilings[k]` bounds the hits on the couples after
    couple k. `symmetries` holds permutations of the places, end to end. The answers must begin with `start`.
    """

    height: cython.int
    size: cython.int
    target: cython.int
    fixed: cython.int
    wanted: cython.longlong
    visits: cython.uint
    towers: cython.int[64]
    answers: cython.int[64]
    ceilings: cython.int[32]
    white: cython.uchar[384]  # white[64 * a + x]: hat a of tower x
    score: cython.uchar[384]  # score[64 * i + x]: the hits so far of reply i to tower x
    symmetries: cython.const[cython.uchar][::1]
    found: list

    def __init__(self, height: int, towers: list, ceilings: list, symmetries: bytes, target: int, start: list) -> None:
        size = len(towers)
        if not (1 <= height <= 6 and len(start) <= size <= 64 and size == 2 * len(ceilings)):
            raise ValueError("The sizes do not fit the search.")
        if len(start) % 2 or any(not 0 <= a < height for a in start) or max(symmetries, default=-1) >= size:
            raise ValueError("The start or a symmetry does not fit the search.")
        self.height, self.size, self.target, self.fixed = height, size, target, len(start)
        self.towers = (towers + [0] * 64)[:64]
        self.answers = (start + [0] * 64)[:64]
        self.ceilings = (ceilings + [0] * 32)[:32]
        self.white = [x >> a & 1 if x < 1 << height else 0 for a in range(6) for x in range(64)]
        self.symmetries = symmetries
        self.visits = 0

    def run(self, wanted: int = -1) -> list:
        """The first `wanted` lists of answers in lexicographic order, or all for -1. Lemma 4 leaves some out."""
        self.score = [0] * 384
        self.found, self.wanted = [], wanted
        with cython.nogil:
            self.extend(0, 0, 0)
        return self.found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def extend(self, place: cython.int, used: cython.int, hits: cython.int) -> cython.int:
        """Go on from `place` answers, which use the positions below `used` and allow `hits` hits."""
        first = cython.declare(cython.uchar[64])  # the best score of a reply that is white in the first tower
        second = cython.declare(cython.uchar[64])  # and in the second
        a: cython.Py_ssize_t
        b: cython.Py_ssize_t
        i: cython.Py_ssize_t
        x: cython.Py_ssize_t
        gain: cython.uchar
        best: cython.uchar

        self.visits += 1
        if not self.visits & 0xFFF:
            with cython.gil:
                allow_interrupt()
        if place == self.size:
            if hits >= self.target:
                self.wanted -= 1
                with cython.gil:
                    self.found.append([self.answers[i] for i in range(self.size)])
            return 0
        if place <= SYMMETRY_DEPTH and self.has_earlier_image(place):
            return 0

        for x in range(64):
            first[x] = second[x] = 0
        for i in range(self.height):
            if self.towers[place] >> i & 1:
                for x in range(64):
                    first[x] = max(first[x], self.score[64 * i + x])
            else:
                for x in range(64):
                    second[x] = max(second[x], self.score[64 * i + x])
        for x in range(64):  # from here on they say only whether such a reply is a best one
            best = max(first[x], second[x])
            first[x], second[x] = first[x] == best, second[x] == best

        for a in range(min(used + 1, self.height)):  # lemma 4: positions come in order of first use
            for b in range(min(max(used, a + 1) + 1, self.height)):
                if place < self.fixed and (a != self.answers[place] or b != self.answers[place + 1]):
                    continue
                gain = 0
                for x in range(64):  # lemma 5
                    gain += first[x] & self.white[64 * a + x] | second[x] & self.white[64 * b + x]
                if hits + gain + self.ceilings[place // 2] < self.target:  # lemma 3
                    continue
                self.answers[place], self.answers[place + 1] = a, b
                self.count(place, 1)
                self.extend(place + 2, max(used, a + 1, b + 1), hits + gain)
                self.count(place, -1)
                if not self.wanted:
                    return 0
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count(self, place: cython.int, sign: cython.int) -> cython.void:
        """Add the hits on the couple at `place` to the scores, or take them back."""
        i: cython.Py_ssize_t
        x: cython.Py_ssize_t
        for i in range(self.height):
            answer: cython.Py_ssize_t = self.answers[place if self.towers[place] >> i & 1 else place + 1]
            for x in range(64):
                self.score[64 * i + x] += sign * self.white[64 * answer + x]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def has_earlier_image(self, known: cython.int) -> cython.int:
        """Whether the first `known` answers show that a symmetry, with renaming, gives an earlier list (lemma 4)."""
        name = cython.declare(cython.int[6])
        row: cython.Py_ssize_t
        place: cython.int
        i: cython.Py_ssize_t
        for row in range(len(self.symmetries) // self.size):
            for i in range(6):
                name[i] = -1
            named: cython.int = 0
            for place in range(known):
                source: cython.int = self.symmetries[row * self.size + place]
                if source >= known:
                    break
                answer: cython.int = self.answers[source]
                if name[answer] < 0:
                    name[answer] = named
                    named += 1
                if name[answer] < self.answers[place]:
                    return 1
                if name[answer] > self.answers[place]:
                    break
        return 0
