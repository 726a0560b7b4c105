"""A report on its way from a worker to a page, where the `report` macro of parts.html shows it."""

from base64 import b64encode
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from parlour.base.errors import ParlourError
from parlour.base.progress import Progress
from parlour.show.report import Facts, Figure, Note, Report, Table


@dataclass(frozen=True)
class Image:
    """A figure that has been drawn. Inside an <img>, an SVG can run no script and load nothing."""

    kind: ClassVar = "image"
    name: str
    description: str
    source: str


Shown: TypeAlias = list[Facts | Table | Note | Image]


def drawn(report: Report, progress: Progress) -> Shown:
    """The report with its figures drawn. Call this in the task, since drawing takes time."""
    return [image(part, progress) if isinstance(part, Figure) else part for part in report]


def image(figure: Figure, progress: Progress) -> Image | Note:
    """A result that cannot be drawn keeps its numbers, and says why it has no picture."""
    progress("Drawing", 0, None)
    try:
        svg = figure.draw(progress=progress).svg()
    except ParlourError as error:
        return Note(f"No picture. {error}")
    encoded = b64encode(svg.encode(errors="replace")).decode()
    return Image(figure.name, figure.description, f"data:image/svg+xml;base64,{encoded}")


def headed(heading: str, name: str, report: Report) -> Report:
    """Put a report under a heading. Its own title, which may be long, becomes the first fact, by this name."""
    first, *rest = report
    assert isinstance(first, Facts)
    return [Facts(heading, [(name, first.title), *first.pairs]), *rest]
