"""The lines of a pool file, without the comments, list marks and LaTeX that surround the components."""

import re

from parlour.base.errors import InputError
from parlour.exact.reading import plain

_QUOTED_OR_COMMENT = re.compile(r"""("[^"]*"|'[^']*')|(?:[#%]|//).*""")
_CELL = re.compile(r"""^\s*"((?:[^"]|"")*)"[\s,;]*$""")
_LAYOUT = re.compile(r"\\\\|\\[,;]|\\(?:begin|end)\{\w+\*?\}(?:\{[lcr| ]+\})?|\\(?:hline|nonumber|[\[\]()])|[$&`]")
_MARK = re.compile(
    r"""^\s*(?: \\item\b | [•◦▪] | [0-9]+[.)](?=\s+\S|\s*\\?\{) | \([0-9]+\)(?=\s+[{\\])
    | \*(?=\s+[{\\\w±]|\s+\+-) )""",
    re.VERBOSE,
)
_LABEL = re.compile(r"^\s*[A-Za-z]\w*(?:\{\w+\})?\s*:?=(?!=)")
_DASH = re.compile(r"^\s*-(?=\s)")


def component_lines(text: str, source: str) -> tuple[dict[int, str], list[str]]:
    """Each line that holds something, by its number, and notes on how they were read."""
    bare = {number: _bare(line) for number, line in enumerate(text.split("\n"), 1)}
    lines = {number: line for number, line in bare.items() if line.strip()}
    dashed = [number for number, line in lines.items() if _DASH.match(line)]
    if len(dashed) == len(lines) > 1:
        note = "Every line starts with a dash and a space, which were read as a bullet and not as a minus sign."
        return {number: _blanked(_LABEL, _blanked(_DASH, line)) for number, line in lines.items()}, [note]
    if dashed:
        raise InputError(
            f"{source}, line {dashed[0]}: The dash could be a bullet or a minus sign. "
            "Remove it, or remove the space after it."
        )
    return {number: _blanked(_LABEL, line) for number, line in lines.items()}, []


def _bare(line: str) -> str:
    """What surrounds the component turns to spaces, so that a mistake keeps its column."""
    line = _QUOTED_OR_COMMENT.sub(r"\1", plain(line))
    if cell := _CELL.match(line):  # a spreadsheet quotes a cell that holds a comma
        line = " " * cell.start(1) + cell[1].replace('""', '"')
    line = _blanked(_LAYOUT, line)
    end = len(line)
    while end and (line[end - 1].isspace() or line[end - 1] in ",;."):
        end -= 1
    return _blanked(_MARK, line[:end])


def _blanked(pattern: re.Pattern[str], line: str) -> str:
    return pattern.sub(lambda match: " " * len(match[0]), line)
