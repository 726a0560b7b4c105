# mypy: ignore-errors
# cython: wraparound=False, cdivision=True
"""Kernel: Python's operators and common built-ins, on words.

Each gives `NOTHING` for whatever it does not know, which includes every overflow and every error. Python is then asked.
"""

import cython
from cython.cimports.libc.math import sqrt
from cython.cimports.libc.string import memcpy, memmove
from cython.cimports.parlour.rules.engine import operations as op
from cython.cimports.parlour.rules.engine import words as w
from cython.cimports.parlour.rules.engine.heap import Heap, depth_of, has_simple_items, is_simple, items_of, length_of
from cython.cimports.parlour.rules.engine.words import Word, Words

UNKNOWN = cython.declare(cython.int, 2)


def operate(heap: Heap, operation: cython.int, given: Words, count: cython.int) -> Word:
    one: Word = given[0]
    other: Word = given[1]
    if operation <= op.XOR:
        if one & 15 <= w.BOOL and other & 15 <= w.BOOL:
            return _on_whole_numbers(operation, one, other)
        if one & 15 <= w.FRACTION and other & 15 <= w.FRACTION:
            return _on_fractions(operation, one, other)
        if w.is_mask(one) and w.is_mask(other):
            return _on_sets(operation, one, other)
        return _joined(heap, one, other) if operation == op.ADD else w.NOTHING
    if operation <= op.AT_LEAST:
        return _compared(heap, operation, one, other)
    if operation <= op.SORT:
        return _measured(heap, operation, given, count)
    return _built(heap, operation, given, count)


def spread(heap: Heap, value: Word, items: Words, ordered: cython.bint) -> cython.Py_ssize_t:
    """Copy out the items of a collection, and return how many there are, or -1. A set's come in increasing order."""
    count: cython.Py_ssize_t = 0
    if w.is_sequence(value):
        count = length_of(heap, value)
        memcpy(items, items_of(heap, value), 8 * count)
    elif value & 15 == w.RANGE and w.second_of(value) - w.first_of(value) <= w.LONGEST:
        while w.first_of(value) + count < w.second_of(value):
            items[count] = w.word(w.first_of(value) + count, w.INT)
            count += 1
    elif w.is_mask(value) and not (ordered and value >> 12):  # Python lists numbers below 8 in order too
        value >>= 4
        while value:
            items[count] = w.word(w.lowest_bit(value), w.INT)
            value, count = value & (value - 1), count + 1
    else:
        return -1
    return count


@cython.cfunc
@cython.exceptval(check=False)
def _on_whole_numbers(operation: cython.int, one: Word, other: Word) -> Word:
    a: Word = one >> 4
    b: Word = other >> 4
    result: Word = 1
    if operation == op.ADD:
        return w.whole(a + b)
    if operation == op.SUBTRACT:
        return w.whole(a - b)
    if operation == op.MULTIPLY:
        return w.whole(a * b) if _can_multiply(a, b) else w.NOTHING
    if operation == op.DIVIDE:
        return _fraction(a, b)
    if (operation == op.FLOOR_DIVIDE or operation == op.MODULO) and b:
        result = a // b - (a % b != 0 and (a < 0) != (b < 0))  # C rounds towards zero
        return w.whole(result if operation == op.FLOOR_DIVIDE else a - result * b)
    if operation == op.POWER and 0 <= b < 64:
        while b and _can_multiply(result, a):
            result, b = result * a, b - 1
        return w.NOTHING if b else w.whole(result)
    if operation == op.SHIFT_LEFT and 0 <= b < 60 and _can_multiply(a, result << b):
        return w.whole(a * (result << b))
    if operation == op.SHIFT_RIGHT and b >= 0:
        return w.whole(a >> min(b, 63))
    if operation >= op.AND:
        result = w.whole(a & b if operation == op.AND else a | b if operation == op.OR else a ^ b)
        return result | (one & other & w.BOOL)
    return w.NOTHING


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _can_multiply(a: Word, b: Word) -> cython.bint:
    """The float product is within a part in 2**51 of the true one, and the limit has far more to spare."""
    return -4e18 < cython.cast(cython.double, a) * cython.cast(cython.double, b) < 4e18


