"""The answers that games share where everyone sees everything, so that best play depends on the position alone."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

from parlour.base.binding import Parameters
from parlour.base.errors import InputError, suggest
from parlour.base.progress import Progress, silent
from parlour.base.results import Status
from parlour.exact.numbers import fraction
from parlour.exact.values import Number, Value, public, public_number
from parlour.rules.brief import brief
from parlour.rules.frozen import loose_identity, thaw
from parlour.rules.games import Game
from parlour.rules.graph import Graph
from parlour.rules.inner import in_loop, is_cut, origin
from parlour.rules.limits import path_limit
from parlour.rules.mentions import variable_names
from parlour.rules.mistakes import blame
from parlour.rules.positions import Position
from parlour.solver import chains
from parlour.solver.cursor import Cursor, StateCursor, as_key, cursor_at
from parlour.solver.decisions import best_moves, next_decision
from parlour.solver.distributions import first_terms
from parlour.solver.equilibria import NashEquilibrium, decisions_from, played
from parlour.solver.lookup import Lookup, split_variables
from parlour.solver.solution import Solution, read_width
from parlour.solver.strategy import Solved, Strategy

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class StationarySolution(Solution):
    """A solution in which best play depends on the position alone."""

    _strategy: Strategy[Solved]

    @property
    def max_states(self) -> int:
        """The limit under which it was solved, which holds for later questions too."""
        return self._strategy.max_states

    @property
    def graph(self) -> Graph:
        """The explored game, for the parts of Parlour that read it whole."""
        return self._strategy.graph

    @property
    def seats_change(self) -> bool:
        """Whether any call hands over to the opponent, as `-f(...)` does."""
        return self._strategy.features.swaps

    def cursor(self, position: Position | None = None) -> StateCursor:
        return cursor_at(self._strategy, self._strategy.settle(position))

    def positions(self) -> Iterator[Position]:
        graph = self._strategy.graph
        for number, position in enumerate(graph.positions()):
            if not is_cut(position) or (in_loop(position.game) and graph.decides(graph.roots[number])):
                yield position

    def value_at(self, position: Position) -> Value | None:
        return self.cursor(position).value

    def interval_at(self, position: Position) -> tuple[Value, Value]:
        low, high = self._strategy.interval(self._strategy.settle(position))
        return public(low), public(high)

    @cached_property
    def has_loops(self) -> bool:
        return self._strategy.features.loops

    @property
    def has_choices(self) -> bool:
        """Whether a player ever chooses. If not, chance alone settles the game."""
        return self._strategy.features.chooses

    def best(
        self,
        position: Position | None = None,
        so_far: Sequence[object] = (),
        *,
        at: Number | None = None,
        **variables: object,
    ) -> tuple[Any, ...]:
        if at is not None:
            if "at" not in variable_names(self.position.game):
                raise InputError("`at` gives a symbol a value, and this game has none.")
            variables["at"] = at
        return self._ask(_best, position, so_far, variables)

    def move_values(  # type: ignore[override]
        self, position: Position | None = None, so_far: Sequence[object] = (), **variables: object
    ) -> dict[Any, Value | None]:
        return self._ask(_move_values, position, so_far, variables, with_values=True)

    @cached_property
    def equilibria(self) -> tuple[NashEquilibrium, ...]:
        if not isinstance(self.value, tuple):
            raise self._refusal("equilibria")
        tables: list[dict[object, object]] = [{} for _ in self.value]
        decisions = list(decisions_from(self.cursor())) if self.has_choices else []
        is_table = len(decisions) == 1 and decisions[0].kind == "together" and not self.has_loops
        for cursor in decisions:
            for player in cursor.players:
                mixture = played(cursor, player)
                tables[player] |= mixture if is_table else {(cursor.position, as_key(cursor.so_far)): mixture}
        return (NashEquilibrium(self.value, tuple(tables)),)

    def distribution(self, *, bounded: Fraction | float | None = None) -> dict[Value, Fraction]:
        width = None if bounded is None else read_width(bounded)
        try:
            return chains.payoff_distribution(self._chain, path_limit(self.max_states) // 2)
        except chains.InfiniteSupportError:
            if width is None:
                raise
        return first_terms(self._chain, width)

    def variance(self) -> Value:
        return chains.variance(self._real_chain)

    def expected_length(self, unit: str = "turns") -> Number:
        return public_number(chains.expected_length(self._chain, unit))

    def chance_of_reaching(self, condition: Position | Callable[..., object]) -> Fraction:
        graph = self._strategy.graph
        if isinstance(condition, Position):
            goal = self._strategy.settle(condition)
            return fraction(chains.chance_of_reaching(self._real_chain, lambda at, _: _same_position(at, goal), False))
        one_call = self.has_loops and sum(origin(home.game) is home.game for home in graph.homes) == 1
        deciding = {position.game for position in self.positions()} if graph.homes[0].settings.program.merged else set()
        test = _Condition(condition, {game for game, _ in graph.tables}, deciding, one_call)
        return fraction(chains.chance_of_reaching(self._real_chain, test, test.by_seat))

    def certify(self, path: str | os.PathLike[str], progress: Progress | None = None) -> None:
        from parlour.solver.certifying import write_proof

        if self.status is not Status.EXACT:
            super().certify(path)
        write_proof(self, self._strategy.valuation, path, progress or silent)

    def _ask(
        self,
        question: Callable[[Cursor | None], T],
        position: Position | None,
        so_far: Sequence[object],
        variables: Mapping[str, object],
        with_values: bool = False,
    ) -> T:
        """Put a question to the decision that a position and history name, or else to those that variables do."""
        position, variables = split_variables(position, variables, so_far, self.position.game)
        if variables:
            return self._lookup.answer(variables, question, with_values)
        return question(next_decision(cursor_at(self._strategy, self._strategy.settle(position)), so_far))

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self._strategy)

    @cached_property
    def _real_chain(self) -> list[chains.ChainState]:
        return chains.real_chain(self._strategy)

    @cached_property
    def _chain(self) -> list[chains.ChainState]:
        """For questions that positions merged by `key` could answer as well."""
        return self._real_chain


def _best(cursor: Cursor | None) -> tuple[Any, ...]:
    if cursor and cursor.kind == "together":
        raise InputError(f"The players move at once at {(cursor.inner or cursor).position!r}. Ask for `mixtures`.")
    return best_moves(cursor)


def _move_values(cursor: Cursor | None) -> dict[Any, Value | None]:
    values: dict[Any, Value | None] = {}
    for move, (low, high) in zip(cursor.options, cursor.intervals) if cursor else ():
        values.setdefault(as_key(move), low if low == high else None)
    return values


class _Condition:
    """A user's test of positions. It may ask for any state parameter or setting, `position` or `seat`.

    It is put to each call, or if it asks for the variables of a loop, to each decision there as well. A position that
    lacks what it asks for never matches.
    """

    def __init__(
        self, test: Callable[..., object], games: Collection[Game], deciding: Collection[Game], one_call: bool
    ) -> None:
        if not callable(test) or isinstance(test, Game | type):
            raise InputError(f"{brief(test)} is not a condition. Pass a position, or a test such as `lambda n: n > 3`.")
        self._asks = Parameters(test)
        self._needed = set(self._asks.required)
        self._games = {game for game in games if origin(game) is game}
        looped = self._needed & {name for game in games if in_loop(game) for name in game.parameters}
        for name in sorted(looped if one_call else looped.difference(*(game.parameters for game in self._games))):
            if not any(in_loop(game) and name in game.parameters for game in deciding):
                raise InputError(
                    f"A condition is tested only at a call or a decision, and {name!r} is a variable of a loop that "
                    "has neither. Let the rules note whether it was met, and return that."
                )
            self._games.update(deciding)
        offers = [{*game.parameters, *game.settings, "position", "seat"} for game in self._games]
        if not any(self._needed <= offer for offer in offers):
            known = set().union(*offers)
            for name in sorted(self._needed - known):
                raise InputError(
                    f"The condition asks for {name!r}, which the game does not have.{suggest(name, known)}"
                )
            raise InputError(f"No one game function has all of {', '.join(sorted(self._needed))}.")
        self.by_seat = "seat" in self._asks.names or self._asks.takes_all

    def __call__(self, position: Position, seat: int) -> bool:
        if (game := position.game) not in self._games:
            return False
        known = {"position": position, "seat": seat, **{name: thaw(position.settings[name]) for name in game.settings}}
        known.update(position.variables)
        if not self._needed <= known.keys():
            return False
        try:
            return bool(self._asks.bind(known)())
        except Exception as error:
            raise blame(error, position) from error


def _same_position(one: Position, other: Position) -> bool:
    same_call = one.game is other.game and loose_identity(one.state) == loose_identity(other.state)
    return same_call and all(one.settings[name] == other.settings[name] for name in one.game.settings)
