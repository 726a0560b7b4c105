"""Reading a graph: edges, an adjacency mapping, a NetworkX graph, a name, or a tree of tinted vertices."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import combinations, pairwise, product
from math import prod

from parlour.base.errors import InputError, LimitError, pointing, suggest
from parlour.cgt.rulesets.sums import described

MOST_VERTICES = 1000

Edges = Iterable[tuple[int, int]]


def _cycle(n: int, first: int = 0) -> Edges:
    return [(first + i, first + (i + 1) % n) for i in range(n) if n > 1]


def _grid(rows: int, columns: int) -> Edges:
    across = [(v, v + 1) for v in range(rows * columns) if (v + 1) % columns]
    return across + [(v, v + columns) for v in range((rows - 1) * columns)]


def _petersen() -> Edges:
    return [*_cycle(5), *((v, v + 5) for v in range(5)), *((5 + v, 5 + (v + 2) % 5) for v in range(5))]


_FAMILIES: dict[str, tuple[str, Callable[[list[int]], int], Callable[..., Edges]]] = {
    "path": ("n", sum, lambda n: pairwise(range(n))),
    "cycle": ("n", sum, _cycle),
    "complete": ("n", sum, lambda n: combinations(range(n), 2)),
    "star": ("n", lambda sizes: sizes[0] + 1, lambda n: product([0], range(1, n + 1))),
    "wheel": ("n", lambda sizes: sizes[0] + 1, lambda n: [*product([0], range(1, n + 1)), *_cycle(n, 1)]),
    "grid": ("mn", prod, _grid),
    "bipartite": ("mn", sum, lambda m, n: product(range(m), range(m, m + n))),
    "petersen": ("", lambda sizes: 10, _petersen),
}
"""For each name: its parameters, its number of vertices, and its edges."""


class BitGraph:
    """Vertices are numbered in the order in which they are met, and sets of them are bit masks."""

    def __init__(self, graph: object) -> None:
        self.numbers: dict[Hashable, int] = {}
        self.neighbours: list[int] = []
        self.tinted = [0, 0]
        """The vertices that count as having a neighbour of Left's colour, and of Right's."""
        if isinstance(graph, str):
            self.read(graph)
        elif hasattr(graph, "nodes") and hasattr(graph, "edges"):
            nodes, edges = (part() if callable(part) else part for part in (graph.nodes, graph.edges))
            self.build(nodes, edges)
        elif isinstance(graph, Mapping) and all(isinstance(others, Iterable) for others in graph.values()):
            self.build(graph, ((vertex, other) for vertex, others in graph.items() for other in others))
        elif isinstance(graph, Iterable) and not isinstance(graph, Mapping):
            self.build([], graph)
        else:
            raise InputError('Give a graph as "0-1 1-2", "path(3)", a list of edges, or a mapping to neighbours.')

    def build(self, vertices: Iterable[object], edges: Iterable[object]) -> None:
        for vertex in vertices:
            self.number(vertex)
        for edge in edges:
            if not isinstance(edge, tuple | list | set | frozenset) or len(edge) != 2:
                raise InputError(f"An edge is a pair of vertices, not {described(edge)}.")
            one, other = map(self.number, edge)
            if one == other:
                raise InputError(f"The edge {described(edge)} joins a vertex to itself.")
            self.neighbours[one] |= 1 << other
            self.neighbours[other] |= 1 << one

    def number(self, vertex: object) -> int:
        try:
            number = self.numbers.setdefault(vertex, len(self.numbers))
        except TypeError:
            raise InputError(f"The vertex {described(vertex)} cannot be hashed.") from None
        if number == len(self.neighbours):
            _require_few(number + 1)
            self.neighbours.append(0)
        return number

    def read(self, text: str) -> None:
        if "." in text or re.fullmatch(r"[-LR();\s]+", text):
            self.read_tree(text)
        elif call := re.fullmatch(r"\s*(\w+)\s*\(([0-9,x\s]*)\)\s*|\s*(petersen)\s*", text):
            self.read_family(call[1] or call[3], re.findall("[0-9]+", call[2] or ""))
        elif stray := re.search(r"[^\w\s,-]|(?<!\w)-|-(?!\w)", text):
            raise pointing(text, stray.start(), 'Write edges as in "0-1 1-2", or name a graph as in "cycle(5)".')
        else:
            for walk in text.replace(",", " ").split():
                vertices = list(map(_label, walk.split("-")))
                self.build(vertices, pairwise(vertices))

    def read_family(self, name: str, words: list[str]) -> None:
        if name not in _FAMILIES:
            raise InputError(f"The named graphs are {', '.join(_FAMILIES)}.{suggest(name, _FAMILIES)}")
        parameters, count, edges = _FAMILIES[name]
        if len(words) != len(parameters):
            raise InputError(f"Write {name}({', '.join(parameters)}).")
        sizes = [int(word) if len(word) < 9 else MOST_VERTICES + 1 for word in words]
        _require_few(max([count(sizes), *sizes]))
        self.build(range(count(sizes)), edges(*sizes))

    def read_tree(self, text: str) -> None:
        """As in "L-.(-.;-R)": a dash is an edge, and brackets hold branches with semicolons between them."""
        forks: list[int] = []
        last, expected = None, ".LR"
        for place, character in enumerate(text):
            if character.isspace():
                continue
            if character not in expected or (character in ";)" and not forks):
                raise pointing(text, place, 'Write a tree of . L and R as in "L-.(-.;-R)".')
            if character in ".LR":
                vertex = len(self.numbers)
                self.build([vertex], [] if last is None else [(last, vertex)])
                if character != ".":
                    self.tinted["LR".index(character)] |= 1 << vertex
                last = vertex
            elif character == "(":
                forks.append(last or 0)
            elif character in ";)":
                last = forks[-1] if character == ";" else forks.pop()
            expected = {"-": ".LR", "(": "-", ";": "-", ")": ";)"}.get(character, "-(;)")
        if forks or ")" not in expected:
            raise pointing(text, len(text), "The tree is unfinished.")

    def mask(self, vertices: object) -> int:
        """Some of the vertices: one, a list, or text such as "0 3"."""
        if isinstance(vertices, str) and vertices not in self.numbers:
            vertices = map(_label, vertices.replace(",", " ").split())
        elif isinstance(vertices, str) or not isinstance(vertices, Iterable):
            vertices = [vertices]
        mask = 0
        for vertex in vertices:
            if vertex not in list(self.numbers):
                raise InputError(f"The graph has no vertex {described(vertex)}.")
            mask |= 1 << self.numbers[vertex]
        return mask


def _label(word: str) -> int | str:
    return int(word) if re.fullmatch("0|[1-9][0-9]{0,17}", word) else word


def _require_few(vertices: int) -> None:
    if vertices > MOST_VERTICES:
        raise LimitError(f"A graph may have at most {MOST_VERTICES:,} vertices.")
