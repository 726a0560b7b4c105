"""Roots and extremes of a value, and a game that has no formula in its symbol."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from parlour.exact.algebraic import Algebraic, Point
from parlour.exact.answers import Extreme, Roots
from parlour.exact.digits import decimal
from parlour.exact.domains import Domain, Interval
from parlour.show.report import Facts, Note, Report, advised, as_json, figure, report
from parlour.show.solutions import DECIMAL_DIGITS, engine_json
from parlour.show.symbolic import range_text, shortened_text
from parlour.show.values import JsonObject, exact_text, fields_json, point_json, value_json, value_text
from parlour.solver import Solution
from parlour.solver.symbolic import PointwiseSolution

MOST_WRITTEN = 12
"""The polynomial of an algebraic number is written out only at points of this degree or lower."""
MOST_IN_JSON = 128
"""Past this degree, the polynomial of an extreme would take minutes to find, and megabytes to write."""


@dataclass(frozen=True)
class Answered:
    """A solution in a symbol, with the answer to a question about its value, or about one player's."""

    solution: Solution
    answer: Roots | Extreme
    player: int | None = None
    between: Interval | None = None


@report.register
def _roots(roots: Roots, full: bool = False) -> Report:
    return _answer(roots, "the value", full, [("Status", str(roots.status))])


@report.register
def _extreme(extreme: Extreme, full: bool = False) -> Report:
    return _answer(extreme, "the value", full, [("Status", str(extreme.status))])


@report.register
def _answered(result: Answered, full: bool = False, variance: bool = False) -> Report:
    solution = result.solution
    subject = "the value" if result.player is None else f"the payoff of player {result.player}"
    within = [("Between", " and ".join(map(_text, result.between)))] if result.between else []
    return [*report(solution, full=full, variance=variance, asked=True), *_answer(result.answer, subject, full, within)]


def _answer(answer: Roots | Extreme, subject: str, full: bool, more: list[tuple[str, str]]) -> Report:
    name, points = answer.variable, tuple(answer) if isinstance(answer, Roots) else answer.at
    is_short = _degree(points) <= MOST_WRITTEN
    places = [f"{name} {'~' if _is_rough(point) else '='} {_text(point, full)}" for point in points]
    places += [f"throughout {range_text(name, *stretch)}" for stretch in answer.stretches]
    if isinstance(answer, Roots):
        title = f"Where {subject} is {exact_text(answer.target, full)}:"
        pairs = _lines("At", places or [f"no {name} that was found" if answer.caveat else f"no {name} in the domain"])
    else:
        title = f"The {answer.kind} of {subject}:"
        size = ("~ " if _is_rough(answer.value) else "") + _text(answer.value, full, is_short)
        if answer.attained:
            pairs = [("Value", size), *_lines("At", places)]
        else:
            remark = "there is no bound" if answer.value in (math.inf, -math.inf) else "approached but never attained"
            pairs = [
                ("Value", f"{size}: {remark}"),
                *_lines("As", [f"{name} tends to {_text(p, full)}" for p in points]),
            ]
    notes = [answer.caveat] if answer.caveat else []
    if any(line.endswith("...") for _, line in pairs):
        notes.append(advised("A number that ends in ... is known exactly.", " --full gives its polynomial."))
    return [Facts(title, pairs + more), *map(Note, notes)]


def _degree(points: Iterable[Point]) -> int:
    return max((len(point.polynomial) - 1 for point in points if isinstance(point, Algebraic)), default=1)


def _lines(name: str, lines: list[str]) -> list[tuple[str, str]]:
    return [("" if place else name, line) for place, line in enumerate(lines)]


def _is_rough(point: Point) -> bool:
    return isinstance(point, float) and math.isfinite(point)


def _text(point: Point, full: bool = False, is_short: bool = True) -> str:
    if isinstance(point, float):
        return _decimal(point)
    if not isinstance(point, Algebraic):
        return value_text(point, full)
    if point.is_quadratic():
        return shortened_text(f"{point} ~ {point.decimal()}", full)
    if full or (is_short and _degree([point]) <= MOST_WRITTEN):
        return shortened_text(f"{point.decimal()}..., {point}", full)
    return f"{point.decimal()}..."


def _decimal(point: Point) -> str:
    """A float is from a search, and already has only its sound digits."""
    if isinstance(point, Algebraic):
        return point.decimal(DECIMAL_DIGITS)
    if isinstance(point, float):
        return decimal(Fraction(repr(point)), DECIMAL_DIGITS) if math.isfinite(point) else str(point)
    return decimal(point, DECIMAL_DIGITS)


@report.register
def _pointwise(solution: PointwiseSolution, variance: bool = False, asked: bool = False) -> Report:
    name = solution.symbol
    if variance:
        solution.variance()  # it refuses
    pairs = [("Value", f"no formula in {name}")]
    if solution.domain is not None:
        pairs.append(("For", " or ".join(range_text(name, *ends) for ends in solution.domain)))
    pairs += [("Status", str(solution.status)), *(("Assumes", promise) for promise in solution.assumes)]
    parts: Report = [Facts(repr(solution.position), pairs), Note(solution.reason)]
    if not asked:
        offer = f"The value can still be found at any one {name}, and searched for a root or an extreme."
        parts.append(Note(advised(offer, " Use --equals X, --maximize or --minimize."), attached=True))
    curve = figure(solution.position.game.__name__, "The value as the symbol varies.", solution)
    return parts if solution.domain is None else [*parts, curve]


@as_json.register
def _pointwise_json(solution: PointwiseSolution, variance: bool = False) -> JsonObject:
    if variance:
        solution.variance()  # it refuses
    return {
        "game": repr(solution.position),
        "value": None,
        **fields_json(solution, "status", "states", "symbol", "assumes", "reason"),
        **engine_json(solution),
        "domain": None if solution.domain is None else [list(map(point_json, ends)) for ends in solution.domain],
    }


@as_json.register
def _roots_json(roots: Roots) -> JsonObject:
    return {
        "equals": value_json(roots.target),
        "roots": list(map(_number_json, roots)),
        "stretches": _stretches_json(roots.stretches),
        **_status_json(roots),
    }


@as_json.register
def _extreme_json(extreme: Extreme) -> JsonObject:
    value = extreme.value
    is_dear = isinstance(value, Algebraic) and _degree(extreme.at) > MOST_IN_JSON
    optimum = {
        **({"value": None, "decimal": _decimal(value)} if is_dear else _number_json(value)),
        "at": list(map(_number_json, extreme.at)),
        "stretches": _stretches_json(extreme.stretches),
        **fields_json(extreme, "kind", "attained"),
    }
    return {"optimum": optimum, **_status_json(extreme)}


@as_json.register
def _answered_json(result: Answered, variance: bool = False) -> JsonObject:
    player: JsonObject = {} if result.player is None else {"player": result.player}
    between: JsonObject = {"between": list(map(point_json, result.between))} if result.between else {}
    return as_json(result.solution, variance=variance) | player | between | as_json(result.answer)


def _number_json(point: Point) -> JsonObject:
    """What a search found has no exact value."""
    return {"value": None if _is_rough(point) else point_json(point), "decimal": _decimal(point)}


def _stretches_json(stretches: Domain) -> list[JsonObject]:
    return [{"low": _number_json(low), "high": _number_json(high)} for low, high in stretches]


def _status_json(answer: Roots | Extreme) -> JsonObject:
    return fields_json(answer, "status", *(["caveat"] if answer.caveat else []))
