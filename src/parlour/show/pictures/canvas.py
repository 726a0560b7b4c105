"""The style that all pictures share. Draw inside `with canvas(...) as figure:`."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import RLock
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, YELLOW = PALETTE = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#cc79a7",
    "#56b4e9",
    "#f0e442",
)
INK, GREY, PALE = "#222222", "#767676", "#eeeeee"
FONT_SIZE = 10
SMALLEST_FONT = 8.5
"""In points. It is just over 11 pixels on a page."""
LINE_HEIGHT = 1.25
DPI = 150
MOST_PIXELS = 25_000_000

_STYLE: dict[Any, Any] = {
    name: value for name, value in matplotlib.rcParamsDefault.items() if not name.startswith(("backend", "interactive"))
} | {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": FONT_SIZE,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "parlour",
    "text.color": INK,
    "text.parse_math": False,
}
_UNDATED: dict[str, dict[str, str | None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_LOCK = RLock()


@contextmanager
def styled() -> Iterator[None]:
    """Hold our style, and then put the user's back. matplotlib keeps one for all threads, so they take turns."""
    with _LOCK, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


@contextmanager
def canvas(width: float = 7, height: float = 4.5, *, constrained: bool = True) -> Iterator[Figure]:
    """A figure of so many inches, which pyplot knows nothing of."""
    with styled():
        yield Figure(figsize=(width, height), layout="constrained" if constrained else None)


def render(figure: Figure, kind: str, description: str) -> bytes:
    """The figure as a file. Its edges are fitted to what is drawn, so nothing is cut off."""
    file = io.BytesIO()
    with styled():
        for text in figure.findobj(Text):
            text.set_text(plain(text.get_text()))
        dpi = min(DPI, (MOST_PIXELS / figure.get_size_inches().prod()) ** 0.5)
        metadata = _UNDATED[kind] | ({"Title": plain(description)} if description else {})
        figure.savefig(file, format=kind, dpi=dpi, bbox_inches="tight", metadata=metadata)
    return file.getvalue()


def plain(text: str, longest: int | None = None) -> str:
    """Text with no control characters but line breaks, since SVG cannot hold them, and cut to a length."""
    text = "".join(c if c.isprintable() or c == "\n" else " " if c.isspace() else "\ufffd" for c in text)
    return text if longest is None or len(text) <= longest else text[: longest - 1] + "…"


def text_size(text: str, size: float = FONT_SIZE) -> tuple[float, float]:
    """The width and height in points."""
    lines = plain(text).split("\n")
    return size * max(map(_width, lines)), size * LINE_HEIGHT * len(lines)


@lru_cache(maxsize=4096)
def _width(line: str) -> float:
    with _LOCK, warnings.catch_warnings(action="ignore"):
        font = FontProperties("DejaVu Sans", "normal", "normal", "normal", "normal", 100)
        return float(text_to_path.get_text_width_height_descent(line, font, ismath=False)[0]) / 100
