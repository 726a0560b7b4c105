"""`simulate`: seeded play under rules or perfect play."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, cast

from gmpy2 import mpq

from parlour.base.arguments import whole
from parlour.base.display import Displayed
from parlour.base.errors import InputError, LimitError, UnsolvedError
from parlour.base.progress import Monitor, Progress, silent
from parlour.base.status import Status
from parlour.exact.numbers import Rational, rational
from parlour.exact.values import Payoffs, Utility, Value, share
from parlour.policies.perfect import PerfectPlay
from parlour.policies.players import Players
from parlour.policies.policy import Policy, Rule
from parlour.policies.simulate.confidence import LEVEL, estimate
from parlour.rules.brief import brief
from parlour.rules.games import Game, settled
from parlour.rules.growth import MAX_STATES
from parlour.rules.playing import Playthrough
from parlour.rules.positions import Position
from parlour.rules.steps import endless_total

GAMES = 10_000
MOST_GAMES = 10**9
MAX_CALLS = 100_000
FAINT = mpq(1, 10**6)
"""Below this, a discount is played as a chance of stopping. That keeps the mean, and ends discounted loops."""
_CALLS_PER_LOOK = 64


@dataclass(frozen=True, repr=False)
class Simulation(Displayed):
    """What came of playing many games. With a payoff for each player, `mean`, `interval` and `method` are tuples."""

    position: Position
    mean: Value
    """The exact mean of player 0's payoffs."""
    interval: Any
    """The low and high ends of a confidence interval for the true mean."""
    level: Fraction
    """The interval's confidence level."""
    method: str | tuple[str, ...]
    """How the interval was found."""
    games: int
    seed: int
    players: tuple[tuple[int, str | None], ...]
    """Each player who moved, with the name of their rule, or None for perfect play."""
    endless: int
    """How many games came to a loop with no way out, and were scored by the game's `endless`."""
    status: Status = Status.CONJECTURED

    def __repr__(self) -> str:
        return f"Simulation({self.position!r}, mean={brief(self.mean)}, games={self.games}, status={self.status!r})"


def simulate(
    position: Position | Game,
    rules: Rule | Sequence[Rule | None] | Mapping[int, Rule | None] | None = None,
    *,
    everyone: Rule | None = None,
    games: int = GAMES,
    seed: int = 0,
    max_calls: int = MAX_CALLS,
    max_states: int = MAX_STATES,
    progress: Progress | None = None,
) -> Simulation:
    """Play so many games, and estimate the mean payoff.

    `rules` is player 0's rule, or one for each player in turn, where None is perfect play. The other players follow
    `everyone`, or else play perfectly. The game is solved only if a perfect player has to move.
    """
    start, progress = settled(position), progress or silent
    games, seed = whole(games, "The number of games", 1), whole(seed, "The seed")
    max_calls = whole(max_calls, "The limit on calls", 1)
    if games > MOST_GAMES:
        raise LimitError(f"The limit is {MOST_GAMES:,} games.")
    policies = _policies(rules)
    perfect = PerfectPlay(start, whole(max_states, "The state limit", 1), progress)
    players = Players(policies, None if everyone is None else Policy(everyone), perfect, seed)
    run = _Run(Playthrough(start, players), players, perfect.earlier, max_calls, games, Monitor(progress))
    payoffs = run.all()
    several = max((len(payoff) for payoff in payoffs if isinstance(payoff, Payoffs)), default=0)
    if policies and max(policies) >= (several or 2):
        raise InputError(f"There is a rule for player {max(policies)}, but the last player is {(several or 2) - 1}.")
    estimates = [estimate(_share(payoffs, player), players.draws > 0) for player in range(several or 1)]
    mean, interval, method = zip(*estimates) if several else estimates[0]
    movers = tuple((seat, policy.name if policy else None) for seat, policy in sorted(players.movers.items()))
    return Simulation(start, mean, interval, LEVEL, method, games, seed, movers, run.endless)


def _policies(rules: Rule | Sequence[Rule | None] | Mapping[int, Rule | None] | None) -> dict[int, Policy | None]:
    if rules is None:
        return {}
    if not isinstance(rules, Mapping):
        rules = dict(enumerate(rules)) if isinstance(rules, list | tuple) else {0: cast(Rule, rules)}
    return {whole(seat, "A player"): None if rule is None else Policy(rule) for seat, rule in rules.items()}


def _share(payoffs: Counter[Utility], player: int) -> Counter[Rational]:
    counts = Counter[Rational]()
    for payoff, count in payoffs.items():
        counts[rational(share(payoff, player if isinstance(payoff, Payoffs) else 0))] += count
    return counts


@dataclass
class _Run:
    play: Playthrough
    players: Players
    earlier: list[Sequence[object]]
    max_calls: int
    games: int
    monitor: Monitor
    done: int = 0
    endless: int = 0

    def all(self) -> Counter[Utility]:
        payoffs: Counter[Utility] = Counter()
        while self.done < self.games:
            payoff = self._game()
            times = 1 if self.players.draws else self.games  # with nothing drawn, every game is this one
            payoffs[payoff] += times
            self.endless *= times
            self.done += times
            self.monitor("Playing", self.done, self.games)
        return payoffs

    def _game(self) -> Utility:
        play, mark, marked, next_mark = self.play, None, 0, _CALLS_PER_LOOK
        play.restart()
        self.earlier.clear()
        remember = self.earlier.append
        for calls in range(1, self.max_calls + 1):
            play.step()
            remember(play.so_far)
            if play.over or (type(play.scale) is not int and abs(play.scale) < FAINT and self._fades()):
                return play.payoff
            if calls >= _CALLS_PER_LOOK:
                # Brent's method: coming back to a mark with nothing drawn proves a loop.
                here = (self.players.draws, play.scale, play.position)
                if here == mark:
                    return self._looped(calls - marked)
                if calls == next_mark:
                    mark, marked, next_mark = here, calls, 2 * calls
                if not calls % _CALLS_PER_LOOK:
                    self.monitor("Playing", self.done, self.games)
        raise LimitError(
            f"Game {self.done + 1:,} was cut off after {self.max_calls:,} calls, at {play.position!r}. It may never "
            "end, and leaving it out would bias the mean. If it is only long, raise the limit with --max-calls "
            "(`max_calls` in Python)."
        )

    def _fades(self) -> bool:
        survival = abs(self.play.scale) / FAINT
        self.play.scale /= survival
        return bool(self.players.below(int(survival.denominator)) >= survival.numerator)

    def _looped(self, length: int) -> Utility:
        """Go round once more, to see that the loop pays nothing and to find what endless play is worth."""
        play, before, worth = self.play, self.play.payoff, None
        for _ in range(length):
            if play.position.game.endless is not None:
                worth = endless_total(play.position, play.payoff, play.scale)
            play.step()
        if worth is None or play.payoff != before:
            hint = "Say what that is worth with @game(endless=...), or change" if play.payoff == before else "Change"
            raise UnsolvedError(
                f"Game {self.done + 1:,} never ends: play keeps coming back to {play.position!r}. "
                f"{hint} the rule that goes round."
            )
        self.endless += 1
        return worth
