"""The exact roots and extremes of a function that is rational on each of several intervals."""

from typing import NamedTuple

from parlour.exact.algebraic import Point, roots_between
from parlour.exact.answers import Extreme, Roots
from parlour.exact.domains import Domain, Interval, nothing_between, read_between, read_level, without_roots
from parlour.exact.functions import RationalFunction
from parlour.exact.images import is_pole, is_root, limit

Part = tuple[Point, Point, RationalFunction]
Joint = tuple[Point, RationalFunction]
"""A point outside the open parts where there is a value, with a formula that gives it."""


def roots(parts: list[Part], joints: list[Joint], target: object, between: object) -> Roots:
    level, variable = read_level(target), parts[0][2].variable
    parts, joints = _narrowed(parts, joints, read_between(between), variable)
    points = [point for point, function in joints if is_root(function - level, point)]
    for low, high, function in parts:
        points += roots_between((function - level).numerator, low, high)
    points, stretches = _merged(points, [(low, high) for low, high, function in parts if function == level])
    return Roots.of(points, variable, level, stretches)


class _Candidate(NamedTuple):
    """A point where an extreme may be, and the value that the function takes or approaches there."""

    point: Point
    value: Point
    attained: bool


def extreme(parts: list[Part], joints: list[Joint], kind: str, between: object) -> Extreme:
    """It lies where a derivative is zero, at a joint, or at the end of a part."""
    variable = parts[0][2].variable
    parts, joints = _narrowed(parts, joints, read_between(between), variable)
    turns = [(x, f) for low, high, f in parts for x in roots_between(f.derivative().numerator, low, high)]
    candidates = [_Candidate(x, limit(function, x, 0), True) for x, function in joints + turns]
    for low, high, function in parts:
        candidates += [_Candidate(end, limit(function, end, side), False) for end, side in ((low, 1), (high, -1))]
    value = (max if kind == "maximum" else min)(candidate.value for candidate in candidates)
    best = [candidate for candidate in candidates if candidate.value == value]
    flat = [(low, high) for low, high, function in parts if not function.degree and function(0) == value]
    points, stretches = _merged([candidate.point for candidate in best if candidate.attained], flat)
    if points or stretches:
        return Extreme(kind, variable, value, tuple(points), True, stretches)
    return Extreme(kind, variable, value, tuple(sorted({candidate.point for candidate in best})), False)


def _narrowed(parts: list[Part], joints: list[Joint], ends: Interval, variable: str) -> tuple[list[Part], list[Joint]]:
    """What lies between two ends, which count where there is a value. The parts are split at their poles."""
    start, stop = ends
    joints = [(point, function) for point, function in joints if start <= point <= stop]
    joints += [(end, f) for end in ends for low, high, f in parts if low < end < high and not is_pole(f, end)]
    parts = [
        (*interval, function)
        for low, high, function in parts
        if max(low, start) < min(high, stop)
        for interval in without_roots(((max(low, start), min(high, stop)),), function.denominator)
    ]
    if not (parts or joints):
        raise nothing_between(variable)
    return parts, joints


def _merged(points: list[Point], stretches: list[Interval]) -> tuple[list[Point], Domain]:
    """The points in order, less those that join two stretches into one."""
    points, merged = sorted(points), list[Interval]()
    for low, high in stretches:
        if merged and merged[-1][1] == low and low in points:
            points.remove(low)
            low = merged.pop()[0]
        merged.append((low, high))
    return points, tuple(merged)
