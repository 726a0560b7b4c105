"""Games as text and as LaTeX, under their short names. The calculator reads both back."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from parlour.base.errors import LimitError
from parlour.cgt.games import Game
from parlour.cgt.grammar import DEEPEST
from parlour.cgt.named_games import as_power, as_tiny, is_switch
from parlour.exact.digits import in_full, in_latex

LONGEST = 10**7
_MOST_BARS = 4

Pieces = list[str | Game]
"""One level of a game's text, with games standing for what is nested in it."""


class _Text:
    """One writing of a game. Followers are shared, so each is laid out only once."""

    braces, comma, plus_minus, star = ("{", "}"), ",", "+-", "*"

    def __init__(self) -> None:
        self._names: dict[Game, Pieces | None] = {}
        self._layouts: dict[Game, Pieces] = {}

    def number(self, number: Fraction) -> str:
        return in_full(number)

    def ups(self, count: int) -> str:
        arrow = "^" if count > 0 else "v"
        return arrow * abs(count) if abs(count) < 3 else f"{arrow}{abs(count)}"

    def power(self, exponent: int, summed: bool) -> str:
        return f"[{exponent}]" if summed else f"<{exponent}>"

    def tiny(self, sign: int, game: Game) -> Pieces:
        return ["Tiny(" if sign > 0 else "Miny(", game, ")"]

    def bars(self, count: int) -> str:
        return "|" * count

    def whole(self, game: Game) -> str:
        length, depth = self._extent(game)
        if length > LONGEST:
            raise LimitError(f"This value takes over {LONGEST:,} characters to write, which is the limit.")
        if depth > DEEPEST:
            raise LimitError(f"This value takes over {DEEPEST:,} levels of brackets to write, which is the limit.")
        return "".join(self.stream(game))

    def stream(self, game: Game) -> Iterator[str]:
        waiting: Pieces = [game]
        while waiting:
            if isinstance(piece := waiting.pop(), str):
                yield piece
            else:
                waiting += reversed(self._layout(piece))

    def _extent(self, game: Game) -> tuple[int, int]:
        """The text's length, and how deep its brackets go, found without writing it."""
        extents: dict[Game, tuple[int, int]] = {}
        waiting = [game]
        while waiting:
            pieces = self._layout(waiting[-1])
            if unknown := [piece for piece in pieces if isinstance(piece, Game) and piece not in extents]:
                waiting += unknown
                continue
            inner = [extents[piece] if isinstance(piece, Game) else (len(piece), -1) for piece in pieces]
            extent = extents[waiting.pop()] = sum(length for length, _ in inner), 1 + max(depth for _, depth in inner)
            if extent[0] > LONGEST:
                return extent
        return extents[game]

    def _layout(self, game: Game) -> Pieces:
        if game not in self._layouts:
            self._layouts[game] = self._name(game) or [self.braces[0], *self._form(game), self.braces[1]]
        return self._layouts[game]

    def _name(self, game: Game) -> Pieces | None:
        if game not in self._names:
            self._names[game] = None
            with suppress(LimitError):  # too deep to negate, but its options can still be listed
                self._names[game] = self._find_name(game)
        return self._names[game]

    def _find_name(self, game: Game) -> Pieces | None:
        if parts := game.parts:
            return [self._lead(parts.number) + self.ups(parts.ups) + self._nimber(parts.star) or "0"]
        if found := as_tiny(game):
            return [self._lead(found[0]), *self.tiny(*found[1:])]
        if power := as_power(game):
            arrow = self.ups(power.sign) + self.power(power.exponent, power.summed)
            return [self._lead(power.number) + arrow + self._nimber(power.star)]
        if not is_switch(game):
            return None
        if len(game.left) > 1:
            return [self.plus_minus, self.braces[0], *self._listed(game.left), self.braces[1]]
        option = game.left[0]
        is_bare = option.number is not None or not (option.parts or as_tiny(option) or as_power(option))
        return [self.plus_minus, option] if is_bare else [self.plus_minus, "(", option, ")"]

    def _lead(self, number: Fraction) -> str:
        return self.number(number) if number else ""

    def _nimber(self, heap: int) -> str:
        return f"{self.star}{heap}" if heap > 1 else self.star if heap else ""

    def _listed(self, options: tuple[Game, ...]) -> Pieces:
        pieces: Pieces = []
        for option in options:
            pieces += self.comma, option
        return pieces[1:]

    def _form(self, game: Game) -> Pieces:
        """The options and bars. A side's only option sheds its braces, while that keeps the bars few."""
        sides, most = [], 0
        for options in (game.left, game.right):
            count = self._bars_needed(options, _MOST_BARS)
            if 0 < count < _MOST_BARS:
                most = max(most, count)
                sides.append(self._form(options[0]))
            else:
                sides.append(self._listed(options))
        return [*sides[0], self.bars(most + 1), *sides[1]]

    def _bars_needed(self, options: tuple[Game, ...], most: int) -> int:
        if not most or len(options) != 1 or self._name(options[0]):
            return 0
        return 1 + max(self._bars_needed(side, most - 1) for side in (options[0].left, options[0].right))


class _Latex(_Text):
    # Braces stop TeX from spacing an arrow as a relation, and a star as a product.
    braces, comma, plus_minus, star = (r"\{", r"\}"), ", ", r"\pm ", r"{\ast}"

    def number(self, number: Fraction) -> str:
        return in_latex(number)

    def ups(self, count: int) -> str:
        arrow = "uparrow" if count > 0 else "downarrow"
        if abs(count) == 2:
            return rf"{{\{arrow.title()}}}"
        return rf"{{\{arrow}}}{abs(count) if abs(count) > 1 else ''}" if count else ""

    def power(self, exponent: int, summed: bool) -> str:
        return f"^{{[{exponent}]}}" if summed else f"^{{{exponent}}}"

    def tiny(self, sign: int, game: Game) -> Pieces:
        return ["{+}_{" if sign > 0 else "{-}_{", game, "}"]

    def bars(self, count: int) -> str:
        return r" \mid " if count == 1 else rf" \mathrel{{{'|' * count}}} "


def written(game: Game) -> str:
    return _Text().whole(game)


def latex(game: Game) -> str:
    return _Latex().whole(game)


def abridged(game: Game, width: int = 200) -> str:
    """The text, or its start and three dots. Only that much is worked out."""
    text = ""
    for piece in _Text().stream(game):
        text += piece
        if len(text) > width:
            return text[: width - 3] + "..."
    return text
