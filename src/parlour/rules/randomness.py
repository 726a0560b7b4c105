"""Catching randomness that got past the stand-ins, as when a library draws from a shared generator."""

import pickle
import random
import sys
from collections.abc import Iterable
from contextlib import suppress

from parlour.base.errors import ParlourError
from parlour.rules.floats import SIMULATE
from parlour.rules.mistakes import mistake
from parlour.rules.positions import Position
from parlour.rules.recorder import Recorder
from parlour.rules.trees import run_paths

_ADVICE = (
    "The rules reach a random generator through code that Parlour does not read, such as a library's, so each run sees "
    f"one sample and not the whole game. Draw with `random`, `numpy.random` or `chance` in your own code. {SIMULATE}"
)


def _states() -> tuple[object, bytes | None]:
    get_state = getattr(sys.modules.get("numpy.random"), "get_state", None)
    return random.getstate(), get_state and pickle.dumps(get_state(legacy=False))


class RandomnessGuard:
    """Notices when a shared generator has moved, and then runs the positions again to find which moves it."""

    def __init__(self, limit: int) -> None:
        self._limit, self._last = limit, _states()

    def moved(self) -> bool:
        return self._last != _states()

    def check(self, positions: Iterable[Position]) -> None:
        """Check the positions that have been run since the last time."""
        if self.moved():
            for position in positions:
                # Rules that seed the generator first leave it in one state, and another thread seldom draws each time.
                if all(self._moves(position) for _ in range(3)):
                    raise mistake(_ADVICE, position)
            self._last = _states()

    def _moves(self, position: Position) -> bool:
        before = _states()
        with suppress(ParlourError):  # any other mistake is reported by the exploration itself
            run_paths(position, Recorder(self._limit, strict=False))
        return before != _states()
