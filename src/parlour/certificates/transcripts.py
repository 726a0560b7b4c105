"""A position's name and tree, written the same in every process. Version 1 of the format fixes both for ever."""

import dataclasses
import json
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from hashlib import sha256
from numbers import Rational
from typing import Any, NamedTuple

from gmpy2 import mpq

from parlour.exact.digits import in_full
from parlour.exact.numbers import rational
from parlour.rules.exploration import path_limit
from parlour.rules.growth import MAX_STATES
from parlour.rules.positions import Position
from parlour.rules.recorder import EVERYTHING
from parlour.rules.trees import Fork, Leaf, expand

DEEPEST = 100


class Transcript(NamedTuple):
    """What the rules do at one position."""

    forks: list[Fork]
    """As `expand` lists them."""
    branches: dict[Fork, dict[str, int]]
    """Breadth first from the root: each fork's branch numbers by name, in the order of the names."""
    digest: str


def transcribe(position: Position) -> Transcript:
    forks = expand(position, path_limit(MAX_STATES))
    branches, queue = {}, [forks[-1]]
    rows: list[Any] = [bool(position.game.minimize), name_of(position.game.endless)]
    for fork in queue:
        branches[fork] = _by_name(fork.labels)
        rows.append([fork.owner, fork.sees is EVERYTHING])
        for name, index in branches[fork].items():
            branch = fork.branches[index]
            odds = in_full(fork.chances[index]) if fork.owner < 0 and fork.chances else None
            rows[-1].append([name, odds, _leaf(branch) if isinstance(branch, Leaf) else None])
            if isinstance(branch, Fork):
                queue.append(branch)
    return Transcript(forks, branches, sha256(json.dumps(rows).encode()).hexdigest()[:32])


def _leaf(leaf: Leaf) -> list[str | None]:
    return [name_of(leaf.reward), in_full(leaf.scale), None if leaf.position is None else position_name(leaf.position)]


def _by_name(labels: Sequence[object]) -> dict[str, int]:
    """Sorted, because the order in which a set of strings is walked changes from one process to the next."""
    named = {}
    seen: dict[str, int] = {}
    for index, name in enumerate(map(name_of, labels)):
        seen[name] = seen.get(name, 0) + 1
        named[name if seen[name] == 1 else f"{name}#{seen[name]}"] = index
    return dict(sorted(named.items()))


def sides(fork: Fork) -> tuple[dict[str, int], dict[str, int]]:
    """For a `together`, the rows and the columns by name."""
    _, width = fork.shape or (1, 1)
    return _by_name([pair[0] for pair in fork.labels[::width]]), _by_name([pair[1] for pair in fork.labels[:width]])


def position_name(position: Position) -> str:
    settings = [f"{name}={name_of(value)}" for name, value in sorted(position.settings.items())]
    return f"{position.game.__name__}({', '.join([*map(name_of, position.state), *settings])})"


def name_of(thing: object, depth: int = 0) -> str:
    """Text that equal states share. The proof does not rest on unequal ones having different text."""
    if type(thing) is int and thing.bit_length() < 64:
        return str(thing)
    if isinstance(thing, str):
        return "'" + thing.replace("\\", "\\\\").replace("'", "\\'") + "'"
    if type(thing) is mpq:
        return str(thing)
    if isinstance(thing, Rational):
        return in_full(rational(thing))
    return "..." if depth > DEEPEST else _compound_name(thing, depth + 1)


def _compound_name(thing: object, depth: int) -> str:
    kind = type(thing)
    if isinstance(thing, tuple | list):
        return "(" + ", ".join([name_of(item, depth) for item in thing]) + ")"
    if isinstance(thing, set | frozenset):
        return "{" + ", ".join(sorted(name_of(item, depth) for item in thing)) + "}"
    if isinstance(thing, dict):
        items = (+thing if isinstance(thing, Counter) else thing).items()
        return "{" + ", ".join(sorted(f"{name_of(key, depth)}: {name_of(item, depth)}" for key, item in items)) + "}"
    if isinstance(thing, Enum):
        return f"{kind.__name__}.{thing.name}"
    if callable(thing) and hasattr(thing, "__name__"):
        return str(thing.__name__)
    if dataclasses.is_dataclass(thing):
        return kind.__name__ + name_of([getattr(thing, f.name) for f in dataclasses.fields(thing) if f.compare], depth)
    if not any("__repr__" in vars(base) for base in kind.__mro__[:-1]):  # the default shows an address
        return kind.__name__ + name_of(getattr(thing, "__dict__", {}), depth)
    return repr(thing)
