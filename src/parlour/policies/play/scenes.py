"""`@game(show=fn)`: asking a game how its state looks to someone at the table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from parlour.base.binding import Parameters
from parlour.base.errors import suggest
from parlour.policies.policy import known_at
from parlour.rules.frozen import thaw
from parlour.rules.games import Game
from parlour.rules.inner import Inner, origin
from parlour.rules.mentions import reachable, variable_names
from parlour.rules.merging import Merging
from parlour.rules.mistakes import blamed, mistake
from parlour.rules.positions import Position
from parlour.solver import Cursor

OFFERED = frozenset(["collected", "drawn", "player", "seat", "sees", "so_far"])
"""What `show` can ask for in any game."""


class Scene(NamedTuple):
    """Where play stands, as one viewer knows it."""

    position: Position
    """The call, or where `secret` the start, of which only the settings are shown."""
    so_far: Sequence[object]
    inner: Inner | None
    player: int | None
    """The viewer's number, or None for an onlooker, who sits with player 0."""
    swapped: bool
    collected: Any
    """What the viewer has got so far."""
    drawn: object = None
    """The last outcome of chance."""
    sees: object = None
    secret: bool = False

    @classmethod
    def at(cls, cursor: Cursor, drawn: object) -> "Scene":
        collected = getattr(cursor, "collected", 0)
        collected = collected[0] if isinstance(collected, tuple) and collected else collected
        inner = None if cursor.over else cursor.inner
        return cls(cursor.position, cursor.so_far, inner, None, cursor.swapped, collected, drawn, cursor.sees)

    def shown(self, start: Game) -> object:
        """What the call's `show` gives, or else the start's. None without one, or if it asks for what is not known."""
        game = origin(self.position.game)
        if (show := game.show or start.show) is None:
            return None
        asks, seat = Parameters(show), self.player or 0
        names = variable_names(game) | variable_names(start)
        for name in sorted(set(asks.required) - OFFERED - names):
            problem = f"`show` asks for {name!r}, which the game does not have.{suggest(name, names | OFFERED)}"
            raise mistake(problem, self.position)
        known: dict[str, object] = {"player": self.player, "sees": thaw(self.sees)}
        if self.secret:
            known |= {name: thaw(value) for name, value in self.position.settings.items()}
        else:
            known |= {"seat": seat ^ (self.swapped and seat < 2), "collected": self.collected, "drawn": self.drawn}
            known |= known_at(self.position, self.so_far, self.inner, asks.names)
        if not known.keys() >= set(asks.required):
            return None
        with blamed(self.position):
            shown = asks.bind(known)()
            return list(shown) if isinstance(shown, Iterator) else shown


def for_showing(game: Game | None, merging: Merging) -> Merging:
    """Merging under which the local variables that `show` needs are known at each choice."""
    games = [each for each in reachable(origin(game)).values() if each] if game else []
    asked = {name for each in games if each.show for name in Parameters(each.show).required}
    local = (asked & variable_names(origin(game)) if game and asked else set()).difference(
        *(g.parameters | g.settings for g in games)
    )
    return replace(merging, keep=merging.keep | local, choices=True) if local else merging
