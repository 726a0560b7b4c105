"""Atomic weight: how many ups an infinitesimal is worth beside a remote star, by the calculus of Winning Ways."""

from math import floor

from parlour.base.errors import InputError
from parlour.cgt.games import Game, GameLike, as_game, followers, from_parts
from parlour.exact.digits import shortened


def atomic_weight(game: GameLike) -> Game:
    """The atomic weight, which is itself a game. All-small games have one, and so do some other infinitesimals."""
    game = as_game(game)
    if any(game.stops):
        left, right = map(shortened, game.stops)
        raise InputError(
            f"Only an infinitesimal has an atomic weight. This game's stops are {left} and {right}, not 0."
        )
    walk = list(followers(game, _is_leaf))
    if not any(map(_sure_winner, walk)):
        return _weight(walk, 0)
    # Beside all-small games, a positive number plays like any large enough pile of ups.
    # So the game has a weight just if the size of that pile makes no difference.
    pile = 16 * game.birthday
    weight = _weight(walk, pile)
    if weight != _weight(walk, 2 * pile):
        raise InputError(
            "This game has no atomic weight: it is infinitesimal but not all-small, "
            "and its threats to reach a number outweigh any count of ups."
        )
    return weight


def _sure_winner(game: Game) -> int:
    """1 if the game exceeds every infinitesimal, -1 if it is below them all, and otherwise 0."""
    return (game.stops[1] > 0) - (game.stops[0] < 0)


def _is_leaf(game: Game) -> bool:
    return game.parts is not None or _sure_winner(game) != 0


def _weight(walk: list[Game], pile: int) -> Game:
    """The weight of the last game in the walk, if a sure win counts as `pile` ups."""
    remote = from_parts(star=1 + max((g.parts.star | 1 for g in walk if g.parts and not g.parts.number), default=1))
    weights: dict[Game, Game] = {}
    for game in walk:
        if winner := _sure_winner(game):
            weights[game] = as_game(winner * pile)
        elif game.parts:
            weights[game] = as_game(game.parts.ups)
        else:
            left, right = [weights[g] - 2 for g in game.left], [weights[g] + 2 for g in game.right]
            weights[game] = _from_options(game, left, right, remote)
    return weights[walk[-1]]


def _from_options(game: Game, left: list[Game], right: list[Game], remote: Game) -> Game:
    """The game `{left | right}`, unless that is an integer. Then the remote star picks among the integers that fit."""
    weight = Game(left, right)
    if weight.number is None or weight.number.denominator > 1:
        return weight
    if game >= remote:
        return as_game(min(map(_last_integer_short_of, right)))
    if game <= remote:
        return as_game(-min(_last_integer_short_of(-option) for option in left))
    return as_game(0)


def _last_integer_short_of(game: Game) -> int:
    """The greatest integer that is less than the game or confused with it."""
    integer = floor(game.stops[0])
    return integer - 1 if game <= integer else integer
