"""Short text for a state, a move or a position."""

import re
import reprlib
from collections.abc import Mapping
from typing import TYPE_CHECKING

from parlour.exact.digits import shortened
from parlour.rules.arguments import ORDINARY
from parlour.rules.frozen import thaw
from parlour.rules.recipes import fields_of, is_open

if TYPE_CHECKING:
    from parlour.rules.games import Game


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = 4
        self.maxtuple = self.maxlist = self.maxset = self.maxfrozenset = self.maxdict = self.maxdeque = 16
        self.maxstring = self.maxother = 80

    def repr_int(self, x: int, level: int) -> str:
        return shortened(x)

    def repr_frozenset(self, x: frozenset[object], level: int) -> str:
        return self.repr_set(x, level)  # type: ignore[arg-type]

    def repr(self, x: object) -> str:
        return super().repr(thaw(x))

    def repr1(self, x: object, level: int) -> str:
        kind = ORDINARY.get(type(x))
        return super().repr1(x if kind is None else kind(x), level)

    def repr_Counter(self, x: dict[object, object], level: int) -> str:
        return f"Counter({self.repr_dict(x, level)})"

    def repr_instance(self, x: object, level: int) -> str:
        kind = type(x)
        if kind.__repr__ is not object.__repr__ or kind is object or not is_open(kind):
            return " ".join(line.strip() for line in super().repr_instance(x, level).splitlines())
        fields = (f"{name}={self.repr1(value, level - 1)}" for name, value in fields_of(x).items())
        return f"{kind.__name__}({', '.join(fields) if level > 0 else '...'})"

    repr_Fraction = repr_mpq = repr_mpz = repr_int
    repr_Payoffs = reprlib.Repr.repr_tuple


brief = _Brief().repr


def call_text(game: "Game", state: tuple[object, ...], settings: Mapping[str, object] | None = None) -> str:
    """A position as the call that names it, or as its function, line and variables if it lies within a call."""
    if len(state) > len(game.parameters):
        arguments = list(map(brief, state))
    else:
        arguments = [f"{name}={brief(value)}" for name, value in zip(game.parameters, state)]
    arguments += [f"{name}={brief(value)}" for name, value in (settings or {}).items() if name in game.settings]
    if line := getattr(game, "line", None):
        # A loop's iterator is made afresh to be shown, so its address would differ each time.
        variables = re.sub(r"(?<=iterator) object at 0x[0-9a-fA-F]+(?=>)", "", ", ".join(arguments))
        return f"{game.__name__}, line {line}" + (f" ({variables})" if arguments else "")
    return f"{game.__name__}({', '.join(arguments)})"
