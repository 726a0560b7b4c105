"""Measuring the labels of a page's pictures, as the browser draws them."""

from base64 import b64decode
from itertools import combinations, pairwise

LEAST = 11
"""CSS pixels."""
SLACK = 0.3
"""Ink may touch by so many units of the SVG, since its box is rounded outwards."""

_SHOWN = """images => Promise.all(images.filter(image => image.checkVisibility()).map(async image => {
    await image.decode();
    const box = image.getBoundingClientRect();
    return [image.closest("[data-picture]").dataset.picture, image.currentSrc, box.width, box.height];
}))"""
# Each label's ink, as four corners, since it may be turned. Large letters are measured, as small ones are hinted.
_INK = """source => {
    const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
    const {width, height} = svg.viewBox.baseVal;
    svg.setAttribute("width", width);
    svg.setAttribute("height", height);
    document.body.replaceChildren(svg);
    const pen = document.createElement("canvas").getContext("2d");
    const labels = [...svg.querySelectorAll("text")].filter(text => text.textContent.trim()).map(text => {
        const style = getComputedStyle(text), size = parseFloat(style.fontSize), turn = text.getCTM();
        pen.font = `${style.fontWeight} 200px ${style.fontFamily}`;
        const ink = pen.measureText(text.textContent), {x, y} = text.getStartPositionOfChar(0);
        const left = x - ink.actualBoundingBoxLeft * size / 200, right = x + ink.actualBoundingBoxRight * size / 200;
        const top = y - ink.actualBoundingBoxAscent * size / 200, foot = y + ink.actualBoundingBoxDescent * size / 200;
        const corners = [[left, top], [right, top], [right, foot], [left, foot]]
            .map(([x, y]) => new DOMPoint(x, y).matrixTransform(turn)).map(({x, y}) => [x, y]);
        return [text.textContent, size * Math.hypot(turn.a, turn.b), corners];
    });
    return [width, height, labels];
}"""
_measured = {}


def label_faults(page):
    """Each label that is too small as the page shows it now, that overlaps another, or that runs off its picture."""
    page.wait_for_load_state()
    shown = page.locator("[data-picture] img").evaluate_all(_SHOWN)
    if new := {source for _, source, _, _ in shown} - _measured.keys():
        with page.context.browser.new_page() as blank:  # the workbench's policy would refuse an SVG's own styles
            for source in new:
                _measured[source] = blank.evaluate(_INK, b64decode(source.partition(",")[2]).decode())
    return [f"{name}: {fault}" for name, source, *size in shown for fault in _faults(*_measured[source], *size)]


def _faults(width, height, labels, shown_width, shown_height):
    scale = min(shown_width / width, shown_height / height)
    if not labels:
        yield "it has no labels to measure"
    for text, size, corners in labels:
        if size * scale < LEAST:
            yield f"{text!r} is {size * scale:.1f} pixels high"
        if not all(0 <= x <= width and 0 <= y <= height for x, y in corners):
            yield f"{text!r} is cut off"
    for (text, _, corners), (other, _, its_corners) in combinations(labels, 2):
        if not (_apart(corners, its_corners) or _apart(its_corners, corners)):
            yield f"{text!r} overlaps {other!r}"


def _apart(one, other):
    """Whether a line along a side of the first rectangle parts it from the second."""
    for (x0, y0), (x1, y1) in pairwise(one[:3]):
        dx, dy = x1 - x0, y1 - y0
        length = (dx * dx + dy * dy) ** 0.5 or 1
        along = [((x - x0) * dx + (y - y0) * dy) / length for x, y in other]
        if max(along) <= SLACK or min(along) >= length - SLACK:
            return True
    return False
