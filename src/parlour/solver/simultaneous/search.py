"""Looking for good mixtures on a loop. Nothing here is trusted: `guarantees` says what each proposal is worth.

A small chance of stopping at every step gives the loop exactly one fixed point, and favours moves that make progress.
On a large loop floats find its first digits. Each further step measures its error exactly.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any

import gmpy2

from parlour.exact.linear import Elimination
from parlour.exact.numbers import ONE, ZERO, Rational
from parlour.exact.values import finite, mean
from parlour.solver.simultaneous.folding import StochasticGame, followed
from parlour.solver.simultaneous.matrices import Mixture, on_supports, optimum, pure, rounded, simplest, simplified
from parlour.solver.simultaneous.newton import FEAR, FixedPointSearch
from parlour.solver.simultaneous.pinning import Pins, pins

if TYPE_CHECKING:
    from parlour.solver.simultaneous.float_search import FloatSearch

SMALL = 40
"""Up to so many places, exact linear algebra is quick enough."""
_SPARE_BITS = 24

Values = list[Rational]
Play = list[Mixture]
Mixtures = dict[int, Mixture]
"""For the place of each `together`, the maximiser's mixture."""


class MixtureSearch(FixedPointSearch[Values, Play]):
    def __init__(self, game: StochasticGame, beat: Callable[[], None], wary: bool = False) -> None:
        """A `wary` side stops far more often when ahead than when behind, so it takes no risks just to delay a loss."""
        self.game, self.beat, self.wary = game, beat, wary
        self.values = [ZERO] * len(game.matrices)
        self.bits = self._failures = 0
        self._fears = [ZERO if declared else FEAR * game.scale for declared in game.declared]
        self._pinned: dict[int, Rational] = {}
        self._hints: dict[int, tuple[Sequence[object], Sequence[object]]] = {}
        self._mine: Play = []
        self._yours: Play = []
        self._floats: FloatSearch | None = None
        if len(self.values) > SMALL:
            from parlour.solver.simultaneous import float_search  # late, as it loads NumPy

            self._floats = floats = float_search.FloatSearch(game, beat)
            if not wary:
                floats.approach()
                self.values = [Rational(value) * game.scale for value in floats.values.tolist()]
                self.bits, self._stride = floats.bits, 2 * floats.bits + 4
                self._hints.update(floats.supports())

    def refine(self, bits: int) -> bool:
        if not (arrived := super().refine(bits)):
            self.sweep(self.values)  # so that the mixtures belong to the values
        return arrived

    def newton(self) -> bool:
        converged = super().newton()
        self._failures += not converged
        return converged

    @property
    def stopping(self) -> Rational:
        return ONE / (1 << self.bits)

    def proposals(self, pinned: Pins) -> Iterator[Mixtures]:
        """Mixtures for each `together`, the simplest first."""
        limit, scale, together = 2 ** (self.bits // 3), self.game.scale, self.game.together.items()
        simple = [simplest(value / scale, limit) * scale for value in self.values]
        exact = []
        for state, value in enumerate(simple):
            best, mixture, _ = optimum(self.game.matrix(state, simple))
            if best != value:
                break
            exact.append(mixture)
        else:
            yield {place: exact[state] for state, place in together}
        if len(exact) == len(simple) or len(simple) <= SMALL:
            yield {place: simplified(self._mine[state], limit) for state, place in together}
        # When wary, keep the tiny chances that make progress, and drop the far smaller ones that only delay.
        unit = ONE / 2 ** (self.bits * 5 // 12) if self.wary else self.stopping / 2**_SPARE_BITS
        fine = {place: rounded(self._mine[state], unit) for state, place in together}
        secure = {place: pinned[state][1] for state, place in together if state in pinned}
        if len(simple) <= SMALL and any(fine[place] != mixture for place, mixture in secure.items()):
            yield fine
        yield (fine := fine | secure)
        # A side that is behind takes small risks to delay its loss, which a patient opponent turns into certain ones.
        for least in () if self.wary else (ONE / 2 ** (self.bits // part) for part in (5, 17)):
            behind = (place for state, place in together if self.values[state] < least * scale and state not in pinned)
            if safer := {p: _without(fine[p], least, unit) for p in behind if any(0 < x < least for x in fine[p])}:
                yield (fine := fine | safer)

    def pins(self, margin: Rational) -> Pins:
        """The values that seem exact, and can be secured though the others are `margin` too high."""
        return pins(self.game, self.values, self._mine, self._yours, margin, 2 ** (self.bits // 3))

    def bounds(self, pinned: Pins) -> tuple[Mixtures, Values] | None:
        """Mixtures, and for each place a value a little too low, so that one step of play can be seen to secure it.

        Fearing endless play everywhere makes every step cost a little. Pinned values are spared that.
        """
        return copy(self)._lowered(pinned)  # noqa: SLF001

    def _lowered(self, pinned: Pins) -> tuple[Mixtures, Values] | None:
        game, fears = self.game, self._fears
        self._pinned, self._hints = {state: value for state, (value, _) in pinned.items()}, dict(self._hints)
        self._fears = [max(FEAR * game.scale, -2 * min(self.values))] * len(fears)
        self.values = [self._pinned.get(state, value) for state, value in enumerate(self.values)]
        if (pinned or self._fears != fears) and not self.newton():
            return None
        unit = self.stopping * game.scale / max(game.scale, *map(abs, self.values)) / 2**_SPARE_BITS
        mixtures = {
            place: pinned[state][1] if state in pinned else rounded(self._mine[state], unit)
            for state, place in game.together.items()
        }
        return mixtures, game.unfolded(self.values)

    def sweep(self, values: Values, fixed: Play | None = None) -> tuple[Values, Play, Play]:
        image, mine, yours = [], [], []
        behind, ahead = self._chances_of_stopping()
        for state, fear in enumerate(self._fears):
            if not state % 16:
                self.beat()
            if state in self._pinned:
                value, x, y = self._pinned[state], self._mine[state], self._yours[state]
            else:
                value, x, y = self._step(state, self.game.matrix(state, values), fixed)
                value -= (ahead if value > 0 else behind) * (value + fear)
            image.append(value)
            mine.append(x)
            yours.append(y)
        self._mine, self._yours = mine, yours
        return image, mine, yours

    def _step(self, state: int, rows: list[Values], fixed: Play | None) -> tuple[Rational, Mixture, Mixture]:
        if fixed is not None:
            value = min(replies := [mean(column, fixed[state]) for column in zip(*rows)])
            return value, fixed[state], pure(replies.index(value), len(replies))
        hint = self._hints.get(state) if len(rows) + len(rows[0]) > 4 else None
        best, x, y = (hint and on_supports(rows, *hint)) or optimum(rows)
        self._hints[state] = x, y
        return finite(best), x, y

    def _chances_of_stopping(self) -> tuple[Rational, Rational]:
        """When behind, and when ahead."""
        return self.stopping, self.stopping * 2 ** (self.bits * 2 // 3 if self.wary else 0)

    def error(self, values: Values, image: Values) -> Rational:
        residual = max(abs(new - old) for new, old in zip(image, values))
        return residual * (1 << _SPARE_BITS) / (self.game.scale * self.stopping)

    def follow(self, values: Values, image: Values, mine: Play, yours: Play) -> Values:
        unit = self.stopping**2 * self.game.scale / 4**_SPARE_BITS
        residuals = [new - old for new, old in zip(image, values)]
        behind, ahead = (1 - chance for chance in self._chances_of_stopping())
        staying = [ZERO if s in self._pinned else ahead if v > 0 else behind for s, v in enumerate(image)]
        changes = self._in_floats(mine, yours, staying, residuals) or self._in_full(mine, yours, staying, residuals)
        return [v + round(change / unit) * unit if stays else v for v, change, stays in zip(values, changes, staying)]

    def _in_floats(self, mine: Play, yours: Play, staying: Values, residuals: Values) -> Values | None:
        if self._floats is None or self._failures > 1:  # rounding may be what sends the search in circles
            return None
        largest = max(map(abs, residuals)) or ONE
        changes = self._floats.correction(mine, yours, [*map(float, staying)], [float(r / largest) for r in residuals])
        return None if changes is None else [Rational(change) * largest for change in changes]

    def _in_full(self, mine: Play, yours: Play, staying: Values, residuals: Values) -> Values:
        """Where play can last so long that floats lose every digit, use long floats."""
        long_float: Any = gmpy2.mpfr  # the stubs leave out its arithmetic, which is inexact
        with gmpy2.context(precision=2 * (self.bits + 2 * _SPARE_BITS)):
            rows = {
                state: {target: long_float(stays * weight) for target, weight in followed(*play).onward.items()}
                for state, (stays, play) in enumerate(zip(staying, zip(self.game.matrices, mine, yours)))
            }
            x, system = list(map(long_float, residuals)), Elimination(rows, watch=lambda _: self.beat())
            system.forward(x)
            system.backward(x, x)
        return list(map(Rational, x))


def _without(mixture: Mixture, least: Rational, unit: Rational) -> Mixture:
    """The mixture with its small chances given to its likeliest move."""
    return rounded([chance if chance >= least else ZERO for chance in mixture], unit)
