"""Measuring a page as the browser lays it out. Each function returns the faults that it finds, in words."""

from axe_playwright_python.sync_playwright import Axe

from .labels import LEAST, label_faults

TAP = 44
"""CSS pixels: the least side of a control, as in WCAG 2.2's criterion 2.5.5."""

_LAYOUT = """([least, tap]) => {
    const faults = [], boxes = [];
    const name = node => JSON.stringify((node.textContent.trim() || node.name || node.tagName).slice(0, 40));
    const shows = node => node.checkVisibility({visibilityProperty: true}) && !node.closest(".skip, option, textarea");
    const holder = node => {
        while (node && getComputedStyle(node).overflowX == "visible") node = node.parentElement;
        return node;
    };
    if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is wider than the screen");
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = document.createRange();
    for (let text; text = walker.nextNode(); ) {
        const parent = text.parentElement, size = parseFloat(getComputedStyle(parent).fontSize);
        if (!text.data.trim() || !shows(parent) || !size) continue;
        if (size < least) faults.push(`${name(text)} is ${size} pixels high`);
        if (text.data.includes("`") && !parent.closest(".report")) faults.push(`${name(text)} has a raw backtick`);
        for (const number of text.data.matchAll(/[0-9][0-9.\\/]*[0-9]/g)) {
            range.setStart(text, number.index);
            range.setEnd(text, number.index + number[0].length);
            if (number[0].length <= 30 && range.getClientRects().length > 1) faults.push(`${number[0]} is broken`);
        }
        range.selectNodeContents(text);
        const frame = holder(parent), edge = frame?.getBoundingClientRect();
        for (const box of range.getClientRects()) {
            const cut = frame && (box.left < edge.left - 1 || box.right > edge.right + 1);
            if (cut && !frame.previousElementSibling?.matches(".cue")) faults.push(`${name(text)} is cut off`);
            else if (cut && !shows(frame.previousElementSibling)) faults.push(`${name(text)} is cut off with no cue`);
            // A line's box is taller than its letters, so only its middle counts.
            const middle = (box.top + box.bottom) / 2;
            if (!cut) boxes.push([middle - size / 3, middle + size / 3, box.left + 1, box.right - 1, text]);
        }
    }
    boxes.sort((one, other) => one[0] - other[0]);
    boxes.forEach(([, foot, left, right, text], i) => {
        for (let j = i + 1; j < boxes.length && boxes[j][0] < foot; j++)
            if (boxes[j][2] < right && left < boxes[j][3]) faults.push(`${name(text)} overlaps ${name(boxes[j][4])}`);
    });
    for (const control of document.querySelectorAll("a, button, input, select, textarea, summary")) {
        const inSentence = getComputedStyle(control).display == "inline" && control.closest("p, figcaption");
        const {width, height} = (control.closest("label") ?? control).getBoundingClientRect();
        if (control.checkVisibility() && !inSentence && Math.min(width, height) < tap - 0.5)
            faults.push(`${name(control)} is a target of ${Math.round(width)} by ${Math.round(height)}`);
    }
    return [...new Set(faults)];
}"""
_IN_VIEW = """node => {
    const {top, height} = node.getBoundingClientRect();
    return top >= -1 && top + Math.min(height, 120) <= innerHeight + 1;
}"""


def layout_faults(page):
    """Text that is too small, overlaps, breaks in mid-number or is cut off with no cue, and small targets."""
    page.wait_for_load_state()
    settle(page)
    return page.evaluate(_LAYOUT, [LEAST, TAP]) + label_faults(page)


def access_faults(page):
    violations = Axe().run(page).response["violations"]
    serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
    return [f"{violation['id']}: {node['html'][:100]}" for violation in serious for node in violation["nodes"]]


def in_view(page, selector):
    """Whether the start of an element is on the screen, with no scrolling by the user."""
    settle(page)
    return page.locator(selector).first.evaluate(_IN_VIEW)


def settle(page):
    """The focus, and the cues to scroll, come a frame after the page has loaded."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
