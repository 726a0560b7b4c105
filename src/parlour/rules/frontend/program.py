"""A game's rules, with all that they use, as Parlour runs them."""

import sys
from contextlib import AbstractContextManager
from functools import partial

from parlour.rules.arguments import SetArgument
from parlour.rules.conditions import given
from parlour.rules.cutting.cuts import Root
from parlour.rules.cutting.cutter import Cutter
from parlour.rules.frontend.copies import Copies
from parlour.rules.frozen import thaw
from parlour.rules.games import Game, Rules
from parlour.rules.merging import Merging
from parlour.rules.outside.guard import Outside
from parlour.rules.recorder import choose, together
from parlour.rules.settings import Settings

_UNREAD = "The source of {} cannot be read, so each float is taken to be the simple fraction nearest it."
_SEEDED = "The rules seed a generator, so its draws are the one sample that the seed gives, and are not chance."
_DATED = "The rules read the date or the time, and the value is taken not to depend on it."
_DATES = {"now", "today", "utcnow"}


class Program:
    """One reading of the rules. The user's own functions and modules are left as they are."""

    def __init__(self, merging: Merging) -> None:
        self.merging, self.outside = merging, Outside()
        self.copies = Copies(self.outside)
        self.cutter = Cutter(self)
        self.unread = self.copies.unread
        self.merged = False
        """Whether a cut or a table has been used so far."""
        self.counted = False
        """Whether a counter has been paid as a reward so far."""
        self.seeds = False
        """Whether a run has seeded a generator."""
        self._rules: dict[tuple[Game, Settings], Rules] = {}
        self._entries: dict[tuple[Game, Settings], tuple[Rules, Root]] = {}
        self.not_compiled: str | None = "The rules have not been run."
        """The line that made replay run the rules when they were solved, and why. None if the machine ran them."""

    @property
    def assumes(self) -> list[str]:
        """What a result rests on that Parlour could not check, in whole sentences."""
        unread = ", ".join(f"`{name}`" for name in dict.fromkeys(self.unread))
        dated = self.copies.names & _DATES and self.copies.names & {"datetime", "date"}
        doubts = {_UNREAD.format(unread): unread, _SEEDED: self.seeds, _DATED: dated}
        return [sentence for sentence, holds in doubts.items() if holds] + self.outside.assumes

    @property
    def chooses(self) -> bool:
        """Whether anything read so far can reach `choose` or `together`."""
        return self.copies.reaches(choose) or self.copies.reaches(together)

    @property
    def conditions(self) -> bool:
        """Whether anything read so far can reach `given`. A variable may have that name too."""
        copies = self.copies
        by_name = "given" in copies.names and ("parlour" in copies.names or copies.holds(sys.modules["parlour"]))
        return copies.holds(given) or by_name

    def begin(self, game: Game, state: tuple[object, ...], settings: Settings) -> tuple[object, ...]:
        """Read all that play can reach from a position, and give its state as the rules will hold it."""
        with self.running():
            self.rules(game, settings)
            return self.outside.admit(state, self.copies.of)

    def rules(self, game: Game, settings: Settings) -> Rules:
        """A game's rules as a function of the thawed state alone."""
        if (game, settings) not in self._rules:
            with self.running():
                self.copies.of(game)
                own = {name: self.copies.of(thaw(settings[name])) for name in game.settings}
                for name, value in own.items():
                    if type(value) is SetArgument:
                        value.inherited = True
                    self.outside.watch(name, value)
                entry = self._entries[game, settings] = self.copies.of(game.rules), Root(self, game, own)
                rules = self.cutter.rules(*entry)
            self._rules[game, settings] = partial(rules, **own) if own else rules
        return self._rules[game, settings]

    def resumable(self, rules: Rules) -> Rules | None:
        """The same rules with their cuts, to serve as checkpoints. None if they have none."""
        for key, (function, root) in self._entries.items():
            if self._rules.get(key) is rules and (start := self.cutter.rules(function, root, True)) is not function:
                return partial(start, **root.settings)
        return None

    def entry(self, game: Game, settings: Settings) -> tuple[Rules, Root]:
        """The copy of a game's function, and what stands as its caller."""
        self.rules(game, settings)
        return self._entries[game, settings]

    def running(self) -> AbstractContextManager[None]:
        """The rules may run only within this."""
        return self.copies.swaps