@cython.cfunc
@cython.exceptval(check=False)
def _fraction(top: Word, bottom: Word) -> Word:
    if not bottom:
        return w.NOTHING
    common: Word = w.gcd(top, bottom) * (1 if bottom > 0 else -1)
    return w.pair(top // common, bottom // common, w.FRACTION)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _are_short(one: Word, other: Word) -> cython.bint:
    """Whether two numbers can be cross-multiplied."""
    return w.is_half(w.numerator(one)) and w.is_half(w.numerator(other))


@cython.cfunc
@cython.exceptval(check=False)
def _on_fractions(operation: cython.int, one: Word, other: Word) -> Word:
    if operation > op.DIVIDE or not _are_short(one, other):
        return w.NOTHING
    left: Word = w.numerator(one) * w.denominator(other)
    right: Word = w.numerator(other) * w.denominator(one)
    if operation == op.DIVIDE:
        return _fraction(left, right)
    top: Word = left + right if operation == op.ADD else left - right
    top = w.numerator(one) * w.numerator(other) if operation == op.MULTIPLY else top
    return _fraction(top, w.denominator(one) * w.denominator(other))


@cython.cfunc
@cython.exceptval(check=False)
def _on_sets(operation: cython.int, one: Word, other: Word) -> Word:
    if one & 15 == w.SET and other & 15 == w.SET_ARGUMENT:  # a subclass on the right has the first word
        return w.NOTHING
    other &= ~15
    if operation == op.SUBTRACT:
        return one & ~other
    if operation == op.AND:
        return one & (other | 15)
    return one | other if operation == op.OR else one ^ other if operation == op.XOR else w.NOTHING


@cython.cfunc
@cython.exceptval(-1)
def _joined(heap: Heap, one: Word, other: Word) -> Word:
    items = cython.declare(w.Items)
    if not w.is_sequence(one) or (one & 15 != other & 15 and (one & 15, other & 15) != (w.LIST_ARGUMENT, w.LIST)):
        return w.NOTHING
    count: cython.Py_ssize_t = spread(heap, one, items, True)
    return _sequence(heap, items, count + spread(heap, other, items + count, True), one & 15)


@cython.cfunc
@cython.exceptval(-1)
def _sequence(heap: Heap, items: Words, count: cython.Py_ssize_t, tag: cython.int) -> Word:
    at: cython.Py_ssize_t
    if not 0 <= count <= w.LONGEST:
        return w.NOTHING
    for at in range(count):
        if items[at] & 15 > w.PLAIN or depth_of(heap, items[at]) >= w.DEEPEST_TUPLE:
            return w.NOTHING
    return w.word(heap.intern(items, count), tag)


@cython.cfunc
@cython.exceptval(check=False)
def _set(items: Words, count: cython.Py_ssize_t, made: Word) -> Word:
    """A set with these items as well."""
    at: cython.Py_ssize_t
    for at in range(count):
        if items[at] & 15 != w.INT or not 0 <= items[at] >> 4 < w.SET_BITS:
            return w.NOTHING
        made |= cython.cast(Word, 16) << (items[at] >> 4)
    return made if count >= 0 else w.NOTHING


@cython.cfunc
@cython.exceptval(check=False)
def _order(heap: Heap, one: Word, other: Word) -> cython.int:
    """The sign of a comparison of two numbers or tuples, or `UNKNOWN`."""
    at: cython.Py_ssize_t
    sign: cython.int
    if one & 15 <= w.BOOL and other & 15 <= w.BOOL:
        one, other = one >> 4, other >> 4
    elif one & 15 <= w.FRACTION and other & 15 <= w.FRACTION and _are_short(one, other):
        one, other = w.numerator(one) * w.denominator(other), w.numerator(other) * w.denominator(one)
    elif one & 15 == w.TUPLE and other & 15 == w.TUPLE:
        for at in range(min(length_of(heap, one), length_of(heap, other))):
            if items_of(heap, one)[at] != items_of(heap, other)[at]:
                sign = _order(heap, items_of(heap, one)[at], items_of(heap, other)[at])
                if sign:
                    return sign
        one, other = length_of(heap, one), length_of(heap, other)
    else:
        return UNKNOWN
    return (one > other) - (one < other)


@cython.cfunc
@cython.exceptval(check=False)
def _equal(heap: Heap, one: Word, other: Word) -> cython.int:
    """0, 1 or `UNKNOWN`."""
    if is_simple(heap, one) and is_simple(heap, other):
        return one == other
    if w.is_mask(one) and w.is_mask(other):
        return one >> 4 == other >> 4
    if w.is_sequence(one) and w.is_sequence(other) and has_simple_items(heap, one) and has_simple_items(heap, other):
        return one >> 4 == other >> 4 and (one & 15 == other & 15 or w.LIST_ARGUMENT in (one & 15, other & 15))
    sign: cython.int = _order(heap, one, other)
    return UNKNOWN if sign == UNKNOWN else sign == 0


@cython.cfunc
@cython.exceptval(check=False)
def _compared(heap: Heap, operation: cython.int, one: Word, other: Word) -> Word:
    sign: cython.int
    if operation <= op.UNEQUAL:
        sign = _equal(heap, one, other)
        return w.NOTHING if sign == UNKNOWN else w.truth(sign == (operation == op.EQUAL))
    if operation >= op.GREATER:
        one, other, operation = other, one, op.LESS if operation == op.GREATER else op.AT_MOST
    if w.is_mask(one) and w.is_mask(other):
        return w.truth(not (one & ~other) >> 4 and (operation == op.AT_MOST or one >> 4 != other >> 4))
    sign = _order(heap, one, other)
    return w.NOTHING if sign == UNKNOWN else w.truth(sign < (operation == op.AT_MOST))


@cython.cfunc
@cython.exceptval(check=False)
def _length(heap: Heap, value: Word) -> cython.Py_ssize_t:
    if w.is_sequence(value):
        return length_of(heap, value)
    if value & 15 == w.RANGE:
        return max(w.second_of(value) - w.first_of(value), 0)
    return w.count_bits(value >> 4) if w.is_mask(value) else -1


@cython.cfunc
@cython.exceptval(check=False)
def _sort(heap: Heap, items: Words, count: cython.Py_ssize_t, wrong: cython.int) -> cython.bint:
    """A stable insertion sort, which moves an item past those that compare with it as `wrong` does."""
    at: cython.Py_ssize_t
    place: cython.Py_ssize_t
    for at in range(1, count):
        for place in range(at, 0, -1):
            sign: cython.int = _order(heap, items[place - 1], items[place])
            if sign == UNKNOWN:
                return False
            if sign != wrong:
                break
            items[place - 1], items[place] = items[place], items[place - 1]
    return True


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _bound(index: Word, length: cython.Py_ssize_t, default: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """An end of a slice, or -1."""
    if index & 15 > w.BOOL:
        return default if index == w.NONE else -1
    return min(max((index >> 4) + (length if index < 0 else 0), 0), length)


@cython.cfunc
@cython.exceptval(-1)
def _measured(heap: Heap, operation: cython.int, given: Words, count: cython.int) -> Word:
    items = cython.declare(w.Items)
    one: Word = given[0]
    other: Word = given[1]
    result: Word = 0
    length: cython.Py_ssize_t = _length(heap, one)
    at: cython.Py_ssize_t
    if operation == op.ISQRT:  # below 2**50, a float's root is never rounded up to a whole number
        return w.whole(cython.cast(Word, sqrt(one >> 4))) if not one & 15 and 0 <= one >> 54 < 1 else w.NOTHING
    if op.NEGATE <= operation <= op.TO_BOOL and one & 15 <= w.FRACTION:
        if operation == op.TO_INT:
            return w.whole(w.numerator(one) // w.denominator(one))
        if operation == op.TO_BOOL:
            return w.truth(w.numerator(one) != 0)
        result = -w.numerator(one) if operation == op.NEGATE or one < 0 else w.numerator(one)
        return w.pair(result, w.denominator(one), w.FRACTION) if one & 15 == w.FRACTION else w.whole(result)
    if operation == op.LEAST or operation == op.GREATEST:
        if count == 1:
            given = items
            count = spread(heap, one, items, False)
        for at in range(1, count):
            sign: cython.int = _order(heap, given[at], given[result])
            if sign == UNKNOWN:
                return w.NOTHING
            result = at if sign == (1 if operation == op.GREATEST else -1) else result
        return given[result] if count > 0 else w.NOTHING
    if length < 0:
        return w.FALSE if operation == op.TO_BOOL and one == w.NONE else w.NOTHING
    if operation == op.TO_BOOL or operation == op.LENGTH:
        return w.truth(length > 0) if operation == op.TO_BOOL else w.whole(length)
    if operation == op.ITEM:
        at = (other >> 4) + (length if other < 0 else 0)
        if other & 15 > w.BOOL or w.is_mask(one) or not 0 <= at < length:
            return w.NOTHING
        return w.whole(w.first_of(one) + at) if one & 15 == w.RANGE else items_of(heap, one)[at]
    if operation == op.CONTAINS and other & 15 <= w.BOOL and not w.is_sequence(one):
        if one & 15 == w.RANGE:
            return w.truth(w.first_of(one) <= other >> 4 < w.second_of(one))
        return w.truth(0 <= other >> 4 < w.SET_BITS and one >> ((other >> 4) + 4) & 1)
    if spread(heap, one, items, False) < 0:
        return w.NOTHING
    if (operation == op.CONTAINS or operation == op.COUNT) and w.is_sequence(one):
        for at in range(length):
            sign = _equal(heap, items[at], other)
            if sign == UNKNOWN:
                return w.NOTHING
            result += sign
        return w.truth(result > 0) if operation == op.CONTAINS else w.whole(result)
    if operation == op.SUM:
        for at in range(length):
            if items[at] & 15 > w.FRACTION or result == w.NOTHING:
                return w.NOTHING
            whole: cython.bint = (items[at] | result) & 15 <= w.BOOL
            result = w.whole((result >> 4) + (items[at] >> 4)) if whole else _on_fractions(op.ADD, result, items[at])
        return result
    if operation == op.SLICE and w.is_sequence(one):
        at, length = _bound(other, length, 0), _bound(given[2], length, length)
        return _sequence(heap, items + at, max(length - at, 0), one & 15) if min(at, length) >= 0 else w.NOTHING
    if operation == op.SORT and other & 15 == w.BOOL and _sort(heap, items, length, -1 if other == w.TRUE else 1):
        return _sequence(heap, items, length, w.LIST)
    return w.NOTHING


@cython.cfunc
@cython.exceptval(-1)
def _built(heap: Heap, operation: cython.int, given: Words, count: cython.int) -> Word:
    items = cython.declare(w.Items)
    one: Word = given[0]
    other: Word = given[1]
    tag: cython.int = one & 15
    at: cython.Py_ssize_t
    if operation == op.NEW_SET:
        return _set(given, count, w.SET)
    if operation == op.NEW_TUPLE or operation == op.NEW_LIST:
        return _sequence(heap, given, count, w.TUPLE if operation == op.NEW_TUPLE else w.LIST)
    if operation == op.NEW_RANGE:
        if tag > w.BOOL or other & 15 > w.BOOL:
            return w.NOTHING
        return w.pair(one >> 4, other >> 4, w.RANGE)
    if operation == op.ARGUMENT:
        return w.as_argument(one)
    if (operation == op.ITEMS or operation == op.MEMBERS) and (tag == w.RANGE or w.is_sequence(one)):
        return one
    if op.INCLUDE <= operation <= op.REMOVE and w.is_mask(one):
        other = _set(given + 1, 1, 0)
        if operation == op.REMOVE and not one & other:
            return w.NOTHING
        return other if other == w.NOTHING else one | other if operation == op.INCLUDE else one & ~other
    ordered: cython.bint = operation != op.TO_SET and operation != op.TO_FROZENSET and operation != op.MEMBERS
    length: cython.Py_ssize_t = spread(heap, one, items, ordered)
    if operation == op.TO_SET or operation == op.TO_FROZENSET:
        return _set(items, length, w.SET if operation == op.TO_SET else w.FROZENSET)
    if operation <= op.MEMBERS:
        return _sequence(heap, items, length, w.LIST if operation == op.TO_LIST else w.TUPLE)
    if tag != w.LIST and tag != w.LIST_ARGUMENT:
        return w.NOTHING
    if operation == op.APPEND:
        items[length] = other
        return _sequence(heap, items, length + 1, tag)
    if operation == op.STORE and other & 15 <= w.BOOL and -length <= other >> 4 < length:
        items[(other >> 4) + (length if other < 0 else 0)] = given[2]
        return _sequence(heap, items, length, tag)
    if operation == op.REMOVE and has_simple_items(heap, one) and is_simple(heap, other):
        for at in range(length):
            if items[at] == other:
                memmove(items + at, items + at + 1, 8 * (length - at - 1))
                return _sequence(heap, items, length - 1, tag)
    if operation == op.INSERT:
        items[length] = other
        for at in range(length + 1):
            if items[at] & 15 != w.INT:
                return w.NOTHING
        _sort(heap, items, length + 1, 1)
        return _sequence(heap, items, length + 1, tag)
    return w.NOTHING
