"""Combinatorial games: values, thermographs, winning moves and nim sequences."""

from collections.abc import Callable, Mapping, Sequence

from parlour.base.errors import LimitError
from parlour.base.results import Status
from parlour.cgt.games import Game
from parlour.cgt.rulesets.nim_sequences import NimSequence
from parlour.cgt.rulesets.sums import Move, Position
from parlour.cgt.thermographs import Thermograph
from parlour.cgt.writing import abridged
from parlour.exact.digits import in_full
from parlour.show.report import Facts, Note, Report, Table, advised, as_json, figure, report
from parlour.show.values import JsonObject, data_json, exact_text, fields_json

_LONGEST_VALUE = 2000
_MOST_HEAPS = 240
_OUTCOMES = {"L": "Left wins", "R": "Right wins", "N": "the first player wins", "P": "the second player wins"}

WinningMoves = Mapping[str, Sequence[Move]]
"""Those of "left" and of "right"."""


def answer_text(value: Game | bool | str, full: bool = False, latex: bool = False) -> str:
    """What the calculator found, on one line."""
    if not isinstance(value, Game):
        return value if isinstance(value, str) else str(value).lower()
    if latex:
        return value.latex()
    text = str(value) if full else abridged(value, _LONGEST_VALUE)
    return advised(text, " (--full writes it all)") if text.endswith("...") else text


def outcome_text(outcome: str) -> str:
    return f"{outcome} ({_OUTCOMES[outcome]})"


def answer_json(value: Game | bool | str, latex: bool = False, notes: Sequence[str] = ()) -> JsonObject:
    if isinstance(value, Game):
        return _game_json(value, latex, notes)
    return {"value": value, "status": Status.EXACT} | _noted(notes)


def _noted(notes: Sequence[str]) -> JsonObject:
    return {"notes": list(dict.fromkeys(notes))} if notes else {}


def _form(write: Callable[[], str], notes: list[str]) -> str | None:
    """A form that is too long to write must not cost the rest of the answer."""
    try:
        return write()
    except LimitError as error:
        notes.append(f"The canonical form was left out. {error}")
        return None


@report.register
def _game(game: Game, full: bool = False, quick: bool = False, notes: Sequence[str] = ()) -> Report:
    if quick:
        return [Note(repr(game))]
    pairs = [
        ("Outcome", outcome_text(game.outcome)),
        ("Stops", ", ".join(exact_text(stop, full) for stop in game.stops)),
        ("Mean", exact_text(game.mean, full)),
        ("Temperature", exact_text(game.temperature, full)),
        ("Birthday", exact_text(game.birthday, full)),
    ]
    remarks = list(notes)
    title = _form(lambda: answer_text(game, full), remarks) or abridged(game, _LONGEST_VALUE)
    return [Facts(title, pairs), *(Note(f"Note: {note}") for note in remarks)]


@as_json.register
def _game_json(game: Game, latex: bool = False, notes: Sequence[str] = ()) -> JsonObject:
    remarks = list(notes)
    return {
        "value": _form(game.__str__, remarks),
        **({"latex": _form(game.latex, remarks)} if latex else {}),
        **fields_json(game, "outcome", "stops", "mean", "temperature"),
        "birthday": data_json(game.birthday),
        "status": game.status,
        **_noted(remarks),
    }


@report.register
def _thermograph(graph: Thermograph) -> Report:
    stops = f"{exact_text(graph.left(0))}, {exact_text(graph.right(0))}"
    return [figure("thermograph", "The thermograph.", graph, quick=True), Facts("", [("Stops", stops)])]


@report.register
def _position(position: Position, winners: WinningMoves | None = None) -> Report:
    """Without its `winners`, a position is not solved."""
    if winners is None:
        return [Note(repr(position))]
    pairs = [
        ("Value", _large_nimber(position) or repr(position.value)),
        ("Outcome", f"{position.outcome}: {_OUTCOMES[position.outcome]}"),
    ]
    terms = position.terms
    for side, moves in winners.items():
        names = [f"{move} in term {move.term + 1}, {terms[move.term]}" if terms[1:] else str(move) for move in moves]
        if all(" " not in name for name in names):
            names = ["  ".join(names[start : start + 8]) for start in range(0, len(names), 8)]
        label = f"{side.title()} wins by"
        pairs += [("" if i else label, name) for i, name in enumerate(names or ["no first move"])]
    return [Facts(repr(position), [*pairs, ("Status", position.status)])]


@as_json.register
def _position_json(position: Position, winners: WinningMoves) -> JsonObject:
    notes: list[str] = []
    return {
        "value": _large_nimber(position) or _form(position.value.__str__, notes),
        "outcome": position.outcome,
        "terms": list(map(repr, position.terms)),
        **{side: [{"term": move.term, "move": str(move)} for move in moves] for side, moves in winners.items()},
        "status": position.status,
        **_noted(notes),
    }


def _large_nimber(position: Position) -> str | None:
    """Written directly, since a Nim heap may be too large for a `Game`."""
    star = position.nim_value or 0
    return "*" + in_full(star) if star > 1 else None


@report.register
def _sequence(sequence: NimSequence, last: int | None = None) -> Report:
    end, computed = _natural_end(sequence), len(sequence.values) - 1
    values = _listed(sequence, min(end, _MOST_HEAPS - 1) if last is None else last)
    # Rows that are whole periods long make the repeat show as columns.
    width = 20 // sequence.period * sequence.period if sequence.period and sequence.period <= 20 else 20
    digits, margin = len(str(max(values))), len(str(len(values) - 1))
    rows = [
        (f"{start:>{margin}}:", " ".join(f"{value:>{digits}}" for value in values[start : start + width]))
        for start in range(0, len(values), width)
    ]
    more = advised("...", " (--heaps N lists more)") if last is None and len(values) <= end else ""
    if sequence.period is None:
        period = f"none proved by the heaps up to {computed:,}"
    else:
        period = f"{sequence.period:,} from heap {sequence.preperiod:,}, proved by the heaps up to {computed:,}"
    return [
        Table(f"Nim values of {sequence.name}", ["From heap", "Values"], rows, bare=True, footer=more),
        Facts("", [("Period", period), ("Status", sequence.status)]),
    ]


@as_json.register
def _sequence_json(sequence: NimSequence, last: int | None = None) -> JsonObject:
    return {
        "game": sequence.name,
        "values": _listed(sequence, _natural_end(sequence) if last is None else last),
        **fields_json(sequence, "period", "preperiod"),
        "computed_to": len(sequence.values) - 1,
        "status": sequence.status,
    }


def _natural_end(sequence: NimSequence) -> int:
    """The last heap of the second period, or else the last one known."""
    return (sequence.preperiod or 0) + 2 * sequence.period - 1 if sequence.period else len(sequence.values) - 1


def _listed(sequence: NimSequence, last: int) -> list[int]:
    return [sequence[heap] for heap in range(last + 1)]
