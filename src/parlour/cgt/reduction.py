"""Reduced canonical form, after Grossman and Siegel: domination and reversal, with infinitesimals ignored."""

from dataclasses import dataclass
from fractions import Fraction

from parlour.cgt.games import Game, GameLike, as_game, followers


def reduced(game: GameLike) -> Game:
    """The simplest game that differs from this one by an infinitesimal."""
    game = as_game(game)
    walk = list(followers(game, _is_numberish))
    finest = max(stop.denominator for follower in walk for stop in follower.stops)
    order, simplest = _RoughOrder(as_game(Fraction(1, 2 * finest))), dict[Game, Game]()
    for follower in walk:
        if _is_numberish(follower):
            simplest[follower] = as_game(follower.stops[0])
        else:
            form = Game([simplest[g] for g in follower.left], [simplest[g] for g in follower.right])
            simplest[follower] = Game(order.needed_options(form, 0), order.needed_options(form, 1))
    return simplest[game]


def _is_numberish(game: Game) -> bool:
    return game.stops[0] == game.stops[1]


def _options(game: Game, side: int) -> tuple[Game, ...]:
    """Side 0 is Left. A move in a number is never needed."""
    return () if game.number is not None else game.right if side else game.left


@dataclass(frozen=True)
class _RoughOrder:
    """The order of games up to infinitesimals."""

    margin: Game
    """A positive number, smaller than any stop but 0 that a difference of the games in hand can have."""

    def as_good(self, side: int, game: Game, rival: Game) -> bool:
        low, high = (game, rival) if side else (rival, game)
        if low.stops[0] > high.stops[0] or low.stops[1] > high.stops[1]:
            return False
        return low.stops[0] <= high.stops[1] or low <= high + self.margin

    def needed_options(self, form: Game, side: int) -> list[Game]:
        """What is left of one side's options in a hot game. They must be reduced, so that no two of them tie."""
        waiting, kept = list(_options(form, side)), []
        seen = set(waiting)
        while waiting:
            option = waiting.pop()
            reply = next((g for g in _options(option, 1 - side) if self.as_good(1 - side, g, form)), None)
            if reply is None:
                kept.append(option)
            else:
                waiting += [g for g in _options(reply, side) if g not in seen]
                seen.update(_options(reply, side))
        return [g for g in kept if not any(rival is not g and self.as_good(side, rival, g) for rival in kept)]
