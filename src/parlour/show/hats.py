"""The hat game: strategies, searches, proofs and bounds."""

from fractions import Fraction

from parlour.base.errors import InputError, LimitError
from parlour.base.results import Status
from parlour.exact.functions import RationalFunction
from parlour.hats.bounds import Bound
from parlour.hats.proofs import Proof
from parlour.hats.rates import FAIR
from parlour.hats.searches import Search
from parlour.hats.shared import SharedOptima
from parlour.hats.strategies import Strategy, table_text
from parlour.show.report import Facts, Figure, Note, Report, Table, advised, as_json, figure, report
from parlour.show.values import JsonObject, counted, exact_text, fields_json, value_json, value_text

LISTED_HEIGHT = 12
"""Hits and choices are given up to this height."""
READABLE_HEIGHT = 7
QUICKLY_DRAWN, TALLEST_DRAWN = 5, 10
_LONGEST_TABLE = 1024
_WINS = "The pairs of towers on which the players win."


@report.register
def _strategy(
    own: Strategy,
    partner: Strategy | None = None,
    p: Fraction | RationalFunction = FAIR,
    full: bool = False,
    quick: bool = False,
    page: bool = False,
) -> Report:
    if quick and own.height > LISTED_HEIGHT:
        return [Note(repr(own))]
    rate, bias = value_text(own.rate(partner, p), full), None if isinstance(p, RationalFunction) else p
    pairs = [("Height", f"{own.height:,}")]
    if own.height <= (LISTED_HEIGHT if full else READABLE_HEIGHT) and (table := table_text(own.choices)) != str(own):
        pairs.append(("Choices", table))
    if partner:
        pairs.append(("Partner", _expression(partner, full)))
    if own.height <= LISTED_HEIGHT:
        pairs.append(("Hits", f"{own.hits(partner):,} of {4**own.height:,}"))
    pairs.append(("Rate", rate if bias in (FAIR, None) else f"{rate}, at p = {exact_text(p, full=True)}"))
    about = f"{_WINS} Its rate is for fair hats." if bias is None else _WINS
    parts: Report = [
        Facts(_expression(own, full), [*pairs, ("Status", Status.EXACT)]),
        figure("wins", about, own, quick=own.height <= QUICKLY_DRAWN, partner=partner, p=bias),
    ]
    if page and bias != FAIR and own.height <= LISTED_HEIGHT:
        parts.insert(1, _weighting(own, p))
    return [*parts, _choices(own, partner)] if page and own.height <= READABLE_HEIGHT else parts


def _weighting(own: Strategy, p: Fraction | RationalFunction) -> Note:
    return Note(
        f"Hits counts every pair of towers once, so hits out of {4**own.height:,} is the rate only for fair hats. "
        f"The rate weighs each pair by its chance, in which a white hat counts {exact_text(p)} "
        f"and a black one {exact_text(1 - p)}."
    )


def _expression(strategy: Strategy, full: bool) -> str:
    text = str(strategy)
    return text if full or len(text) <= 300 else f"{text[:100]}... ({len(text):,} characters)"


def _choices(own: Strategy, partner: Strategy | None) -> Table:
    players, rows = [own, partner] if partner else [own], []
    for tower in range(2**own.height):
        colours = "".join("W" if tower >> hat & 1 else "B" for hat in range(own.height)) or "none"
        rows.append([str(tower), colours, *(exact_text(player(tower)) for player in players)])
    headings = ["Tower seen", "Hats, from hat 0", "Hat named", "By the partner"][: 2 + len(players)]
    return Table("The choice for each tower", headings, rows, folded=own.height > 3)


@as_json.register
def _strategy_json(own: Strategy, partner: Strategy | None = None, p: Fraction | RationalFunction = FAIR) -> JsonObject:
    data: JsonObject = {"expression": str(own), "height": own.height, "p": value_json(p)}
    if partner:
        data["partner"] = str(partner)
    data |= {"rate": value_json(own.rate(partner, p)), "status": Status.EXACT}
    if own.height <= LISTED_HEIGHT:
        data |= {"hits": own.hits(partner), "choices": list(own.choices)}
    return data


def answer_text(value: int | Fraction | RationalFunction, full: bool = False) -> str:
    """The calculator's answer to a question."""
    return str(value) if isinstance(value, bool) else value_text(value, full)


def answer_json(value: int | Fraction | RationalFunction) -> JsonObject:
    """Counts and positions are integers, unless a reader of JSON would round them."""
    written = value if isinstance(value, int) and abs(value) <= 2**53 else value_json(value)
    return {"value": written, "status": Status.EXACT}


