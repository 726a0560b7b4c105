"""Exact thermographs, from t = -1 up, with the mean and the temperature that they give."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from operator import itemgetter
from typing import TypeAlias

from parlour.base.errors import InputError
from parlour.base.results import Displayed, Status
from parlour.cgt.games import Game, GameLike, Operand, Parts, as_game, from_leaves
from parlour.exact.digits import shortened
from parlour.exact.numbers import ONE, ZERO, Rational, fraction, is_number, rational

COLDEST = -ONE

Piece: TypeAlias = tuple[Rational, int, Rational]
"""`(start, slope, level)` is the line `level + slope * t`, from t = start up to the next piece's start."""
Points: TypeAlias = tuple[tuple[Fraction, Fraction], ...]


@dataclass(frozen=True, slots=True)
class Trajectory:
    """The first piece starts at -1 and the last never ends. Neighbours differ in slope, so equal functions are `==`."""

    pieces: tuple[Piece, ...]

    @classmethod
    def constant(cls, value: Rational) -> "Trajectory":
        return cls(((COLDEST, 0, value),))

    @classmethod
    def joined(cls, pieces: Iterable[Piece]) -> "Trajectory":
        """From pieces in order, some of which may only continue the one before."""
        kept: list[Piece] = []
        for piece in pieces:
            if not kept or piece[1] != kept[-1][1]:
                kept.append(piece)
        return cls(tuple(kept))

    def __call__(self, t: Rational) -> Rational:
        _, slope, level = self.pieces[bisect_right(self.pieces, t, key=itemgetter(0)) - 1]
        return level + slope * t

    def corners(self) -> list[Rational]:
        """The temperatures at which pieces start."""
        return [piece[0] for piece in self.pieces]

    def tilted(self, by: int) -> "Trajectory":
        """This function plus `by * t`."""
        return Trajectory(tuple([(start, slope + by, level) for start, slope, level in self.pieces]))

    def frozen(self, t: Rational) -> "Trajectory":
        """This function up to t, and constant from there."""
        return self.joined([*[piece for piece in self.pieces if piece[0] < t], (t, 0, self(t))])

    def __neg__(self) -> "Trajectory":
        return Trajectory(tuple([(start, -slope, -level) for start, slope, level in self.pieces]))

    def __add__(self, other: "Trajectory") -> "Trajectory":
        return self.joined((start, a[1] + b[1], a[2] + b[2]) for start, _, a, b in self._spans(other))

    def __sub__(self, other: "Trajectory") -> "Trajectory":
        return self + -other

    def max(self, other: "Trajectory") -> "Trajectory":
        return self.joined(self._envelope(other, upper=True))

    def min(self, other: "Trajectory") -> "Trajectory":
        return self.joined(self._envelope(other, upper=False))

    def falls_to(self, other: "Trajectory") -> Rational | None:
        """The least t at which this function is at most the other, if there is one."""
        for start, end, a, b in self._spans(other):
            if a[2] - b[2] <= (b[1] - a[1]) * start:
                return start
            if a[1] < b[1]:
                crossing = (a[2] - b[2]) / (b[1] - a[1])
                if end is None or crossing <= end:
                    return crossing
        return None

    def _envelope(self, other: "Trajectory", upper: bool) -> Iterator[Piece]:
        for start, end, a, b in self._spans(other):
            if a[1] == b[1]:
                yield start, a[1], (a[2] if (a[2] > b[2]) == upper else b[2])
                continue
            early, late = (a, b) if (a[1] < b[1]) == upper else (b, a)
            crossing = (a[2] - b[2]) / (b[1] - a[1])
            if crossing <= start:
                yield start, late[1], late[2]
            else:
                yield start, early[1], early[2]
                if end is None or crossing < end:
                    yield crossing, late[1], late[2]

    def _spans(self, other: "Trajectory") -> Iterator[tuple[Rational, Rational | None, Piece, Piece]]:
        """Each interval on which both functions are straight, with their pieces there. The last has no end."""
        ours, theirs = iter(self.pieces), iter(other.pieces)
        start, a, b = COLDEST, next(ours), next(theirs)
        next_a, next_b = next(ours, None), next(theirs, None)
        while first := (next_a if next_b is None or (next_a and next_a[0] < next_b[0]) else next_b):
            yield start, first[0], a, b
            start = first[0]
            if next_a and next_a[0] == start:
                a, next_a = next_a, next(ours, None)
            if next_b and next_b[0] == start:
                b, next_b = next_b, next(theirs, None)
        yield start, None, a, b


