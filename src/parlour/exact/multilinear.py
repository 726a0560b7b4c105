"""Polynomials in which no variable is multiplied by itself, kept as they were written."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from parlour.exact.intervals import RealInterval, around

MOST_CORNERS = 10
"""With more variables than this, a box has too many corners to try."""


class Multilinear(NamedTuple):
    """`constant + scale *` a variable, or the sum or the product of `terms`. Variables are numbered from 0.

    It can be called on anything that has `+` and `*`. For independent random variables, the mean of the polynomial is
    the polynomial of their means.
    """

    constant: Any
    scale: Any
    variable: int | None
    terms: tuple["Multilinear", ...] = ()
    multiplies: bool = False

    def __call__(self, values: Sequence[Any]) -> Any:
        if self.variable is not None:
            total = values[self.variable]
        else:
            total = self.terms[0](values)
            for term in self.terms[1:]:
                total = total * term(values) if self.multiplies else total + term(values)
        if self.scale != 1:
            total = total * self.scale
        return total + self.constant if self.constant else total

    def walk(self) -> Iterator["Multilinear"]:
        yield self
        for term in self.terms:
            yield from term.walk()

    def numbers(self) -> list[Any]:
        return [number for term in self.walk() for number in (term.constant, term.scale)]

    def mapped(self, change: Callable[[Any], Any]) -> "Multilinear":
        """The same with each of its numbers changed."""
        terms = tuple(term.mapped(change) for term in self.terms)
        return self._replace(constant=change(self.constant), scale=change(self.scale), terms=terms)

    def variables(self) -> list[int]:
        """With repeats."""
        return [term.variable for term in self.walk() if term.variable is not None]

    def is_read_once(self) -> bool:
        return len(variables := self.variables()) == len(set(variables))

    def is_affine(self, variables: set[int]) -> bool:
        """Whether none of these variables is multiplied by another of them."""
        products = (term.terms for term in self.walk() if term.multiplies)
        return all(sum(not variables.isdisjoint(f.variables()) for f in factors) < 2 for factors in products)

    def gradient(self, values: Sequence[Any]) -> list[Any]:
        slopes: list[Any] = [0] * len(values)
        self.add_slopes(values, 1, slopes)
        return slopes

    def add_slopes(self, values: Sequence[Any], outer: Any, slopes: list[Any]) -> None:
        outer = outer * self.scale
        if self.variable is not None:
            slopes[self.variable] = slopes[self.variable] + outer
        factors = [term(values) if self.multiplies else 1 for term in self.terms]
        later = [1]
        for factor in factors[:0:-1]:
            later.append(later[-1] * factor)
        for term, factor in zip(self.terms, factors):
            term.add_slopes(values, outer * later.pop(), slopes)
            outer = outer * factor

    def image(self, box: Sequence[Any]) -> RealInterval:
        """Bounds on it over a box, each side of which is an interval or a number."""
        return _hull([self(corner) for corner in self._corners(box)])

    def slopes(self, box: Sequence[Any]) -> list[RealInterval]:
        """Bounds on each partial derivative over a box."""
        return [_hull(slopes) for slopes in zip(*map(self.gradient, self._corners(box)))]

    def _corners(self, box: Sequence[Any]) -> list[Sequence[Any]]:
        """Interval arithmetic loses nothing unless a variable is read twice. The extremes are then at the corners."""
        wide = [side for side in box if isinstance(side, RealInterval)]
        if self.is_read_once() or len(wide) > MOST_CORNERS or not all(side.is_finite for side in wide):
            return [box]
        return list(product(*([side.low, side.high] if isinstance(side, RealInterval) else [side] for side in box)))


def _hull(things: Sequence[Any]) -> RealInterval:
    intervals = list(map(around, things))
    return RealInterval(min(each.low for each in intervals), max(each.high for each in intervals))
