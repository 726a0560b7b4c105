"""Finding the fixed point of a discounted stochastic game, in whatever arithmetic a subclass provides.

Newton's method (Pollatschek and Avi-Itzhak) is quick from near by, so the chance of stopping is lowered in strides that
it can follow. Strategy improvement (Hoffman and Karp) takes over where it circles even so.
"""

from abc import ABC, abstractmethod
from math import inf
from typing import Generic, TypeVar

from parlour.exact.numbers import Rational

Vector = TypeVar("Vector")
Play = TypeVar("Play")

FEAR = 16
"""Where the rules do not say what endless play is worth, each side fears losing so many times the game's scale."""
ROUNDS = 6
_SHORTEST = 2


class FixedPointSearch(ABC, Generic[Vector, Play]):
    """A `Vector` has a value for each state, and a `Play` has one side's mixture at each."""

    values: Vector
    bits: int
    """Play stops at each step with a chance of 2 ** -bits."""
    _stride = 4

    def refine(self, bits: int) -> bool:
        """Move `values` to the fixed point for so many bits. If that fails, stay at the last one reached."""
        while self.bits < bits:
            values, start = self.values, self.bits
            self.bits = min(start + self._stride, bits)
            if self.newton():
                self._stride += self._stride // 2 + 1
                continue
            self.values, self._stride = values, max((self.bits - start) // 2, _SHORTEST)
            if self.bits - start > _SHORTEST:
                self.bits = start
            elif not self._improve():
                self.values, self.bits = values, start
                return False
        return True

    def _improve(self) -> bool:
        safe = self.values
        for attempt in range(ROUNDS):
            for _ in range(2 << attempt):
                safe = self._reply(safe)
            self.values = safe
            if self.newton():
                return True
        return False

    def newton(self) -> bool:
        """Whether it converged."""
        least: float | Rational = inf
        misses = 0
        for step in range(50 + 2 * self.bits):
            image, mine, yours = self.sweep(self.values)
            if (error := self.error(self.values, image)) <= 1:
                return True
            if step:  # the first error is only the change in the chance of stopping, so it is no mark to beat
                least, misses = (error, 0) if error < least else (least, misses + 1)
            if misses > 5:
                break
            self.values = self.follow(self.values, image, mine, yours)
        return False

    def _reply(self, values: Vector) -> Vector:
        """What the maximiser gets by always playing as is best for these values, against the best reply."""
        mine = self.sweep(values)[1]
        for _ in range(50):
            image, _, yours = self.sweep(values, mine)
            if self.error(values, image) <= 1:
                break
            values = self.follow(values, image, mine, yours)
        return values

    @abstractmethod
    def sweep(self, values: Vector, fixed: Play | None = None) -> tuple[Vector, Play, Play]:
        """Look one step ahead from each state. Return the new values, and both sides' mixtures."""

    @abstractmethod
    def follow(self, values: Vector, image: Vector, mine: Play, yours: Play) -> Vector:
        """The values when both sides keep to these mixtures, as a correction to the present ones."""

    @abstractmethod
    def error(self, values: Vector, image: Vector) -> float | Rational:
        """The largest change that a sweep made, as a multiple of what will do."""
