"""A solution, for a person and as JSON."""

from dataclasses import dataclass
from typing import Any

from parlour.base.errors import LimitError, UnsolvedError
from parlour.exact.values import Value
from parlour.rules.brief import call_text
from parlour.show.tables import columns
from parlour.show.values import data_json, decimal_text, exact_text, move_text, value_json, value_text
from parlour.solver import Decision, Solution
from parlour.solver.simultaneous.solution import MixedSolution

ROWS = 12
JSON_ROWS = 200
_ENDINGS = {
    "end": None,
    "chance": "then chance",
    "repeats": "and so on for ever",
    "limit": "and so on",
}


@dataclass(frozen=True)
class Extras:
    """What to show beyond the value and the best play."""

    full: bool = False
    length: bool = False
    distribution: bool = False


def solution_text(solution: Solution, extras: Extras) -> str:
    facts = [
        ("Value", value_text(solution.value, extras.full)),
        ("Status", f"{solution.status}, over {solution.states:,} position{'s' * (solution.states != 1)}"),
    ]
    if extras.length:
        facts.append(("Turns", value_text(solution.expected_length(), extras.full)))
    sections = [[repr(solution.position), *columns(facts, "  ")], *_play(solution), _ties(solution)]
    if extras.distribution:
        chances, problem = distribution_or_reason(solution)
        rows = [(exact_text(payoff, extras.full), value_text(p, extras.full)) for payoff, p in chances.items()]
        sections.append([problem] if problem else columns([("Payoff", "Chance"), *rows]))
    return "\n\n".join("\n".join(section) for section in sections if section)


def _play(solution: Solution) -> list[list[str]]:
    line = solution.line(ROWS)
    if not line.decisions:
        openings = solution.openings(ROWS + 1)
        rows = [(f"player {d.player}", _where(d), _best(d)) for d in openings[:ROWS]]
        return [["Best first moves, after chance:", *columns(rows, "  "), *["  ..."] * (len(openings) > ROWS)]] * bool(
            rows
        )
    sections = [_opening(line.decisions[0])]
    if len(line.decisions) > 1 or line.ending == "repeats":
        rows = [(f"player {d.player}", _where(d), _best(d)) for d in line.decisions]
        ending = _ENDINGS[line.ending]
        sections.append(["Line of play:", *columns(rows, "  "), *[f"  {ending}"] * bool(ending)])
    return sections


def _opening(decision: Decision) -> list[str]:
    moves = list(zip(map(move_text, decision.moves), decision.values))
    best = set(map(move_text, decision.best))
    if len(moves) > ROWS:
        moves.sort(key=lambda pair: pair[0] not in best)
    rows = [("*" * (move in best), move, _compact(value)) for move, value in moves[:ROWS]]
    more = [f"    and {len(moves) - ROWS:,} more"] * (len(moves) > ROWS)
    return [f"Best opening for player {decision.player}: {_best(decision)}", *columns(rows, "  "), *more]


def _compact(value: Value) -> str:
    text = value_text(value)
    return text if len(text) <= 60 else f"~ {decimal_text(value)}"


def _where(decision: Decision) -> str:
    after = f" after {', '.join(map(move_text, decision.so_far))}" if decision.so_far else ""
    return call_text(decision.position.game, decision.position.state) + after


def _best(decision: Decision) -> str:
    played, *others = map(move_text, decision.best[: ROWS + 1])
    more = ", ..." * (len(decision.best) > ROWS + 1)
    return f"{played} (or {', '.join(others)}{more})" if others else played


def _ties(solution: Solution) -> list[str]:
    lines = []
    if isinstance(solution.value, tuple) and solution.has_loops:
        lines.append("This is a stationary equilibrium, checked exactly. A game with loops may have others.")
    if solution.ties_matter:
        outcomes = _outcomes(solution)
        if outcomes is None:
            return [
                *lines,
                "Ties may matter: the first best move listed is played, and another may change the payoffs.",
            ]
        lines.append(
            f"Ties matter: the first best move listed is played. Perfect play allows {len(outcomes):,} outcomes:"
        )
        lines += [f"  {exact_text(outcome)}" for outcome in outcomes[: 2 * ROWS]]
        lines += ["  ... (--json lists them all)"] * (len(outcomes) > 2 * ROWS)
    return lines


def _outcomes(solution: Solution) -> tuple[Value, ...] | None:
    try:
        return solution.outcomes
    except LimitError:
        return None


def distribution_or_reason(solution: Solution | MixedSolution) -> tuple[dict[Value, Any], str | None]:
    """The distribution, or why there is none. The value is still worth showing."""
    try:
        return solution.distribution(), None
    except (UnsolvedError, LimitError) as error:
        return {}, f"No distribution. {error}"


def solution_json(solution: Solution, extras: Extras) -> dict[str, Any]:
    line = solution.line(JSON_ROWS)
    data = {
        "game": repr(solution.position),
        "value": value_json(solution.value),
        "status": solution.status,
        "states": solution.states,
        "openings": list(map(_decision_json, solution.openings(JSON_ROWS))),
        "line": [{"player": d.player, "move": data_json(d.best[0])} for d in line.decisions],
        "line_ending": line.ending,
    }
    if isinstance(solution.value, tuple):
        data["ties_matter"] = solution.ties_matter
        if (outcomes := _outcomes(solution)) is not None:
            data["outcomes"] = value_json(outcomes)
    if extras.length:
        data["length"] = value_json(solution.expected_length())
    if extras.distribution:
        chances, problem = distribution_or_reason(solution)
        rows = [{"payoff": value_json(payoff), "chance": value_json(p)} for payoff, p in chances.items()]
        data |= {"distribution": None, "no_distribution": problem} if problem else {"distribution": rows}
    return data


def _decision_json(decision: Decision) -> dict[str, Any]:
    return {
        "position": call_text(decision.position.game, decision.position.state),
        "so_far": data_json(decision.so_far),
        "player": decision.player,
        "best": data_json(decision.best),
        "moves": data_json(decision.moves),
        "values": value_json(decision.values),
    }
