"""Estimating how fast the terms grow. Floats are fine here: the result is only ever called an estimate."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import exp, log

from parlour.exact.numbers import Rational

_Points = Sequence[tuple[int, float]]


@dataclass(frozen=True)
class Growth:
    """An estimate: the terms' size goes like `ratio**n * n**power`. `power` is None if it does not settle.

    Where `steady` is false the ratio is still moving away from 1, as for factorials, and `ratio` is its latest value.
    """

    ratio: float
    power: float | None = None
    steady: bool = True


def estimate_growth(terms: Sequence[Rational], start: int, step: int) -> Growth | None:
    points = [
        (start + step * place, log(abs(int(term.numerator))) - log(int(term.denominator)))
        for place, term in enumerate(terms)
        if term and start + step * place > 0
    ]
    if len(points) < 6 or any(abs(b - a) > 600 * (n - m) for (m, a), (n, b) in zip(points[-6:], points[-5:])):
        return None
    return _extrapolated(points) or _accelerating(points) or _trend(points[len(points) // 3 :])


def _least_squares(points: _Points, *shapes: str) -> tuple[list[float], float]:
    """The weights of these shapes in the logarithm of the terms, and the squared error."""
    import numpy as np

    index, logs = np.array(points, dtype=float).T
    x = index / index[-1]
    known = {"n": index - index[-1], "log": np.log(x), "1/n": 1 / x, "1/n^2": x**-2}
    matrix = np.column_stack([*(known[shape] for shape in shapes), np.ones(len(x))])
    weights = np.linalg.lstsq(matrix, logs, rcond=None)[0]
    return weights.tolist(), float(((matrix @ weights - logs) ** 2).sum())


def _extrapolated(points: _Points) -> Growth | None:
    """Fit an asymptotic series on two stretches, and trust it if they agree. Strides get past a wobble."""
    for stride in (1, 2, 3, 4, 6, 12):
        kept = points[::-stride][::-1]
        if len(kept) < 10:
            break
        half, quarter = len(kept) // 2, len(kept) // 4
        late, early = (
            _least_squares(part, "n", "log", "1/n", "1/n^2")[0] for part in (kept[half:], kept[quarter:-quarter])
        )
        if abs(late[0] - early[0]) * (kept[-1][0] - kept[0][0]) < 0.1 and abs(late[1] - early[1]) < 0.1:
            level = abs(late[0]) * (kept[-1][0] - kept[0][0]) < 0.05
            return Growth(1.0 if level else _ratio(late[0]), round(late[1], 2) + 0.0)
    return None


def _accelerating(points: _Points) -> Growth | None:
    count = len(points)
    marks = [points[place] for place in (count // 4, count // 2, 3 * count // 4, count - 1)]
    early, middle, late = ((b - a) / (n - m) for (m, a), (n, b) in pairwise(marks))
    sign, rise = (1 if late > 0 else -1), 0.1 * count / (points[-1][0] - points[0][0])
    if sign * early > 0 and min(sign * (middle - early), sign * (late - middle)) > rise:
        (m, a), (n, b) = points[-3], points[-1]
        return Growth(_ratio((b - a) / (n - m)), steady=False)
    return None


def _trend(points: _Points) -> Growth | None:
    """For rough terms: a plain power or a plain ratio, if either explains most of their spread."""
    (power, _), power_error = _least_squares(points, "log")
    (slope, _), ratio_error = _least_squares(points, "n")
    if min(power_error, ratio_error) >= 0.1 * _least_squares(points)[1] - 1e-20:
        return None
    if power_error < ratio_error or (abs(power) < 3 and power_error < 4 * ratio_error):
        return Growth(1.0, round(power, 2) + 0.0)
    return Growth(_ratio(slope))


def _ratio(slope: float) -> float:
    return float(f"{exp(max(-700, min(700, slope))):.6g}")
