"""A numerical search for the roots and extremes of a function that is dear to evaluate, and perhaps only roughly known.

It scans a coarse grid, and looks closer only where an answer may lie. Every point that it tries is a short fraction.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from gmpy2 import mpq

from parlour.exact.algebraic import Algebraic, Point
from parlour.exact.domains import Domain, Interval, holds, overlaps
from parlour.exact.floats import rounded
from parlour.exact.numbers import fraction
from parlour.exact.recognition import simplest_between

CELLS = 24
"""The grid cuts a finite interval into so many."""
REACHES = [Fraction(digit) * Fraction(10) ** power for power in range(-1, 3) for digit in (1, 2, 3, 5, 7)]
"""How far the grid lies from the finite end of an infinite interval."""
PRECISION = Fraction(1, 10**14)
"""The relative width at which a search for a point stops."""
DECADES = 12
"""An open end is approached at most to within so many powers of ten."""
EDGE_STEPS = 18
MOST_STEPS = 150
NONE = Fraction(0)


class Sample(NamedTuple):
    """The value at a point, give or take an error."""

    at: Fraction
    value: Fraction
    error: Fraction

    def exceeds(self, other: "Sample") -> bool:
        return self.value - other.value > self.error + other.error

    @property
    def sign(self) -> int:
        """It is 0 where the value cannot be told from zero."""
        return (self.value > self.error) - (self.value < -self.error)


class About(NamedTuple):
    """A number, give or take an error."""

    middle: Fraction | float
    error: Fraction = NONE

    def __float__(self) -> float:
        """Only the digits that the error leaves, of which the last may be out by one."""
        if isinstance(self.middle, float) or not self.error:
            return rounded(self.middle)
        unit = Fraction(10) ** math.ceil(math.log10(2 * self.error.numerator) - math.log10(self.error.denominator))
        return rounded(round(self.middle / unit) * unit)


class Peak(NamedTuple):
    """A local maximum: a point, or a stretch from `at` to `until`."""

    value: About
    at: About
    attained: bool = True
    until: About | None = None


@dataclass
class Run:
    """Neighbouring points of the grid that all have a value. An end is None if the outermost sample is at it."""

    samples: list[Sample]
    low: About | None
    high: About | None


class _NoValue(Exception):
    """A closer look has come to a point without a value."""


class Search:
    """A search of a domain, within two ends that count where they are in it. `sample` gives None for no value."""

    def __init__(self, sample: Callable[[Fraction], Sample | None], domain: Domain, ends: Interval) -> None:
        self._sample = sample
        closed = [_about(end).middle for end in ends if holds(domain, end)]
        intervals = [(_about(low), _about(high)) for low, high in overlaps(domain, (ends,))]
        self.runs = [run for low, high in intervals for run in self._scan(low, high, closed)]

    def _at(self, point: Fraction) -> Sample:
        if (sample := self._sample(point)) is None:
            raise _NoValue
        return sample

    def _scan(self, low: About, high: About, closed: list[Fraction | float]) -> Iterator[Run]:
        grid = _grid(low.middle, high.middle)
        grid = sorted({*grid, *(Fraction(end.middle) for end in (low, high) if end.middle in closed)})
        found = [self._sample(point) for point in grid]
        for has_values, group in groupby(range(len(grid)), lambda place: found[place] is not None):
            if has_values:
                places = list(group)
                first, last = places[0], places[-1]
                samples = [sample for sample in found[first : last + 1] if sample]
                start = self._frontier(samples[0], grid[first - 1], low) if first else low
                stop = self._frontier(samples[-1], grid[last + 1], high) if grid[last + 1 :] else high
                start_at, stop_at = samples[0].at == start.middle, samples[-1].at == stop.middle
                yield Run(self._unpaired(samples), None if start_at else start, None if stop_at else stop)

    def _frontier(self, good: Sample, bad: Fraction, end: About) -> About:
        """Where the values give out."""
        return end if bad == end.middle else _edge(good.at, bad, lambda point: self._sample(point) is not None)

    def _unpaired(self, samples: list[Sample]) -> list[Sample]:
        """Two equal neighbours may straddle a peak, so look between them. Three are taken for a flat stretch."""
        pairs = [group for group in _levels(samples) if len(group) == 2]
        return sorted([*samples, *filter(None, (self._sample(_inside(one.at, two.at)) for one, two in pairs))])

    def _towards(self, end: About, outermost: Sample) -> Iterator[Sample]:
        """Samples that are each ten times nearer an open end, or ten times further out."""
        for decade in range(1, DECADES + 1):
            if isinstance(end.middle, float):
                point = max(abs(outermost.at), Fraction(1)) * 10**decade * (1 if end.middle > 0 else -1)
            else:
                gap = (outermost.at - end.middle) / 10**decade
                if abs(gap) < end.error / 1000 or abs(gap) < PRECISION * abs(end.middle):
                    return
                point = end.middle + gap
            if (sample := self._sample(point)) is None:
                return
            yield sample

    # Roots

    def roots(self) -> tuple[list[float], list[tuple[float, float]]]:
        """The points where the value is zero, and the stretches on which it is."""
        points: list[About] = []
        stretches: list[tuple[About, About]] = []
        for run in self.runs:
            samples = self._near_zero(run)
            for one, two in pairwise(samples):
                if one.sign * two.sign < 0:
                    with suppress(_NoValue):
                        points += self._crossing(one, two)
            for is_zero, group in groupby(samples, lambda sample: not sample.sign):
                if is_zero:
                    zeros = list(group)
                    first, last = zeros[0], zeros[-1]
                    before, after = _neighbours(samples, first, last)
                    if len(zeros) > 2:
                        stretches.append(self._stretch(run, before, first, last, after))
                    elif (before or not run.low) and (after or not run.high):  # else it only tends to zero
                        points.append(self._pinned(first, before, after, lambda sample: bool(sample.sign)))
        return sorted(map(float, points)), [(float(low), float(high)) for low, high in stretches]

    def _near_zero(self, run: Run) -> list[Sample]:
        """The samples, with more wherever the value may reach zero unseen: near an open end, or where it turns."""
        samples = run.samples
        extra: list[Sample] = []
        for end, outermost in ((run.low, samples[0]), (run.high, samples[-1])):
            if end is not None and outermost.sign:
                extra += self._until_settled(end, outermost)
        for before, middle, after in zip(samples, samples[1:], samples[2:]):
            near, far = sorted((abs(before.value), abs(after.value)))
            if before.sign == middle.sign == after.sign != 0 and abs(middle.value) < min(near, far / 2):
                with suppress(_NoValue):
                    extra.append(self._climb(before, middle, after, -middle.sign))
        return sorted({*samples, *extra})

    def _until_settled(self, end: About, last: Sample) -> Iterator[Sample]:
        """Go towards an end until the value crosses zero, turns away, or slows too much to get there."""
        step, samples = NONE, self._towards(end, last)
        for sample in samples:
            if not sample.sign:  # it is a root only if the value goes on past zero
                yield from (beyond for beyond in islice(samples, 1) if beyond.sign)
                return
            yield sample
            before, step = step, abs(last.value) - abs(sample.value)
            if sample.sign != last.sign or step <= 0 or (2 * step < before and 2 * step < abs(sample.value)):
                return
            last = sample

    def _crossing(self, low: Sample, high: Sample) -> list[About]:
        """The root between samples of opposite signs, by secants kept safe by bisection. A jump or a pole is none."""
        outer, older, newer, stalls = (low, high), low, high, 0
        for _ in range(MOST_STEPS):
            width, least = high.at - low.at, _least_step(low, high)
            if width <= 4 * least:
                break
            point = _inside(low.at, high.at)
            if stalls < 2 and newer.value != older.value:
                guess = newer.at - newer.value * (newer.at - older.at) / (newer.value - older.value)
                if low.at < guess < high.at:
                    guess = _simplest_near(guess, max(min(guess - low.at, high.at - guess) / 1000, least / 4))
                    point = min(max(guess, _past(low.at, least)), _past(high.at, -least))
            older, newer = newer, self._at(point)
            if not newer.sign:
                return [self._pinned(newer, *outer, lambda sample: bool(sample.sign))]
            stalls = 0 if 2 * abs(newer.value) < min(abs(low.value), abs(high.value)) else stalls + 1
            low, high = (newer, high) if newer.sign == low.sign else (low, newer)
        width = high.at - low.at
        left = self._at(max(_past(low.at, -1000 * width), outer[0].at))
        right = self._at(min(_past(high.at, 1000 * width), outer[1].at))
        is_continuous = 4 * abs(high.value - low.value) < abs(right.value - left.value)
        return [About((low.at + high.at) / 2, width / 2)] if is_continuous else []

    def _pinned(
        self, sample: Sample, before: Sample | None, after: Sample | None, differs: Callable[[Sample], bool]
    ) -> About:
        """A point, give or take the distance at which the value is seen to differ."""
        sides = [self._distance(sample, other, differs) for other in (before, after) if other]
        return About(sample.at, max(sides, default=NONE))

    def _distance(self, sample: Sample, other: Sample, differs: Callable[[Sample], bool]) -> Fraction:
        gap, rise = other.at - sample.at, abs(other.value - sample.value)
        step = max(_least_step(sample, other), abs(gap) * sample.error / rise if rise else NONE)
        while step < abs(gap):
            probe = self._sample(_past(sample.at, step if gap > 0 else -step))
            if probe and differs(probe):
                return abs(probe.at - sample.at)
            step *= 4
        return abs(gap)

    def _stretch(
        self, run: Run, before: Sample | None, first: Sample, last: Sample, after: Sample | None
    ) -> tuple[About, About]:
        """The ends of a flat stretch, of which these are the outermost samples and their neighbours."""

        def end(inner: Sample, outer: Sample | None, limit: About | None) -> About:
            if outer is None:
                return limit or About(inner.at)
            edge = _edge(inner.at, outer.at, lambda point: _is_level(self._sample(point), inner))
            blurred = inner._replace(at=Fraction(edge.middle), error=100 * inner.error)
            blur = self._distance(blurred, outer, lambda sample: not _is_level(sample, blurred)) if inner.error else 0
            return About(edge.middle, edge.error + blur)

        return end(first, before, run.low), end(last, after, run.high)

    # Extremes

    def peaks(self) -> list[Peak]:
        """The highest peak and those that cannot be told from it, in order."""
        top = max(sample.value for run in self.runs for sample in run.samples)
        peaks = [peak for run in self.runs for peak in self._peaks(run, top)]
        floor = max(_shifted(peak.value, -1) for peak in peaks)
        return [peak for peak in peaks if _shifted(peak.value, 1) >= floor]

    def _peaks(self, run: Run, top: Fraction) -> Iterator[Peak]:
        samples = list(run.samples)
        for end, outermost in ((run.low, samples[0]), (run.high, samples[-1])):
            if end is None:  # a peak may lie just inside an end
                inner = [other for other in _neighbours(run.samples, outermost, outermost) if other]
                samples += [
                    s for other in inner if (s := self._sample(_past(outermost.at, (other.at - outermost.at) / 1000)))
                ]
            else:
                samples += self._while_rising(end, outermost, run.samples)
        samples = sorted(set(samples))
        for group in _levels(samples):
            first, last = group[0], group[-1]
            best = max(group, key=lambda sample: sample.value)
            before, after = _neighbours(samples, first, last)
            sides = [other for other in (before, after) if other]
            if any(other.value > best.value for other in sides):
                continue
            if sum(sample in run.samples for sample in group) > 2:
                low, high = self._stretch(run, before, first, last, after)
                yield Peak(About(best.value, best.error), low, True, high)
            elif before and after:
                if 2 * best.value - min(before.value, after.value) >= top:  # or it is too low to matter
                    yield self._summit(before, best, after)
            elif end := run.high if before else run.low:
                yield Peak(_limit(samples[-4:] if before else samples[3::-1]), end, False)
            else:
                yield Peak(About(best.value, best.error), About((last if before else first).at))

    def _while_rising(self, end: About, last: Sample, samples: list[Sample]) -> list[Sample]:
        """Go towards an end until the value falls, or its limit is known."""
        if any(other and other.exceeds(last) for other in _neighbours(samples, last, last)):
            return []
        found = [last]
        for sample in self._towards(end, last):
            found.append(sample)
            if not sample.exceeds(found[-2]):
                break
            limit = _limit(found[-4:])
            if len(found) > 3 and limit.error <= 100 * PRECISION * abs(rounded(limit.middle)) < math.inf:
                break
        return found

    def _summit(self, before: Sample, best: Sample, after: Sample) -> Peak:
        fall, width = best.value - min(before.value, after.value), after.at - before.at
        try:
            best = self._climb(before, best, after, 1)
            at = self._pinned(best, before, after, best.exceeds)
            left, right = (self._at(_past(best.at, side * at.error)) for side in (-1, 1))
            least, most = sorted(abs(best.value - other.value) for other in (left, right))
            if most > 10**4 * (fall * at.error / width + best.error):
                return self._break(best, at, least)
            return Peak(About(best.value, best.error + most), at)
        except _NoValue:
            return Peak(
                About(best.value, best.value - min(before.value, after.value)), About(best.at, after.at - before.at)
            )

    def _break(self, best: Sample, at: About, drop: Fraction) -> Peak:
        """A peak that falls away too steeply to be smooth. It is a pole, or the top of a jump."""
        for side in (-1, 1):
            near, middle, far = (self._at(_past(best.at, side * at.error * 100**power)) for power in (1, 2, 3))
            if middle.exceeds(far) and near.value - middle.value > middle.value - far.value:
                return Peak(About(math.inf), at, False)
        there = self._sample(_simplest_near(best.at, 2 * at.error))
        attained = there is not None and best.value - there.value <= 10 * (drop + best.error)
        return Peak(About(best.value, best.error + (NONE if there == best else 4 * drop)), at, attained)

    def _climb(self, low: Sample, best: Sample, high: Sample, sign: int) -> Sample:
        """The highest point between two lower ones, or the lowest if `sign` is -1. It is Brent's method."""
        tried, steps = [low, best, high], [high.at - low.at] * 2
        for _ in range(MOST_STEPS):
            least = _least_step(low, high)
            if high.at - low.at <= 4 * least or (best.error and _is_level(low, best) and _is_level(high, best)):
                break
            wider = (low.at if best.at - low.at > high.at - best.at else high.at) - best.at
            step = _vertex(*sorted(tried, key=lambda sample: -sign * sample.value)[:3]) - best.at
            if not (low.at < best.at + step < high.at and 2 * abs(step) < steps[-2]):
                step = wider * Fraction(3, 8)
                point = _simplest_near(best.at + step, abs(step) / 5)
            elif abs(step) < (least := max(least, _blur(low, best, high))):
                if abs(wider) <= 2 * least:
                    break
                point = _past(best.at, least if wider > 0 else -least)
            else:
                point = _simplest_near(best.at + step, abs(step) / 100)
            if not low.at < point < high.at:
                point = _inside(best.at, best.at + wider)
            steps.append(max(abs(step), least))
            tried.append(sample := self._at(point))
            if sign * sample.value > sign * best.value:
                low, best, high = (low, sample, best) if point < best.at else (best, sample, high)
            else:
                low, high = (sample, high) if point < best.at else (low, sample)
        return best


