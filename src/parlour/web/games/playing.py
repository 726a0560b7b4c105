"""The task behind the page on which a person plays."""

from typing import Any, NamedTuple

from parlour.base.progress import Progress
from parlour.policies.play import Event, Hint, Match, Review, Turn
from parlour.show.matches import situation_text
from parlour.show.values import move_text, value_text
from parlour.web.games.library import open_game
from parlour.web.games.setups import Setup, solved, start_of
from parlour.web.games.wording import between, chance_text, listed, where, window

LOGGED = 300
_ENDINGS = {
    "end": "The game is over",
    "endless": "Play goes round for ever",
    "cut off": "Play was cut off, after very long without a move of yours",
}


class Sitting(NamedTuple):
    """All that settles a match. `against` is a rule's name, or empty for perfect play."""

    player: int
    against: str
    seed: int
    moves: tuple[int, ...]


def play_task(progress: Progress, setup: Setup, sitting: Sitting, show: str, first: int) -> dict[str, Any]:
    rule = open_game(setup.source)[1][sitting.against] if sitting.against else None
    # Against a rule, even a game that is too large to solve can be played.
    start = start_of(setup) if rule and not show else solved(setup, progress)
    match = Match(start, sitting.player, rule, sitting.seed, sitting.moves, progress=progress)
    log = match.log
    own = max((place for place, event in enumerate(log) if event.player == match.player), default=0)
    result: dict[str, Any] = {
        "log": [_event(event, match.player) for event in log[-LOGGED:]],
        "lately": [_event(event, match.player) for event in log[own:][-12:]],
        "omitted": max(0, len(log) - LOGGED),
    }
    result |= _ending(match) if match.turn is None else _turn(match.turn, match.player, first)
    if show == "hint" and match.turn:
        result["hint"] = _hint(match.hint(progress), result["shown"])
    if show == "review":
        result["review"] = _review(match.review(progress))
    return result


def _event(event: Event, seat: int) -> tuple[str, str, str]:
    who = "chance" if event.player is None else "you" if event.player == seat else f"player {event.player}"
    return who, move_text(event.move), "" if event.position is None else where(event.position, (), event.swapped)


def _ending(match: Match) -> dict[str, Any]:
    facts = [] if (last := match.last_position) is None or not last.state else [("Position", where(last))]
    if match.own_payoff is not None:
        facts.append(("Your cost" if match.start.game.minimize else "Your payoff", value_text(match.own_payoff)))
    if match.payoff is not None and match.payoff != match.own_payoff:
        facts.append(("Payoffs" if isinstance(match.payoff, tuple) else "Player 0's payoff", value_text(match.payoff)))
    return {"heading": _ENDINGS[match.ending or "end"], "facts": facts, "over": True}


def _turn(turn: Turn, seat: int, first: int) -> dict[str, Any]:
    shown = window(len(turn.moves), first)
    role = [("Your part", f"player {turn.by} of this position")] * (turn.by not in (None, seat))
    return {
        "heading": f"Your move {turn.number}" + (", made at the same time as the other's" if turn.together else ""),
        "facts": [("You see" if turn.position is None else "Position", _known(turn)), *role],
        "moves": [(index, move_text(turn.moves[index])) for index in shown],
        "shown": shown,
        "count": len(turn.moves),
    }


def _known(turn: Turn) -> str:
    return move_text(turn.sees) if turn.position is None else where(turn.position, turn.so_far)


def _hint(hint: Hint, shown: range) -> dict[str, Any]:
    columns = {"Move": [move_text(hint.turn.moves[index]) for index in shown]}
    if mixed := sum(map(bool, hint.chances)) > 1:
        columns["How often"] = [chance_text(hint.chances[index]) for index in shown]
    if hint.values:
        heading = "Your expected cost" if hint.costs else "You can expect"
        columns[heading] = [between(*hint.values[index]) for index in shown]
    best = f"a mixture of {listed(hint.best, ' and ')}" if mixed else listed(hint.best, " or ")
    return {"best": best, "headings": list(columns), "rows": list(zip(*columns.values()))}


def _review(review: Review) -> dict[str, Any]:
    facts = [("Mistakes", f"{len(review.mistakes)} in {review.moves} move{'s' * (review.moves != 1)}")]
    facts.append(("Their cost", between(*review.cost)))
    if review.unjudged:
        numbers = listed([turn.number for turn in review.unjudged])
        facts.append(("Not judged", f"move {numbers}, to which perfect play never leads"))
    rows = [
        (s.turn.number, move_text(s.move), listed(s.better, " or "), between(*s.cost), situation_text(s.turn))
        for s in review.mistakes
    ]
    return {"facts": facts, "rows": rows}
