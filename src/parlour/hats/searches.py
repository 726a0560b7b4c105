"""The best strategies that a seeded local search finds. The kernel proposes, and the rate is counted here."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import comb
from numbers import Integral
from random import Random

from parlour.base.errors import InputError, LimitError, whole
from parlour.base.progress import Progress, silent
from parlour.base.results import Displayed, Status
from parlour.exact.numbers import Rational, fraction
from parlour.hats.rates import FAIR, chance_of_white
from parlour.hats.search_kernel import Climber, PairClimber, TeamClimber
from parlour.hats.strategies import Strategy
from parlour.rules.brief import brief

MAX_HATS = 16
"""The most hats in one tower of a pair, or in all the towers of a larger team."""
MAX_RESTARTS = 10**9


@dataclass(frozen=True)
class TeamStrategy:
    """One player's answers. The index of `choices` is the other towers in seat order, the next player's lowest."""

    height: int
    players: int
    choices: tuple[int, ...] = field(repr=False)
    """The position that the player names, for each sight of the other towers."""

    def __call__(self, *towers: int) -> int:
        """The answer to the other players' towers, from the next seat round."""
        seen, size = self.players - 1, 1 << self.height
        if len(towers) != seen or not all(isinstance(tower, Integral) and 0 <= int(tower) < size for tower in towers):
            raise InputError(f"This strategy takes {seen} towers, each a whole number from 0 to {size - 1}.")
        return self.choices[sum(int(tower) << self.height * seat for seat, tower in enumerate(towers))]

    def __str__(self) -> str:
        return f"[{''.join(map(str, self.choices))}]"


def wins(team: Sequence[TeamStrategy]) -> Counter[int]:
    """How many deals of towers the team wins, by their number of white hats."""
    height = team[0].height
    if not height:
        return Counter()
    own, last = (1 << height) - 1, height * (len(team) - 1)
    deals: Sequence[int] = range(1 << height * len(team))
    for player in team:  # keep the deals that this player gets right, and rotate them for the next
        table = player.choices
        deals = [deal >> height | (deal & own) << last for deal in deals if deal >> table[deal >> height] & 1]
    return Counter(deal.bit_count() for deal in deals)


@dataclass(frozen=True, repr=False)
class Search(Displayed):
    """The best strategies found, one for each player. Their rate is exact; that none is better is a conjecture."""

    height: int
    """The number of hats in a tower."""
    players: int
    hits: int
    """How many deals of towers they win, whatever p is."""
    rate: Fraction
    """The chance that they win, at this p."""
    strategies: tuple[Strategy, ...] | tuple[TeamStrategy, ...]
    shared: bool
    """Whether all the players were made to use one strategy."""
    p: Fraction
    """The chance that a hat is white."""
    seed: int
    restarts: int
    """How many times the search started afresh."""
    status: Status = Status.CONJECTURED

    def __repr__(self) -> str:
        found = f"hits={self.hits}, rate={brief(self.rate)}"
        return f"Search(height={self.height}, players={self.players}, {found}, status={self.status!r})"


def search(
    n: int,
    *,
    shared: bool = False,
    players: int = 2,
    p: Fraction | float = FAIR,
    seed: int = 0,
    restarts: int | None = None,
    progress: Progress | None = None,
) -> Search:
    """Search for strategies for towers of n hats, each white with probability p. More restarts search further."""
    n, players = whole(n, "The height", 0), whole(players, "The number of players", 2)
    seed, white = whole(seed, "The seed", 0), chance_of_white(p)
    if not isinstance(shared, bool):
        raise InputError("`shared` must be True or False.")
    if restarts is not None and (restarts := whole(restarts, "The number of restarts", 1)) > MAX_RESTARTS:
        raise LimitError(f"A search takes at most {MAX_RESTARTS:,} restarts.")
    _check_size(n, players)
    restarts = restarts or _default_restarts(n, players, easy=white == FAIR and not shared)
    tables = _tables(n, players, shared, white, seed, restarts, progress or silent)
    strategies, hits, rate = _count(tables, n, white)
    return Search(n, players, hits, rate, strategies, shared, fraction(white), seed, restarts)


def _check_size(n: int, players: int) -> None:
    if players == 2 and n > MAX_HATS:
        raise LimitError(f"A search for two players goes up to height {MAX_HATS}.")
    if players > 2 and players * max(n, 1) > MAX_HATS:
        raise LimitError(
            f"A search for three or more players goes up to {MAX_HATS} hats in all (players times height), "
            f"so three players may have {MAX_HATS // 3} each."
        )


def _default_restarts(n: int, players: int, easy: bool) -> int:
    """A second or two of work, or less where that is plenty."""
    if players > 2:
        return min(max((1 << 17) >> n * players, 1), 256)
    if easy and n <= 6:
        return 8  # nine restarts in ten reach the optimum
    return min(max((48 << 10) >> n, 1), 256)


def _tables(
    n: int, players: int, shared: bool, p: Rational, seed: int, restarts: int, progress: Progress
) -> list[tuple[int, ...]]:
    """Each player's table, from the first restart that scores highest. A shared table wins a tie."""
    if not n:
        return [(-1,)] * players
    climbers, random = _climbers(n, players, shared, p), Random(seed)
    best, kept = (-1, 0), b""
    for done in range(restarts):
        progress("Searching", done, restarts)
        for climber in climbers:
            score, tables = climber.restart(random.getrandbits(32), n)
            if (score, -len(tables)) > best:
                best, kept = (score, -len(tables)), tables
    progress("Searching", restarts, restarts)
    views = 1 << n * (players - 1)
    distinct = [tuple(kept[start : start + views]) for start in range(0, len(kept), views)]
    return distinct * (players // len(distinct))


def _climbers(n: int, players: int, shared: bool, p: Rational) -> list[Climber]:
    """Shared tables are a smaller space, which often yields more, so free players try them too."""
    kinds = [True] if shared else [True, False]
    if players == 2:
        return [PairClimber(n, players, alike, _weights(n, p, least=1, total=1 << 30)) for alike in kinds]
    weights = _weights(n * players, p, least=players, total=1 << 60)
    return [TeamClimber(n, players, alike, weights) for alike in kinds]


def _weights(hats: int, p: Rational, least: int, total: int) -> "array[int]":
    """Integer odds for each colouring, rounded up if their sum would pass `total`. Under `least` whites never win."""
    white, black = p.numerator, p.denominator - p.numerator
    odds = [white**k * black ** (hats - k) if k >= least else 0 for k in range(hats + 1)]
    summed = sum(comb(hats, k) * weight for k, weight in enumerate(odds))
    scaled = [int(weight if summed <= total else -(-weight * total // summed)) for weight in odds]
    return array("q", [scaled[colouring.bit_count()] for colouring in range(1 << hats)])


def _count(
    tables: list[tuple[int, ...]], n: int, p: Rational
) -> tuple[tuple[Strategy, ...] | tuple[TeamStrategy, ...], int, Fraction]:
    """The tables as strategies, with their exact hits and rate."""
    players = len(tables)
    if players == 2:
        first, second = map(Strategy, tables)
        hits = first.hits(second)
        return (first, second), hits, Fraction(hits, 4**n) if p == FAIR else first.rate(second, fraction(p))
    team = tuple(TeamStrategy(n, players, table) for table in tables)
    won = wins(team)
    return team, won.total(), fraction(sum(count * p**k * (1 - p) ** (n * players - k) for k, count in won.items()))