def _vertex(one: Sample, two: Sample, three: Sample) -> Fraction:
    """Where the parabola through three samples turns. For a line, a point that is far away."""
    near, far = (one.at - two.at) * (one.value - three.value), (one.at - three.at) * (one.value - two.value)
    if near == far:
        return one.at + 10**6 * (two.at - one.at)
    return one.at - ((one.at - two.at) * near - (one.at - three.at) * far) / (2 * (near - far))


def _blur(low: Sample, best: Sample, high: Sample) -> Fraction:
    """About how far from a smooth peak its fall is still hidden by the error."""
    fall = abs(2 * best.value - low.value - high.value)
    return (high.at - low.at) * Fraction(math.sqrt(min(best.error, fall) / fall)) if fall else NONE


def _limit(samples: list[Sample]) -> About:
    """The limit of rising samples that are each ten times nearer an end, by Aitken's extrapolation."""
    last, steps = samples[-1], [two.value - one.value for one, two in pairwise(samples)]
    if len(steps) < 3 or min(steps) <= 10 * last.error:
        return About(last.value, 2 * last.error + (abs(steps[-1]) if steps else 0))
    if steps[2] >= steps[1] * Fraction(9, 10):
        return About(math.inf)
    newer = last.value + steps[2] ** 2 / (steps[1] - steps[2])
    older = samples[-2].value + (steps[1] ** 2 / (steps[0] - steps[1]) if steps[0] > steps[1] else 0)
    return About(newer, abs(newer - older) + 4 * last.error)


