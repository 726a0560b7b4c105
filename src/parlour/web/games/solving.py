"""The task behind the page that solves a game."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from parlour.base.errors import ParlourError
from parlour.base.progress import Progress
from parlour.exact.algebraic import Algebraic, Point
from parlour.exact.piecewise import point_text
from parlour.exact.values import shares
from parlour.show.answers import answer_text
from parlour.show.hidden import sight_text
from parlour.show.pictures import draw
from parlour.show.solutions import Extras
from parlour.show.values import exact_text, move_text, value_text
from parlour.solver import Decision, TurnBasedSolution
from parlour.solver.hidden import HiddenSolution
from parlour.solver.simultaneous.solution import MixedSolution
from parlour.solver.symbolic import SymbolicSolution
from parlour.web.games.setups import Setup, solved
from parlour.web.games.wording import LISTED, PAGE, between, compact, listed, mixture_text, where
from parlour.web.images import image

Facts = list[tuple[str, str]]


class Table(NamedTuple):
    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def solve_task(progress: Progress, setup: Setup) -> dict[str, Any]:
    solution = solved(setup, progress)
    progress("Reporting", 0, None)
    facts, tables = _DESCRIBERS[type(solution)](solution)
    status = f"{solution.status}, over {solution.states:,} position{'s' * (solution.states != 1)}"
    result: dict[str, Any] = {
        "facts": [("Game", repr(solution.position)), facts[0], ("Status", status), *facts[1:]],
        "tables": [table for table in tables if table.rows],
        "report": answer_text(solution, Extras()),
    }
    if not setup.symbolic and (value := solution.value) is not None and exact_text(value) != exact_text(value, True):
        result["in_full"] = exact_text(value, True)
    progress("Drawing", 0, None)
    about = "The value as the symbol varies." if setup.symbolic else "The game from its start, with best play marked."
    try:
        result["picture"] = image(draw(solution, progress=progress), about)
    except ParlourError as error:
        result["no_picture"] = str(error)
    return result


def _table(caption: str, headings: Sequence[str], rows: Sequence[Sequence[str]], most: int = LISTED) -> Table:
    more = [["..."] + [""] * (len(headings) - 1)] * (len(rows) > most)
    return Table(caption, headings, [*rows[:most], *more])


def _in_turns(solution: TurnBasedSolution) -> tuple[Facts, list[Table]]:
    facts, tables = [("Value", value_text(solution.value))], []
    line = solution.line(LISTED + 1).decisions
    if line:
        first = line[0]
        facts.append(("Best move", f"{listed(first.best, ' or ')}, by player {first.player}"))
        moves = sorted(zip(first.moves, first.values), key=lambda pair: pair[0] not in first.best)[: LISTED + 1]
        rows = [(move_text(move), compact(value), "best" * (move in first.best)) for move, value in moves]
        tables.append(_table("First move", ["Move", "Value", "Verdict"], rows))
    else:
        tables.append(_decisions("Best first moves, after chance", solution.openings(LISTED + 1)))
    if len(line) > 1:
        tables.append(_decisions("Line of play", line))
    if isinstance(solution.value, tuple) and solution.has_loops:
        facts.append(("Loops", "This is a stationary equilibrium. There may be others."))
    if solution.ties_matter:
        facts.append(("Ties", "The first best move listed is played. Another may change the payoffs."))
    return facts, tables


def _decisions(caption: str, decisions: Sequence[Decision]) -> Table:
    rows = [(str(d.player), where(d.position, d.so_far), listed(d.best, " or ")) for d in decisions]
    return _table(caption, ["Player", "Position", "Best"], rows)


def _mixed(solution: MixedSolution) -> tuple[Facts, list[Table]]:
    value = between(*solution.interval) if solution.value is None else value_text(solution.value)
    rows = [
        (str(player), where(opening.position, opening.so_far), mixture_text(mixture.items()))
        for opening in solution.openings(LISTED + 1)
        for player, mixture in opening.mixtures.items()
    ]
    return [("Value", value)], [_table("Opening mixtures", ["Player", "Position", "Plays"], rows)]


def _hidden(solution: HiddenSolution) -> tuple[Facts, list[Table]]:
    tables = []
    for player, strategy in enumerate(solution.strategies):
        rows = [(sight_text(sees), mixture_text(strategy[sees].items())) for sees in list(strategy)[: PAGE + 1]]
        tables.append(_table(f"Strategy of player {player}", ["Sees", "Plays"], rows, PAGE))
    return [("Value", value_text(solution.value))], tables


def _symbolic(solution: SymbolicSolution) -> tuple[Facts, list[Table]]:
    rows = []
    for piece in solution.pieces[: PAGE + 1]:
        best = "".join(listed(opening.best, " or ") for opening in piece.openings(1))
        rows.append((_end(piece.low), _end(piece.high), ", ".join(map(str, shares(piece.value))), best))
    value = rows[0][2] if len(rows) == 1 else f"in {len(solution.pieces):,} pieces"
    columns = 4 if any(row[3] for row in rows) else 3
    headings = ["From", "To", "Value", "Opening"][:columns]
    return [("Value", value)], [_table(f"Ranges of {solution.symbol}", headings, [r[:columns] for r in rows], PAGE)]


def _end(point: Point) -> str:
    return f"~ {point.decimal()}" if isinstance(point, Algebraic) else point_text(point)


_DESCRIBERS: dict[type, Any] = {
    TurnBasedSolution: _in_turns,
    MixedSolution: _mixed,
    HiddenSolution: _hidden,
    SymbolicSolution: _symbolic,
}
