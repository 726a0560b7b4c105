# mypy: disable-error-code="untyped-decorator, valid-type, no-any-return, type-arg"
"""Kernel: who settles each fork of a simulated game: seeded chance, a rule, or perfect play."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import Any

import cython

from parlour.policies.policy import OFFERED, Policy
from parlour.rules.frozen import thaw
from parlour.rules.inner import in_loop, origin
from parlour.rules.playing import Playthrough
from parlour.rules.positions import Position
from parlour.rules.recorder import EVERYTHING


@cython.final
@cython.cclass
class Player:
    """A policy, with a short cut for the usual rule, which asks only for state and settings and names one move."""

    policy: Policy
    names: list | None
    game: object
    places: list | None  # for each name, its place in the state, or the name of a setting
    known: dict  # the places in each game

    def __init__(self, policy: Policy) -> None:
        self.policy, self.names = policy, policy.asks.names if policy.asks.by_position else None
        self.game = self.places = None
        self.known = {}

    def find_places(self, game: Any) -> list | None:
        own = origin(game).parameters
        state = [name if name in own or name not in OFFERED else None for name in game.parameters]
        if self.names is None or not set(self.names) <= {*state, *game.settings}:
            return None
        if game is not origin(game) and not in_loop(game):
            return None
        return [state.index(name) if name in state else name for name in self.names]

    @cython.ccall
    def move(self, position: Position, moves: Sequence) -> object:
        """The index of the move, or None to leave this to the policy, which also explains any mistake."""
        if position.game is not self.game:
            self.game = position.game
            if self.game not in self.known:
                self.known[self.game] = self.find_places(self.game)
            self.places = self.known[self.game]
        if self.places is None:
            return None
        values, settings = position.state, position.settings
        try:
            asked = [values[place] if type(place) is int else settings[place] for place in self.places]
            answer = self.policy.rule(*[value if type(value) is int else thaw(value) for value in asked])
            if type(answer) is dict or type(answer) is set:
                self.places = self.known[self.game] = None
                return None
            return moves.index(answer)
        except (Exception, SystemExit):
            return None


@cython.final
@cython.cclass
class Players:
    """The deciders of a `Playthrough`. A player with no policy follows `everyone`, or else plays perfectly."""

    draws = cython.declare(cython.longlong, visibility="readonly")
    movers = cython.declare(dict, visibility="readonly")  # the policy of each player who has moved
    _seated: dict
    _policies: Mapping
    _everyone: object
    _perfect: Any
    _bits: Callable
    _path: dict  # what was taken at each depth since the current position

    def __init__(self, policies: Mapping, everyone: object, perfect: Callable | None, seed: int) -> None:
        self._policies, self._everyone, self._perfect = policies, everyone, perfect
        self._bits = Random(seed).getrandbits
        self._path, self._seated, self.movers, self.draws = {}, {}, {}, 0

    @cython.ccall
    def below(self, count: Any) -> object:
        """A uniform whole number, by rejection, so that no float rounds it and every Python draws the same."""
        if count == 1:
            return 0
        self.draws += 1
        width, drawn = (count - 1).bit_length(), count
        while drawn >= count:
            drawn = self._bits(width)
        return drawn

    def chance(self, play: Playthrough, outcomes: Sequence, weights: object) -> int:
        index = self.below(_length(outcomes)) if weights is None else self._weighted(weights)
        self._path[len(play.so_far)] = (index, outcomes, weights)
        return index

    def choose(self, play: Playthrough, by: int, moves: Sequence, sees: object) -> int:
        seat = play.seat(by)
        if seat not in self._seated:
            policy = self.movers[seat] = self._policies.get(seat, self._everyone)
            self._seated[seat] = None if policy is None else Player(policy)
        player: Player | None = self._seated[seat]
        quick = player is not None and (play.position is play.call or not play.so_far)
        index = player.move(play.position, moves) if quick and player is not None else None
        if index is None:
            if player is None:
                indices, weights = self._perfect(play.position, [self._path[at] for at in range(len(play.so_far))], by)
            else:
                so_far = play.history if player.policy.reads_history else play.so_far  # a long history is slow to copy
                indices, weights = player.policy(play.call, so_far, moves, sees, play.inner)
            index = indices[self.below(len(indices)) if weights is None else self._weighted(weights)]
        self._path[len(play.so_far)] = (index, moves, None)
        return index

    def together(self, play: Playthrough, lists: Sequence) -> tuple:
        picks = [self.choose(play, by, moves, EVERYTHING) for by, moves in enumerate(lists)]
        self._path[len(play.so_far)] = (tuple(picks), tuple(map(len, lists)), None)
        return tuple(picks)

    @cython.cfunc
    def _weighted(self, weights: Sequence) -> object:
        ends = list(accumulate(weights))
        return bisect_right(ends, 0 if ends[-1] in weights else self.below(ends[-1]))


@cython.cfunc
def _length(outcomes: Any) -> object:
    try:
        return len(outcomes)
    except OverflowError:  # a huge range
        return (outcomes[-1] - outcomes[0]) // outcomes.step + 1
