"""The one shape that every pattern takes, a linear relation among neighbouring terms, and when to believe one."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice, pairwise
from math import log2

from parlour.exact.numbers import ZERO, Rational

Polynomial = tuple[Rational, ...]
"""Coefficients, the constant first."""
LEAST_HELD_OUT = 3


def at(polynomial: Polynomial, place: int) -> Rational:
    total = ZERO
    for coefficient in reversed(polynomial):
        total = total * place + coefficient
    return total


@dataclass(frozen=True)
class Law:
    """The sum of `weights[i](k) * term[k - i]` is `free(k)`, at each place k from `first + order` on.

    Places count from 0. `fitted` terms fix the law, and the others test it.
    """

    weights: tuple[Polynomial, ...]
    free: Polynomial
    first: int
    fitted: int

    @property
    def order(self) -> int:
        return len(self.weights) - 1

    def holds_at(self, terms: Sequence[Rational], place: int) -> bool:
        parts = (at(weight, place) * terms[place - back] for back, weight in enumerate(self.weights) if any(weight))
        return sum(parts, ZERO) == at(self.free, place)

    def onward(self, terms: Sequence[Rational]) -> Iterator[Rational]:
        """The terms after these, until the leading weight vanishes."""
        recent = deque(terms, maxlen=self.order)
        used = [(back, weight) for back, weight in enumerate(self.weights) if back and any(weight)]
        for place in count(len(terms)):
            if not (lead := at(self.weights[0], place)):
                return
            earlier = sum((at(weight, place) * recent[-back] for back, weight in used), ZERO)
            term = (at(self.free, place) - earlier) / lead
            recent.append(term)
            yield term

    def term(self, terms: Sequence[Rational], place: int) -> Rational | None:
        """The term at a place past the given ones, if the law fixes it."""
        if not self.order:
            below = at(self.weights[0], place)
            return at(self.free, place) / below if below else None
        return next(islice(self.onward(terms), place - len(terms), None), None)


def self_overlaps(terms: Sequence[object]) -> Iterator[tuple[int, int]]:
    """For each shift, how many terms from there agree with those from the start (the Z algorithm)."""
    lengths, low, high = [0], 0, 0
    for shift in range(1, len(terms)):
        length = min(high - shift, lengths[shift - low]) if shift < high else 0
        while shift + length < len(terms) and terms[length] == terms[shift + length]:
            length += 1
        if shift + length > high:
            low, high = shift, shift + length
        lengths.append(length)
        yield shift, length


def enough(count: int, fitted: int) -> bool:
    return count - fitted >= max(LEAST_HELD_OUT, count // 5)


def convincing(law: Law, terms: Sequence[Rational]) -> bool:
    """Counting terms is not enough: a run of zeros in a sparse sequence, or of 2s and 4s in prime gaps, is cheap."""
    if not enough(len(terms), law.fitted):
        return False
    held_out = terms[law.fitted :]
    if all(term == terms[-1] for term in held_out):
        return law.fitted == law.first + 1 and _settles(terms, law.first)
    if len(held_out) >= 2 * law.fitted and not law.first:
        return True
    needed = 6 + 3 * log2(law.fitted)  # there are more long patterns than short ones to fit by luck
    if not _surprising(terms, law.fitted, needed):
        return False
    gaps = [after - before for before, after in pairwise(terms[: law.fitted + 1000])]
    return len(held_out) >= 2 * law.fitted or _surprising(gaps, law.fitted - 1, needed)


def _settles(terms: Sequence[Rational], first: int) -> bool:
    """A constant tail must be far longer if the sequence has already left that value once."""
    return not first or len(terms) - first >= max(6, (30 if terms[-1] in terms[:first] else 2) * first)


def _surprising(terms: Sequence[Rational], fitted: int, needed: float) -> bool:
    """Whether the later terms hold so many bits: a new value by its length, and a known one by its rarity."""
    counts = Counter(terms)
    bits = 0.0
    for term in terms[fitted:]:
        if counts[term] == 1:
            bits += term.numerator.bit_length() + term.denominator.bit_length()
        else:
            bits += log2(len(terms) / counts[term])
        if bits >= needed:
            return True
    return False
