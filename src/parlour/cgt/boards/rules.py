"""Rules for choosing a component: the named ones, formulas and Python functions."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from parlour.base.binding import Parameters
from parlour.base.errors import InputError, LimitError, ParlourError, RulesError, pointing, suggest
from parlour.cgt.boards.crossings import Merit
from parlour.cgt.games import Game
from parlour.exact.formulas import ARITHMETIC, Formula, Operations, as_python
from parlour.exact.numbers import Exact, Rational, is_number, rational
from parlour.exact.reading import NUMERAL

LONGEST_FORMULA = 500
LARGEST_POWER = 64
LONGEST_NUMBER = 2**14
"""In bits."""


def answer(game: Game) -> Fraction:
    """The temperature of the hottest option that is not a number, or 0."""
    return max((option.temperature for option in game.left + game.right if option.number is None), default=Fraction())


MEASURES: dict[str, Callable[[Game], Fraction]] = {
    "t": lambda game: game.temperature,
    "a": answer,
    "mean": lambda game: game.mean,
    "swing": lambda game: game.stops[0] - game.stops[1],
}
FORMULAS = {"hotstrat": "t", "discount": "t - a", "coldest": "-t", "greedy": "swing"}
THERMAL = ("sentestrat", "thermostrat")


@dataclass(frozen=True)
class Rule:
    """Left plays in a component of highest `merit`. The two thermal rules have none: they look at the whole board."""

    name: str
    merit: Callable[[Game], Exact] | None = None


RuleLike: TypeAlias = str | Callable[..., object] | Rule


def as_rule(rule: object) -> Rule:
    """A rule's name, a formula, or a function that asks by parameter name for `game` or any of the measures."""
    if isinstance(rule, Rule):
        return rule
    if isinstance(rule, str):
        name = rule.strip().lower()
        if name in THERMAL:
            return Rule(name)
        if name.isidentifier() and name not in FORMULAS and name not in MEASURES:
            known = [*FORMULAS, *THERMAL]
            raise InputError(
                f"There is no rule {rule[:60]!r}.{suggest(name, known)} "
                f"Give one of {', '.join(known)}, or a formula in t and a."
            )
        formula = read_formula(FORMULAS.get(name, rule), MEASURES)
        merit = partial(_merit, lambda measures: formula(**measures), formula.names, formula.text)
        return Rule(name if name in FORMULAS else formula.text, merit)
    if not callable(rule):
        raise InputError(f"A rule is a name, a formula or a function, not a {type(rule).__name__}.")
    return _function_rule(rule, getattr(rule, "__name__", "the rule"))


def _function_rule(function: Callable[..., object], name: str) -> Rule:
    known = [*MEASURES, "game"]
    try:
        parameters = Parameters(function)
    except ValueError:
        raise InputError(f"{name} does not name its parameters. Wrap it, as in `lambda t, a: max(t, a)`.") from None
    if unknown := [required for required in parameters.required if required not in known]:
        raise InputError(f"{name} asks for {unknown[0]!r}, but a rule can ask only for {', '.join(known)}.")
    wanted = [measure for measure in known if parameters.takes_all or measure in parameters.names]
    return Rule(name, partial(_merit, lambda measures: parameters.bind(measures)(), wanted, name))


def read_formula(text: str, variables: Collection[str]) -> Formula:
    """A formula of numbers, these variables, `+ - * / ^`, `max`, `min` and `abs`."""
    text = as_python(text)
    if len(text) > LONGEST_FORMULA:
        raise LimitError(f"A formula may have at most {LONGEST_FORMULA} characters.")
    if stray := re.search(r"""[^ -~]|["'#\\]""", text):
        raise pointing(text, stray.start(), "This character has no meaning in a formula.")
    for number in re.finditer(NUMERAL, text):
        if re.match("[A-Za-z_]", text[number.end() :]):  # Python's parser would warn of some of these
            raise pointing(text, number.end(), "Expected a sign before this, as in 2*a.")
    operations: Operations = {**ARITHMETIC, "Pow": _power, "max()": max, "min()": min, "abs()": abs}
    return Formula(text, operations, variables, "numbers, + - * / ^, max, min and abs")


def _power(base: Merit, exponent: object) -> object:
    if not (isinstance(exponent, Fraction) and exponent.denominator == 1 and abs(exponent) <= LARGEST_POWER):
        raise InputError(f"A power must be a whole number from -{LARGEST_POWER} to {LARGEST_POWER}.")
    if isinstance(base, Fraction) and max(abs(base.numerator), base.denominator).bit_length() > LONGEST_NUMBER:
        raise LimitError(f"Only a number of up to {LONGEST_NUMBER:,} bits can be raised to a power.")
    return base ** int(exponent)


def _merit(function: Callable[[dict[str, object]], object], wanted: list[str], name: str, game: Game) -> Rational:
    measures: dict[str, object] = {
        measure: game if measure == "game" else MEASURES[measure](game) for measure in wanted
    }
    try:
        if not is_number(merit := function(measures)):
            raise InputError(f"It gave a {type(merit).__name__}, and not a number.")
        return rational(merit)
    except ZeroDivisionError:
        raise RulesError(f"The rule {name} divides by zero on {game!r}.") from None
    except Exception as error:
        problem = error if isinstance(error, ParlourError) else f"It raised {type(error).__name__}: {error}"
        raise RulesError(f"The rule {name} fails on {game!r}. {problem}") from error
