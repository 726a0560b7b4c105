"""A chart laid out again for a phone, with its text at the same size."""

import textwrap

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from parlour.show.pictures.canvas import FONT_SIZE, styled, text_size

WIDTH = 240
"""In points. With its margins the picture is then 340 pixels wide."""
LEAST_PLOT = 100
"""A plot with less room than this is better left wide."""
_TALLEST = 210
_NAME_WIDTH = 90
_GAP = 4


def narrow(figure: Figure) -> bool:
    """Change the figure to fit `WIDTH`. If the answer is False it does not fit, and is spoilt."""
    (plot,) = figure.axes
    with styled():
        shape = _free(figure, plot)
        _wrap_words(plot)
        keys = _take_legend(figure, plot)
        if not _shrink(figure, plot, shape) or not _fit_cells(plot):
            return False
        for axis in plot.xaxis, plot.yaxis:
            _thin_ticks(axis)
        _stack_below(figure, plot, keys)
        return bool(figure.get_tightbbox().width * 72 <= 1.05 * WIDTH)  # measured with hinting, which an SVG has not


def _free(figure: Figure, plot: Axes) -> tuple[float, float]:
    """Let the plot fill the figure, with all else outside, and give its size. A point is then a unit of display."""
    figure.set_layout_engine("none")
    figure.set_dpi(72)
    width, height = plot.get_position().size * figure.get_size_inches() * 72
    plot.set_position((0, 0, 1, 1))
    if plot.texts and not plot.images:  # named bars, which need their height, and room for their numbers
        plot.set_xlim(right=plot.get_xlim()[1] * 1.35)
        names = [_wrapped(name.get_text(), _NAME_WIDTH, 9) for name in plot.get_yticklabels()]
        plot.set_yticks(plot.get_yticks(), names, size=9)
        return 0, len(names) * (8 + max(text_size(name, 9)[1] for name in names))
    keeps_shape = plot.get_aspect() != "auto" or plot.xaxis_inverted()  # a grid, or a thermograph's slopes
    return width * keeps_shape, height if keeps_shape else min(height, _TALLEST)


def _wrapped(text: str, room: float, size: float) -> str:
    """Each line broken, with as few breaks as will do."""
    lines = []
    for line in text.splitlines():
        letters, parts = len(line), [line]
        while letters > 1 and (widest := text_size("\n".join(parts), size)[0]) > room:
            letters = max(1, min(letters - 1, int(max(map(len, parts)) * room / widest) + 2))
            parts = textwrap.wrap(line, letters, break_on_hyphens=False)
        lines += parts
    return "\n".join(lines)


def _wrap(text: Text, room: float) -> None:
    size = min(float(text.get_fontsize()), FONT_SIZE)
    text.set(text=_wrapped(text.get_text(), room, size), size=size)


def _wrap_words(plot: Axes) -> None:
    """They are centred on the plot, which is narrower than the picture."""
    for text in plot.title, plot.xaxis.label, plot.yaxis.label:
        _wrap(text, 0.75 * WIDTH)


def _take_legend(figure: Figure, plot: Axes) -> tuple[list[Artist], list[str], str]:
    legend = plot.get_legend() or next(iter(figure.legends), None)
    if legend is None:
        return [], [], ""
    legend.remove()
    labels = [_wrapped(" ".join(text.get_text().split()), WIDTH - 40, 9) for text in legend.get_texts()]
    return list(filter(None, legend.legend_handles)), labels, legend.get_title().get_text()


def _shrink(figure: Figure, plot: Axes, shape: tuple[float, float]) -> bool:
    """`shape` has a width of 0 if the height stays as it is."""
    width = WIDTH - 40.0
    for _ in range(5):
        figure.set_size_inches(width / 72, (width * shape[1] / shape[0] if shape[0] else shape[1]) / 72)
        if (excess := _extent(plot).width - WIDTH) <= 0:
            return True
        if (width := width - excess - _GAP) < LEAST_PLOT:
            break
    return False


def _extent(plot: Axes) -> Bbox:
    return plot.get_tightbbox() or plot.bbox


def _fit_cells(plot: Axes) -> bool:
    """Words in a map's cells repeat its legend, so they may go. Without a legend they are the point."""
    if not plot.images:
        return True
    rows, columns = plot.images[0].get_size()
    boxes = [text.get_window_extent() for text in plot.texts if text.get_text()]
    if all(box.width < plot.bbox.width / columns - 1 and box.height < plot.bbox.height / rows for box in boxes):
        return True
    for text in list(plot.texts):
        text.remove()
    return not plot.child_axes


def _thin_ticks(axis: Axis) -> None:
    """Ticks come in order of importance, so one goes if its label would touch an earlier one."""
    low, high = sorted(axis.get_view_interval())
    kept: dict[float, tuple[str, Bbox]] = {}
    ticks = [(place, text) for place, text in zip(axis.get_ticklocs(), axis.get_ticklabels()) if low <= place <= high]
    for place, text in ticks:
        if text.get_rotation() % 90:
            text.set(rotation=90, va="center")
        box = text.get_window_extent()
        box = box.padded(_GAP / 2 * (text.get_rotation() == 0), 0)
        if not any(box.overlaps(other) for _, other in kept.values()):
            kept[place] = text.get_text(), box
    if len(kept) < len(ticks):
        offset = axis.get_major_formatter().get_offset()
        axis.set_ticks(list(kept), [label for label, _ in kept.values()])
        axis.get_major_formatter().set_offset_string(offset)  # type: ignore[attr-defined]


def _stack_below(figure: Figure, plot: Axes, keys: tuple[list[Artist], list[str], str]) -> None:
    """The legend, and then the notes."""
    handles, labels, heading = keys
    extent = _extent(plot)
    left, bottom = extent.x0, extent.y0 - _GAP
    share = figure.transFigure.inverted().transform
    if labels:
        columns = 2 if max(text_size(label, 9)[0] for label in labels) < WIDTH / 2 - 40 else 1
        place = {"bbox_to_anchor": tuple(share((left, bottom))), "borderaxespad": 0, "columnspacing": 1}
        legend = figure.legend(
            handles, [""] * len(labels), title=heading or None, loc="upper left", ncols=columns, fontsize=9, **place
        )
        for text, label in zip(legend.get_texts(), labels):  # `legend` may drop a name that starts with _
            text.set_text(label)
        bottom = legend.get_window_extent().y0 - _GAP
    for note in figure.texts:
        _wrap(note, WIDTH - _GAP)
        note.set(position=share((left, bottom)))
