"""Where a function of a symbol holds, and the part of that which a question is about."""

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

from parlour.base.errors import InputError
from parlour.exact.algebraic import Algebraic, Point, between, roots_between
from parlour.exact.floats import float_as_fraction
from parlour.exact.functions import RationalFunction
from parlour.exact.images import image
from parlour.exact.numbers import fraction, is_number, rational

Interval: TypeAlias = tuple[Point, Point]
Domain: TypeAlias = tuple[Interval, ...]
"""Open intervals, in order."""
REALS: Domain = ((-math.inf, math.inf),)


def holds(domain: Iterable[Interval], point: Point) -> bool:
    return any(low < point < high for low, high in domain)


def intersection(one: Domain | None, other: Domain | None) -> Domain | None:
    """None stands for no restriction."""
    return other if one is None or one is other else one if other is None else overlaps(one, other)


def overlaps(one: Domain, other: Domain) -> Domain:
    pairs = ((max(low, start), min(high, stop)) for low, high in one for start, stop in other)
    return tuple((low, high) for low, high in pairs if low < high)


def without_roots(domain: Domain, coefficients: tuple[int, ...]) -> Domain:
    """The intervals, split at the roots of a polynomial."""
    cuts = ([low, *roots_between(coefficients, low, high), high] for low, high in domain)
    return tuple(interval for ends in cuts for interval in pairwise(ends))


def preimage(domain: Domain, function: RationalFunction) -> Domain:
    """Where a function takes values in a domain."""
    cells = without_roots(function.domain or REALS, function.denominator)
    for end in {end for interval in domain for end in interval if not isinstance(end, float)}:
        minimal = RationalFunction(end.polynomial if isinstance(end, Algebraic) else (-end, 1))
        cells = without_roots(cells, minimal(function).numerator)
    kept: list[Interval] = []
    for low, high in cells:
        if holds(domain, function(between(low, high))):
            # A cut may be at a conjugate of an end, which is no end itself.
            if kept and kept[-1][1] == low and _maps_into(domain, function, low):
                low = kept.pop()[0]
            kept.append((low, high))
    return tuple(kept)


def _maps_into(domain: Domain, function: RationalFunction, point: Point) -> bool:
    value = image(function, point)
    return value is not None and holds(function.domain or REALS, point) and holds(domain, value)


def read_point(at: object) -> Fraction:
    if not is_number(at):
        raise InputError(f"Expected a number, not a {type(at).__name__}.")
    return fraction(rational(at))


def read_level(number: object) -> Fraction:
    """A finite number. Any float will do, and one that is a simple fraction stands for that."""
    if isinstance(number, float) and not math.isfinite(number):
        raise InputError(f"Expected a finite number, not {number}.")
    return float_as_fraction(number) if isinstance(number, float) else read_point(number)


def read_between(ends: object) -> Interval:
    """The stretch that a question is about. None is the whole line."""
    if ends is None:
        return REALS[0]
    if isinstance(ends, tuple | list) and len(ends) == 2 and all(map(_is_end, ends)):
        low, high = (end if isinstance(end, Algebraic) or end in REALS[0] else read_level(end) for end in ends)
        if low < high:
            return low, high
    raise InputError("`between` is a low and a high number, as in between=(0, 1).")


def _is_end(end: object) -> bool:
    return isinstance(end, Algebraic) or (is_number(end) and end == end)


def nothing_between(variable: str) -> InputError:
    return InputError(f"No value of {variable} in that range is in the domain.")
