"""The best move at each value of two parameters."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from parlour.base.errors import InputError, LimitError
from parlour.base.progress import Progress
from parlour.rules.brief import brief
from parlour.rules.exploration import explore
from parlour.rules.games import settled
from parlour.rules.positions import Position
from parlour.rules.recorder import in_order
from parlour.show.pictures.canvas import GREY, INK, PALE, canvas
from parlour.show.pictures.files import Picture
from parlour.show.pictures.labels import move_label, wrapped
from parlour.show.pictures.map_cells import (
    DEPENDS,
    ENDED,
    NO_CHOICE,
    Cell,
    Choice,
    Positions,
    read_axes,
    require_parameters,
    slice_of,
)
from parlour.show.pictures.scales import colours, name_ticks, thinned
from parlour.solver.cursor import Cursor
from parlour.solver.solving import first_cursor
from parlour.solver.symbolic import has_symbol

MOST_SQUARES = 4_000_000
MOST_NAMED = 16
"""With no more rows and columns than this, short moves are written in the cells."""
SIDE = 330
"""About how long the map's side is, in points."""
_GREYS = {NO_CHOICE: "#bbbbbb", DEPENDS: GREY, ENDED: PALE}


def draw_unsolved_map(
    position: Position, axes: Any, at: Mapping[str, Any], max_states: int, progress: Progress
) -> Picture:
    """A map needs no exact value of the start, which in a large game is most of the work."""
    graph = explore(settled(position), max_states, progress)
    if graph.hidden or graph.simultaneous or has_symbol(graph):
        raise InputError("A map is for games without `sees`, `together` or a symbol. Draw this one without --map.")
    require_parameters([game for game, _ in graph.tables], [*read_axes(axes), *at])
    return draw_map(first_cursor(graph, max_states, progress), graph.positions, axes, at, progress)


def draw_map(start: Cursor, solved: Positions, axes: Any, at: Mapping[str, Any] | None, progress: Progress) -> Picture:
    across, up = read_axes(axes)
    if not isinstance(at, Mapping | None):
        raise InputError("`at` maps the other parameters to their values, as in at={'you': 20}.")
    game, fixed, cells, complete = slice_of(start, solved, (across, up), at or {}, progress)
    columns, rows = (_steps(values) for values in zip(*cells))
    if len(columns) * len(rows) > MOST_SQUARES:
        raise LimitError(f"A map of {len(columns):,} by {len(rows):,} cells is too large to draw.")
    placed = {(columns[x], rows[y]): cell for (x, y), cell in cells.items()}
    counts = Counter(map(_kind, cells.values()))
    moves = in_order({kind for kind in counts if not isinstance(kind, str)})
    fills: dict[Any, Any] = dict(zip(moves, colours(len(moves)))) | {k: c for k, c in _GREYS.items() if k in counts}
    held = ", ".join(f"{name}={brief(value)}" for name, value in fixed.items())
    title = f"Best moves in {game.__name__}" + (f", with {held}" if held else "")
    with canvas(7.2, 5.4) as figure:
        plot = figure.add_subplot(xlabel=across, ylabel=up, title=wrapped(title, 60))
        _paint(plot, placed, fills, len(columns), len(rows))
        name_ticks(plot.xaxis, list(columns))
        name_ticks(plot.yaxis, list(rows))
        players = len({player for player, _ in moves}) > 1
        listed = [*thinned(moves), *(kind for kind in _GREYS if kind in counts)]
        keys: list[Any] = [Patch(fc=fills[k], label=f"{_name(k, players)} ({counts[k]:,})") for k in listed]
        if len(cells) < len(columns) * len(rows):
            keys.append(Patch(fc="white", ec=GREY, label="not reached" if complete else "not reached early on"))
        keys += _mark_ties(plot, placed, max(len(columns), len(rows)))
        _write_moves(plot, placed, fills, max(len(columns), len(rows)))
        heading = f"{len(thinned(moves))} of {len(moves):,} moves" if thinned(moves) != moves else None
        plot.legend(keys, [key.get_label() for key in keys], title=heading, loc="upper left", bbox_to_anchor=(1.01, 1))
    return Picture(figure, title)


def _steps(values: Iterable[Any]) -> dict[Any, int]:
    """Each value's place on an axis. Whole numbers keep their gaps, unless that would leave the map mostly empty."""
    found = in_order(set(values))
    if all(type(value) is int for value in found) and found[-1] - found[0] < 3 * len(found):
        found = list(range(found[0], found[-1] + 1))
    return {value: place for place, value in enumerate(found)}


def _kind(cell: Cell) -> Any:
    return (cell.player, cell.best[0]) if isinstance(cell, Choice) else cell


def _name(kind: Any, players: bool) -> str:
    return kind if isinstance(kind, str) else f"player {kind[0]}: " * players + move_label(kind[1])


def _paint(plot: Axes, placed: Mapping[tuple[int, int], Cell], fills: Mapping[Any, Any], wide: int, high: int) -> None:
    shades = {kind: to_rgb(fill) for kind, fill in fills.items()}
    image = np.ones((high, wide, 3))
    for (x, y), cell in placed.items():
        image[y, x] = shades[_kind(cell)]
    plot.imshow(image, origin="lower", aspect="auto", interpolation="none")
    if max(wide, high) <= 60:
        plot.vlines(np.arange(1, wide) - 0.5, -0.5, high - 0.5, colors="white", linewidths=0.5)
        plot.hlines(np.arange(1, high) - 0.5, -0.5, wide - 0.5, colors="white", linewidths=0.5)


def _mark_ties(plot: Axes, placed: Mapping[tuple[int, int], Cell], longest: int) -> list[Line2D]:
    ties = [place for place, cell in placed.items() if isinstance(cell, Choice) and len(cell.best) > 1]
    if not ties:
        return []
    corner = 0.32 * (longest <= MOST_NAMED)
    style: dict[str, Any] = {"ls": "", "marker": "o", "mfc": "white", "mec": INK, "mew": 0.5}
    x, y = np.array(ties).T + corner
    plot.plot(x, y, ms=min(4.5, 0.6 * SIDE / longest), rasterized=len(ties) > 2000, **style)
    return [Line2D([], [], label=f"a tie; coloured as the\nmove played ({len(ties):,})", **style)]


def _compact(move: Any) -> str:
    return ",".join(map(move_label, move)) if isinstance(move, tuple) else move_label(move)


def _write_moves(plot: Axes, placed: Mapping[tuple[int, int], Cell], fills: Mapping[Any, Any], longest: int) -> None:
    if longest > MOST_NAMED:
        return
    room = int(SIDE / longest / 5.5)
    for (x, y), cell in placed.items():
        if isinstance(cell, Choice):
            names = [_compact(move) for move in cell.best]
            text = next((text for text in (" ".join(names), names[0]) if len(text) <= room), "")
            dark = np.dot(to_rgb(fills[_kind(cell)]), (0.3, 0.6, 0.1)) < 0.5
            plot.text(x, y, text, size=7.5, ha="center", va="center", color="white" if dark else INK)
