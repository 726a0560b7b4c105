"""Catching rules that draw random numbers of their own, which would make one sample pass for the whole game.

A generator that the rules seed for themselves, in the same call, is repeatable and is let through.
"""

import dis
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import CodeType, FrameType, ModuleType
from typing import Any

from parlour.base.errors import ParlourError
from parlour.rules.games import Game
from parlour.rules.mistakes import is_users, mistake, watching
from parlour.rules.positions import Position
from parlour.rules.recorder import Recorder
from parlour.rules.trees import run_paths

_ADVICE = (
    "The rules use `random`, so each run sees one sample and not the whole game. Use `chance` instead: "
    "`chance(range(1, 7))` for a die, or `chance({True: p, False: 1 - p})` for a coin."
)
_SOURCES = {"random", "secrets", "urandom", "default_rng"}
_SAMPLE = 32


class RandomnessGuard:
    """Notices when a shared generator has moved, and then runs the positions again to find who moved it."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._generators: list[object] = []
        self._games: set[Game] = set()
        self._suspects: set[Game] = set()
        self._last = self._states()

    def meet(self, game: Game) -> None:
        """Look over the names that a game function can see."""
        if game in self._games:
            return
        self._games.add(game)
        visible = _visible(game)
        generators = [thing for thing in visible.values() if _is_generator(thing)]
        if generators or _SOURCES & set(game.code.co_names) or any(map(_is_source, visible.values())):
            self._suspects.add(game)
        moved = self._last != self._states()
        self._generators += generators
        self._last = [] if moved else self._states()

    def check(self, numbers: range, position: Callable[[int], Position], games: Iterable[Game]) -> None:
        """Check the positions explored since the last time."""
        new = [game for game in games if game not in self._games]
        for game in new:
            self.meet(game)
        thorough = self._last != self._states() or any(game in self._suspects for game in new)
        if thorough or self._suspects:
            for number in numbers if thorough else numbers[: _SAMPLE if numbers.start == 0 else 1]:
                self.inspect(position(number), None if thorough else _SAMPLE)
        self._last = self._states()

    def inspect(self, position: Position, paths: int | None) -> None:
        """Run so many of a position's paths under watch, and raise if one draws from a generator it did not seed."""
        draws: list[tuple[CodeType, int] | None] = []
        seeded: list[object] = []
        runs = iter(range(paths or sys.maxsize))

        def note_draw(frame: FrameType, event: str, called: Any) -> None:
            if event == "c_call":
                generator, name = getattr(called, "__self__", None), called.__name__
                if name == "seed" and frame.f_locals.get("a") is not None:
                    seeded.append(generator)
                drawn = name == "urandom" or (name in ("random", "getrandbits") and _is_generator(generator))
                if drawn and not any(generator is known for known in seeded):
                    draws.append(_users_line(frame, position.game.code))

        def watched(rules: Callable[..., object], state: tuple[object, ...]) -> object:
            if draws or next(runs, None) is None:
                raise StopIteration
            seeded.clear()
            with watching(note_draw):
                return rules(*state)

        before = self._states(numpy_only=True)
        with suppress(ParlourError):  # any other mistake is reported by the exploration itself
            run_paths(position, Recorder(self._limit), watched)
        if not draws and before != self._states(numpy_only=True):
            draws.append(_mention(position.game))
        if draws:
            raise mistake(_ADVICE, position, draws[0])

    def _states(self, numpy_only: bool = False) -> list[object]:
        states: list[object] = []
        for generator in [sys.modules.get("random"), sys.modules.get("numpy.random"), *self._generators]:
            if hasattr(generator, "get_state"):
                _, words, *rest = generator.get_state()
                states.append((words.tobytes(), rest))
            elif hasattr(generator, "bit_generator"):
                states.append(repr(generator.bit_generator.state))
            elif hasattr(generator, "getstate") and not numpy_only:
                with suppress(NotImplementedError):  # SystemRandom has no state
                    states.append(generator.getstate())
        return states


def _visible(game: Game) -> dict[str, object]:
    cells = {}
    for name, cell in zip(game.code.co_freevars, getattr(game.rules, "__closure__", None) or ()):
        with suppress(ValueError):  # an empty cell
            cells[name] = cell.cell_contents
    return game.namespace | cells


def _is_generator(thing: object) -> bool:
    kind = type(thing)
    if kind.__module__.startswith("numpy.random"):
        return kind.__name__ in ("Generator", "RandomState")
    return any(base.__module__ == "_random" for base in kind.__mro__)


def _is_source(thing: object) -> bool:
    if isinstance(thing, ModuleType):
        return thing.__name__ in _SOURCES
    return callable(thing) and getattr(thing, "__module__", None) in _SOURCES


def _users_line(frame: FrameType | None, game: CodeType) -> tuple[CodeType, int] | None:
    while frame is not None and frame.f_code.co_filename != game.co_filename and not is_users(frame):
        frame = frame.f_back
    return None if frame is None else (frame.f_code, frame.f_lineno)


def _mention(game: Game) -> tuple[CodeType, int] | None:
    """The first line that names a generator. NumPy's draws cannot be watched, only noticed afterwards."""
    names = _SOURCES | {name for name, thing in _visible(game).items() if _is_generator(thing)}
    for instruction in dis.get_instructions(game.code):
        if isinstance(instruction.argval, str) and instruction.argval in names and instruction.positions:
            return game.code, instruction.positions.lineno or game.code.co_firstlineno
    return None
