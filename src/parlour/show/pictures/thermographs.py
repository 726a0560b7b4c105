"""Thermographs, drawn as the field draws them: temperature upwards, and positive values to the left."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from parlour.base.errors import InputError, LimitError
from parlour.cgt.boards.plays import Board
from parlour.cgt.games import Game, as_game
from parlour.cgt.thermographs import Thermograph, thermograph
from parlour.cgt.writing import abridged
from parlour.rules.brief import brief
from parlour.show.pictures import Picture, drawers
from parlour.show.pictures.canvas import GREY, PALETTE, canvas, plain
from parlour.show.pictures.labels import exact_label
from parlour.show.pictures.scales import Scale

MOST_THERMOGRAPHS = 12
_LONGEST_NAME = 48
_WIDTH, _HEIGHT = 420, 270
_COLOURS = PALETTE[:6]  # yellow is too faint for a line


@drawers.register
def draw_thermographs(result: Game | Thermograph | Board | list | tuple | Mapping) -> Picture:  # type: ignore[type-arg]
    """A game, a thermograph, a board's components, or a list of games, or a mapping from names to games."""
    named = _named(result)
    graphs = [graph for _, graph in named]
    values, heights = _scales(graphs)
    with canvas(_WIDTH / 72, _HEIGHT / 72, constrained=False) as figure:
        axes = figure.add_axes((0, 0, 1, 1), xlim=(1, 0), ylim=(0, 1), xlabel="Value", ylabel="Temperature")
        axes.axhline(heights(Fraction(0)), color=GREY, lw=0.6)
        lines = [_draw_one(axes, graph, place, len(graphs), values, heights) for place, graph in enumerate(graphs)]
        corners = [point for graph in graphs for point in graph.left_points + graph.right_points if point[1] > 0]
        stops = [stop for graph in graphs for stop in (graph.left(0), graph.right(0))]
        axes.set_xticks(*values.ticks([*(graph.mean for graph in graphs), *stops, *(x for x, _ in corners)]))
        levels = [*(graph.temperature for graph in graphs), Fraction(0), *(t for _, t in corners), Fraction(-1)]
        axes.set_yticks(*heights.ticks(levels, upright=True))
        captions = [_caption(name, graph) for name, graph in named]
        legend = axes.legend(lines, [""] * len(lines), loc="upper left", bbox_to_anchor=(0, -0.14), handlelength=2.6)
        for text, caption in zip(legend.get_texts(), captions):  # `legend` may drop a name that starts with _
            text.set_text(caption)
    return Picture(figure, f"Thermograph{'s' * (len(named) > 1)}. {'; '.join(captions)}")


def _named(result: object) -> list[tuple[str, Thermograph]]:
    if isinstance(result, Board):
        result = list(dict.fromkeys(result.components))
    things = result if isinstance(result, list | tuple | Mapping) else [result]
    if not things:
        raise InputError("There is no game to draw.")
    if len(things) > MOST_THERMOGRAPHS:
        raise LimitError(f"One plot holds at most {MOST_THERMOGRAPHS} thermographs, not {len(things):,}.")
    read = [_read(thing) for thing in (things.values() if isinstance(things, Mapping) else things)]
    if isinstance(things, Mapping):
        names = [key if isinstance(key, str) else brief(key) for key in things]
    else:
        names = [abridged(thing, _LONGEST_NAME) if isinstance(thing, Game) else "" for thing in read]
    return [(name, thing if isinstance(thing, Thermograph) else thermograph(thing)) for name, thing in zip(names, read)]


def _read(thing: object) -> Game | Thermograph:
    try:
        return thing if isinstance(thing, Thermograph) else as_game(thing)
    except InputError as error:
        raise InputError(f"A list or mapping is drawn as thermographs, so it must hold cgt games. {error}") from None


def _scales(graphs: list[Thermograph]) -> tuple[Scale, Scale]:
    """Both axes have one unit, so that walls slope at 45 degrees, unless the values lie too far apart."""
    hottest = max(Fraction(0), *(graph.temperature for graph in graphs))
    top = hottest + max(Fraction(1, 2), (hottest + 1) * 3 / 10)
    high, low = max(graph.left(-1) for graph in graphs), min(graph.right(-1) for graph in graphs)
    middle, half = (high + low) / 2, max((high - low) * 11 / 10, (top + 1) * _WIDTH / _HEIGHT) / 2
    return Scale(middle - half, middle + half, _WIDTH), Scale(Fraction(-1), top, _HEIGHT)


def _draw_one(axes: Axes, graph: Thermograph, place: int, count: int, values: Scale, heights: Scale) -> Line2D:
    """Later ones are thinner and their masts shorter, so that walls and masts that coincide can all be seen."""
    colour, later = _COLOURS[place % len(_COLOURS)], place / count
    width = 2 if count == 1 else 3 - 2 * later
    style: dict[str, Any] = {"color": colour, "lw": width, "ls": "-" if place < len(_COLOURS) else "--"}
    outline = [(values(x), heights(t)) for x, t in (*graph.left_points, *reversed(graph.right_points))]
    mast, foot, tip = values(graph.mean), heights(graph.temperature), 0.97 - 0.15 * later
    axes.fill(*zip(*outline), color=colour, alpha=0.08, lw=0)
    (line,) = axes.plot(*zip(*outline), **style)
    axes.plot([mast, mast], [foot, tip], **style)
    axes.plot([1, mast, mast], [foot, foot, 0], color=colour, lw=0.7, ls=":", zorder=1)
    axes.plot(mast, tip, "^", mast, foot, "o", color=colour, ms=3 + 1.5 * width, clip_on=False)
    return line


def _caption(name: str, graph: Thermograph) -> str:
    facts = f"mean {exact_label(graph.mean, 40)}, temperature {exact_label(graph.temperature, 40)}"
    return f"{plain(' '.join(name.split()), _LONGEST_NAME)}:  {facts}" if name else facts
