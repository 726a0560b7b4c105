"""A solved game's graph with its values and best moves, cut to a readable size."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from parlour.base.errors import InputError, LimitError, whole
from parlour.base.progress import Progress, silent
from parlour.rules.recorder import CHANCE, LINK, TOGETHER
from parlour.show.pictures import Picture, drawers
from parlour.show.pictures.canvas import BLUE, GREY, INK, PALE, plain
from parlour.show.pictures.distributions import draw_distribution, draw_payoffs
from parlour.show.pictures.graphs import Edge, Node, draw_graph
from parlour.show.pictures.labels import move_label, number_label, position_label, wrapped
from parlour.show.pictures.maps import draw_map
from parlour.show.values import counted, label_text
from parlour.solver import HiddenSolution, LabelledSolution, MixedSolution, Solution, TurnBasedSolution
from parlour.solver.conditioning import ConditionedSolution
from parlour.solver.cursor import Cursor, StateCursor, as_key
from parlour.solver.hidden import Everything
from parlour.solver.intervals.solution import IntervalSolution
from parlour.solver.stationary import StationarySolution

NODES, MOST_NODES = 24, 300
MOST_LINKS = 12
"""From one node, unless the picture may be larger than usual."""
ARROWS_PER_NODE = 2
"""On average. A denser graph cannot be read, and is slow to lay out."""
DETOUR = 3
"""A move that is not best counts as so many steps from the start."""
TINTS = ("#d6eaf8", "#fdebc8", "#d2f0e4", "#f5dfec", "#faf6c4")
_ONWARD = "A node's last line is its value from there on."
_OWNERS = {"chance": CHANCE, "call": LINK, "together": TOGETHER}


class Link(NamedTuple):
    target: Hashable
    label: str
    chance: Fraction | None = None
    best: bool = False
    step: str = ""
    """What is collected on the way, as a formula in the next value."""


class Site(NamedTuple):
    text: str
    owner: int | None
    """A real player, `CHANCE`, `LINK` or `TOGETHER`. None where play ends."""
    links: Sequence[Link] = ()
    table: bool = False
    """Whether it stands for several draws."""


class _Place(NamedTuple):
    """Within a call, values are its own player 0's. `swapped` says whether that is the game's player 1."""

    cursor: Cursor
    swapped: bool = False


class _Ending(NamedTuple):
    """Endings are not shared between forks, which would draw long edges across the picture."""

    payoff: str
    source: _Place


class Sites:
    """Call it with `start`, or with the target of a link."""

    def __init__(self, solution: Solution) -> None:
        first = self._first = solution.cursor()
        self._at = cache(first.at_cuts)
        self._seats_change = isinstance(solution, StationarySolution) and solution.seats_change
        self._labelled = isinstance(solution, LabelledSolution)
        self.start = first if first.hidden else _Place(self._at(first.position))

    def __call__(self, place: Hashable) -> Site:
        if isinstance(place, _Ending):
            return Site(place.payoff + self._whose(place.source), None)
        if isinstance(place, Cursor):
            return history_site(place)
        assert isinstance(place, _Place)
        cursor = place.cursor
        name = [] if cursor.so_far else [position_label(cursor.position, self._first.position)]
        if cursor.kind == "call" and cursor.step(0).over:
            return Site("\n".join([*name, f"ends: {self._payoff(cursor.step(0))}{self._whose(place)}"]), None)
        owner = cursor.players[0] ^ place.swapped if cursor.kind == "move" else _OWNERS[cursor.kind]
        moving = [f"player {owner} moves"] if owner >= 0 else mixture_lines(cursor, place.swapped)
        lines = [*name, *moving] if cursor.table is None else [*name, "several draws"]
        if not self._labelled:
            lines.append(" to ".join(dict.fromkeys(map(number_label, cursor.interval))) + self._whose(place))
        return Site("\n".join(lines) or "chance", owner, self._links(place), cursor.table is not None)

    def _payoff(self, end: Cursor) -> str:
        return plain(label_text(end.value), 40) if self._labelled else number_label(end.interval[0])

    def _whose(self, place: _Place) -> str:
        return f" for player {place.swapped:d}" if self._seats_change else ""

    def _links(self, place: _Place) -> list[Link]:
        cursor, links = place.cursor, []
        best, chances = set(cursor.best), cursor.chances if cursor.kind == "chance" else None
        for index, label in enumerate(option_labels(cursor, place.swapped)):
            target, step = self._lead(place, cursor.step(index))
            links.append(Link(target, label, chances[index] if chances else None, index in best, step))
        return links

    def _lead(self, place: _Place, after: Cursor) -> tuple[Hashable, str]:
        """Where a step leads, and what it collects on the way."""
        assert isinstance(after, StateCursor)
        if after.over:
            return _Ending(self._payoff(after), place), ""
        if after.so_far:
            return _Place(after, place.swapped), ""
        return _Place(self._at(after.position), place.swapped ^ after.swapped), _step(after)


def option_labels(cursor: Cursor, swapped: bool = False) -> list[str]:
    """`swapped` says whether the cursor's player 0 is the picture's player 1."""
    if cursor.kind == "together":
        return [" & ".join(map(move_label, pair[:: -1 if swapped ^ cursor.swapped else 1])) for pair in cursor.options]
    if cursor.table is not None and _holds_changes(cursor):
        examples = map(cursor.table.draws, range(len(cursor.options)))
        return [move_label("e.g. " + " ".join(map(move_label, draws))) for draws in examples]
    return [""] if cursor.kind == "call" else list(map(move_label, cursor.options))


def _holds_changes(cursor: Cursor) -> bool:
    """A table of statements gives what it adds to each variable, or False for nothing, which no reader could follow."""
    tuples = (option for option in cursor.options if isinstance(option, tuple))
    return cursor.table is not None and any(part is False for option in tuples for part in option)


def mixture_lines(cursor: Cursor, swapped: bool = False) -> list[str]:
    lines = []
    for player in cursor.players:
        played = zip(cursor.moves(player), cursor.mixture(player))
        moves = ", ".join(f"{move_label(move)} {number_label(p)}" for move, p in played if p)
        lines.append(wrapped(f"player {player ^ swapped}: {moves}", 44, 2))
    return sorted(lines)


def _step(after: StateCursor) -> str:
    reward, scale = after.collected, after.scale
    onward = "next" if abs(scale) == 1 else f"{number_label(abs(scale))} * next"
    if any(reward) if isinstance(reward, tuple) else reward:
        return f"{number_label(reward)} {'-' if scale < 0 else '+'} {onward}"
    return "" if scale == 1 else f"-{onward}" if scale < 0 else onward


def history_site(cursor: Cursor) -> Site:
    value = number_label(cursor.interval[0])
    if cursor.over:
        return Site(value, None)
    steps = [(cursor.step(i), move_label(cursor.options[i]), p) for i, p in enumerate(cursor.chances)]
    if not cursor.players:
        return Site(value, CHANCE, [Link(*step) for step in steps])
    sees = "everything" if isinstance(cursor.sees, Everything) else move_label(as_key(cursor.sees), 40)
    links = [Link(target, label, p if 0 < p < 1 else None, p > 0) for target, label, p in steps]
    return Site(f"player {cursor.players[0]} sees {sees}\n{value}", cursor.players[0], links)


@drawers.register
def draw_solution(
    solution: TurnBasedSolution,
    *,
    nodes: int | None = None,
    map: Sequence[str] | None = None,
    at: Mapping[str, object] | None = None,
    progress: Progress = silent,
) -> Picture:
    """The graph, or with `map` the best move over two variables while `at` fixes the others."""
    if map is None and at:
        raise InputError("`at` fixes the other parameters of a map. Name its two axes with `map`.")
    if map is not None and nodes is not None:
        raise InputError("`nodes` is the size of a graph, and does not go with `map`.")
    if map is not None:
        return draw_map(solution.graph, solution.cursor(), map, at, solution.max_states, progress)
    return _draw_game(solution, _ONWARD, nodes, progress)


@drawers.register
def draw_labelled(solution: LabelledSolution, *, nodes: int | None = None, progress: Progress = silent) -> Picture:
    """The chance of each outcome, or with `nodes` the graph."""
    return draw_distribution(solution) if nodes is None else _draw_game(solution, "", nodes, progress)


@drawers.register
def draw_unwalked(solution: IntervalSolution | ConditionedSolution) -> Picture:
    """A game with `given`, with parts or that was cut off has no graph, but it may have a distribution."""
    return draw_payoffs(solution)


@drawers.register
def draw_mixed(solution: MixedSolution, *, nodes: int | None = None, progress: Progress = silent) -> Picture:
    reading = f"{_ONWARD} Where both players move at once, it lists the odds of each one's moves."
    return _draw_game(solution, reading, nodes, progress)


@drawers.register
def draw_hidden(solution: HiddenSolution, *, nodes: int | None = None, progress: Progress = silent) -> Picture:
    reading = (
        "A node's last line is the expected total, to an onlooker who sees everything. "
        "Nodes where a player sees the same are one decision."
    )
    return _draw_game(solution, reading, nodes, progress)


def _title(solution: Solution) -> str:
    if isinstance(solution, LabelledSolution):
        answer = counted(len(solution.distribution()), "outcome")
    else:
        ends = solution.interval if solution.value is None else [solution.value]
        answer = "Value " + " to ".join(dict.fromkeys(map(number_label, ends)))
    facts = f"{solution.status}, {counted(solution.states, 'position')}"
    return f"{wrapped(repr(solution.position))}\n{answer} ({facts})"


def _draw_game(solution: Solution, reading: str, nodes: int | None, progress: Progress) -> Picture:
    """`reading` tells the reader what the numbers mean."""
    room = NODES if nodes is None else whole(nodes, "The number of nodes", 3)
    if room > MOST_NODES:
        raise LimitError(f"A graph is drawn with at most {MOST_NODES} nodes. Start from a later position to see more.")
    if isinstance(solution, StationarySolution) and solution.position.settings.program.counted:
        reading += " A variable that is only added to is left out, and paid on the arrows."
    sites = Sites(solution)
    return draw_sites(sites.start, sites, room, _title(solution), reading, progress)


def draw_sites(
    start: Hashable,
    sites: Callable[[Hashable], Site],
    room: int,
    title: str,
    reading: str,
    progress: Progress,
    whole_game: bool = True,
) -> Picture:
    """At most `room` nodes. Unless it is the `whole_game`, there is little room, so decisions come before draws."""
    site = cache(sites)
    shown, opened = _choose(start, site, room, progress, decisions_first=not whole_game)
    boxes: dict[Hashable, Node] = {key: _node(site(key), key in opened) for key in shown}
    edges = []
    for key, (kept, left_out) in opened.items():
        edges += [_edge(key, link) for link in kept]
        if left_out:
            boxes[key, "more"] = Node(_left_out(left_out), colour=GREY, dashed=True)
            edges.append(Edge(key, (key, "more"), dashed=True))
    cut = sum(bool(site(key).links) and key not in opened for key in shown)
    dropped = sum(len(rest) for _, rest in opened.values())
    notes = _notes([site(key) for key in shown], reading, cut, dropped, whole_game)
    return draw_graph(boxes, edges, title, notes)


def _choose(
    start: Hashable, site: Callable[[Hashable], Site], room: int, progress: Progress, decisions_first: bool
) -> tuple[dict[Hashable, None], dict[Hashable, tuple[list[Link], list[Link]]]]:
    """Open the sites nearest to the start and to best play, while there is room for where they lead."""
    shown: dict[Hashable, None] = {start: None}
    opened = {}
    order = count(1)
    waiting, widest, spare = [(0, 0, start)], min(max(MOST_LINKS, room // 2), room - 1), room - 1
    arrows = ARROWS_PER_NODE * room
    while waiting:
        distance, _, key = heappop(waiting)
        progress("Drawing", len(shown), room)
        links = _joined(site(key))
        ranked = sorted(links, key=lambda link: (not link.best, -(link.chance or 0)))
        kept, left_out = (links, []) if len(links) <= widest else (ranked[: widest - 1], ranked[widest - 1 :])
        new = {link.target: link for link in kept if link.target not in shown}
        if len(new) + bool(left_out) <= spare and len(kept) <= arrows:
            arrows -= len(kept)
            spare -= len(new) + bool(left_out)
            opened[key] = kept, left_out
            for target, link in new.items():
                shown[target] = None
                detour = any(other.best for other in links) and not any(o.best and o.target == target for o in kept)
                later = decisions_first and site(target).owner == CHANCE
                heappush(waiting, (distance + (DETOUR if detour else 1) + later, next(order), link.target))
    return shown, opened


def _joined(site: Site) -> list[Link]:
    """One link for all the moves or outcomes that do the same thing."""
    groups: dict[Hashable, list[Link]] = {}
    for link in site.links:
        groups.setdefault((link.target, link.best, link.step), []).append(link)
    return [
        group[0]._replace(label=_listed([link.label for link in group]), chance=_total(group))
        for group in groups.values()
    ]


def _listed(labels: list[str]) -> str:
    labels = list(dict.fromkeys(labels))
    listed = labels if len(labels) <= 5 else [*labels[:3], f"and {len(labels) - 3:,} more"]
    return wrapped(", ".join(listed), 28, 6)


def _total(links: list[Link]) -> Fraction | None:
    return sum((link.chance for link in links if link.chance), Fraction(0)) or None


def _left_out(links: list[Link]) -> str:
    chance, best = _total(links), sum(link.best for link in links)
    return f"{len(links):,} more" + (f" ({number_label(chance)})" if chance else f", {best:,} as good" if best else "")


def _node(site: Site, opened: bool) -> Node:
    if site.owner is None:
        return Node(site.text, "box", PALE)
    fill = TINTS[site.owner % len(TINTS)] if site.owner >= 0 else TINTS[-1] if site.owner == TOGETHER else "white"
    return Node(site.text, "ellipse" if site.owner == CHANCE else "round", fill, INK, dashed=not opened)


def _edge(key: Hashable, link: Link) -> Edge:
    name = link.label if link.chance is None else f"{link.label} ({number_label(link.chance)})"
    label = "\n".join(filter(None, [name, link.step]))
    return Edge(key, link.target, label, BLUE if link.best else GREY, 2.4 if link.best else 1)


def _notes(sites: list[Site], reading: str, cut: int, left_out: int, whole_game: bool) -> str:
    links, owners = [link for site in sites for link in site.links], {site.owner for site in sites}
    key = {
        "Thick arrows are best moves.": any(link.best for link in links),
        "Ovals are chance.": CHANCE in owners,
        "Several draws have one arrow for each result.": any(site.table for site in sites),
        "Odds are in brackets.": any(link.chance for link in links),
        "Grey boxes end the game.": None in owners,
        '"next" is the value that an arrow points to.': any(link.step for link in links),
    }
    cuts = [f"play goes on from {counted(cut, 'dashed node')}"] if cut else []
    if left_out:
        cuts.append(f"{counted(left_out, 'arrow')} left out of wide forks")
    lines = [reading, " ".join(note for note, needed in key.items() if needed)]
    lines.append(f"Cut to size: {'; '.join(cuts)}." if cuts else "This is the whole game." * whole_game)
    return "\n".join(filter(None, lines))
