"""The tasks behind a game's pages: solving it, stepping through it and playing it."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from parlour.base.errors import InputError
from parlour.base.progress import Progress
from parlour.policies.play import Event, Match, Review, Turn
from parlour.show import terminal
from parlour.show.matches import best_advice, hint_table, situation_text, who_text
from parlour.show.report import Facts, Table, report
from parlour.show.solutions import sight_text
from parlour.show.values import (
    between,
    chance_text,
    counted,
    exact_text,
    first_few,
    label_text,
    listed,
    mixture_text,
    move_text,
    value_text,
    where,
)
from parlour.solver import Cursor, LabelledSolution
from parlour.web.games.library import Setup, open_game, solved, start_of
from parlour.web.reports import drawn, headed

PAGE = 100
"""Moves listed at a time."""
MOST_LINKS = 200
"""Calls that pick nothing are passed over, up to so many in a row."""
LOGGED = 300
_ENDINGS = {
    "end": "The game is over",
    "endless": "Play goes round for ever",
    "cut off": "Play was cut off, after very long without a move of yours",
}


def solve_task(progress: Progress, setup: Setup) -> dict[str, object]:
    solution = solved(setup, progress)
    progress("Reporting", 0, None)
    result: dict[str, object] = {"text": terminal.text(report(solution))}
    if (
        not setup.symbolic
        and isinstance(value := solution.value, Fraction | tuple)
        and exact_text(value) != exact_text(value, True)
    ):
        result["in_full"] = exact_text(value, True)
    return result | {"report": drawn(headed("Solution", "Game", report(solution, page=True)), progress)}


def _window(count: int, first: int) -> range:
    """The indices of the page of moves that holds `first`, or else of the last."""
    start = min(first, max(0, count - 1)) // PAGE * PAGE
    return range(start, min(count, start + PAGE))


class Option(NamedTuple):
    label: str
    value: str
    chance: str = ""
    best: bool = False
    expects: str = ""
    """With `sees`, the mover's own expectation."""


@dataclass
class Step:
    trail: list[str] = field(default_factory=list)
    facts: list[tuple[str, str]] = field(default_factory=list)
    kind: str = "Move"
    valued: bool = True
    """False where the outcomes are labels."""
    count: int = 0
    shown: range = range(0)
    options: list[Option] = field(default_factory=list)


def step_task(progress: Progress, setup: Setup, path: tuple[int, ...], first: int) -> Step:
    """A path is the index taken at each fork since the start."""
    solution = solved(setup, progress)
    cursor, step = _past_links(solution.cursor()), Step(valued=not isinstance(solution, LabelledSolution))
    progress("Valuing the moves", 0, None)
    for place, index in enumerate(path, 1):
        if index >= (count := len(cursor.options)):
            cause = f"the last index there is {count - 1}" if count else "play has ended by then"
            raise InputError(f"Step {place} of the path has the index {index}, and {cause}.")
        step.trail.append(f"{_mover(cursor)}: {_label(cursor, index)}")
        cursor = _past_links(cursor.step(index))
    step.facts.append(("Position", where(cursor.position, cursor.so_far, cursor.swapped, cursor.inner)))
    low, high = cursor.interval
    if cursor.over:
        step.facts.append(("Final payoff", value_text(low)) if step.valued else ("Outcome", label_text(low)))
        return step
    seeing = f", who sees {sight_text(cursor.sees)}" if cursor.hidden and cursor.players else ""
    step.facts.append(("Next", _mover(cursor) + seeing))
    if step.valued:
        step.facts.append(("Value", value_text(low) if low == high else between(low, high)))
    if cursor.kind == "together":
        for player in cursor.players:
            mixture = zip(cursor.moves(player), cursor.mixture(player))
            step.facts.append((f"Player {player} plays", mixture_text(mixture)))
    step.kind, step.count = "Outcome" if cursor.kind == "chance" else "Move", len(cursor.options)
    step.shown = _window(step.count, first)
    step.options = _options(cursor, step.shown, step.valued)
    return step


def _past_links(cursor: Cursor) -> Cursor:
    for _ in range(MOST_LINKS - 1):
        if cursor.kind != "call":
            break
        cursor = cursor.step(0)
    return cursor


def _mover(cursor: Cursor) -> str:
    if cursor.kind == "together":
        return "players {} and {} at once".format(*cursor.players)
    return f"player {cursor.players[0]}" if cursor.players else "chance" if cursor.kind == "chance" else "nobody"


