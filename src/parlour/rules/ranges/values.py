"""What may be known of a value, and Python's arithmetic on that knowledge."""

import ast
from collections.abc import Collection, Iterable
from enum import IntEnum
from fractions import Fraction
from functools import reduce
from math import inf
from typing import Any, NamedTuple

from gmpy2 import mpq

from parlour.exact.intervals import CHANCES, EVERYTHING, NOT_NEGATIVE, RealInterval, around

_THRESHOLDS = [0, *(4**n for n in range(7)), 2**20, 2**40, inf]
_THRESHOLDS[:0] = [-end for end in _THRESHOLDS[:0:-1]]
_LONGEST = 256  # bits in an end, or the exponent of a power


class Kind(IntEnum):
    WHOLE = 0
    EXACT = 1
    """A fraction, or a call of a game, which stands for its payoff."""
    DOUBTFUL = 2
    """It may be an inexact float, which can stray from the range, but cannot be paid."""


class Number(NamedTuple):
    range: RealInterval
    kind: Kind = Kind.WHOLE


class Items(NamedTuple):
    """A collection, by what a loop over it gives, and what a look-up gives."""

    item: Number | None
    entry: Number | None
    mutable: bool = False


Value = Number | Items | None
"""None is unknown: it may be anything at all."""
TRUTH, ZERO = Number(CHANCES), Number(around(0))


def constant(thing: Any) -> Value:
    """Only Python's own types are known, as a subclass may behave in any way."""
    kind = type(thing)
    if kind not in (range, tuple, frozenset, list, set, dict):
        return _hull([thing])
    item = _hull([*thing[:1], *thing[-1:]] if kind is range else thing)
    return Items(item, _hull(thing.values()) if kind is dict else item, kind in (list, set, dict))


def _hull(things: Collection[Any]) -> Number | None:
    if not things or not set(map(type, things)) <= {int, bool, Fraction, mpq}:
        return None
    kind = Kind.WHOLE if all(thing.denominator == 1 for thing in things) else Kind.EXACT
    return Number(RealInterval(mpq(min(things)), mpq(max(things))), kind)


def number(value: Value) -> Number | None:
    return value if isinstance(value, Number) else None


def item_of(value: Value) -> Number | None:
    return value.item if isinstance(value, Items) else None


def sequence(item: Value, mutable: bool = False) -> Items:
    return Items(number(item), number(item), mutable)


def join(values: Iterable[Value]) -> Value:
    """What is known of a value that is one of these."""
    return reduce(_either, list(values) or [None])


def _either(one: Value, other: Value) -> Any:
    if isinstance(one, Number) and isinstance(other, Number):
        return Number(one.range | other.range, max(one.kind, other.kind))
    if isinstance(one, Items) and isinstance(other, Items):
        return Items(_either(one.item, other.item), _either(one.entry, other.entry), one.mutable or other.mutable)
    return None


def widen(old: Value, new: Value) -> Any:
    """Move each end that has grown out to the next threshold, so that growing comes to an end."""
    if isinstance(old, Items) and isinstance(new, Items):
        return Items(widen(old.item, new.item), widen(old.entry, new.entry), new.mutable)
    if not (isinstance(old, Number) and isinstance(new, Number)):
        return None
    rough = _rough(new.range)
    low = old.range.low if new.range.low == old.range.low else rough.low
    return Number(RealInterval(low, old.range.high if new.range.high == old.range.high else rough.high), new.kind)


def _rough(interval: RealInterval) -> RealInterval:
    low = max(end for end in _THRESHOLDS if end <= interval.low)
    return RealInterval(low, min(end for end in _THRESHOLDS if end >= interval.high))


def rounded(interval: RealInterval) -> RealInterval:
    """From the floor of the low end to the ceiling of the high one."""
    return RealInterval(_floor(interval.low), -_floor(-interval.high))


def _floor(end: Any) -> Any:
    return end if isinstance(end, float) else int(end.numerator // end.denominator)


def magnitude(interval: RealInterval) -> RealInterval:
    return RealInterval(max(interval.low, -interval.high, 0), max(interval.high, -interval.low))


def products(factor: RealInterval) -> RealInterval:
    """The product of any number of such factors."""
    if factor.low >= 0:
        return RealInterval(1 if factor.low >= 1 else 0, 1 if factor.high <= 1 else inf)
    return CHANCES | -1 if magnitude(factor).high <= 1 else EVERYTHING


def _reciprocal(divisor: Number) -> RealInterval:
    """Dividing by 0 gives no result."""
    low, high = divisor.range.low, divisor.range.high
    if low < 0:
        return -_reciprocal(divisor._replace(range=-divisor.range)) if high <= 0 else EVERYTHING
    if divisor.kind is Kind.WHOLE:
        low, high = max(low, 1), max(high, 1)
    return RealInterval(0 if high in (0, inf) else 1 / mpq(high), 1 / mpq(low) if low else inf)


def _power(base: Number, exponent: Number) -> RealInterval:
    low, high = exponent.range.low, exponent.range.high
    if 0 <= low == high <= _LONGEST:
        ends = base.range if low % 2 else magnitude(base.range)
        return RealInterval(ends.low ** int(low), ends.high ** int(low)) if low else around(1)
    ways = [base.range] * (high >= 0) + [_reciprocal(base)] * (low < 0)
    return products(ways[0]) | products(ways[-1])


def operate(operator: ast.operator, left: Value, right: Value) -> Value:
    if not (isinstance(left, Number) and isinstance(right, Number)):
        return None
    one, other, kind = left.range, right.range, max(left.kind, right.kind)
    match operator:
        case ast.Add():
            result = one + other
        case ast.Sub():
            result = one - other
        case ast.Mult():
            result = one * other
        case ast.Div():
            result, kind = one * _reciprocal(right), max(kind, Kind.EXACT)
        case ast.FloorDiv():
            result = rounded(one * _reciprocal(right))
        case ast.Mod():
            result = (other - 1 if kind is Kind.WHOLE and other.low > 0 else other) | 0
        case ast.Pow() if right.kind is Kind.WHOLE:
            result, kind = _power(left, right), kind if other.low >= 0 else max(kind, Kind.EXACT)
        case ast.BitAnd() | ast.BitOr() | ast.BitXor() if kind is Kind.WHOLE and one | other in NOT_NEGATIVE:
            result = CHANCES if one | other in CHANCES else NOT_NEGATIVE
        case _:
            return None
    ends = [end for end in (result.low, result.high) if not isinstance(end, float)]
    long = any((abs(end.numerator) | end.denominator).bit_length() > _LONGEST for end in ends)
    return Number(_rough(result) if long else result, kind)
