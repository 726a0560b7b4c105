"""A game between a person and perfect play or a rule, with hints before a move and a review afterwards."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from parlour.base.errors import InputError, LimitError, whole
from parlour.base.progress import Progress, silent
from parlour.base.results import Status
from parlour.exact.intervals import CHANCES, RealInterval
from parlour.exact.values import Number, Value, public, share, shares
from parlour.policies.perfect import PerfectPlay
from parlour.policies.play.replay import Asked, Ending, Event, Opponents, Replay, Turn
from parlour.policies.play.scenes import for_showing
from parlour.policies.policy import Policy, Rule, merging_for
from parlour.rules.brief import brief
from parlour.rules.exploration import explore
from parlour.rules.limits import MAX_STATES, Limits, limits_of
from parlour.rules.merging import Merging
from parlour.rules.positions import Position
from parlour.rules.ranges import payoff_ranges
from parlour.rules.rereading import game_of
from parlour.rules.starts import Start, settled
from parlour.solver import Cursor, HiddenSolution, Solution

Interval = tuple[Number, Number]
"""Proved bounds. The two are equal where the number is exact."""
MOST_TO_LOOK_AT = 500_000
"""Positions, in finding out whether a game has a second player."""


@dataclass(frozen=True)
class Hint:
    """Advice on a turn. `values` and `chances` follow the order of its moves."""

    turn: Turn
    best: tuple[object, ...]
    values: tuple[Interval, ...]
    """The person's expected total after each move. Empty where a perfect opponent would never have led here."""
    chances: tuple[Fraction, ...]
    """An optimal mixture, where play is simultaneous or hidden. Otherwise empty."""
    costs: bool
    """Whether the values are costs, so that less is better."""
    status: Status
    wins: tuple[Interval, ...] = ()
    """Where the game pays only 0 or 1, the person's chance of winning after each move."""


@dataclass(frozen=True)
class Blunder:
    """A move that lowered what the person could expect against perfect play."""

    turn: Turn
    move: object
    better: tuple[object, ...]
    cost: Interval


@dataclass(frozen=True)
class Review:
    """The person's mistakes, in order."""

    moves: int
    mistakes: tuple[Blunder, ...]
    cost: Interval
    """The sum of their costs."""
    unjudged: tuple[Turn, ...]
    """Turns with `sees` to which a perfect opponent would never have led."""
    status: Status
    in_chances: bool = False
    """Whether the game pays only 0 or 1, so that each cost is a loss in the chance of winning."""


def _hint(perfect: PerfectPlay, asked: Asked, exact: bool) -> Hint:
    cursor, player = perfect.find(asked.point)
    values, chances = _values(asked, cursor, player, exact), cursor.mixture(player)
    listed = tuple(values[place] for place in asked.places) if values else ()
    mixture = tuple(chances[place] for place in asked.places) if chances else ()
    costs = bool(asked.point.position.game.minimize)
    wins: tuple[Interval, ...] = ()
    if cursor.pays_0_or_1 and not costs:
        # With a single payoff, player 1 gets its negative, and so wins with 0 and loses with -1.
        lowest = min((low for low, _ in listed), default=0)
        shift = asked.scene.player == 1 and (lowest < 0 or not (lowest or isinstance(cursor.interval[0], tuple)))
        wins = tuple((low + shift, high + shift) for low, high in listed)
    return Hint(asked.turn, _moves(asked, _best(cursor, player)), listed, mixture, costs, _status(listed), wins)


def _review(perfect: PerfectPlay, turns: Sequence[Asked], moves: Sequence[int], progress: Progress) -> Review:
    blunders, unjudged = [], []
    for done, (asked, index) in enumerate(zip(turns, moves)):
        progress("Reviewing", done, len(moves))
        cursor, player = perfect.find(asked.point)
        if (place := asked.places[index]) in (best := _best(cursor, player)):
            continue
        if not (values := _values(asked, cursor, player, True)):
            unjudged.append(asked.turn)
        elif values[best[0]] != values[place]:
            more, less = (values[place], values[best[0]])[:: 1 if asked.point.position.game.minimize else -1]
            if more[0] > less[1]:
                cost = more[0] - less[1], more[1] - less[0]
                blunders.append(Blunder(asked.turn, asked.turn.moves[index], _moves(asked, best), cost))
    costs = [blunder.cost for blunder in blunders]
    total = sum((low for low, _ in costs), Fraction(0)), sum((high for _, high in costs), Fraction(0))
    in_chances = bool(blunders) and perfect.first.pays_0_or_1 and not turns[0].point.position.game.minimize
    return Review(len(moves), tuple(blunders), total, tuple(unjudged), _status(costs), in_chances)


