"""Games as data: the extensive form, which is a tree, and the strategic form, which is a table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from parlour.exact.numbers import Rational
from parlour.exact.values import Utility
from parlour.rules.brief import brief


@dataclass(eq=False, slots=True)
class Choice:
    """An information set. It is chance's if `player` is None."""

    player: int | None
    label: str
    moves: Sequence[str]
    chances: Sequence[Rational] = ()


@dataclass(slots=True)
class Vertex:
    """A node of a tree. Play ends where there is no `choice`."""

    choice: Choice | None
    payoff: Utility
    """The total of the outcomes from the root to here."""
    children: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class ExtensiveForm:
    about: str
    vertices: Sequence[Vertex]
    """The root comes first. Children are given by their places here, so that nothing recurses down a deep tree."""


@dataclass(frozen=True)
class StrategicForm:
    about: str
    strategies: Sequence[Sequence[object]]
    payoffs: Sequence[Utility]
    """One for each profile. The first player's strategy changes fastest."""


def text_of(thing: object) -> str:
    """A move, an outcome or a sight as a label."""
    return thing if type(thing) is str else brief(thing)


def one_line(text: str) -> str:
    """The text with single spaces between its words, and with no control characters."""
    return " ".join((text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)).split())


def distinct(labels: Iterable[str], numbers: Iterable[int] = ()) -> list[str]:
    """Labels that differ from each other. An empty or repeated one gets its number, which by default is its place."""
    tidy = list(map(one_line, labels))
    counts = Counter(tidy)
    taken = {label for label in tidy if label and counts[label] == 1}
    if len(taken) == len(tidy):
        return tidy
    for place, number in enumerate(list(numbers) or range(1, len(tidy) + 1)):
        if not (label := tidy[place]) or counts[label] > 1:
            label = f"{label} ({number})" if label else str(number)
            while label in taken:
                label += f" ({number})"
            taken.add(label)
            tidy[place] = label
    return tidy
