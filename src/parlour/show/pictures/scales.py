"""Axes and colours for exact numbers, which may be far outside the range of floats."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

import matplotlib
from matplotlib.axis import Axis, XAxis
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import ColorType

from parlour.show.pictures.canvas import PALETTE, text_size
from parlour.show.pictures.labels import exact_label, move_label

T = TypeVar("T")
MOST_KEYS = 12
LARGEST = 10**200
"""Beyond this size, or below its inverse, a number does not go on a linear axis."""
FAR = 10**12
"""Floats cannot be trusted to tell apart whole numbers larger than this."""
_GAP = 7
_AXIS = 320
"""The least length of a chart's horizontal axis, in points."""


@dataclass(frozen=True)
class Scale:
    """Maps `low` to 0 and `high` to 1 before any rounding. The axis is about `length` points long."""

    low: Fraction
    high: Fraction
    length: float

    def __call__(self, number: Fraction) -> float:
        return float((number - self.low) / (self.high - self.low))

    def ticks(self, wanted: Iterable[Fraction], upright: bool = False) -> tuple[list[float], list[str]]:
        """Places and labels. A number is left out if its label would touch that of an earlier one."""
        kept: list[tuple[float, str, float]] = []
        for number in dict.fromkeys(wanted):
            if self.low <= number <= self.high:
                place, label = self(number), exact_label(number)
                reach = (text_size(label)[upright] + _GAP * (not upright)) / 2 / self.length
                if all(abs(place - other) >= reach + its_reach for other, _, its_reach in kept):
                    kept.append((place, label, reach))
        return [place for place, _, _ in kept], [label for _, label, _ in kept]


def colours(count: int) -> list[ColorType]:
    """Distinct colours for a few things, and a ramp for many."""
    if count <= len(PALETTE):
        return list(PALETTE[:count])
    return [matplotlib.colormaps["viridis"](0.9 * place / (count - 1)) for place in range(count)]


def thinned(items: Sequence[T]) -> list[T]:
    """As many as a legend holds, evenly spaced."""
    count = min(len(items), MOST_KEYS)
    return [items[place * (len(items) - 1) // max(count - 1, 1)] for place in range(count)]


def name_ticks(axis: Axis, values: Sequence[object]) -> None:
    """Label places 0, 1, 2 and so on with these values, leaving out some if there are many."""
    first = values[0] if isinstance(values[0], int) and all(type(value) is int for value in values) else 0
    step = next(step * 10**k for k in range(9) for step in (1, 2, 5) if len(values) <= 14 * step * 10**k)
    places = range(-first % step, len(values), step)
    labels = [move_label(values[place], 20) for place in places]
    if isinstance(axis, XAxis) and (max(text_size(label)[0] for label in labels) + _GAP) * len(labels) > _AXIS:
        axis.set_ticks(places, labels, rotation=40, ha="right", rotation_mode="anchor")
    else:
        axis.set_ticks(places, labels)


def log_size(number: Fraction) -> float:
    return math.log10(abs(number.numerator)) - math.log10(number.denominator)


def power_ticks(axis: Axis) -> None:
    """Label an axis on which logarithms are drawn."""
    axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(_power)


def _power(power: float, _place: float) -> str:
    whole = math.floor(power + 1e-9)
    return f"{10**power:.5g}" if abs(power) <= 4 else f"{10 ** (power - whole):.3g}e{whole}"
