"""A solution in a symbol, for a person and as JSON."""

import math
from typing import Any

from parlour.base.errors import InputError
from parlour.exact.algebraic import Algebraic, Point
from parlour.exact.piecewise import Piecewise, point_text
from parlour.exact.values import shares
from parlour.rules.brief import call_text
from parlour.show.solutions import JSON_ROWS, Extras
from parlour.show.tables import columns
from parlour.show.values import data_json, move_text, value_json
from parlour.solver.symbolic import Opening, Piece, SymbolicSolution

PIECES = 20
OPENINGS = 4
WIDTH = 300


def symbolic_text(solution: SymbolicSolution, extras: Extras) -> str:
    _refuse_extras(extras)
    name, pieces = solution.symbol, solution.pieces
    facts = _piece_rows(pieces[0], extras) if len(pieces) == 1 else [("Value", f"in {len(pieces):,} pieces")]
    facts.append(("For", " or ".join(_range_text(name, *interval) for interval in solution.domain)))
    facts.append(("Status", f"{solution.status}, over {solution.states:,} position{'s' * (solution.states != 1)}"))
    sections = [[repr(solution.position), *columns(facts, "  ")]]
    shown = pieces if extras.full else pieces[:PIECES]
    if len(pieces) > 1:
        sections += [
            [f"For {_range_text(name, p.low, p.high)}:", *columns(_piece_rows(p, extras), "  ")] for p in shown
        ]
    if len(shown) < len(pieces):
        sections.append([f"and {len(pieces) - len(shown):,} more pieces (--full lists them all)"])
    ends = dict.fromkeys(end for piece in shown for end in (piece.low, piece.high) if isinstance(end, Algebraic))
    if roots := [f"  {end.decimal()}...  {_cut(str(end), extras)}" for end in ends if len(end.polynomial) > 3]:
        sections.append(["Breakpoints:", *roots])
    if isinstance(solution.value, tuple) and pieces[0].openings(1):
        note = "Where best moves tie, the first listed is played, and another may change the payoffs."
        sections.append(
            [note, *["With loops this is a stationary equilibrium, and there may be others."] * solution.has_loops]
        )
    return "\n\n".join("\n".join(section) for section in sections)


def _piece_rows(piece: Piece, extras: Extras) -> list[tuple[str, str]]:
    several = isinstance(piece.value, tuple)
    rows = [(f"Player {i}" if several else "Value", _cut(str(f), extras)) for i, f in enumerate(shares(piece.value))]
    openings = piece.openings(OPENINGS + 1)
    lines = [*map(_opening_text, openings[:OPENINGS]), *["..."] * (len(openings) > OPENINGS)]
    return rows + [("" if place else "Opening", line) for place, line in enumerate(lines)]


def _opening_text(opening: Opening) -> str:
    played, *others = map(move_text, opening.best[: OPENINGS + 1])
    ties = f" (or {', '.join(others)}{', ...' * (len(opening.best) > OPENINGS + 1)})" if others else ""
    after = f" after {', '.join(map(move_text, opening.so_far))}" if opening.so_far else ""
    where = call_text(opening.position.game, opening.position.state)
    return f"{played}{ties}, by player {opening.player} at {where}{after}"


def _cut(text: str, extras: Extras) -> str:
    if extras.full or len(text) <= WIDTH:
        return text
    return f"{text[: WIDTH // 3]} ... {text[-WIDTH // 3 :]} (--full shows it all)"


def _range_text(name: str, low: Point, high: Point) -> str:
    if high == math.inf:
        return f"every {name}" if low == -math.inf else f"{name} > {_end_text(low)}"
    return f"{name} < {_end_text(high)}" if low == -math.inf else f"{_end_text(low)} < {name} < {_end_text(high)}"


def _end_text(end: Point) -> str:
    if not isinstance(end, Algebraic):
        return point_text(end)
    return f"{end.decimal()}..." if len(end.polynomial) > 3 else f"{end} (~ {end.decimal()})"


def symbolic_json(solution: SymbolicSolution, extras: Extras) -> dict[str, Any]:
    _refuse_extras(extras)
    points = sorted({at for share in shares(solution.value) if isinstance(share, Piecewise) for at, _ in share.points})
    return {
        "game": repr(solution.position),
        "value": _function_json(solution.value),
        "status": solution.status,
        "states": solution.states,
        "symbol": solution.symbol,
        "domain": [list(map(_point_json, interval)) for interval in solution.domain],
        "pieces": list(map(_piece_json, solution.pieces)),
        "points": [{"at": value_json(at), "value": value_json(_at(solution.value, at))} for at in points],
    }


def _at(value: Any, point: Point) -> Any:
    return tuple(share(point) for share in value) if isinstance(value, tuple) else value(point)


def _piece_json(piece: Piece) -> dict[str, Any]:
    openings = [
        {
            "position": call_text(opening.position.game, opening.position.state),
            "so_far": data_json(opening.so_far),
            "player": opening.player,
            "best": data_json(opening.best),
        }
        for opening in piece.openings(JSON_ROWS)
    ]
    ends = {"low": _point_json(piece.low), "high": _point_json(piece.high)}
    return ends | {"value": _function_json(piece.value), "openings": openings}


def _function_json(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_function_json, value))
    return str(value)


def _point_json(point: Point) -> Any:
    if not isinstance(point, Algebraic):
        return point_text(point)
    return {
        "text": str(point),
        "polynomial": value_json(point.polynomial),
        "interval": value_json(point.interval),
        "decimal": point.decimal(),
    }


def _refuse_extras(extras: Extras) -> None:
    if extras.length or extras.distribution:
        raise InputError("--length and --distribution cannot be given with a symbol. Give it a number.")
