"""The answers that games share where everyone sees everything, so that best play depends on the position alone."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from parlour.base.binding import Parameters
from parlour.base.errors import InputError, suggest
from parlour.base.progress import Progress, silent
from parlour.exact.numbers import fraction
from parlour.exact.values import Number, Value, public, public_number
from parlour.rules.brief import brief
from parlour.rules.exploration import path_limit
from parlour.rules.games import Game
from parlour.rules.mistakes import blame
from parlour.rules.positions import Position
from parlour.solver import chains
from parlour.solver.cursor import Cursor, StateCursor, as_key
from parlour.solver.decisions import best_moves, next_decision
from parlour.solver.solution import Solution
from parlour.solver.strategy import Solved, Strategy


@dataclass(frozen=True, eq=False, repr=False)
class StationarySolution(Solution):
    """A solution in which best play depends on the position alone."""

    _strategy: Strategy[Solved]

    @property
    def max_states(self) -> int:
        """The limit under which it was solved, which holds for later questions too."""
        return self._strategy.max_states

    @property
    def seats_change(self) -> bool:
        """Whether any call hands over to the opponent, as `-f(...)` does."""
        return min(self._strategy.graph.scales) < 0

    def cursor(self, position: Position | None = None) -> StateCursor:
        return StateCursor(self._strategy, self._strategy.settle(position))

    def positions(self) -> Iterator[Position]:
        return self._strategy.graph.positions()

    def value_at(self, position: Position) -> Value | None:
        return self.cursor(position).value

    def interval_at(self, position: Position) -> tuple[Value, Value]:
        valuation, number = self._strategy.locate(self._strategy.settle(position))
        low, high = valuation.interval(number)
        return public(low), public(high)

    @cached_property
    def has_loops(self) -> bool:
        return bool(self._strategy.valuation.loops)

    def best(
        self, position: Position | None = None, so_far: Sequence[object] = (), *, at: Number | None = None
    ) -> tuple[Any, ...]:
        if at is not None:
            raise InputError("`at` gives a symbol a value, and this game has none.")
        if (cursor := self._next(position, so_far)) and cursor.kind == "together":
            raise InputError(f"Both players move at once at {cursor.position!r}. Ask for `mixtures`.")
        return best_moves(cursor)

    def move_values(  # type: ignore[override]
        self, position: Position | None = None, so_far: Sequence[object] = ()
    ) -> dict[Any, Value | None]:
        cursor, values = self._next(position, so_far), dict[Any, Value | None]()
        for move, (low, high) in zip(cursor.options, cursor.intervals) if cursor else ():
            values.setdefault(as_key(move), low if low == high else None)
        return values

    def distribution(self) -> dict[Value, Fraction]:
        return chains.payoff_distribution(self._chain, path_limit(self.max_states) // 2)

    def expected_length(self, unit: str = "turns") -> Number:
        return public_number(chains.expected_length(self._chain, unit))

    def chance_of_reaching(self, condition: Position | Callable[..., object]) -> Fraction:
        if isinstance(condition, Position):
            goal = self._strategy.settle(condition)
            return self.chance_of_reaching(lambda position: _same_position(position, goal))
        test = _Condition(condition, {game for game, _ in self._strategy.graph.tables})
        return fraction(chains.chance_of_reaching(self._real_chain, test, test.by_seat))

    def certify(self, path: str | os.PathLike[str], progress: Progress | None = None) -> None:
        from parlour.solver.certifying import write_proof

        if self.value is None:
            super().certify(path)
        write_proof(self, self._strategy.valuation, path, progress or silent)

    def _next(self, position: Position | None, so_far: Sequence[object]) -> Cursor | None:
        return next_decision(self.cursor(position), so_far)

    @cached_property
    def _real_chain(self) -> list[chains.ChainState]:
        return chains.real_chain(self._strategy)

    @cached_property
    def _chain(self) -> list[chains.ChainState]:
        """For questions that positions merged by `key` could answer as well."""
        return self._real_chain


class _Condition:
    """A user's test of positions. It may ask for any state parameter or setting, `position` or `seat`.

    A game function that lacks what it asks for never matches.
    """

    def __init__(self, test: Callable[..., object], games: Iterable[Game]) -> None:
        if not callable(test) or isinstance(test, Game | type):
            raise InputError(f"{brief(test)} is not a condition. Pass a position, or a test such as `lambda n: n > 3`.")
        self._asks = Parameters(test)
        self._needed = set(self._asks.required)
        offers = [{*game.parameters, *game.settings, "position", "seat"} for game in games]
        if not any(self._needed <= offer for offer in offers):
            known = set().union(*offers)
            for name in sorted(self._needed - known):
                raise InputError(
                    f"The condition asks for {name!r}, which the game does not have.{suggest(name, known)}"
                )
            raise InputError(f"No one game function has all of {', '.join(sorted(self._needed))}.")
        self.by_seat = "seat" in self._asks.names or self._asks.takes_all

    def __call__(self, position: Position, seat: int) -> bool:
        game = position.game
        known = {"position": position, "seat": seat, **{name: position.settings[name] for name in game.settings}}
        known.update(zip(game.parameters, position.state))
        if not self._needed <= known.keys():
            return False
        try:
            return bool(self._asks.bind(known)())
        except Exception as error:
            raise blame(error, position) from error


def _same_position(one: Position, other: Position) -> bool:
    same_call = one.game is other.game and one.state == other.state
    return same_call and all(one.settings[name] == other.settings[name] for name in one.game.settings)
