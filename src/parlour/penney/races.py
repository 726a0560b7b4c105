"""A race between any patterns, for any die or on a roulette wheel."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from parlour.base.errors import InputError, LimitError, suggest, whole
from parlour.base.progress import Progress, silent
from parlour.exact.functions import RationalFunction
from parlour.penney.chains import Chain, chain_ending, explore, plain_chain
from parlour.penney.overlaps import Overlaps, ending
from parlour.penney.patterns import GivenOdds, Odds, quoted, read_odds, read_patterns
from parlour.penney.race_results import Overlap, Race, bits, exact, finishes, reduced_tree, summary

MOST_BITS = 1_000_000
"""The symbols of all the patterns, each counted by the bits of its chance."""
HIGHEST_DEGREE = 2_000
MOST_SYMBOLIC_PATTERNS = 32
GREENS = ("wild", "restart", "itself")
WHEELS = {"american": 2, "european": 1}
"""Green pockets, beside 18 black and 18 red."""
MOST_WILD_STATES = 3_000


def race(
    patterns: Iterable[str],
    odds: GivenOdds = None,
    *,
    draws: int = 0,
    working: bool = False,
    progress: Progress | None = None,
) -> Race:
    """Symbols are drawn until one of the patterns has appeared: who wins, and how soon?

    `draws` lists the chance of finishing at each draw up to that one. `working` adds the overlap numbers and the tree.
    """
    read, die = read_patterns(patterns, odds)
    draws, progress = whole(draws, "The number of draws"), progress or silent
    absent = _absent(read, die)
    possible = [i for i in range(len(read)) if i not in absent]
    if not possible:
        raise InputError(f"The race would never end. {' '.join(list(absent.values())[:3])}")
    _check_size([read[i] for i in possible], die)
    overlaps = Overlaps([read[i] for i in possible], die)
    chain = plain_chain(read, [possible[i] for i in overlaps.contenders()], die) if draws or working else None
    tree = reduced_tree(chain, read) if chain and working else None
    by_draw = finishes(chain, len(read), die, draws, progress) if chain else ()
    end = ending(overlaps, progress)
    end = end._replace(finishers={tuple(possible[i] for i in group): x for group, x in end.finishers.items()})
    waits = {place: overlaps.number(i, i) for i, place in enumerate(possible)}
    solved = summary(read, die, end, [waits.get(i) for i in range(len(read))])
    notes, table = (*absent.values(), *_hopeless(overlaps)), tuple(_table(overlaps)) if working else ()
    return replace(solved, finishes=by_draw, overlaps=table, tree=tree, notes=notes)


def _absent(patterns: Sequence[str], die: Odds) -> dict[int, str]:
    """Why each pattern that can never appear cannot, by its place."""
    return {
        i: f"The pattern {quoted(pattern)} can never appear, because the chance of {face} is 0."
        for i, pattern in enumerate(patterns)
        for face, chance in zip(die.symbols, die.chances)
        if not chance and face in pattern
    }


def _hopeless(overlaps: Overlaps) -> Iterator[str]:
    for b, path in enumerate(overlaps.paths):
        inner = next((a for state in path for a in overlaps.states.ends[state] if a != b), None)
        if inner is not None:
            outer, part = overlaps.patterns[b], overlaps.patterns[inner]
            fate = "can never finish first" if part in outer[:-1] else "can at best tie"
            yield f"The pattern {quoted(outer)} {fate}, because it contains {quoted(part)}."


def _check_size(patterns: Sequence[str], die: Odds) -> None:
    counts = [(chance, sum(pattern.count(face) for pattern in patterns)) for face, chance in die.by_symbol().items()]
    if sum(bits(chance) * count for chance, count in counts) > MOST_BITS:
        raise LimitError(f"The answer would take over {MOST_BITS:,} bits. Use shorter patterns or simpler odds.")
    if die.symbolic and len(patterns) > MOST_SYMBOLIC_PATTERNS:
        raise LimitError(f"With symbolic odds there may be at most {MOST_SYMBOLIC_PATTERNS} patterns.")
    degree = sum(count * chance.degree for chance, count in counts if isinstance(chance, RationalFunction))
    if degree > HIGHEST_DEGREE:
        raise LimitError(
            f"With symbolic odds the patterns' chances may have degree at most {HIGHEST_DEGREE:,} in all, "
            f"not {degree:,}. Use shorter patterns, or numbers for the odds."
        )


def _table(overlaps: Overlaps) -> Iterator[Overlap]:
    for a, first in enumerate(overlaps.patterns):
        for b, second in enumerate(overlaps.patterns):
            yield Overlap(first, second, tuple(overlaps.lengths(a, b)), exact(overlaps.number(a, b), overlaps.die))


def roulette(
    patterns: Iterable[str],
    green: str,
    wheel: str = "american",
    *,
    draws: int = 0,
    working: bool = False,
    progress: Progress | None = None,
) -> Race:
    """A race of patterns of B and R. Green is `wild` (either colour), a `restart`, or `itself` (the symbol G)."""
    green, die = _one_of(green, GREENS, "Green"), wheel_odds(wheel)
    read, _ = read_patterns(patterns, die)
    for pattern in read:
        if "G" in pattern and green != "itself":
            raise InputError(f"The pattern {quoted(pattern)} uses G, so green must be 'itself', not {green!r}.")
    if green != "wild":  # a symbol that no pattern uses wipes all progress, so a restart needs nothing more
        return race(read, die, draws=draws, working=working, progress=progress)
    chain, progress = _wild_chain(read, die), progress or silent
    alone = [_wild_chain([pattern], die) for pattern in read]
    by_draw = finishes(chain, len(read), die, whole(draws, "The number of draws"), progress)
    solved = summary(read, die, chain_ending(chain, progress), [chain_ending(one, progress).length for one in alone])
    return replace(solved, finishes=by_draw, tree=reduced_tree(chain, read) if working else None)


def wheel_odds(wheel: str) -> Odds:
    return read_odds({"B": 18, "R": 18, "G": WHEELS[_one_of(wheel, tuple(WHEELS), "The wheel")]})


def _one_of(word: object, known: Sequence[str], name: str) -> str:
    if isinstance(word, str) and word.lower() in known:
        return word.lower()
    hint = suggest(word, known) if isinstance(word, str) else ""
    raise InputError(f"{name} must be {', '.join(map(repr, known[:-1]))} or {known[-1]!r}.{hint}")


def _wild_chain(patterns: Sequence[str], die: Odds) -> Chain:
    """After a wild spin many starts may match at once, so a state is a set: one bit for each symbol of each pattern."""
    stops = list(accumulate(map(len, patterns)))
    firsts = sum(1 << (stop - len(pattern)) for pattern, stop in zip(patterns, stops))
    backwards = "".join(patterns)[::-1]
    fits = [int("".join("1" if face in (wanted, "G") else "0" for wanted in backwards), 2) for face in die.symbols]
    return explore(
        lambda matched, face: (matched << 1 | firsts) & fits[face],
        lambda matched: tuple(i for i, stop in enumerate(stops) if matched >> (stop - 1) & 1),
        die,
        MOST_WILD_STATES,
    )
