"""What is known about a race once it is solved."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from parlour.base.errors import LimitError
from parlour.base.progress import Progress
from parlour.base.results import Displayed, Status
from parlour.exact.digits import shortened
from parlour.exact.functions import RationalFunction
from parlour.exact.numbers import ZERO
from parlour.penney.chains import Chain, endings_by_draw
from parlour.penney.overlaps import Ending
from parlour.penney.patterns import Chance, Exact, Odds, published, quoted, total_of

MOST_NODES = 5_000

MOST_DRAWS = 10_000
MOST_SYMBOLIC_DRAWS = 200
MOST_STEPS = 5_000_000
"""Draws times the edges of the chain. A symbolic step counts as a hundred."""
MOST_DRAW_BITS = 10**9
"""About the size of all the chances by draw together."""


class RaceNode(NamedTuple):
    """`drawn` is the shortest run of draws that leads here. A node with `winners` is a leaf; several mean a tie."""

    drawn: str
    winners: tuple[str, ...]


class RaceEdge(NamedTuple):
    """One draw, between nodes given by their places. It is a `back` edge if the tree has its target elsewhere."""

    source: int
    target: int
    symbol: str
    chance: Exact
    back: bool


@dataclass(frozen=True, repr=False)
class RaceTree:
    """Node 0 is the start. The edges that are not back edges form a tree."""

    nodes: tuple[RaceNode, ...]
    edges: tuple[RaceEdge, ...]

    def __repr__(self) -> str:
        return f"<Tree of {len(self.nodes):,} nodes>"


def reduced_tree(chain: Chain, patterns: Sequence[str]) -> RaceTree:
    if len(chain.steps) > MOST_NODES:
        raise LimitError(f"The tree has {len(chain.steps):,} nodes, and the working is given for up to {MOST_NODES:,}.")
    drawn, edges = {0: ""}, []
    for state, steps in enumerate(chain.steps):
        for face, chance, target in steps:
            edges.append(RaceEdge(state, target, face, published(chance), back=target in drawn))
            drawn.setdefault(target, drawn[state] + face)
    nodes = (RaceNode(drawn[state], tuple(patterns[i] for i in ends)) for state, ends in enumerate(chain.ends))
    return RaceTree(tuple(nodes), tuple(edges))


class Tie(NamedTuple):
    """The chance that just these patterns end the race together."""

    patterns: tuple[str, ...]
    chance: Exact


class Finish(NamedTuple):
    """The chance that the race ends at this draw: by each pattern alone, in a tie, and in any way."""

    draw: int
    """The number of the draw, counted from 1."""
    wins: tuple[Exact, ...]
    """For each pattern, the chance that it alone ends the race at this draw."""
    tie: Exact
    """The chance that several patterns do."""
    chance: Exact
    """The chance that the race ends at this draw in any way."""


class Overlap(NamedTuple):
    """The last k symbols of `first` start `second`, for each k in `lengths`. `number` adds up 1 / their chances."""

    first: str
    second: str
    lengths: tuple[int, ...]
    number: Exact


@dataclass(frozen=True, repr=False)
class Race(Displayed):
    """A solved race. `wins`, `odds` and `waits` are in the order of the patterns."""

    patterns: tuple[str, ...]
    symbols: str
    """The alphabet, one character for each symbol."""
    chances: tuple[Exact, ...]
    """The chance of drawing each of those symbols."""
    wins: tuple[Exact, ...]
    """The chance of finishing first and alone."""
    odds: tuple[Exact | None, ...]
    """That chance over the chance of being beaten, or None for a pattern that is never beaten."""
    tie: Exact
    """The chance that several patterns end the race on the same draw."""
    ties: tuple[Tie, ...]
    """That chance, split by which patterns tie."""
    length: Exact
    """The expected number of draws until the race ends."""
    variance: Exact
    """The variance of the number of draws."""
    waits: tuple[Exact | None, ...]
    """The expected draws for each pattern with no rivals, or None for one that never appears."""
    finishes: tuple[Finish, ...] = ()
    """How the race may end at each draw, up to the `draws` that were asked for."""
    overlaps: tuple[Overlap, ...] = ()
    """Conway's overlap numbers for each ordered pair of patterns, if `working` was asked for and no spin is wild."""
    tree: RaceTree | None = None
    """The states of matching and the draws between them, if `working` was asked for."""
    notes: tuple[str, ...] = ()
    """Why a pattern cannot win."""
    status: Status = Status.EXACT

    def __repr__(self) -> str:
        shown = [f"{quoted(pattern)} {_short(win)}" for pattern, win in zip(self.patterns[:4], self.wins)]
        if len(self.patterns) > 4:
            shown.append("...")
        return f"<Race: {', '.join(shown)}, tie {_short(self.tie)}, length {_short(self.length)}>"


