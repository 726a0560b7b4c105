"""Penney's game: races, best replies and openings, tables, and the games that count tricks or points."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from parlour.exact.digits import decimal
from parlour.exact.functions import RationalFunction
from parlour.penney.openings import Openings
from parlour.penney.patterns import Exact
from parlour.penney.race_results import Race, RaceTree
from parlour.penney.replies import Reply
from parlour.penney.scoring import ScoreGame
from parlour.penney.tables import RaceTable
from parlour.penney.tricks import CardGame, CardTable
from parlour.show.report import Facts, Note, Part, Report, Table, advised, as_json, figure, report
from parlour.show.terminal import columns
from parlour.show.values import Json, JsonObject, exact_text, fields_json, value_json, value_text

MOST_LISTED, MOST_LISTED_ON_PAGE = 10, 64
WIDEST_GRID = 16
LONGEST_IN_GRID = 7
MOST_BRANCHES = 500
QUICK_DRAWS, QUICK_NODES = 20, 30
READINGS = {"wild": "Green is wild", "restart": "Green is a restart", "itself": "Green is itself"}


def _pattern(pattern: str, full: bool = False) -> str:
    return pattern if full or len(pattern) <= 40 else f"{pattern[:10]}...{pattern[-10:]} ({len(pattern):,})"


def _odds(odds: Exact | None, full: bool = False) -> str:
    if odds is None:
        return "never beaten"
    if isinstance(odds, RationalFunction):
        return f"{odds} to 1"
    return f"{exact_text(odds.numerator, full)} to {exact_text(odds.denominator, full)}"


def _die(race: Race) -> str:
    return ", ".join(f"{face} = {exact_text(chance)}" for face, chance in zip(race.symbols, race.chances))


@report.register
def _race(
    race: Race, full: bool = False, title: str = "", draw: str = "draw", quick: bool = False, page: bool = False
) -> Report:
    numbers = [("Tie", race.tie)]
    if len(race.patterns) > 2:
        lead = "Tie of " if page else "  "
        numbers += [(lead + ", ".join(map(_pattern, tie.patterns)), tie.chance) for tie in race.ties]
    numbers += [(f"Expected {draw}s", race.length), ("Variance", race.variance)]
    parts: Report = [
        *_chances(race, title or f"Race with {_die(race)}", full, can_scroll=quick or page),
        Facts("", [*((name, value_text(number, full)) for name, number in numbers), ("Status", race.status)]),
        *(Note(note, attached=True) for note in race.notes),
    ]
    if race.finishes:
        parts.append(_finishes(race, full, draw, QUICK_DRAWS if quick else None))
    if race.overlaps and not (quick or page):
        parts.append(_overlaps(race, full))
    if race.tree:
        parts.append(figure("tree", "The reduced tree of the race.", race, quick=len(race.tree.nodes) <= QUICK_NODES))
        if not quick and not (page and len(race.tree.edges) > MOST_BRANCHES):
            parts.append(_branches(race.tree, full, page))
    return parts


def _chances(race: Race, title: str, full: bool, can_scroll: bool) -> Report:
    """A table, or a block for each pattern where that would be too wide."""
    headings, rows = ("Pattern", "Wins", "Odds", "Wait alone"), []
    for pattern, win, odds, wait in zip(race.patterns, race.wins, race.odds, race.waits):
        alone = "never" if wait is None else value_text(wait, full)
        rows.append((_pattern(pattern, full), value_text(win, full), _odds(odds, full), alone))
    if can_scroll or max(map(len, columns([headings, *rows], "  "))) <= 120:
        return [Table(title, headings, rows, caption="Chances")]
    return [Facts(title), *(Facts(pattern, list(zip(headings[1:], cells))) for pattern, *cells in rows)]


def _finishes(race: Race, full: bool, draw: str, most: int | None) -> Table:
    headings, rows = [draw.title(), *map(_pattern, race.patterns), *(["Tie"] if race.tie else []), "Any"], []
    for finish in race.finishes[:most]:
        chances = [*finish.wins, *([finish.tie] if race.tie else []), finish.chance]
        rows.append([str(finish.draw), *(exact_text(chance, full) for chance in chances)])
    more = len(race.finishes) - len(rows)
    return Table(f"Chance of finishing at each {draw}", headings, rows, omitted=more, footer=f"{draw}s" if more else "")


def _overlaps(race: Race, full: bool) -> Table:
    rows = []
    for first, second, lengths, number in race.overlaps:
        shown = lengths if full or len(lengths) <= 12 else (*lengths[:2], "...", lengths[-1])
        fits = ", ".join(map(str, shown)) or "none"
        rows.append((_pattern(first, full), _pattern(second, full), fits, exact_text(number, full)))
    return Table("Overlaps (each adds 1 over its chance)", ["End of", "Start of", "Lengths", "Number"], rows)


def _branches(tree: RaceTree, full: bool, page: bool) -> Table:
    names = [_pattern(node.drawn, full) or "start" for node in tree.nodes]
    rows, previous = [], None
    for source, target, face, chance, back in tree.edges:
        winners = [_pattern(winner, full) for winner in tree.nodes[target].winners]
        fate = f"{' and '.join(winners)} {'tie' if winners[1:] else 'wins'}" if winners else "back" if back else ""
        rows.append(("" if source == previous else names[source], face, exact_text(chance, full), names[target], fate))
        previous = source
    headings = ["From", "Draw", "Chance", "To", "Result" if page else ""]
    return Table("Reduced tree", headings, rows, caption="The branches of the tree", folded=True)


@as_json.register
def _race_json(race: Race) -> JsonObject:
    data: JsonObject = {
        "patterns": race.patterns,
        "chances": dict(zip(race.symbols, map(value_json, race.chances))),
        **fields_json(race, "wins", "odds", "tie", "length", "variance", "waits"),
        "ties": [fields_json(tie, "patterns", "chance") for tie in race.ties],
        **fields_json(race, "notes", "status"),
    }
    if race.finishes:
        data["finishes"] = [fields_json(finish, "draw", "wins", "tie", "chance") for finish in race.finishes]
    if race.tree:
        data["overlaps"] = [fields_json(overlap, "first", "second", "lengths", "number") for overlap in race.overlaps]
        data["tree"] = {
            "nodes": [fields_json(node, "drawn", "winners") for node in race.tree.nodes],
            "edges": [fields_json(edge, "source", "target", "symbol", "chance", "back") for edge in race.tree.edges],
        }
    return data


@dataclass(frozen=True)
class Roulette:
    """A race under each reading of green. `green` is the one that was asked for, if any."""

    readings: Mapping[str, Race]
    wheel: str
    green: str | None


@report.register
def _roulette(result: Roulette, full: bool = False) -> Report:
    parts: Report = []
    for green, race in result.readings.items():
        parts += _race(race, full, f"{READINGS[green]}, {result.wheel.title()} wheel ({_die(race)})", "spin")
    return parts


@as_json.register
def _roulette_json(result: Roulette) -> JsonObject:
    each = {name: {"green": name, "wheel": result.wheel} | _race_json(race) for name, race in result.readings.items()}
    return each[result.green] if result.green else {"green": None, "wheel": result.wheel, "readings": each}


def _listed(patterns: Sequence[str], page: bool = False, full: bool = False) -> str:
    most = MOST_LISTED_ON_PAGE if page else MOST_LISTED
    text = " ".join(_pattern(pattern, full or not page) for pattern in patterns[:most])
    return advised(f"{text} and {len(patterns) - most:,} more", " (--json lists all)") if patterns[most:] else text


def _win_facts(who: str, result: Reply | Openings, full: bool = False) -> list[tuple[str, str]]:
    wins, games = result.win.as_integer_ratio()
    odds = f"{exact_text(wins, full)} to {exact_text(games - wins, full)}"
    return [(f"{who} wins", value_text(result.win, full)), ("Odds", odds), ("Status", result.status)]


@report.register
def _reply(result: Reply, full: bool = False, page: bool = False) -> Report:
    best = "Best replies" if result.replies[1:] else "Best reply", _listed(result.replies, page, full)
    return [Facts(f"Against {_pattern(result.pattern, not page)}", [best, *_win_facts("Replier", result, full)])]


@as_json.register
def _reply_json(result: Reply) -> JsonObject:
    return fields_json(result, "pattern", "replies", "win", "status")


@report.register
def _openings(result: Openings) -> Report:
    pairs = [("Best", _listed(result.patterns)), ("Count", f"{len(result.patterns):,} of {result.examined:,}")]
    title = f"Openings of length {result.length}, each against its best reply"
    return [Facts(title, pairs + _win_facts("Opener", result))]


@as_json.register
def _openings_json(result: Openings) -> JsonObject:
    data: JsonObject = {"win": value_json(result.win), "count": len(result.patterns)}
    return data | fields_json(result, "examined", "status", "patterns")


@report.register
def _table(result: RaceTable, page: bool = False) -> Report:
    is_small = len(result.patterns) <= WIDEST_GRID
    replies = [
        [pattern, _listed(result.replies[pattern], page), value_text(1 - min(win for win in row if win is not None))]
        for pattern, row in zip(result.patterns, result.wins)
    ]
    mixture = [[pattern, value_text(weight)] for pattern, weight in result.mixture.items()]
    title = "An optimal mixture when both choose at once (naming the same pattern is a draw)"
    return [
        *_grid(result, page),
        figure("replies", "The graph of best replies.", result, quick=is_small),
        Table("Best replies", ["Against", "Reply", "Replier wins"], replies, folded=not is_small),
        _cycle(result, page),
        Table(title, ["Pattern", "Weight"], mixture, caption="An optimal mixture", bare=True),
        Note("It is the only optimum." if result.only_optimum else "It is not the only optimum.", attached=True),
    ]


def _grid(result: RaceTable, page: bool) -> Report:
    title = "Chance that the row appears before the column"
    if (size := len(result.patterns)) > WIDEST_GRID:
        too_wide = advised(f"The {size} by {size} table of chances is too wide to print", "; --json has it.")
        return [figure("odds", f"{title}.", result, view="odds") if page else Note(too_wide)]

    def rows(text: Callable[[Fraction], str]) -> list[list[str]]:
        pairs = zip(result.patterns, result.wins)
        return [[pattern, *("-" if win is None else text(win) for win in row)] for pattern, row in pairs]

    headings, caption = ["Pattern" if page else "", *result.patterns], "Chance that the row wins"
    if not (page and _any_long(win for row in result.wins for win in row if win is not None)):
        return [Table(title, headings, rows(exact_text), caption=caption)]
    return [
        Table(title, headings, rows(partial(decimal, places=3)), caption=caption, footer="Rounded to three digits."),
        Table("", headings, rows(exact_text), caption="The exact fractions", folded=True),
    ]


def _any_long(numbers: Iterable[Fraction]) -> bool:
    """Whether a table of these would be too wide to read on a phone."""
    return any(len(exact_text(number)) > LONGEST_IN_GRID for number in numbers)


def _cycle(result: RaceTable, page: bool) -> Part:
    cycle = [*result.cycle, *result.cycle[:1]]
    if page:
        return Facts("", [("Cycle of best replies", " → ".join(cycle) or "none"), ("Status", result.status)])
    if not cycle:
        return Note("There is no cycle of best replies in which each pattern loses to the next.")
    return Table("A cycle: each loses to the next, a best reply", (), [[" -> ".join(cycle)]])


@as_json.register
def _table_json(result: RaceTable) -> JsonObject:
    return fields_json(result, "patterns", "wins", "replies", "cycle", "mixture", "only_optimum", "status")


def _outcomes(game: CardGame | ScoreGame, counted: str, full: bool = False) -> list[tuple[str, str]]:
    numbers = [
        *((f"{pattern} wins", chance) for pattern, chance in zip(game.patterns, game.wins)),
        ("Tie", game.tie),
        *((f"Expected {counted} of {pattern}", mean) for pattern, mean in zip(game.patterns, game.expected)),
    ]
    return [(name, value_text(number, full)) for name, number in numbers]


def _distribution(heading: str, chances: Mapping[int, Exact]) -> Table:
    return Table("", [heading, "Chance"], [(str(count), value_text(chance)) for count, chance in chances.items()])


def _deck(game: CardGame | CardTable) -> str:
    deck = ", ".join(f"{count:,} {colour}" for colour, count in game.deck.items())
    return f"A deck of {deck}. {'The first trick' if game.first_trick else 'Most tricks'} wins."


@report.register
def _cards(game: CardGame, distribution: bool = False, full: bool = False, page: bool = False) -> Report:
    total = "Expected tricks in all", value_text(game.expected_total, full)
    if page:
        # A whole deck gives long fractions, so the table rounds them and each has a line of its own below.
        rounded = _any_long([*game.wins, *game.expected])
        text: Callable[[Fraction], str] = partial(decimal, places=4) if rounded else exact_text
        rows = [
            [_pattern(own), text(win), text(mean)] for own, win, mean in zip(game.patterns, game.wins, game.expected)
        ]
        footer = "Rounded to four digits." if rounded else ""
        table = Table("Chances", ["Pattern", "Wins", "Expected tricks"], rows, footer=footer)
        return [table, Facts("Exactly", [*_outcomes(game, "tricks", full), total, ("Status", game.status)])]
    parts: Report = [Facts(_deck(game)), Facts("", [*_outcomes(game, "tricks", full), total])]
    if distribution:
        rows = [[str(i), str(j), value_text(chance)] for (i, j), chance in game.tricks.items()]
        parts += [_distribution("Tricks", game.totals), Table("", [*game.patterns, "Chance"], rows)]
    return parts


@as_json.register
def _cards_json(game: CardGame) -> JsonObject:
    return {
        **fields_json(game, "patterns", "wins", "tie", "expected", "status", "deck", "first_trick", "expected_total"),
        "totals": [{"tricks": total, "chance": value_json(chance)} for total, chance in game.totals.items()],
        "tricks": [{"tricks": pair, "chance": value_json(chance)} for pair, chance in game.tricks.items()],
    }


@report.register
def _card_table(table: CardTable) -> Report:
    parts: Report = [Note(_deck(table))]
    for title, chances in ("The row beats the column:", table.wins), ("They tie:", table.ties):
        rows = [[a, *("-" if a == b else decimal(chances[a, b], 4) for b in table.patterns)] for a in table.patterns]
        parts += [Facts(title), Table("", ["", *table.patterns], rows)]
    return parts


@as_json.register
def _card_table_json(table: CardTable) -> JsonObject:
    def grid(chances: Mapping[tuple[str, str], Fraction]) -> Json:
        return [[None if a == b else value_json(chances[a, b]) for b in table.patterns] for a in table.patterns]

    grids = {"wins": grid(table.wins), "tie": grid(table.ties)}
    return fields_json(table, "patterns") | grids | fields_json(table, "deck", "first_trick", "status")


@report.register
def _score(game: ScoreGame, distribution: bool = False) -> Report:
    facts = Facts("", _outcomes(game, "score"))
    return [facts, _distribution(f"Lead of {game.patterns[0]}", game.leads)] if distribution else [facts]


@as_json.register
def _score_json(game: ScoreGame, distribution: bool = False) -> JsonObject:
    result = fields_json(game, "patterns", "wins", "tie", "expected", "status", "flips")
    if distribution:
        result["leads"] = [{"lead": lead, "chance": value_json(chance)} for lead, chance in game.leads.items()]
    return result
