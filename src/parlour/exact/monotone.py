"""The least fixed point of x = F(x), where F never falls as x rises. Newton's method proposes, and fractions prove.

Any u with F(u) <= u is an upper bound, by Tarski's theorem. A lower bound x can be moved to y if F(s) > s all the way
from x to y: otherwise some such s would be the first to touch the fixed point, where F(s) <= s. To keep that strict,
Newton's method aims at the fixed point of F made very slightly smaller.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

import gmpy2
from gmpy2 import mpq

from parlour.exact.intervals import End, RealInterval
from parlour.exact.linear import Elimination
from parlour.exact.markov import ChainSystem
from parlour.exact.multilinear import Multilinear
from parlour.exact.numbers import ONE, ZERO, Rational
from parlour.exact.recognition import simplest_between

Vector = list[Rational]
Rows = dict[int, dict[int, Rational]]
mpfr: Any = gmpy2.mpfr
HUGE = 2**2000
"""A lower bound past this is taken to rise for ever."""
SMALL = 100
_HALVINGS = 40


class Branch:
    """A polynomial, with the place in the vector of each of its variables. Places from `size` on hold constants."""

    def __init__(self, polynomial: Multilinear, places: Sequence[int], size: int) -> None:
        self.polynomial, self.places, self.size = polynomial, places, size
        self.is_affine = polynomial.is_affine({variable for variable, place in enumerate(places) if place < size})

    def __call__(self, x: Vector) -> Rational:
        value: Rational = self.polynomial([x[place] for place in self.places])
        return value

    def slopes(self, x: Vector, y: Vector, highest: bool = False) -> dict[int, Rational]:
        """The least or the highest slope in each unknown, from x to y."""
        if self.is_affine or x is y:
            slopes = self.polynomial.gradient([x[place] for place in self.places])
        else:
            box = [x[place] if x[place] == y[place] else RealInterval(x[place], y[place]) for place in self.places]
            slopes = [ends.high if highest else max(ends.low, 0) for ends in self.polynomial.slopes(box)]
        row: dict[int, Rational] = {}
        for place, slope in zip(self.places, slopes):
            if place < self.size and slope:
                row[place] = row.get(place, ZERO) + slope
        return row


class Equation(NamedTuple):
    """An unknown is the greatest of its branches, or with a negative `aim` the least."""

    aim: int
    branches: list[Branch]

    def __call__(self, x: Vector) -> Rational:
        return (min if self.aim < 0 else max)(branch(x) for branch in self.branches)

    def best(self, x: Vector) -> Branch:
        return (min if self.aim < 0 else max)(self.branches, key=lambda b: b(x)) if self.aim else self.branches[0]


class MonotoneSystem(NamedTuple):
    equations: list[Equation]
    constants: Vector

    def moved(self, origin: Vector, sign: int) -> "MonotoneSystem":
        """The same in z, where x = origin + sign * z."""
        size = len(origin)

        def change(term: Multilinear, places: Sequence[int]) -> Multilinear:
            if term.variable is None:
                return term._replace(terms=tuple(change(part, places) for part in term.terms))
            if (place := places[term.variable]) >= size:
                return term
            return term._replace(constant=term.constant + term.scale * origin[place], scale=term.scale * sign)

        def branch(old: Branch, start: Rational) -> Branch:
            return Branch(
                Multilinear(-start * sign, sign, None, (change(old.polynomial, old.places),)), old.places, size
            )

        pairs = zip(self.equations, origin)
        equations = [Equation(aim * sign, [branch(old, start) for old in olds]) for (aim, olds), start in pairs]
        return MonotoneSystem(equations, self.constants)


def least_fixed_point(
    system: MonotoneSystem, ceiling: End, bits: int, beat: Callable[[], None]
) -> tuple[Vector, Sequence[End]]:
    """Bounds on the least fixed point above 0, which are equal if it is proved rational.

    From 0 to `ceiling`, F must be monotone and stay in that range. The bounds agree to about so many bits, or half as
    many at a double root. Where no better upper bound is found, it is the ceiling.
    """
    with gmpy2.context(precision=3 * bits):
        search, size = _Search(system, ceiling, bits, beat), len(system.equations)
        high: list[Any] = [ceiling] * size
        for guess in filter(search.is_upper_bound, search.guesses() if search.rise() else ()):
            if search.is_least(guess):
                return guess[:size], guess[:size]
            high = list(map(min, high, guess))
            if all(u - x <= x / 2 ** (bits * 3 // 4) for x, u in zip(search.low, high)):
                break
    return search.low[:size], high


class _Search:
    """`low` is always a proved lower bound, and F(low) > low in each unknown that has left 0."""

    def __init__(self, system: MonotoneSystem, ceiling: End, bits: int, beat: Callable[[], None]) -> None:
        self._equations, self._ceiling, self._bits, self._beat = system.equations, ceiling, bits, beat
        self._slack = mpq(1, 2**bits)
        self.low = [ZERO] * len(system.equations) + system.constants
        self._live: dict[int, Equation] = {}
        self._users: dict[int, set[int]] = {}
        for i, equation in enumerate(self._equations):
            for place in (place for branch in equation.branches for place in branch.places):
                self._users.setdefault(place, set()).add(i)

    def _leave_zero(self) -> bool:
        """Take in the unknowns that iteration now makes positive, and say whether there are any."""
        pending, before = [i for i in range(len(self._equations)) if i not in self._live], len(self._live)
        for i in pending:
            if i not in self._live and self._iterate(i):
                self._live[i] = self._equations[i]
                pending += self._users.get(i, ())
        return len(self._live) > before

    def _iterate(self, i: int) -> Rational:
        self.low[i] = max(self.low[i], mpq(mpfr(self._equations[i](self.low) * (1 - self._slack))))
        return self.low[i]

    def _policy(self, x: Vector) -> dict[int, Branch]:
        return {i: equation.best(x) for i, equation in self._live.items()}

    def rise(self) -> bool:
        """Move `low` up until it settles. False if it seems to have no limit."""
        for _ in range(2 * self._bits):
            self._leave_zero()
            x, policy = self.low, self._policy(self.low)
            y = self._newton(policy, x, x, 1 - self._slack)
            if y is None and self._ceiling == inf and len(policy) > SMALL:  # it would take long to see it grow
                return False
            if y is not None and all(y[i] - x[i] <= self._slack * x[i] for i in policy):
                if self._leave_zero():
                    continue
                break
            self.low = next((step for step in self._steps(policy, x, y) if self._is_safe(policy, x, step)), x)
            for i in policy:
                self._iterate(i)
            if max(self.low) > HUGE:
                return False
        return True

    def _steps(self, policy: dict[int, Branch], x: Vector, y: Vector | None) -> Iterator[Vector]:
        """Newton's step y is safe where F is convex. Elsewhere it needs the least slopes on the way, or shortening."""
        if y is not None:
            yield y
            y = self._newton(policy, x, y, 1 - self._slack) or y
        else:
            # The slopes are too steep for a tangent to meet the diagonal. Flatten them just enough.
            y, damping = x, ZERO
            for halving in range(1, _HALVINGS):
                if flatter := self._newton(policy, x, x, 1 - self._slack, trial := damping + mpq(1, 2**halving)):
                    y, damping = flatter, trial
        for _ in range(_HALVINGS):
            yield y
            y = [mpq(mpfr((one + other) / 2)) if one != other else one for one, other in zip(x, y)]

    def _newton(
        self, policy: dict[int, Branch], x: Vector, far: Vector, factor: Rational, damping: Rational = ONE
    ) -> Vector | None:
        """Where `factor` times F meets the diagonal, going by its least slopes up to `far`. None if it does not."""
        self._beat()
        weight = mpfr(factor * damping)
        rows = {i: {j: weight * s for j, s in b.slopes(x, far).items() if j in policy} for i, b in policy.items()}
        step = {i: mpfr(max(factor * branch(x) - x[i], 0)) for i, branch in policy.items()}
        visits = dict.fromkeys(policy, mpfr(1))
        system = Elimination(rows)
        if system.core:
            return None
        for vector in (visits, step):
            system.forward(vector)
            system.backward(vector, vector)
        if min(visits.values(), default=1) <= 0:
            return None
        y = list(x)
        for i, more in step.items():
            y[i] = min(max(x[i], mpq(x[i] + more)), self._top)
        return y

    @cached_property
    def _top(self) -> Rational:
        return mpq(min(self._ceiling, HUGE**2))

    def _is_safe(self, policy: dict[int, Branch], x: Vector, y: Vector) -> bool:
        """Whether F(s) > s all the way from x to y. A straight line lies under each branch, so its ends decide."""
        self._beat()
        for i, (aim, branches) in self._live.items():
            for branch in (branches if aim < 0 else [policy[i]]) if y[i] > x[i] else ():
                if branch(x) + sum(slope * (y[j] - x[j]) for j, slope in branch.slopes(x, y).items()) <= y[i]:
                    return False
        return True

    def guesses(self) -> Iterator[Vector]:
        """What may be upper bounds: first the fixed point itself as fractions, and then points just past it."""
        x, policy = self.low, self._policy(self.low)
        if is_affine := all(branch.is_affine for branch in policy.values()):
            yield from self._exact_step(policy, [ZERO] * len(self._equations) + x[len(self._equations) :])
        for bits in (self._bits // 3, self._bits * 7 // 8):
            yield [simplest_between(v, v + v / 2**bits) if i in policy else v for i, v in enumerate(x)]
        past: Vector | None = x
        better = policy
        for _ in range(8):
            if not (past := past and self._newton(better, past, past, 1 + self._slack)):
                break
            yield past
            better = {i: self._live[i].best(past) if self._live[i](past) > past[i] else b for i, b in better.items()}
        if not is_affine and len(policy) <= SMALL:  # a move that stalls leaves no room for rounding
            yield from self._exact_step(policy, x)

    def _exact_step(self, policy: dict[int, Branch], x: Vector) -> Iterator[Vector]:
        """Newton's step in fractions. It satisfies each affine equation exactly, and goes a little past the rest."""
        size = len(self._equations)
        rows = [policy[i].slopes(x, x) if i in policy else {} for i in range(size)]
        gaps = {i: branch(x) * (1 if branch.is_affine else 1 + self._slack) - x[i] for i, branch in policy.items()}
        with suppress(ZeroDivisionError):
            step = ChainSystem(rows).solve([gaps.get(i, ZERO) for i in range(size)])
            yield [start + more for start, more in zip(x, step)] + x[size:]

    def is_upper_bound(self, u: Vector) -> bool:
        self._beat()
        pairs = list(enumerate(self._equations))
        return all(self.low[i] <= u[i] <= self._top for i, _ in pairs) and all(f(u) <= u[i] for i, f in pairs)

    def is_least(self, q: Vector) -> bool:
        """Whether q is a fixed point, and no other lies between `low` and it.

        Let J bound the slopes there, and let J v <= v for some v > 0. The gap e to another fixed point has e <= J e.
        Where e / v is greatest, F must then be affine with slope J, so the fixed points would run on down to `low`.
        That holds at a double root too, where J v = v.
        """
        x, rows = self.low, list[tuple[int, dict[int, Rational]]]()
        policy = self._policy(x)
        for i, (aim, branches) in self._live.items():
            if self._live[i](q) != q[i] or (aim >= 0 and policy[i](q) != q[i]):
                return False
            for branch in [branch for branch in branches if branch(x) <= q[i]] if aim < 0 else [policy[i]]:
                rows.append((i, {j: s for j, s in branch.slopes(x, q, highest=True).items() if j in policy}))

        def contracts(v: Any) -> bool:
            return all(v[i] > 0 and sum(slope * v[j] for j, slope in row.items()) <= v[i] for i, row in rows)

        return contracts({i: q[i] - x[i] for i in policy}) or contracts(_perron({i: dict(row) for i, row in rows}))


def _perron(rows: Rows) -> dict[int, Rational]:
    """A vector that the matrix keeps where its spectral radius is 1, or shrinks where that is less."""
    unknowns, system = list(rows), Elimination(rows)
    vector = dict.fromkeys(unknowns, ZERO if system.core else ONE)
    system.forward(vector)
    vector |= dict.fromkeys(system.core, ONE)
    system.backward(vector, vector)
    return vector
