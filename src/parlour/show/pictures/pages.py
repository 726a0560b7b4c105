"""A picture as a page shows it: with the widths at which it can be read, and a second drawing for a phone."""

import math
import re
from typing import NamedTuple

from matplotlib.text import Text

from parlour.show.pictures import Picture
from parlour.show.pictures.graphs import GraphPicture
from parlour.show.pictures.narrowing import WIDTH, narrow

LEAST_LABEL = 11
"""In CSS pixels."""
PIXELS = 4 / 3
"""To a point."""


class Drawing(NamedTuple):
    """An SVG and its size in pixels. At the width `least`, its smallest label can just be read."""

    svg: str
    width: int
    height: int
    least: int


class Layouts(NamedTuple):
    whole: str
    """The SVG to save."""
    wide: Drawing
    narrow: Drawing | None = None
    start: tuple[float, float] | None = None
    """Where a graph's first node is, as shares of its width and height."""
    notes: str = ""
    """What was taken from under a graph, where one would have to pan to read it."""


def layouts(picture: Picture) -> Layouts:
    """This changes the picture's figure."""
    whole = picture.svg()
    if isinstance(picture, GraphPicture):
        for text in picture.margins:
            text.remove()
        return Layouts(whole, _measured(picture, picture.svg()), None, picture.start, picture.notes)
    wide = _measured(picture, whole)
    if wide.least > WIDTH * PIXELS and narrow(picture.figure):
        return Layouts(whole, wide, _measured(picture, picture.svg()))
    return Layouts(whole, wide)


def _measured(picture: Picture, svg: str) -> Drawing:
    box = re.search(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', svg)
    assert box
    width, height = map(float, box.groups())
    sizes = [float(text.get_fontsize()) for text in picture.figure.findobj(Text) if text.get_text()]
    least = math.ceil(width * LEAST_LABEL / min(sizes, default=LEAST_LABEL)) + 1  # a pixel for rounding
    shown = max(least, round(width * PIXELS))
    return Drawing(svg, shown, math.ceil(shown * height / width), least)
