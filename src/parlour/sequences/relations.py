"""Periods and linear relations among the terms: screened modulo a prime, then solved and checked exactly."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import takewhile
from math import comb
from operator import itemgetter

from flint import fmpq_mat, fmpq_poly, fmpz_mod_poly_ctx, nmod_mat
from gmpy2 import mpq, next_prime

from parlour.base.progress import Progress
from parlour.exact.numbers import ONE, ZERO, Rational
from parlour.sequences.laws import LEAST_HELD_OUT, Law, Polynomial, at, convincing, enough, self_overlaps
from parlour.sequences.roots import from_flint, to_flint

MOST_UNKNOWNS = 150
MOST_ORDER = 12
MOST_CONSTANT_ORDER = 200

Column = tuple[int | None, int]
"""The term so many places back, or 1 for None, times this power of the place."""
MOST_CLASSES = 60
MOST_COEFFICIENTS = 200


class Sample:
    """The terms, and their residues modulo a prime that divides no denominator."""

    def __init__(self, terms: Sequence[Rational], progress: Progress) -> None:
        prime = next_prime(3**39)
        while any(term.denominator % prime == 0 for term in terms):
            prime = next_prime(prime)
        self.terms, self.progress, self.prime = terms, progress, int(prime)
        self.residues = [int(term.numerator * pow(term.denominator, -1, prime) % prime) for term in terms]

    def first_place(self, law: Law) -> int:
        """The place from which the terms obey the law exactly."""
        for place in reversed(range(law.order, len(self.terms))):
            if place % 256 == 255:
                self.progress("Checking a pattern", len(self.terms) - place, len(self.terms))
            if not law.holds_at(self.terms, place):
                return place - law.order + 1
        return 0

    def row(self, columns: Sequence[Column], place: int) -> list[int]:
        """The columns come in blocks, each of which is the one before times the place."""
        prime = self.prime
        row = [1 if back is None else self.residues[place - back] for back, _ in takewhile(lambda c: not c[1], columns)]
        for earlier in range(len(columns) - len(row)):
            row.append(row[earlier] * place % prime)
        return row


def simplest_law(terms: Sequence[Rational], progress: Progress) -> tuple[str, Law] | None:
    """The first kind of pattern that the terms bear out, and its law that needs the fewest of them."""
    sample = Sample(terms, progress)
    for kind, search in (
        ("period", periods),
        ("quasi-polynomial", quasi_polynomials),
        ("rational function", rational_functions),
        ("linear recurrence", constant_recurrences),
        ("polynomial recurrence", polynomial_recurrences),
    ):
        believed = [
            law
            for law in search(sample)
            if (search is quasi_polynomials and is_whole_polynomial(law)) or convincing(law, terms)
        ]
        if believed:
            return kind, min(believed, key=lambda law: law.fitted)
    return None


def rational_functions(sample: Sample) -> Iterator[Law]:
    return _relations(sample, 0, MOST_UNKNOWNS // 2, free=True)


def constant_recurrences(sample: Sample) -> Iterator[Law]:
    # Berlekamp-Massey names the order of a long recurrence. Short ones may also have a constant term.
    shortest = fmpz_mod_poly_ctx(sample.prime).minpoly(sample.residues[-3 * MOST_CONSTANT_ORDER :]).coeffs()
    likely = len(shortest) - 1 - next(power for power, coefficient in enumerate(shortest) if coefficient != 0)
    orders = list(range(1, MOST_ORDER + 1))
    if MOST_ORDER < likely <= MOST_CONSTANT_ORDER:
        orders.append(likely)
    for order in orders:
        for free in (False, True):
            yield from _relations(sample, order, 1, free)


def polynomial_recurrences(sample: Sample) -> Iterator[Law]:
    most = MOST_UNKNOWNS
    for order in range(1, MOST_ORDER + 1):
        for free in (False, True):
            for law in _relations(sample, order, most // (order + 1 + free), free):
                yield law
                if not law.first:
                    most = min(most, law.fitted + 1)  # only a shorter one is still of interest


def _relations(sample: Sample, order: int, powers: int, free: bool) -> Iterator[Law]:
    """The relation of this order with the fewest unknowns, sought with ever more of the early terms left aside."""
    count = len(sample.terms)
    sample.progress("Fitting relations", order, None)
    backs: Sequence[int | None] = [None, *range(order + 1)] if free else range(order + 1)
    columns = [(back, power) for power in range(powers) for back in backs]
    latest = count - len(columns) - 2 * LEAST_HELD_OUT
    lows = sorted({max(latest, order + skipped) for skipped in (0, 1, 2, 3, count // 4, count // 2)})
    rows: list[list[int]] = []
    for low in lows:
        tried = columns[: max(0, count - low - LEAST_HELD_OUT + 1)]
        if len(tried) < 2:
            return
        rows = rows or [sample.row(tried, place) for place in range(low, count)]
        echelon, rank = nmod_mat([row[: len(tried)] for row in rows[low - lows[0] :]], sample.prime).rref()
        unknowns = next((column for column in range(rank) if echelon[column, column] == 0), rank)
        if 0 < unknowns < len(tried):
            solution = [int(echelon[row, unknowns]) for row in range(unknowns)]
            if law := _solve(sample, order, tried[: unknowns + 1], [*solution, -1], low):
                yield law
            return


def _solve(sample: Sample, order: int, columns: Sequence[Column], residues: Sequence[int], low: int) -> Law | None:
    """Lift a relation modulo the prime to an exact one, from the earliest terms that fix it."""
    count, unknowns = len(sample.terms), len(columns) - 1
    while low > order and not sum(a * b for a, b in zip(sample.row(columns, low - 1), residues)) % sample.prime:
        low -= 1
    if not enough(count, low + unknowns):
        return None
    places = range(low, min(count, low + 4 * unknowns + 100))
    echelon, rank = nmod_mat([sample.row(columns[:-1], place) for place in places], sample.prime).transpose().rref()
    if rank < unknowns:
        return None
    pivots = [next(place for place, entry in zip(places, row) if entry != 0) for row in echelon.tolist()]
    if not enough(count, pivots[-1] + 1):
        return None
    rows = [
        to_flint([(ONE if back is None else sample.terms[place - back]) * place**power for back, power in columns])
        for place in pivots
    ]
    # Lifting stops early when the answer is short, however long the terms are.
    solved = fmpq_mat([row[:-1] for row in rows]).solve(fmpq_mat([row[-1:] for row in rows]), algorithm="dixon")
    law = _law(order, columns, [*from_flint(solved.entries()), mpq(-1)])
    if law is None:
        return None
    first = sample.first_place(law)
    unpredicted = sum(not at(law.weights[0], place) for place in range(pivots[-1] + 1, count))
    return replace(law, first=first, fitted=max(pivots[-1] + 1, first + law.order + unknowns) + unpredicted)


def _law(order: int, columns: Sequence[Column], solution: Sequence[Rational]) -> Law | None:
    """The relation without any common factor, which would only hide a term that breaks it."""
    found = dict(zip(columns, solution))
    free, *weights = (
        fmpq_poly(to_flint([found.get((back, power), ZERO) for power in range(columns[-1][1] + 1)]))
        for back in (None, *range(order + 1))
    )
    if weights[0] == 0 or weights[-1] == 0:
        return None  # a relation of a lower order
    common = reduce(lambda a, b: a.gcd(b), weights, free)
    return Law(tuple(from_flint((w // common).coeffs()) for w in weights), from_flint((-free // common).coeffs()), 0, 0)


def periods(sample: Sample) -> Iterator[Law]:
    """The least of the periods that predict the most terms, reading backwards."""
    count = len(sample.terms)
    period, repeated = max(self_overlaps(sample.terms[::-1]), key=itemgetter(1), default=(1, 0))
    if repeated >= period:
        yield Law(_differences(period, 1), (), count - period - repeated, count - repeated)


def quasi_polynomials(sample: Sample) -> Iterator[Law]:
    """Differences at a fixed lag, taken until they end in zeros."""
    count = len(sample.terms)
    for lag in range(1, MOST_CLASSES + 1):
        row = sample.residues[-2 * MOST_COEFFICIENTS :]
        for times in range(1, MOST_COEFFICIENTS // lag + 1):
            row = [(after - before) % sample.prime for before, after in zip(row, row[lag:])]
            checks = max(LEAST_HELD_OUT, lag)
            if len(row) < checks:
                break
            if not any(row[-checks:]):
                weights = _differences(lag, times)
                first = sample.first_place(Law(weights, (), 0, 0))
                if times > 1 and enough(count, first + lag * times):
                    yield Law(weights, (), first, first + lag * times)
                if not first:
                    return
                break


def is_whole_polynomial(law: Law) -> bool:
    return not law.first and law.weights == _differences(1, law.order)


def _differences(lag: int, times: int) -> tuple[Polynomial, ...]:
    weights: list[Polynomial] = [(ONE,)] + [()] * (lag * times)
    for taken in range(1, times + 1):
        weights[taken * lag] = (mpq((-1) ** taken * comb(times, taken)),)
    return tuple(weights)
