"""A game's graph with its values and best moves, cut to a readable size."""

from collections.abc import Callable, Hashable
from functools import cache
from heapq import heappop, heappush
from itertools import count
from typing import Any

from parlour.base.arguments import whole
from parlour.base.errors import LimitError
from parlour.base.progress import Progress
from parlour.rules.recorder import CHANCE, TOGETHER
from parlour.show.pictures.canvas import BLUE, GREY, INK, PALE
from parlour.show.pictures.files import Picture
from parlour.show.pictures.graphs import Edge, Node, draw_graph
from parlour.show.pictures.labels import counted, number_label, wrapped
from parlour.show.pictures.sites import Link, Site, Sites

NODES, MOST_NODES = 24, 300
MOST_LINKS = 12
"""From one node, unless the picture may be larger than usual."""
ARROWS_PER_NODE = 2
"""On average. A denser graph cannot be read, and is slow to lay out."""
DETOUR = 3
"""A move that is not best counts as so many steps from the start."""
TINTS = ("#d6eaf8", "#fdebc8", "#d2f0e4", "#f5dfec", "#faf6c4")


def draw_game(sites: Sites, title: str, reading: str, nodes: int | None, progress: Progress) -> Picture:
    """`reading` tells the reader what the numbers mean."""
    room = NODES if nodes is None else whole(nodes, "The number of nodes", 3)
    if room > MOST_NODES:
        raise LimitError(f"A graph is drawn with at most {MOST_NODES} nodes. Start from a later position to see more.")
    start, site = sites.start, cache(sites)
    shown, opened = _choose(start, site, room, progress)
    boxes: dict[Any, Node] = {key: _node(site(key), key in opened) for key in shown}
    edges = []
    for key, (kept, left_out) in opened.items():
        edges += [_edge(key, link) for link in kept]
        if left_out:
            boxes[key, "more"] = Node(_left_out(left_out), colour=GREY, dashed=True)
            edges.append(Edge(key, (key, "more"), dashed=True))
    cut = sum(bool(site(key).links) and key not in opened for key in shown)
    notes = _notes([site(key) for key in shown], reading, cut, sum(len(rest) for _, rest in opened.values()))
    return draw_graph(boxes, edges, title, notes)


def _choose(
    start: Hashable, site: Callable[[Any], Site], room: int, progress: Progress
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
                heappush(waiting, (distance + (DETOUR if detour else 1), next(order), link.target))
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


def _total(links: list[Link]) -> Any:
    return sum(link.chance for link in links if link.chance) or None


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


def _notes(sites: list[Site], reading: str, cut: int, left_out: int) -> str:
    links, owners = [link for site in sites for link in site.links], {site.owner for site in sites}
    key = {
        "Thick arrows are best moves.": any(link.best for link in links),
        "Ovals are chance.": CHANCE in owners,
        "Odds are in brackets.": any(link.chance for link in links),
        "Grey boxes end the game.": None in owners,
        '"next" is the value that an arrow points to.': any(link.step for link in links),
    }
    cuts = [f"play goes on from {counted(cut, 'dashed node')}"] * bool(cut)
    cuts += [f"{counted(left_out, 'arrow')} left out of wide forks"] * bool(left_out)
    lines = [reading, " ".join(note for note, needed in key.items() if needed)]
    lines.append(f"Cut to size: {'; '.join(cuts)}." if cuts else "This is the whole game.")
    return "\n".join(wrapped(line, 100, 4) for line in lines if line)
