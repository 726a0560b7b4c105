"""A solution in a symbol, and functions of one."""

import math
from typing import Any

from parlour.exact.algebraic import Algebraic, Point
from parlour.exact.functions import RationalFunction
from parlour.exact.piecewise import Piecewise, point_text
from parlour.exact.values import shares
from parlour.show.report import Facts, Note, Report, Table, advised, as_json, figure, report
from parlour.show.solutions import JSON_ROWS, PAGE_ROWS, ROWS, SMALL, engine_json, opening_json, status_facts
from parlour.show.values import Json, JsonObject, best_text, fields_json, first_few, point_json, value_json, where
from parlour.solver.symbolic import Piece, SymbolicSolution

OPENINGS = 4
WIDTH = 300


@report.register
def _function(function: RationalFunction | Piecewise) -> Report:
    return [Note(str(function).replace(" else ", " else\n"))]


@report.register
def _symbolic(
    solution: SymbolicSolution, full: bool = False, variance: bool = False, quick: bool = False, page: bool = False
) -> Report:
    name, pieces, whole = solution.symbol, solution.pieces, full or page
    if quick and solution.states * len(pieces) * 10 > SMALL:
        return [Facts(repr(solution.position), [("Value", str(solution.value)), *status_facts(solution)])]
    pairs = _piece_facts(pieces[0], whole) if len(pieces) == 1 else [("Value", f"in {len(pieces):,} pieces")]
    if variance:
        pairs += [("Variance", shortened_text(str(share), whole)) for share in shares(solution.variance())]
    pairs += [("For", " or ".join(range_text(name, *ends) for ends in solution.domain)), *status_facts(solution)]
    parts: Report = [Facts(repr(solution.position), pairs)]
    shown = pieces if full else pieces[: PAGE_ROWS if page else ROWS]
    if len(pieces) > 1:
        parts += [Facts(f"For {range_text(name, p.low, p.high)}:", _piece_facts(p, whole)) for p in shown]
    if len(shown) < len(pieces):
        parts.append(Note(advised(f"and {len(pieces) - len(shown):,} more pieces", " (--full lists them all)")))
    ends = dict.fromkeys(end for piece in shown for end in (piece.low, piece.high) if isinstance(end, Algebraic))
    if roots := [(f"{end.decimal()}...", shortened_text(str(end), whole)) for end in ends if len(end.polynomial) > 3]:
        parts.append(Table("Breakpoints:", ["About", "Exactly"], roots, bare=True))
    if isinstance(solution.value, tuple) and pieces[0].openings(1):
        parts.append(Note("Where best moves tie, the first listed is played, and another may change the payoffs."))
        if solution.has_loops:
            parts.append(Note("With loops this is a stationary equilibrium, and there may be others.", attached=True))
    return [*parts, figure(solution.position.game.__name__, "The value as the symbol varies.", solution)]


def _piece_facts(piece: Piece, full: bool) -> list[tuple[str, str]]:
    if isinstance(piece.value, tuple):
        pairs = [(f"Player {player}", shortened_text(str(share), full)) for player, share in enumerate(piece.value)]
    else:
        pairs = [("Value", shortened_text(str(piece.value), full))]
    openings = [
        f"{best_text(opening.best, OPENINGS)}, by player {opening.player} at "
        + where(opening.position, opening.so_far, inner=opening.inner)
        for opening in piece.openings(OPENINGS + 1)
    ]
    return pairs + [("" if place else "Opening", line) for place, line in enumerate(first_few(openings, OPENINGS))]


def shortened_text(text: str, full: bool) -> str:
    if full or len(text) <= WIDTH:
        return text
    return advised(f"{text[: WIDTH // 3]} ... {text[-WIDTH // 3 :]}", " (--full shows it all)")


def range_text(name: str, low: Point, high: Point) -> str:
    if high == math.inf:
        return f"every {name}" if low == -math.inf else f"{name} > {_end_text(low)}"
    return f"{name} < {_end_text(high)}" if low == -math.inf else f"{_end_text(low)} < {name} < {_end_text(high)}"


def _end_text(end: Point) -> str:
    if not isinstance(end, Algebraic):
        return point_text(end)
    return f"{end.decimal()}..." if len(end.polynomial) > 3 else f"{end} (~ {end.decimal()})"


@as_json.register
def _symbolic_json(solution: SymbolicSolution, variance: bool = False) -> JsonObject:
    each: tuple[Any, ...] = shares(solution.value)
    several = isinstance(solution.value, tuple)
    points = sorted({at for share in each if isinstance(share, Piecewise) for at, _ in share.points})
    values = [[value_json(share(at)) for share in each] for at in points]
    return {
        "game": repr(solution.position),
        "value": _function_json(solution.value),
        **({"variance": _function_json(solution.variance())} if variance else {}),
        **fields_json(solution, "status", "states", "symbol", "assumes"),
        **engine_json(solution),
        "domain": [list(map(point_json, interval)) for interval in solution.domain],
        "pieces": list(map(_piece_json, solution.pieces)),
        "points": [{"at": value_json(at), "value": row if several else row[0]} for at, row in zip(points, values)],
    }


def _piece_json(piece: Piece) -> JsonObject:
    return {
        "low": point_json(piece.low),
        "high": point_json(piece.high),
        "value": _function_json(piece.value),
        "openings": list(map(opening_json, piece.openings(JSON_ROWS))),
    }


def _function_json(value: object) -> Json:
    return list(map(str, value)) if isinstance(value, tuple) else str(value)