@dataclass(frozen=True, repr=False)
class Thermograph(Displayed):
    """The stops of a game cooled by t. The two walls meet at the temperature, and go on as a mast at the mean."""

    left_wall: Trajectory
    """Left's stop as a function of t. `left` and `left_points` read it."""
    right_wall: Trajectory
    """Right's stop as a function of t. `right` and `right_points` read it."""
    status = Status.EXACT

    @cached_property
    def mean(self) -> Fraction:
        """The value at which the mast stands."""
        return fraction(self.left_wall.pieces[-1][2])

    @cached_property
    def temperature(self) -> Fraction:
        """The height of the foot of the mast."""
        return fraction(max(self.left_wall.pieces[-1][0], self.right_wall.pieces[-1][0]))

    def left(self, t: Operand) -> Fraction:
        """Left's wall at a temperature of -1 or more."""
        return fraction(self.left_wall(_on_scale(t)))

    def right(self, t: Operand) -> Fraction:
        """Right's wall at a temperature of -1 or more."""
        return fraction(self.right_wall(_on_scale(t)))

    @property
    def left_points(self) -> Points:
        """The corners of Left's wall as `(value, t)`, from t = -1 to the foot of the mast."""
        return self._points(self.left_wall)

    @property
    def right_points(self) -> Points:
        """The corners of Right's wall as `(value, t)`, from t = -1 to the foot of the mast."""
        return self._points(self.right_wall)

    def _points(self, wall: Trajectory) -> Points:
        return tuple((fraction(wall(t)), fraction(t)) for t in sorted({*wall.corners(), rational(self.temperature)}))

    def __repr__(self) -> str:
        return f"Thermograph(mean={shortened(self.mean)}, temperature={shortened(self.temperature)})"


def thermograph(game: GameLike) -> Thermograph:
    """The thermograph of a game. It is kept with the game, as are those of its followers."""
    return from_leaves(as_game(game), "thermograph", _of_parts, _of_options)


def _of_options(game: Game) -> Thermograph:
    """For a game that is no number, once its options have their thermographs."""
    left = reduce(Trajectory.max, [thermograph(option).right_wall for option in game.left]).tilted(-1)
    right = reduce(Trajectory.min, [thermograph(option).left_wall for option in game.right]).tilted(1)
    temperature = left.falls_to(right)
    assert temperature is not None
    return Thermograph(left.frozen(temperature), right.frozen(temperature))


def _of_parts(parts: Parts) -> Thermograph:
    """Ups and a nimber count only through who wins them. A side that wins moving first moves to the number."""
    number, ups, star = rational(parts.number), parts.ups, parts.star
    left = _left_wall(number)
    right = left if number.denominator == 1 else -_left_wall(-number)
    fuzzy = bool(star and not ups) or (abs(ups), star) == (1, 1)
    if fuzzy:
        return Thermograph(right.tilted(-1).frozen(ZERO), left.tilted(1).frozen(ZERO))
    if ups > 0:
        return Thermograph(right.tilted(-1).frozen(ZERO), right)
    if ups < 0:
        return Thermograph(left, left.tilted(1).frozen(ZERO))
    return Thermograph(left, right)


def _left_wall(number: Rational) -> Trajectory:
    """Follow play from Left's move to an integer. The wall turns at the temperature of each number on the way."""
    pieces, slope = [], 0
    while True:
        step = ONE / number.denominator
        pieces.append((-step, slope, number))
        if step == 1:
            return Trajectory(tuple(reversed(pieces)))
        number, slope = (number + step, 0) if slope else (number - step, -1)


def _on_scale(t: Operand) -> Rational:
    number = t.number if isinstance(t, Game) else t
    if not is_number(number) or rational(number) < COLDEST:
        raise InputError("A temperature must be a number, -1 or more.")
    return rational(number)