def _shifted(number: About, side: int) -> Fraction | float:
    return number.middle if isinstance(number.middle, float) else number.middle + side * number.error


def _is_level(one: Sample | None, other: Sample) -> bool:
    return one is not None and not (one.exceeds(other) or other.exceeds(one))


def _levels(samples: list[Sample]) -> list[list[Sample]]:
    """The samples, in groups of neighbours that cannot be told apart."""
    groups: list[list[Sample]] = []
    for sample in samples:
        if not (groups and _is_level(sample, groups[-1][0])):
            groups.append([])
        groups[-1].append(sample)
    return groups


def _neighbours(samples: list[Sample], first: Sample, last: Sample) -> tuple[Sample | None, Sample | None]:
    start, stop = samples.index(first), samples.index(last) + 1
    return samples[start - 1] if start else None, samples[stop] if stop < len(samples) else None


def _edge(inside: Fraction, outside: Fraction, is_inside: Callable[[Fraction], bool]) -> About:
    """Where a test stops holding, by bisection. The simplest fraction in the last gap is the likeliest place."""
    for _ in range(EDGE_STEPS):
        point = _inside(inside, outside)
        inside, outside = (point, outside) if is_inside(point) else (inside, point)
    return About(min(inside, outside, key=lambda end: end.denominator), abs(outside - inside))


