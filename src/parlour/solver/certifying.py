"""Writing a solution as a certificate. The checker lends its names and limits, and takes nothing from here."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from parlour.base.errors import InputError, LimitError, UnsolvedError
from parlour.base.progress import Progress
from parlour.certificates.files import FORMAT, LONGEST_NUMBER, MOST_BYTES, MOST_POSITIONS, VERSION, as_data
from parlour.certificates.transcripts import name_of, position_name, sides, transcribe
from parlour.exact.digits import in_full
from parlour.exact.numbers import rational
from parlour.exact.values import Infinite, Utility, Value, shares
from parlour.rules.exploration import explore
from parlour.rules.frozen import freeze
from parlour.rules.games import REQUIRED
from parlour.rules.graph import Graph
from parlour.rules.positions import Position
from parlour.solver.solution import Solution
from parlour.solver.solving import valuation_of
from parlour.solver.strategy import Solved
from parlour.solver.turn_based.valuation import OnDemand, Valuation

_TOO_LARGE = f"The certificate would be larger than the limit of {MOST_BYTES >> 20} MB. Certify a smaller case."


def write_proof(solution: Solution, solved: Solved, path: str | os.PathLike[str], progress: Progress) -> None:
    """Write a proof of the exact solution of a graph."""
    if solved.graph.simultaneous and (solution.has_loops or isinstance(solution.value, tuple)):
        raise InputError("A certificate covers `together` only in a game with a single payoff and no loops.")
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the path of a certificate, not a {type(path).__name__}.")
    try:
        target = Path(os.path.realpath(path))
        _require_spare(target, solved.graph)
        _replace(target, _lines(solution, solved, progress))
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _require_spare(target: Path, graph: Graph) -> None:
    sources = [Path(game.code.co_filename) for game, _ in graph.tables]
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {target}: it is not an ordinary file.")
    if target.exists() and (target.suffix == ".py" or any(s.exists() and s.samefile(target) for s in sources)):
        raise InputError(f"The certificate would overwrite the code in {target}. Give it a file of its own.")


def _replace(target: Path, lines: Iterable[dict[str, object]]) -> None:
    draft, size = target.with_name(f".{os.urandom(8).hex()}.part"), 0
    try:
        with open(draft, "xb") as stream:
            for line in lines:
                size += stream.write(json.dumps(line).encode() + b"\n")
                if size > MOST_BYTES:
                    raise LimitError(_TOO_LARGE)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _lines(solution: Solution, solved: Solved, progress: Progress) -> Iterator[dict[str, object]]:
    if solution.states > MOST_POSITIONS:
        raise LimitError(f"A certificate holds up to {MOST_POSITIONS:,} positions, and this has {solution.states:,}.")
    solved = _without_key(solved, progress) if solved.graph.has_key() else solved
    start, count = solution.position, len(solved.graph.states)
    value = _written(solution.value, start)
    # Values that were never worked out are taken to be a third as long as the start's, on average.
    if isinstance(solved, Valuation) and isinstance(solved.values, OnDemand) and len(value) * count > 3 * MOST_BYTES:
        raise LimitError(_TOO_LARGE)
    head = {"format": FORMAT, "version": VERSION, "start": position_name(start), "arguments": _arguments(start)}
    yield head | {"value": value, "positions": count}
    names = set()
    for number in range(count):
        if not number % 16:
            progress("Certifying", number, count)
        line = _line(solved, number)
        if line["position"] in names:
            raise UnsolvedError(
                f"A certificate cannot tell two positions apart, as both are written {line['position']}. "
                "Give game functions different names, and keep plain data in the state."
            )
        names.add(line["position"])
        yield line


def _without_key(merged: Solved, progress: Progress) -> Solved:
    """A key is only a promise, so the game is solved again without it."""
    try:
        graph = explore(merged.graph.position(0), MOST_POSITIONS, progress, keyed=False)
    except LimitError:
        raise LimitError(
            f"A certificate lists every position that `key` merges, up to {MOST_POSITIONS:,}. This game is too large."
        ) from None
    real = valuation_of(graph, progress)
    if real.interval(0) != merged.interval(0):
        raise UnsolvedError(
            "Without its `key` the game has another value, so there is no certificate. The key merges positions "
            "that differ, or decides a tie between players. Run `parlour check`."
        )
    return real


def _line(solved: Solved, number: int) -> dict[str, object]:
    position = solved.graph.position(number)
    forks, branches, digest = transcribe(position)
    nodes, play = dict(zip(forks, solved.graph.nodes(number))), list[object]()
    for fork, names in branches.items():
        value, _, best, mixtures = solved.fork(nodes[fork])
        if any(isinstance(share, Infinite) for share in shares(value)):
            raise UnsolvedError(f"A certificate cannot hold an infinite value, and there is one at {position!r}.")
        if mixtures:
            pairs = zip(sides(fork), mixtures)
            play.append([{name: in_full(mix[i]) for name, i in moves.items() if mix[i]} for moves, mix in pairs])
        elif fork.owner >= 0:
            play += [name for name, index in names.items() if index == best[0]]
    written = _written(solved.interval(number)[0], position)
    return {"position": position_name(position), "rules": digest, "value": written, "play": play}


def _written(value: Value | Utility, position: Position) -> str | list[str]:
    texts = [in_full(rational(share)) for share in shares(value)]
    if max(map(len, texts)) > LONGEST_NUMBER:
        raise LimitError(f"The value of {position!r} is past a certificate's limit of {LONGEST_NUMBER:,} digits.")
    return texts if isinstance(value, tuple) else texts[0]


def _arguments(start: Position) -> dict[str, object]:
    """Defaults are left to the rules, so that editing one is noticed. So are objects that are not plain data."""
    defaults, arguments = start.game.parameters | start.game.settings, {}
    for name, value in (dict(zip(start.game.parameters, start.state)) | start.settings).items():
        with suppress(TypeError):
            if defaults[name] is REQUIRED or not _is_default(value, defaults[name]):
                arguments[name] = as_data(value)
    return arguments


def _is_default(value: object, default: object) -> bool:
    with suppress(InputError):  # a default that is never used need not be fit for a state
        return type(frozen := freeze(default)) is type(value) and name_of(frozen) == name_of(value)
    return False
