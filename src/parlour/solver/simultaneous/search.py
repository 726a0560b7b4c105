"""Looking for good mixtures on a loop. Nothing here is trusted: `guarantees` says what each proposal is worth.

A small chance of stopping at every step gives the loop exactly one fixed point, and favours moves that make progress.
Newton's method finds that point (Pollatschek and Avi-Itzhak), and strategy improvement (Hoffman and Karp) takes over
where it circles.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import TypeVar

from parlour.exact.linear import Elimination, renumbered
from parlour.exact.markov import ChainSystem
from parlour.exact.numbers import ONE, ZERO, Rational, fraction, rational
from parlour.exact.values import finite, mean
from parlour.solver.simultaneous.guarantees import MatrixArena
from parlour.solver.simultaneous.matrices import Mixture, optimum, pure

SMALL = 40
"""Up to so many places, exact linear algebra is quick enough."""
ROUNDS = 6
_SPARE_BITS = 24

Values = list[Rational]
Mixtures = dict[int, Mixture]
_Number = TypeVar("_Number", float, Rational)


class MixtureSearch:
    def __init__(self, loop: MatrixArena, beat: Callable[[], None], wary: bool = False) -> None:
        """A `wary` side stops far more often when ahead than when behind, so it takes no risks just to delay a loss."""
        self.wary, self._haste = wary, ONE
        self.arena, self.beat, self.together = loop.arena, beat, loop.matrices.keys()
        self.matrices = dict(loop.matrices)
        for place, side in enumerate(self.arena.side):
            if side and place not in self.matrices:
                edges = list(self.arena.edges(place))
                self.matrices[place] = [[edge] for edge in edges] if side > 0 else [edges]
        largest = max(map(abs, self.arena.reward)) or ONE
        self.scale = (2 * ONE) ** (largest.numerator.bit_length() - largest.denominator.bit_length() + 1)
        self.values = [ZERO] * len(self.arena.side)
        self.bits, self.stopping = 0, ONE

    def refine(self, bits: int) -> None:
        """Move `values` to the fixed point for a chance of stopping of 2 ** -bits."""
        self.bits, self.stopping = bits, ONE / 2**bits
        self._haste = ONE * 2 ** (bits * 2 // 3) if self.wary else ONE
        safe = self.values
        for attempt in range(ROUNDS):
            if self._newton():
                return
            for _ in range(2 << attempt):
                safe = self._reply(safe)
            self.values = safe

    def proposals(self) -> Iterator[Mixtures]:
        """Mixtures for each `together`, the simplest first."""
        limit = 2 ** (self.bits // 3)
        mixtures = self._sweep(self.values, self.stopping)[1]
        simple = [_simplest(value / self.scale, limit) * self.scale for value in self.values]
        image, exact, _ = self._sweep(simple, ZERO)
        if image == simple:
            yield {place: exact[place] for place in self.together}
        if image == simple or len(simple) <= SMALL:
            yield {place: _normalised([_simplest(p, limit) for p in mixtures[place]]) for place in self.together}
        # When wary, keep the tiny chances that make progress, and drop the far smaller ones that only delay.
        unit = ONE / 2 ** (self.bits * 5 // 12) if self.wary else self.stopping / 2**_SPARE_BITS
        yield {place: _rounded(mixtures[place], unit) for place in self.together}

    def _newton(self) -> bool:
        """Whether it converged."""
        tolerance, least, misses = self.scale * self.stopping / 2**_SPARE_BITS, None, 0
        for step in count():
            image, mine, yours = self._sweep(self.values, self.stopping)
            residual = max(abs(new - old) for new, old in zip(image, self.values))
            if residual <= tolerance:
                return True
            least, misses = (residual, 0) if least is None or residual < least else (least, misses + 1)
            if misses > 5 or step > 50 + 2 * self.bits:
                break
            self.values = self._follow(self.values, image, mine, yours)
        return False

    def _reply(self, values: Values) -> Values:
        """What the maximiser gets by always playing as is best for these values, against the best reply."""
        mine, tried = self._sweep(values, self.stopping)[1], []
        for _ in range(50):
            image, _, yours = self._sweep(values, self.stopping, mine)
            if yours in tried:
                break
            tried.append(yours)
            values = self._follow(values, image, mine, yours)
        return values

    def _sweep(
        self, values: Values, stopping: Rational, fixed: Mixtures | None = None
    ) -> tuple[Values, Mixtures, Mixtures]:
        """Look one step ahead from each place. Return the new values, and both sides' mixtures."""
        arena, image, mine, yours = self.arena, [], {}, {}
        steps = zip(arena.target, arena.reward, arena.factor)
        ahead = [reward if target < 0 else reward + factor * values[target] for target, reward, factor in steps]
        for place, declared in enumerate(arena.declared):
            self.beat()
            if place not in self.matrices:
                edges = slice(arena.first[place], arena.first[place + 1])
                value = mean(ahead[edges], arena.chance[edges])
            else:
                rows = [[ahead[edge] for edge in line] for line in self.matrices[place]]
                if fixed is None:
                    best, mine[place], yours[place] = optimum(rows)
                    value = finite(best)
                else:
                    value = min(replies := [mean(column, fixed[place]) for column in zip(*rows)])
                    yours[place] = pure(replies.index(value), len(replies))
            # Where the rules do not say what endless play is worth, each side has to fear it.
            image.append(value - stopping * self._hurry(value) * (value if declared else value + 16 * self.scale))
        return image, mine, yours

    def _hurry(self, value: Rational) -> Rational:
        return self._haste if value > 0 else ONE

    def _follow(self, values: Values, image: Values, mine: Mixtures, yours: Mixtures) -> Values:
        """The values when both sides keep to these mixtures, as a correction to the present ones."""
        fine = self.stopping / 4**_SPARE_BITS
        unit = fine * self.scale * self.stopping
        residuals = [round((new - old) / unit) * unit for new, old in zip(image, values)]
        changes = _in_floats(self._chain(image, mine, yours, float), residuals) if len(values) > SMALL else None
        if changes is None:
            mine, yours = ({place: _rounded(side[place], fine) for place in side} for side in (mine, yours))
            changes = ChainSystem(self._chain(image, mine, yours, Rational)).solve(residuals)
        return [value + round(change / unit) * unit for value, change in zip(values, changes)]

    def _chain(
        self, image: Values, mine: Mixtures, yours: Mixtures, number: Callable[[Rational], _Number]
    ) -> list[dict[int, _Number]]:
        """The Markov chain that these mixtures make, in floats or exactly."""
        arena, rows = self.arena, []
        for place, value in enumerate(image):
            if place in self.matrices:
                x, y = list(map(number, mine[place])), list(map(number, yours[place]))
                chances = [(e, p * q) for line, p in zip(self.matrices[place], x) for e, q in zip(line, y) if p and q]
            else:
                chances = [(edge, number(arena.chance[edge])) for edge in arena.edges(place)]
            row: dict[int, _Number] = {}
            staying = number(1 - self.stopping * self._hurry(value))
            for edge, chance in chances:
                if (target := arena.target[edge]) >= 0:
                    row[target] = chance * number(arena.factor[edge]) * staying + row.get(target, 0)
            rows.append(row)
        return rows


