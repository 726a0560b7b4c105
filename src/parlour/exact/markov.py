"""Building a Markov chain as it is met, and counting the visits that it pays."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from parlour.exact.linear import ChainSystem, Row
from parlour.exact.numbers import ONE, ZERO, Rational

Key = TypeVar("Key", bound=Hashable)


class Numbering(Generic[Key]):
    """Numbers things as they are met. Looping over `met` while numbering more is a breadth-first search."""

    def __init__(self, start: Key) -> None:
        self.met = [start]
        self.numbers = {start: 0}

    def of(self, thing: Key) -> int:
        number = self.numbers.setdefault(thing, len(self.met))
        if number == len(self.met):
            self.met.append(thing)
        return number


def add_up(pairs: Iterable[tuple[Key, Rational]]) -> dict[Key, Rational]:
    """The total chance of each thing."""
    totals: dict[Key, Rational] = {}
    for thing, chance in pairs:
        totals[thing] = totals.get(thing, ZERO) + chance
    return totals


def expected_visits(rows: Sequence[Row]) -> list[Rational]:
    """The expected visits to each state of a chain that starts at state 0, and has no closed class."""
    arrivals: list[Row] = [{} for _ in rows]
    for source, row in enumerate(rows):
        for target, chance in row.items():
            arrivals[target][source] = chance
    return ChainSystem(arrivals).solve([ONE] + [ZERO] * (len(rows) - 1))
