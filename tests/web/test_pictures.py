"""Pictures on a page: their size, and panning and zooming with and without a script."""

import pytest

from parlour import cgt, guess, hats, penney, solve, symbol
from parlour.base.progress import silent
from parlour.catalog import red_black, tennis
from parlour.show.pictures import Picture
from parlour.show.pictures.canvas import canvas
from parlour.show.report import Figure, figure
from parlour.web.reports import drawn

from .labels import label_faults

PHONE, DESK = {"width": 390, "height": 740}, {"width": 1280, "height": 800}
SHORT = {"width": 390, "height": 300}
WIDE = "/games/giving_cards/solve?cards=6"
TALL = "/games/tic_tac_toe/solve"
RESET = "1\N{MULTIPLICATION SIGN}"
POOL = ["{4|0}", "{10|{9|1}}", "{{8|4}|0}", "{1|-1}"]


@pytest.fixture(scope="module")
def scriptless(browser):
    with browser.new_context(java_script_enabled=False) as context:
        yield context.new_page()


@pytest.fixture(params=["script", "no script"])
def visit(request, tab):
    page = tab.page if request.param == "script" else request.getfixturevalue("scriptless")

    def visit(path, size):
        page.set_viewport_size(size)
        page.goto(tab.address + path)
        return page

    return visit


@pytest.fixture
def phone(tab):
    """A wide graph, in view on a phone."""
    tab.page.set_viewport_size(PHONE)
    tab.open(WIDE)
    tab.page.locator(".pane").scroll_into_view_if_needed()
    return tab.page


def show(tab, app, figures):
    """Put figures in place of those on a real page."""
    macro = app.jinja_env.get_template("picture.html").module.picture
    markup = "".join(map(macro, drawn(figures, silent)))
    tab.open(WIDE)
    tab.page.locator("#result").evaluate("(result, markup) => { result.innerHTML = markup; }", markup)


def width(page):
    return page.locator(".picture img").evaluate("image => image.getBoundingClientRect().width")


def scrolled(page):
    return page.locator(".pane").evaluate("pane => pane.scrollLeft")


def middle(page):
    box = page.locator(".pane").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_measure_finds_each_fault(tab, app):
    def careless(progress):
        with canvas(2, 2, constrained=False) as sheet:
            sheet.text(0.1, 0.5, "across")
            sheet.text(0.2, 0.4, "upright", rotation=90)
            sheet.text(0.5, 0.1, "slanted text", rotation=40)
            sheet.text(0.6, 0.1, "slanted too", rotation=40)
        return Picture(sheet)

    show(tab, app, [Figure("bad", "Bad.", careless)])
    assert label_faults(tab.page) == ["bad: 'across' overlaps 'upright'"]
    tab.page.locator(".picture img").evaluate("image => { image.width = 60; }")
    assert sum("pixels high" in fault for fault in label_faults(tab.page)) == 4


def test_charts_can_be_read_without_panning(tab, app):
    figures = [
        figure("map", "A map.", solve(red_black(8, 8)), map=("red", "black")),
        figure("curve", "A curve.", solve(tennis(p=symbol("p")))),
        figure("terms", "Terms.", guess([n * n for n in range(1, 11)])),
        figure("thermographs", "Thermographs.", POOL),
        figure("weights", "Weights.", cgt.weights(POOL, 2)),
        figure("wins", "Wins.", hats.carter(4)),
        figure("odds", "Odds.", penney.table(2, "H=0.51,T=0.49"), view="odds"),
    ]
    show(tab, app, figures)
    for size, source in (PHONE, "source.srcset"), (DESK, "image.src"):
        tab.page.set_viewport_size(size)
        chosen = f"([source, image]) => image.complete && image.currentSrc == {source}"
        tab.page.wait_for_function(
            f"() => [...document.querySelectorAll('picture')].map(p => p.children).every({chosen})"
        )
        assert label_faults(tab.page) == []
        assert tab.page.locator(".pane").evaluate_all("panes => panes.every(p => p.scrollWidth == p.clientWidth)")
        assert tab.page.locator(".more:visible").count() == 0


@pytest.mark.parametrize("size", [PHONE, DESK], ids=["phone", "desk"])
def test_a_wide_graph_keeps_its_size_and_says_that_it_pans(visit, size):
    page = visit(WIDE, size)
    assert label_faults(page) == []
    page.locator(".more").wait_for()
    assert width(page) > size["width"] >= page.evaluate("document.documentElement.scrollWidth")


def test_a_tall_graph_opens_at_its_start(visit):
    page = visit(TALL, SHORT)
    pane = page.locator(".pane")
    assert pane.evaluate("pane => pane.scrollTop + pane.clientHeight / 2 - pane.scrollHeight / 2") == pytest.approx(
        0, abs=30
    )
    assert pane.evaluate("pane => pane.scrollTop") > 100
    assert pane.bounding_box()["y"] > SHORT["height"], "the page itself stays at the answer"


def test_the_keyboard_zooms_and_resets(visit):
    page = visit(WIDE, PHONE)
    first = width(page)
    for radio in page.locator(".zoom input").all():
        assert min(radio.bounding_box()[side] for side in ("width", "height")) >= 44
    page.get_by_role("radio", name=RESET, exact=True).focus()
    for key, wanted in ("Right", 1.5 * first), ("Right", 2 * first), ("Left", 1.5 * first), ("Left", first):
        page.keyboard.press(f"Arrow{key}")
        assert width(page) == pytest.approx(wanted, abs=2)
    page.keyboard.press("ArrowLeft")
    assert width(page) < PHONE["width"]
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Tab")
    assert page.locator(".pane:focus").count() == 1


def test_a_drag_pans(phone):
    x, y = middle(phone)
    phone.mouse.move(x, y)
    phone.mouse.down()
    phone.mouse.move(x - 100, y)
    phone.mouse.up()
    phone.mouse.move(x - 150, y)
    assert scrolled(phone) == pytest.approx(100, abs=2)


def test_ctrl_and_the_wheel_zoom_about_the_pointer(phone):
    first, (x, y) = width(phone), middle(phone)
    phone.mouse.move(x, y)
    phone.keyboard.down("Control")
    phone.mouse.wheel(0, -100)
    phone.keyboard.up("Control")
    phone.locator(".picture.free").wait_for()
    growth = width(phone) / first
    assert growth > 1.2
    assert scrolled(phone) == pytest.approx((growth - 1) * (x - phone.locator(".pane").bounding_box()["x"]), abs=3)
    phone.get_by_role("radio", name=RESET, exact=True).check()
    assert (width(phone), scrolled(phone)) == (first, 0)


def test_a_pinch_zooms(phone):
    first, (x, y) = width(phone), middle(phone)
    session = phone.context.new_cdp_session(phone)
    for kind, reach in ("touchStart", 40), ("touchMove", 60), ("touchMove", 80), ("touchEnd", 0):
        fingers = [{"x": x + side * reach, "y": y, "id": side + 1} for side in (-1, 1) if reach]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    session.detach()
    assert width(phone) == pytest.approx(2 * first, rel=0.02)