def _best(cursor: Cursor, player: int) -> Sequence[int]:
    return [index for index, chance in enumerate(cursor.mixture(player)) if chance] or cursor.best


def _values(asked: Asked, cursor: Cursor, player: int, exact: bool) -> list[Interval]:
    """The person's total for the whole game after each move, as the rules list them."""
    expected = cursor.expected(player, exact)
    if cursor.hidden:  # it has walked from the start, and so has counted everything
        return expected
    return [(asked.collected + asked.discount * low, asked.collected + asked.discount * high) for low, high in expected]


def _moves(asked: Asked, places: Sequence[int]) -> tuple[object, ...]:
    wanted = set(places)
    return tuple(move for move, place in zip(asked.turn.moves, asked.places) if place in wanted)


def _status(intervals: Sequence[Interval]) -> Status:
    return Status.EXACT if all(low == high for low, high in intervals) else Status.BOUNDED


def _serves(solution: Solution, merging: Merging) -> bool:
    """Whether play can go by a solution's own reading of the rules. It knows the inner positions of no other."""
    program = solution.position.settings.program
    return bool(program.merging == merging or not (program.merged or merging.choices))


class Match:
    """A match as it stands after the person's `moves`, each an index into the moves of its `Turn`.

    The arguments settle everything, draws included. `start` is a position or its solution. The other players follow
    the rule `against`, or else play perfectly. The game is solved when that is first needed, and only once for all the
    matches that come from this one by `play` and `undo`.
    """

    def __init__(
        self,
        start: Start | Solution,
        player: int = 0,
        against: Rule | None = None,
        seed: int = 0,
        moves: Iterable[int] = (),
        *,
        max_states: int = MAX_STATES,
        progress: Progress | None = None,
    ) -> None:
        policy = None if against is None else Policy(against)
        solution = start if isinstance(start, Solution) else None
        position = start.position if isinstance(start, Solution) else start
        merging = for_showing(game_of(position), merging_for(position, [policy]))
        if solution is not None and _serves(solution, merging):
            self.start = solution.position
        else:
            self.start = settled(position, merging=merging)
            solution = solution if isinstance(solution, HiddenSolution) else None  # which goes by histories alone
        self.player, self.seed = whole(player, "The player"), whole(seed, "The seed")
        if isinstance(moves, str) or not isinstance(moves, Iterable):
            raise InputError(f"The moves are a list of indices, not {brief(moves)}.")
        self.against = policy.name if policy else None
        """The name of the rule, or None for perfect play."""
        self._perfect = PerfectPlay(self.start, limits_of(max_states), silent, solution)
        self._opponents = Opponents(self._perfect, policy)
        self._follow(moves, progress)

    def __repr__(self) -> str:
        return f"Match({self.start!r}, player={self.player}, seed={self.seed}, moves={brief(self.moves)})"

    def play(self, index: int, progress: Progress | None = None) -> "Match":
        """The match after one more move."""
        return Match._follow(copy(self), (*self.moves, index), progress)

    def undo(self) -> "Match":
        """The match before the person's last move."""
        if not self.moves:
            raise InputError("There is no move to take back.")
        return Match._follow(copy(self), self.moves[:-1], None)

    @property
    def ending(self) -> Ending | None:
        """Why it is over: it came to its "end", to an "endless" loop without the person, or was "cut off"."""
        return self._replay.ending

    @property
    def over(self) -> bool:
        return self.ending is not None

    @property
    def turn(self) -> Turn | None:
        """The person's pending decision."""
        return None if self.over else self._replay.asked[-1].turn

    @property
    def turns(self) -> tuple[Turn, ...]:
        """All the person's decisions, the pending one included."""
        return tuple(asked.turn for asked in self._replay.asked)

    @property
    def log(self) -> tuple[Event, ...]:
        """What has happened, as far as the person may know it. Once the match is over, that is everything."""
        events = self._replay.events
        if self.over:
            return tuple(events)
        # A decision without `sees` knows all that came before it.
        known = max((asked.events for asked in self._replay.asked if asked.turn.position is not None), default=0)
        own = [Event(event.player, event.move, None) for event in events[known:] if event.player == self.player]
        return (*events[:known], *own)

    @property
    def last_position(self) -> Position | None:
        """Where play stopped, once the match is over."""
        return self._replay.last_position

    @property
    def payoff(self) -> Value | None:
        """Player 0's number, or one for each player. None until the end, and for endless play that has no worth."""
        return None if self._replay.payoff is None else public(self._replay.payoff)

    @property
    def own_payoff(self) -> Value | None:
        """The person's number. Where there is only one, player 1's is its negative."""
        return None if self._replay.payoff is None else public(share(self._replay.payoff, self.player))

    def shown(self) -> object:
        """What the game's `show` gives for the pending turn or for the end, or None."""
        scene = self._replay.last_scene or self._replay.asked[-1].scene
        return scene.shown(self.start.game)

    @property
    def ends_swapped(self) -> bool:
        """Whether players 0 and 1 have changed seats in `last_position`."""
        return bool(self._replay.last_scene and self._replay.last_scene.swapped)

    @property
    def is_win_or_loss(self) -> bool:
        """Whether it has ended in 0 or 1, and the game is known to pay nothing outside that range."""
        if self.payoff is None or self.start.game.minimize or not set(shares(self.payoff)) <= {0, 1}:
            return False
        return isinstance(self.payoff, tuple) or self._payoffs in CHANCES

    @property
    def result(self) -> Literal["won", "lost", "drew"] | None:
        """How it ended for the person. None if it has not, or if the game's payoffs name no winner."""
        payoff, own = self.payoff, self.own_payoff
        if payoff is None or own is None or self.start.game.minimize:
            return None
        if isinstance(payoff, tuple) and not self._is_contest(payoff):
            return None
        if isinstance(payoff, tuple):
            return "lost" if own < max(payoff) else "won" if payoff.count(own) == 1 else "drew"  # type: ignore[operator]
        if self.is_win_or_loss:
            return "won" if payoff != self.player else "lost"
        opposed = self.player or any(event.player == 1 or event.swapped for event in self.log) or self.ends_swapped
        if not (opposed and self._payoffs.low < 0 < self._payoffs.high):
            return None
        return "won" if own > 0 else "lost" if own < 0 else "drew"  # type: ignore[operator]

    def _is_contest(self, payoff: tuple[Number, ...]) -> bool:
        """Whether the players seem to share out a fixed total. Otherwise to get more than another is not to win."""
        if not self._perfect.is_solved:
            return sum(payoff) in (0, 1)
        totals = (sum(low) for low, _ in self._perfect.first.intervals if isinstance(low, tuple))
        return all(total == sum(payoff) for total in totals)

    @property
    def _payoffs(self) -> RealInterval:
        return payoff_ranges(self.start)(self.start.game)

    @property
    def is_solved(self) -> bool:
        """Whether a hint or a review can be had without solving the game first."""
        return self._perfect.is_solved

    def hint(self, progress: Progress | None = None, *, exact: bool = False) -> Hint:
        """The best moves are always exact. In a large game with loops the values are narrow bounds, unless `exact`."""
        if self.over:
            raise InputError("The game is over.")
        with self._reporting(progress):
            return _hint(self._perfect, self._replay.asked[-1], exact)

    def review(self, progress: Progress | None = None) -> Review:
        """The person's mistakes so far. Like a hint, it uses only what they knew, and assumes perfect play."""
        with self._reporting(progress):
            return _review(self._perfect, self._replay.asked, self.moves, progress or silent)

    def _follow(self, moves: Iterable[int], progress: Progress | None) -> "Match":
        self.moves = tuple(whole(index, "The index of a move") for index in moves)
        with self._reporting(progress):
            self._replay = Replay(self.start, self.player, self._opponents, self.seed, self.moves)
        if self.over and not self._replay.asked:
            payoff = self._replay.payoff
            if payoff is not None and self.player >= (seats := len(payoff) if isinstance(payoff, tuple) else 2):
                raise InputError(f"There is no player {self.player}. The last is player {seats - 1}.")
            if self.player and self._is_for_one():
                raise InputError(f"Only player 0 plays in {self.start!r}, so there is no player {self.player}.")
        return self

    def _is_for_one(self) -> bool:
        try:
            graph = explore(self.start, Limits(MOST_TO_LOOK_AT))
        except LimitError:
            return False
        return not (graph.players or graph.simultaneous or max(graph.owner) > 0 or min(graph.scales) < 0)

    @contextmanager
    def _reporting(self, progress: Progress | None) -> Iterator[None]:
        self._perfect.progress = progress or silent
        try:
            yield
        finally:
            self._perfect.progress = silent
