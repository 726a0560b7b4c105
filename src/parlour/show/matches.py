"""A match as it is played, its hints and its review."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

from parlour.exact.digits import decimal
from parlour.policies.play import Event, Hint, Interval, Match, Review, Turn
from parlour.rules.brief import brief, call_text
from parlour.rules.positions import Position
from parlour.show.tables import columns
from parlour.show.values import data_json, decimal_text, exact_text, move_text, value_json, value_text

MOST_ROWS = 60
_WIDTH = 100
_SURE_DIGITS = 9


def opening_text(match: Match) -> str:
    return f"{match.start!r}: you are player {match.player}, against {match.against or 'perfect play'}."


def who_text(event: Event, player: int) -> str:
    return "Chance" if event.player is None else "You" if event.player == player else f"Player {event.player}"


def news_text(match: Match, told: Sequence[Event] = ()) -> list[str]:
    """What the log has that `told` lacks. When secrets come out, it starts again from the first of them."""
    log = match.log
    start = next((i for i, (new, old) in enumerate(zip(log, told)) if new != old), len(told))
    if revealing := match.over and any(turn.position is None for turn in match.turns):
        start = 0
    rows, place = [], None
    for event in log[start:]:
        where = ""
        if event.position is not None and event.position.state and (event.position, event.swapped) != place:
            where = f"at {_call(event.position)}{', seats swapped' * event.swapped}"
        rows.append((who_text(event, match.player), move_text(event.move), where))
        place = event.position, event.swapped
    return ["The whole history:"] * (revealing or start == 0 < len(told)) + _table(rows)


def situation_text(turn: Turn) -> str:
    """The position, or else what the person sees."""
    if turn.position is None:
        return f"seeing {brief(turn.sees)}"
    after = f" after {', '.join(map(move_text, turn.so_far))}" if turn.so_far else ""
    return f"at {_call(turn.position)}{after}"


def is_numbered(moves: Sequence[Any]) -> bool:
    """Whether a bare number can stand for a place in the list, because no move reads as one."""
    return not isinstance(moves, range) and not any(move_text(move).strip("'(), -")[:1].isdigit() for move in moves)


def turn_text(turn: Turn, player: int) -> str:
    seat = f", as its player {turn.by}" if turn.by not in (None, player) else ""
    blind = ". Your opponent picks at the same time" if turn.together else ""
    return "\n".join([f"Move {turn.number}, {situation_text(turn)}{seat}{blind}", *_menu(turn.moves)])


def _menu(moves: Sequence[Any]) -> list[str]:
    if isinstance(moves, range) and len(moves) > MOST_ROWS:
        return [f"  {brief(moves[0])}  {brief(moves[1])}  ...  {brief(moves[-1])}"]
    names = list(map(move_text, moves))
    mark = "" if is_numbered(moves) else "#" if len(set(names)) < len(names) else None
    lines = [""]
    for number, name in enumerate(names, 1):
        item = f"  {name}" if mark is None else f"  [{mark}{number}] {name}"
        if lines[-1] and len(lines[-1] + item) > _WIDTH:
            lines.append("")
        lines[-1] += item
    return lines


def amount_text(interval: Interval) -> str:
    """An exact number, or bounds rounded outwards. A long fraction gives way to its decimal."""
    low, high = interval
    if low == high:
        return value_text(low) if len(exact_text(low)) < 40 else f"~ {decimal_text(low)}"
    if isinstance(low, float) or isinstance(high, float):
        return f"from {exact_text(low)} to {exact_text(high)}"
    if (rounded := decimal(low, _SURE_DIGITS)) == decimal(high, _SURE_DIGITS):
        return f"~ {rounded}"
    down, up = Context(_SURE_DIGITS, ROUND_FLOOR), Context(_SURE_DIGITS, ROUND_CEILING)
    return f"from {down.divide(*low.as_integer_ratio()):g} to {up.divide(*high.as_integer_ratio()):g}"


def hint_text(hint: Hint) -> str:
    mixed = sum(map(bool, hint.chances)) > 1
    lines = [f"Best: a mixture of {_listed(hint.best, 'and')}" if mixed else f"Best: {_listed(hint.best, 'or')}"]
    table = [["Move", *map(move_text, hint.turn.moves)]]
    if hint.values:
        table.append([f"Your expected {'cost' if hint.costs else 'payoff'}", *map(amount_text, hint.values)])
    if mixed:
        table.append(["How often", *(amount_text((chance, chance)) for chance in hint.chances)])
    if not hint.values:
        lines.append("Perfect play by the others never leads here, so the moves have no values.")
    return "\n".join(lines + (_table(list(zip(*table))) if len(table) > 1 else []))


def result_text(match: Match) -> str:
    ending = {
        None: "You left before the end.",
        "end": "The game is over.",
        "endless": "Play now goes round for ever without you.",
        "cut off": "Play went on for too long without you, and was cut off.",
    }[match.ending]
    if (last := match.last_position) is not None and last.state:
        ending = f"{ending[:-1]}, at {_call(last)}."
    if match.payoff is not None:
        ending += f"\nYour {'cost' if match.start.game.minimize else 'payoff'} is {value_text(match.own_payoff)}"
        if isinstance(match.payoff, tuple):
            ending += f", of {exact_text(match.payoff)}"
        elif match.player:
            ending += f", since player 0's is {value_text(match.payoff)}"
        ending += "."
    return f"{ending}\nThe same draws again: --seed {match.seed}"


def review_text(review: Review) -> str:
    if not review.moves:
        return "You made no moves."
    count, moves = len(review.mistakes), f"{review.moves:,} move{'s' * (review.moves > 1)}"
    lines = [f"Review: {f'{count:,} mistake' + 's' * (count > 1) if count else 'no mistakes'} in {moves}."]
    if count:
        rows = [
            (
                str(s.turn.number),
                situation_text(s.turn),
                move_text(s.move),
                _listed(s.better, "or"),
                amount_text(s.cost),
            )
            for s in review.mistakes
        ]
        total = [("", "", "", "In all", amount_text(review.cost))] * (count > 1)
        lines += columns([("Move", "Where", "Played", "Better", "Cost"), *rows, *total], "  ")
    if review.unjudged:
        numbers = ", ".join(f"move {turn.number}" for turn in review.unjudged)
        lines.append(f"Not judged, since perfect play by the others never leads there: {numbers}.")
    return "\n".join(lines)


def match_json(match: Match, review: Review | None, no_review: str | None = None) -> dict[str, Any]:
    return {
        "game": repr(match.start),
        "player": match.player,
        "against": match.against,
        "seed": match.seed,
        "moves": list(match.moves),
        "ending": match.ending or "left",
        "payoff": None if match.payoff is None else value_json(match.payoff),
        "own_payoff": None if match.payoff is None else value_json(match.own_payoff),
        "history": [
            {"player": event.player, "move": data_json(event.move), "position": _call_json(event.position)}
            for event in match.log
        ],
        "review": None if review is None else _review_json(review),
        "no_review": no_review,
    }


def _review_json(review: Review) -> dict[str, Any]:
    mistakes = [
        {
            "number": slip.turn.number,
            "position": _call_json(slip.turn.position),
            "so_far": data_json(slip.turn.so_far),
            "sees": data_json(slip.turn.sees),
            "move": data_json(slip.move),
            "better": data_json(slip.better),
            **_cost_json(slip.cost),
        }
        for slip in review.mistakes
    ]
    unjudged = [turn.number for turn in review.unjudged]
    return {"mistakes": mistakes, **_cost_json(review.cost), "unjudged": unjudged, "status": review.status}


def _cost_json(cost: Interval) -> dict[str, Any]:
    return {"cost": value_json(cost[0])} if cost[0] == cost[1] else {"cost": None, "interval": value_json(cost)}


def _call(position: Position) -> str:
    return call_text(position.game, position.state)


def _call_json(position: Position | None) -> str | None:
    return None if position is None else repr(position)


def _listed(moves: Sequence[Any], word: str) -> str:
    *most, last = [*map(move_text, moves[:12]), *[f"{len(moves) - 12:,} more"] * (len(moves) > 12)]
    return f"{', '.join(most)} {word} {last}" if most else last


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    if len(rows) <= MOST_ROWS + 1:
        return columns(rows, "  ")
    half = MOST_ROWS // 2
    lines = columns([*rows[:half], *rows[-half:]], "  ")
    return [*lines[:half], f"  ... {len(rows) - MOST_ROWS:,} more ...", *lines[half:]]
