"""Short text for a state, a move or a position."""

import reprlib
from collections.abc import Mapping
from typing import TYPE_CHECKING

from parlour.exact.digits import shortened

if TYPE_CHECKING:
    from parlour.rules.games import Game


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = 4
        self.maxtuple = self.maxlist = self.maxset = self.maxfrozenset = self.maxdict = 16
        self.maxstring = self.maxother = 80

    def repr_int(self, x: int, level: int) -> str:
        return shortened(x)

    def repr_frozenset(self, x: frozenset[object], level: int) -> str:
        return self.repr_set(x, level)  # type: ignore[arg-type]

    def repr_FrozenDict(self, x: dict[object, object], level: int) -> str:
        return self.repr_dict(x, level)

    def repr_FrozenCounter(self, x: dict[object, object], level: int) -> str:
        return f"Counter({self.repr_dict(x, level)})"

    repr_Fraction = repr_mpq = repr_mpz = repr_int
    repr_Payoffs = reprlib.Repr.repr_tuple


brief = _Brief().repr


def call_text(game: "Game", state: tuple[object, ...], settings: Mapping[str, object] | None = None) -> str:
    """A position as the call that names it."""
    if len(state) > len(game.parameters):
        arguments = list(map(brief, state))
    else:
        arguments = [f"{name}={brief(value)}" for name, value in zip(game.parameters, state)]
    arguments += [f"{name}={brief(value)}" for name, value in (settings or {}).items() if name in game.settings]
    return f"{game.__name__}({', '.join(arguments)})"
