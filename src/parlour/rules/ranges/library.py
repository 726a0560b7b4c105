"""The results of the functions that are known. Each model takes what is known of the arguments."""

import ast
import itertools
import math
from collections.abc import Callable
from fractions import Fraction
from math import inf
from types import MethodType

from parlour.exact.intervals import CHANCES, EVERYTHING, NOT_NEGATIVE, RealInterval
from parlour.rules.dice import deal, roll
from parlour.rules.ranges.values import (
    TRUTH,
    ZERO,
    Items,
    Kind,
    Number,
    Value,
    constant,
    item_of,
    join,
    magnitude,
    number,
    operate,
    products,
    rounded,
    sequence,
)
from parlour.rules.recorder import chance, choose
from parlour.rules.standins import operators
from parlour.rules.standins.generators import Random, SystemRandom

Model = Callable[..., Value]
_ONE, _SIX = constant(1), constant(6)


def _ends(value: Value) -> RealInterval:
    return value.range if isinstance(value, Number) and value.kind is not Kind.DOUBTFUL else EVERYTHING


def _between(first: Value, last: Value, less: int = 0) -> Number:
    low = rounded(_ends(first)).low
    return Number(RealInterval(low, max(low, (rounded(_ends(last)) - less).high)))


def _range(start: Value, *more: Value) -> Items:
    first, stop, step = (start, *more, _ONE)[:3] if more else (ZERO, start, _ONE)
    return sequence(_between(first, stop, 1) if _ends(step).low >= 0 else Number(_ends(first) | _ends(stop)))


def _whole(value: Value, /) -> Value:
    return Number(rounded(value.range)) if isinstance(value, Number) and value.kind is not Kind.DOUBTFUL else None


def _round(value: Value, /, *digits: Value) -> Value:
    if not digits or not (whole := number(_whole(value))):
        return _whole(value)
    return Number(whole.range if _ends(digits[0]).low >= 0 else whole.range * NOT_NEGATIVE, Kind.EXACT)


def _fraction(top: Value, bottom: Value = _ONE, /) -> Value:
    return operate(ast.Div(), top, bottom) if _whole(top) else None


def _sum(items: Value, /, start: Value = ZERO) -> Value:
    return operate(ast.Add(), start, operate(ast.Mult(), item_of(items), Number(NOT_NEGATIVE)))


def _prod(items: Value, /, start: Value = _ONE) -> Value:
    item = item_of(items)
    return item and operate(ast.Mult(), start, item._replace(range=products(item.range)))


def _extreme(sign: int) -> Model:
    def extreme(*given: Value, **named: Value) -> Value:
        options = [item_of(given[0])] if len(given) == 1 else list(given)
        found = number(join([*options, named["default"]] if "default" in named else options))
        if found is None or named:
            return found
        low = max((_ends(option) * sign).low for option in options)
        ends = found.range * sign
        return found._replace(range=RealInterval(max(low, ends.low), ends.high) * sign)

    return extreme


def _roll(n: Value, die: Value = _SIX) -> Value:
    return sequence(_between(_ONE, die) if _whole(die) else item_of(die))


def _entry(items: Value) -> Value:
    return items.entry if isinstance(items, Items) else None


def _list(items: Value, /, **_: Value) -> Value:
    return sequence(item_of(items), mutable=True)


_MODELS: dict[object, Model] = {
    **dict.fromkeys((bool, all, any, isinstance), lambda *_: TRUTH),
    **dict.fromkeys([len, math.isqrt, math.factorial, math.comb, math.gcd], lambda *_: Number(NOT_NEGATIVE)),
    **dict.fromkeys([int, math.floor, math.ceil], _whole),
    **dict.fromkeys([list, set, sorted], _list),
    **dict.fromkeys([tuple, frozenset], lambda items, /: sequence(item_of(items))),
    abs: lambda x, /: x._replace(range=magnitude(x.range)) if isinstance(x, Number) else None,
    max: _extreme(1),
    min: _extreme(-1),
    sum: _sum,
    math.prod: _prod,
    range: _range,
    itertools.count: lambda start=ZERO: sequence(operate(ast.Add(), start, Number(RealInterval(0, inf)))),
    Fraction: _fraction,
    operators.Float: lambda x, /: _fraction(x),
    operators.rounded: _round,
    operators.power: lambda base, exp: operate(ast.Pow(), base, exp),
    chance: lambda outcomes: item_of(outcomes),
    choose: lambda moves, by=None, sees=None: item_of(moves),
    roll: _roll,
    deal: lambda n, deck: sequence(item_of(deck)),
    Random.randint: lambda a, b: _between(a, b),
    # A helper that runs off its end gives None, which as the second argument would mean "from 0".
    Random.randrange: lambda start, /, *more: join([_range(start, *more).item, ZERO]),
    Random.choice: lambda seq: _entry(seq),
    Random.choices: lambda population, *_, **__: sequence(_entry(population), mutable=True),
    Random.sample: lambda population, *_, **__: sequence(_entry(population), mutable=True),
    Random.random: lambda: Number(CHANCES, Kind.EXACT),
}
_BY_ID = {id(function): model for function, model in _MODELS.items()}  # a user's callable may not be hashable


def model_of(function: object, seeded: bool) -> Model | None:
    """A generator that may be `seeded` gives real floats, which round."""
    if type(function) is MethodType and type(function.__self__) in (Random, SystemRandom):
        function = function.__func__
    return None if seeded and function is Random.random else _BY_ID.get(id(function))
