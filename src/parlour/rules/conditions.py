"""A user's test of positions, which asks for what it needs by parameter name."""

from collections.abc import Callable, Iterable

from parlour.base.binding import Parameters
from parlour.base.errors import InputError, suggest
from parlour.rules.brief import brief
from parlour.rules.games import Game
from parlour.rules.mistakes import blame
from parlour.rules.positions import Position


class Condition:
    """It may ask for any state parameter or setting, `position` or `seat`. A function without them never matches."""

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
