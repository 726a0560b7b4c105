"""The rate of any two strategies from their diagrams, without the n by n matrix M.

Let P[j] be the chance of answer j, and let the influence D[i][j] be that chance when hat i is white less that chance
when it is black. Then M[i][j] = p P[j] + p q D[i][j]. In the sum of M[i][j] M'[j][i], the terms with a P take one
pass. Every other term has a factor D[i][j] with j <= i: a hat that sways an answer at or below itself. Few hats do,
so only those entries and the ones opposite them are computed.
"""

from bisect import bisect_left
from collections import defaultdict
from typing import Any, TypeAlias

from gmpy2 import mpq

from parlour.base.progress import Progress
from parlour.exact.numbers import Rational
from parlour.hats.diagrams import Diagram

Chances: TypeAlias = dict[int, Any]
"""Each is an `Unreduced`, or one of FLINT's polynomials, which have no types."""


class Unreduced:
    """top / base^power. It adds, subtracts and multiplies with integers and with others of the same base.

    It is never reduced, because a gcd costs far more than the sum it tidies.
    """

    __slots__ = ("base", "power", "top")

    def __init__(self, top: int, base: int, power: int) -> None:
        self.top, self.base, self.power = top, base, power if top else 0

    def __add__(self, other: "Unreduced | int") -> "Unreduced":
        top, power = (other, 0) if isinstance(other, int) else (other.top, other.power)
        if not top:
            return self
        if not self.top:
            return Unreduced(top, self.base, power)
        if power > self.power:
            return Unreduced(self.top * self.base ** (power - self.power) + top, self.base, power)
        return Unreduced(self.top + top * self.base ** (self.power - power), self.base, self.power)

    def __mul__(self, other: "Unreduced | int") -> "Unreduced":
        top, power = (other, 0) if isinstance(other, int) else (other.top, other.power)
        return Unreduced(self.top * top, self.base, self.power + power)

    __radd__ = __add__
    __rmul__ = __mul__

    def __sub__(self, other: "Unreduced | int") -> "Unreduced":
        return self + other * -1

    def __rsub__(self, other: int) -> "Unreduced":
        return self * -1 + other

    def reduced(self) -> Rational:
        return mpq(self.top, self.base**self.power)


class _Influence:
    """One strategy's chances. `p` may be a number or a polynomial."""

    def __init__(self, diagram: Diagram, p: Any) -> None:
        self.nodes, self.p, self.q = diagram, p, 1 - p
        self.height = diagram[-1].hat
        self.reach: Chances = defaultdict(int, {0: 1})
        for index in self.between(0, self.height):
            self.push(self.reach, index, self.reach[index])
        self.chances: Chances = defaultdict(int)  # P
        self.totals: Chances = defaultdict(int)  # the sum of each row of D
        self.lower: defaultdict[int, Chances] = defaultdict(lambda: defaultdict(int))  # D[i][j] at [j][i], for j <= i
        self.behind: dict[int, Chances] = {}  # from each node, the chance of each answer at or below its hat
        self.look_back()

    def between(self, first: int, last: int) -> range:
        """The nodes whose hat is in range(first, last)."""
        return range(bisect_left(self.nodes, (first,)), bisect_left(self.nodes, (last,)))

    def push(self, weights: Chances, index: int, weight: Any) -> None:
        weights[self.nodes[index].black] += weight * self.q
        weights[self.nodes[index].white] += weight * self.p

    def mix(self, if_black: Any, sway: Any) -> Any:
        return if_black if sway == 0 else if_black + self.p * sway

    def look_back(self) -> None:
        inside: Chances = {}  # from each node, the chance of an answer inside the tower
        for index in self.between(self.height, self.height + 1):
            answer = self.nodes[index].black
            inside[index] = int(0 <= answer < self.height)
            self.behind[index] = {answer: 1} if inside[index] else {}
            self.chances[answer] = inside[index] * self.reach[index]
        for index in reversed(self.between(0, self.height)):
            hat, black, white = self.nodes[index]
            sway = inside[white] - inside[black]
            inside[index] = self.mix(inside[black], sway)
            self.totals[hat] += self.reach[index] * sway
            if_black, if_white, here = self.behind[black], self.behind[white], {}
            for answer in if_black.keys() | if_white.keys():
                if answer <= hat:
                    sway = if_white.get(answer, 0) - if_black.get(answer, 0)
                    here[answer] = self.mix(if_black.get(answer, 0), sway)
                    self.lower[answer][hat] += self.reach[index] * sway
            self.behind[index] = here

    def row(self, hat: int, last: int) -> Chances:
        """D[hat][j], which is complete for every j up to `last`."""
        weights: Chances = defaultdict(int)
        for index in self.between(hat, hat + 1):
            weights[self.nodes[index].white] += self.reach[index]
            weights[self.nodes[index].black] -= self.reach[index]
        for index in self.between(hat + 1, last):
            if index in weights:
                self.push(weights, index, weights.pop(index))
        row: Chances = defaultdict(int)
        for index, weight in weights.items():
            for answer, chance in self.behind[index].items():
                row[answer] += weight * chance
        return row


def diagram_rate(mine: Diagram, theirs: Diagram, p: Any, progress: Progress) -> Any:
    """The rate at an `mpq` or a polynomial."""
    if isinstance(p, mpq):
        return _twice_the_rate(mine, theirs, Unreduced(p.numerator, p.denominator, 1), progress).reduced() / 2
    return _twice_the_rate(mine, theirs, p, progress) / 2


def _twice_the_rate(mine: Diagram, theirs: Diagram, p: Any, progress: Progress) -> Any:
    one = _Influence(mine, p)
    other = one if theirs is mine else _Influence(theirs, p)
    half = _half(one, other, progress)
    return p * p * (half + (half if other is one else _half(other, one, progress)))


def _half(one: _Influence, other: _Influence, progress: Progress) -> Any:
    """Twice one player's share of rate / p^2. Terms that both players have are counted once by each."""
    swayed = 0
    for done, (answer, column) in enumerate(sorted(one.lower.items())):
        progress("Counting", done, len(one.lower))
        row = other.row(answer, max(column))
        swayed += sum((1 if hat == answer else 2) * sway * row[hat] for hat, sway in column.items())
    mixed = sum(one.chances[hat] * total for hat, total in other.totals.items())
    return sum(one.chances.values()) * sum(other.chances.values()) + one.q * (2 * mixed + one.q * swayed)