def _label(cursor: Cursor, index: int) -> str:
    if cursor.kind == "together":
        return listed(cursor.options[index], "and")
    if cursor.table is not None:
        draws = cursor.table.draws(index)
        if draws != (cursor.options[index],):
            return f"{move_text(cursor.options[index])} (as by {', '.join(first_few(list(map(move_text, draws)), 10))})"
    return "go on" if cursor.kind == "call" else move_text(cursor.options[index])


def _options(cursor: Cursor, shown: range, valued: bool) -> list[Option]:
    chances, values = cursor.chances, cursor.intervals
    best = set() if chances else set(cursor.best)
    expected = cursor.expected(cursor.players[0]) if cursor.hidden and cursor.players else []
    return [
        Option(
            _label(cursor, i),
            between(*values[i]) if valued else "",
            chance_text(chances[i]) if chances else "",
            i in best,
            between(*expected[i]) if expected else "",
        )
        for i in shown
    ]


class Sitting(NamedTuple):
    """All that settles a match. `against` is a rule's name, or empty for perfect play."""

    player: int
    against: str
    seed: int
    moves: tuple[int, ...]


def play_task(progress: Progress, setup: Setup, sitting: Sitting, show: str, first: int) -> dict[str, object]:
    rule = open_game(setup.source)[1][sitting.against] if sitting.against else None
    # Against a rule, even a game that is too large to solve can be played.
    start = start_of(setup) if rule and not show else solved(setup, progress)
    match = Match(start, sitting.player, rule, sitting.seed, sitting.moves, progress=progress)
    log = match.log
    own = max((place for place, event in enumerate(log) if event.player == match.player), default=0)
    result: dict[str, object] = {
        "log": Table("", ["Who", "What", "Where"], [_event(e, match.player) for e in log[-LOGGED:]], caption="Events"),
        "lately": [_event(event, match.player) for event in log[own:][-12:]],
        "omitted": max(0, len(log) - LOGGED),
    }
    result |= _ending(match) if match.turn is None else _turn(match.turn, match.player, first)
    if show == "hint" and match.turn:
        hint, shown = match.hint(progress), _window(len(match.turn.moves), first)
        result["hint"] = [Facts("Hint", [("Best", best_advice(hint))]), hint_table(hint, shown)]
    if show == "review":
        result["review"] = _review(match.review(progress))
    return result


def _event(event: Event, seat: int) -> tuple[str, str, str]:
    at = event.position if event.inner is None else event.inner
    place = "" if at is None else where(at, (), event.swapped)
    return who_text(event, seat).lower(), move_text(event.move), place


def _ending(match: Match) -> dict[str, object]:
    facts = [] if (last := match.last_position) is None or not last.state else [("Position", where(last))]
    if match.own_payoff is not None:
        facts.append(("Your cost" if match.start.game.minimize else "Your payoff", value_text(match.own_payoff)))
    if match.payoff is not None and match.payoff != match.own_payoff:
        facts.append(("Payoffs" if isinstance(match.payoff, tuple) else "Player 0's payoff", value_text(match.payoff)))
    return {"heading": _ENDINGS[match.ending or "end"], "facts": facts, "over": True}


def _turn(turn: Turn, seat: int, first: int) -> dict[str, object]:
    shown = _window(len(turn.moves), first)
    known = move_text(turn.sees) if turn.position is None else where(turn.position, turn.so_far, inner=turn.inner)
    role = [("Your part", f"player {turn.by} of this position")] if turn.by not in (None, seat) else []
    return {
        "heading": f"Your move {turn.number}" + (", made at the same time as the other's" if turn.together else ""),
        "facts": [("You see" if turn.position is None else "Position", known), *role],
        "moves": [(index, move_text(turn.moves[index])) for index in shown],
        "shown": shown,
        "count": len(turn.moves),
    }


def _review(review: Review) -> dict[str, object]:
    facts = [("Mistakes", f"{len(review.mistakes)} in {counted(review.moves, 'move')}")]
    facts.append(("Their cost", between(*review.cost)))
    if review.unjudged:
        numbers = listed([turn.number for turn in review.unjudged], "and")
        facts.append(("Not judged", f"move {numbers}, to which perfect play never leads"))
    rows = [
        (s.turn.number, move_text(s.move), listed(s.better, "or"), between(*s.cost), situation_text(s.turn))
        for s in review.mistakes
    ]
    return {"facts": facts, "rows": rows}