def _about(end: Point) -> About:
    if isinstance(end, Algebraic):
        near = Fraction(end.decimal(20))
        return About(_simplest_near(near, abs(near) * PRECISION / 100), abs(near) * PRECISION)
    return About(end)


def _grid(low: Fraction | float, high: Fraction | float) -> list[Fraction]:
    """Points strictly inside an interval, which crowd a little towards a finite end."""
    if isinstance(low, float) and isinstance(high, float):
        return [NONE, *(side * reach for reach in REACHES for side in (-1, 1))]
    if isinstance(low, float) or isinstance(high, float):
        end, side = (Fraction(high), -1) if isinstance(low, float) else (low, 1)
        unit = Fraction(max(1, abs(int(end)) // 10))
        return [_past(end, side * reach * unit) for reach in (Fraction(1, 100), *REACHES, Fraction(1000))]
    width = high - low
    inner = [_simplest_near(low + width * cell / CELLS, width / CELLS / 10) for cell in range(1, CELLS)]
    return [_past(low, width / 100), *inner, _past(high, -width / 100)]


def _least_step(one: Sample, other: Sample) -> Fraction:
    return PRECISION * max(one.at, -one.at, other.at, -other.at, PRECISION)


def _past(point: Fraction, step: Fraction) -> Fraction:
    """A short fraction about a step from a point."""
    return point + step if (point + step).denominator <= 1000 else _simplest_near(point + step, abs(step) / 10)


def _inside(one: Fraction, other: Fraction) -> Fraction:
    """A short fraction about half way."""
    return _simplest_near((one + other) / 2, abs(other - one) / 8)


def _simplest_near(point: Fraction, slack: Fraction) -> Fraction:
    return fraction(simplest_between(mpq(point - slack), mpq(point + slack)))