def _short(value: Exact) -> str:
    text = str(value) if isinstance(value, RationalFunction) else shortened(value)
    return text if len(text) <= 80 else f"{text[:60]}..."


def exact(value: Chance, die: Odds) -> Exact:
    """With symbolic odds every answer is a function, even a constant one, so that it can be called."""
    for chance in die.chances:
        if isinstance(chance, RationalFunction) and not isinstance(value, RationalFunction):
            return RationalFunction([value], variable=chance.variable)
    return published(value)


def _shares(finishers: dict[tuple[int, ...], Chance], count: int) -> tuple[list[Chance], Chance]:
    """Each pattern's sole wins, and the ties."""
    tie = total_of(chance for group, chance in finishers.items() if len(group) > 1)
    return [finishers.get((i,), ZERO) for i in range(count)], tie


def summary(patterns: tuple[str, ...], die: Odds, ending: Ending, waits: Sequence[Chance | None]) -> Race:
    wins, tie = _shares(ending.finishers, len(patterns))
    losses = [1 - total_of(x for group, x in ending.finishers.items() if i in group) for i in range(len(patterns))]
    return Race(
        patterns,
        die.symbols,
        tuple(published(chance) for chance in die.chances),
        wins=tuple(exact(win, die) for win in wins),
        odds=tuple(exact(win / loss, die) if loss else None for win, loss in zip(wins, losses)),
        tie=exact(tie, die),
        ties=tuple(
            Tie(tuple(patterns[i] for i in group), exact(ending.finishers[group], die))
            for group in sorted(ending.finishers)
            if len(group) > 1 and ending.finishers[group]
        ),
        length=exact(ending.length, die),
        variance=exact(ending.variance, die),
        waits=tuple(None if wait is None else exact(wait, die) for wait in waits),
    )


def bits(chance: Chance) -> int:
    """About how much each draw of this chance adds to the size of an answer's numbers."""
    if isinstance(chance, RationalFunction):
        return sum(map(abs, chance.numerator + chance.denominator)).bit_length()
    return int(chance.denominator.bit_length())


def finishes(chain: Chain, count: int, die: Odds, draws: int, progress: Progress) -> tuple[Finish, ...]:
    """How the race of so many patterns may end at each of the first draws."""
    most = min(
        MOST_SYMBOLIC_DRAWS if die.symbolic else MOST_DRAWS,
        MOST_STEPS // (sum(map(len, chain.steps)) * (100 if die.symbolic else 1)),
        int((MOST_DRAW_BITS / (count * max(map(bits, die.chances)))) ** 0.5),
    )
    if draws > most:
        raise LimitError(f"For this race the chance of finishing can be listed for at most {most:,} draws.")
    found = []
    for draw, finishers in zip(range(1, draws + 1), endings_by_draw(chain)):
        progress("Draws", draw, draws)
        wins, tie = _shares(finishers, count)
        found.append(
            Finish(
                draw, tuple(exact(win, die) for win in wins), exact(tie, die), exact(total_of(finishers.values()), die)
            )
        )
    return tuple(found)