def check_drawable(height: int, players: int = 2) -> None:
    """Refuse a grid of wins that cannot be drawn. Commands ask before they search."""
    if players != 2:
        raise InputError(f"A grid of wins is drawn for two players, not {players:,}.")
    if height > TALLEST_DRAWN:
        raise LimitError(f"A grid of wins is drawn up to height {TALLEST_DRAWN}, not {height:,}.")


def _wins(pair: Search | Proof) -> Figure:
    return figure("wins", _WINS, pair, quick=pair.height <= QUICKLY_DRAWN)


@report.register
def _search(found: Search) -> Report:
    bias = "" if found.p == FAIR else f", each white with chance {exact_text(found.p)}"
    pairs = [
        ("Rate", value_text(found.rate)),
        ("Hits", f"{found.hits} of {2 ** (found.height * found.players)}"),
        ("Status", f"{found.status}: the best of {counted(found.restarts, 'restart')} from seed {found.seed}"),
    ]
    if (size := len(found.strategies[0].choices)) > _LONGEST_TABLE:
        pairs.append(("Tables", advised(f"{size:,} positions each", "; --json lists them")))
    elif found.shared:
        pairs.append(("Shared", str(found.strategies[0])))
    else:
        pairs += [(f"Player {seat}", str(strategy)) for seat, strategy in enumerate(found.strategies)]
    facts = Facts(f"{found.players} players with {counted(found.height, 'hat')}{bias}", pairs)
    return [facts, _wins(found)] if found.players == 2 else [facts]


@as_json.register
def _search_json(found: Search) -> JsonObject:
    tables = [list(strategy.choices) for strategy in found.strategies]
    data = fields_json(found, "height", "players", "shared", "p", "seed", "restarts", "hits", "rate", "status")
    return data | {"choices": tables[0], "strategies": tables}


@report.register
def _proof(proof: Proof, target: int | None = None, shared: SharedOptima | None = None) -> Report:
    rows = [
        ("Hits", f"{proof.hits} of {4**proof.height}"),
        ("Rate", value_text(proof.rate)),
        ("Status", f"{proof.status}: no pair has more than {proof.at_most} ({proof.nodes:,} nodes searched)"),
    ]
    if target is not None:
        rows.append(("Target", f"{target} is {'reached' if proof.hits >= target else 'out of reach'}"))
    if proof.checked:
        rows.append(("Checked", "a second, independent search agrees"))
    rows.append(("Strategy", str(proof.strategy)))
    rows.append(("Partner", "the same" if proof.reply is proof.strategy else str(proof.reply)))
    parts: Report = [Facts(f"The best pair of strategies of height {proof.height}", rows), _wins(proof)]
    if shared:
        parts.append(_classes(f"Shared strategies with {shared.hits} hits, the most", shared))
    return parts


@as_json.register
def _proof_json(proof: Proof, target: int | None = None, shared: SharedOptima | None = None) -> JsonObject:
    result = fields_json(proof, "height", "hits", "at_most", "rate", "status")
    result |= {"choices": proof.strategy.choices, "strategies": [proof.strategy.choices, proof.reply.choices]}
    result |= fields_json(proof, "nodes", "checked")
    if target is not None:
        result["reached"] = proof.hits >= target
    if shared:
        classes: list[JsonObject] = [{"choices": strategy.choices, "size": size} for strategy, size in shared.classes]
        result["shared"] = {"hits": shared.hits, "count": shared.count, "classes": classes}
    return result


@report.register
def _shared(optima: SharedOptima) -> Report:
    return [_classes(f"Shared strategies of height {optima.height} with {optima.hits} hits", optima)]


def _classes(title: str, optima: SharedOptima) -> Table:
    rows = [(str(strategy), f"stands for {size:,}") for strategy, size in optima.classes]
    return Table(f"{title}: {optima.count:,}. Up to symmetry:", (), rows)


@report.register
def _bound(found: Bound) -> Report:
    blocks = [" ".join(f"({a:0{found.dimension}b}, {b})" for a, b in block) for block in found.partition]
    pairs = [
        ("Bound", value_text(found.bound)),
        ("Status", f"{found.status}, over {found.examined:,} partitions that cover all up to symmetry"),
        *(("" if index else "Blocks", block) for index, block in enumerate(blocks)),
    ]
    return [Facts(f"H({found.dimension}), an upper bound for two players with fair hats, at any height", pairs)]


@as_json.register
def _bound_json(found: Bound) -> JsonObject:
    return fields_json(found, "dimension", "bound", "status", "partition", "examined")