def _in_floats(rows: list[dict[int, float]], constants: Values) -> Values | None:
    """Solve x = b + P x to a few digits, which is enough for a correction. None if floats cannot."""
    largest = max(map(abs, constants)) or ONE
    x = [float(constant / largest) for constant in constants]
    system = Elimination(dict(enumerate(rows)), _too_costly)
    system.forward(x)
    if core := system.core:
        import numpy as np
        from threadpoolctl import threadpool_limits

        matrix = np.identity(len(core))
        for i, row in enumerate(renumbered(core, core)):
            matrix[i, list(row)] -= list(row.values())
        try:
            with threadpool_limits(1):  # idle threads spin, which would double the time of the whole search
                solution = np.linalg.solve(matrix, [x[i] for i in core])
        except np.linalg.LinAlgError:
            return None
        for i, value in zip(core, solution.tolist()):
            x[i] = value
    system.backward(x, x)
    return [Rational(value) * largest for value in x] if all(abs(value) < 1e11 for value in x) else None


def _too_costly(entries: int, size: int) -> bool:
    """Whether NumPy would be quicker on all the rows that are left."""
    return entries > 16 and entries * 150**2 > size**2


def _simplest(number: Rational, limit: int) -> Rational:
    return rational(fraction(number).limit_denominator(limit))


def _normalised(weights: Mixture) -> Mixture:
    total = sum(weights, ZERO)
    return [weight / total for weight in weights]


def _rounded(mixture: Mixture, unit: Rational) -> Mixture:
    """A nearby mixture in multiples of a unit."""
    chances = [round(chance / unit) * unit for chance in mixture]
    chances[chances.index(max(chances))] += 1 - sum(chances)
    return chances
