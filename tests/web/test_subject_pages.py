"""The pages for hats, Penney's game and combinatorial games."""

import html
import re
from fractions import Fraction
from urllib.parse import urlencode

import pytest

from parlour.base.progress import silent
from parlour.hats import carter
from parlour.web import reports, subjects
from parlour.web.pages import page

PAGES = ["/hats", "/penney", "/penney/reply", "/penney/table", "/penney/cards", "/cgt", "/cgt/board"]
MARKUP = '"></textarea><b id="stray">x</b>'


def address(path, **fields):
    return f"{path}?{urlencode(fields)}"


def pictures(tab):
    """Whether each picture has loaded."""
    return tab.page.locator("#result img").evaluate_all("images => images.map(image => image.naturalWidth > 0)")


def facts(response):
    return dict(re.findall(r'data-fact="(.*?)">(.*?)</dd>', html.unescape(response.text)))


def test_a_hat_strategy_by_keyboard(tab):
    tab.open("/hats")
    tab.page.get_by_label("Expression").focus()
    tab.page.keyboard.type("C(3)")
    tab.press("Enter")
    assert list(map(tab.fact, ["Height", "Hits", "Rate"])) == ["3", "22 of 64", "11/32 = 0.34375"]
    rows = tab.rows("The choice for each tower")
    assert "".join(row[2] for row in rows) == "01002120"
    assert rows[1] == ["1", "WBB", "1"]
    assert pictures(tab) == [True]
    assert tab.unlabelled() == []
    assert tab.fits_a_phone()
    tab.follow("limit(C(3), double)")
    assert tab.fact("Value") == "7/20 = 0.35"


def test_hats_with_a_partner_and_a_bias(tab):
    tab.open(address("/hats", expression="W(2)", partner="B(2)", p="1/3"))
    assert (tab.fact("Hits"), tab.fact("Rate").split()[0]) == ("3 of 16", "5/81")
    tab.open(address("/hats", expression="C(3)", partner="T(3)", p="p"))
    assert tab.fact("Rate") == "p**2"


def test_a_long_fraction_is_whole_and_fits_a_phone(tab):
    tab.open(address("/hats", expression="C(401)", p="1/3", full=1))
    assert Fraction(tab.fact("Rate").split()[0]) == carter(401).rate(p=Fraction(1, 3))
    assert "up to height 10" in tab.page.locator(".note").inner_text()
    assert tab.fits_a_phone()


def test_a_race(tab):
    tab.open(address("/penney", patterns="thth,hthh"))
    assert tab.rows("Chances") == [
        ["THTH", "9/14 ~ 0.642857142857", "9 to 5", "20"],
        ["HTHH", "5/14 ~ 0.357142857143", "5 to 9", "18"],
    ]
    assert tab.fact("Expected draws").startswith("90/7 ")
    assert pictures(tab) == [True]
    tab.page.locator("summary").press("Enter")
    assert ["THT", "H", "1/2", "THTH", "THTH wins"] in tab.rows("The branches of the tree")
    assert tab.unlabelled() == []
    assert tab.fits_a_phone()


def test_a_symbolic_race(tab):
    tab.open(address("/penney", patterns="HH TH", odds="H=p"))
    assert tab.rows("Chances")[0][:2] == ["HH", "p**2"]


def test_a_race_whose_tree_is_too_large_keeps_its_answer(client):
    response = client.get(address("/penney", patterns="H" * 5001 + " T"))
    assert facts(response)["Tie"] == "0"
    assert "5,000" in response.text


def test_the_best_reply(tab):
    tab.open(address("/penney/reply", pattern="HTH", odds="H=3,T=1"))
    assert list(map(tab.fact, ["Best reply", "Replier wins", "Odds"])) == ["HHT", "4/5 = 0.8", "4 to 1"]
    assert tab.unlabelled() == []
    assert tab.fits_a_phone()


def test_the_table(tab):
    tab.open(address("/penney/table", length=3))
    assert tab.rows("Chance that the row wins")[0] == ["HHH", "-", "1/2", "2/5", "2/5", "1/8", "5/12", "3/10", "1/2"]
    assert tab.rows("Best replies")[0] == ["HHH", "THH", "7/8 = 0.875"]
    assert tab.fact("Cycle of best replies") == "HHT → THH → TTH → HTT → HHT"
    assert pictures(tab) == [True]
    assert tab.unlabelled() == []
    assert tab.fits_a_phone()


def test_the_card_game(tab):
    # Of the six decks, only BBRR has BB before RB.
    tab.open(address("/penney/cards", patterns="BB RB", deck="B=2,R=2", first_trick=1))
    assert [row[1].split()[0] for row in tab.rows("Chances")] == ["1/6", "5/6"]
    assert tab.page.get_by_label("The first trick wins").is_checked()
    assert tab.unlabelled() == []
    assert tab.fits_a_phone()


def test_game_values_without_javascript(browser, tab):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(tab.address + "/cgt")
        page.get_by_label("Expressions").fill("G = {3,0|{2|1}} - 1\n\nG + {4|0} - {4|0} == G\n+-1")
        with page.expect_navigation():
            page.get_by_role("button", name="Calculate").press("Enter")
        shared = page.url
    tab.page.goto(shared)
    names = ["Canonical form", "Outcome", "Stops", "Mean", "Temperature", "Answer"]
    assert list(map(tab.fact, names)) == ["{2||1|0}", "L (Left wins)", "2, 1", "5/4", "3/4", "true"]
    assert tab.page.locator('[data-fact="Temperature"]').all_inner_texts() == ["3/4", "1"]
    assert pictures(tab) == [True]
    assert tab.unlabelled() == []
    assert tab.fits_a_phone()


def test_a_board_marks_the_losing_move(tab):
    tab.open("/cgt/board")
    tab.follow("hotstrat")
    names = ["Perfect play", "Worst tie-break", "Best tie-break", "Bound"]
    assert list(map(tab.fact, names)) == ["19", "18 (loses 1)", "19 (no loss)", "17"]
    assert tab.page.locator(".losing td").all_inner_texts() == ["Left", "#1: {10||9|1} to 10", "loses 1"]
    assert tab.rows("Perfect play")[0] == ["Left", "#3: +-1 to 1", ""]
    assert tab.unlabelled() == []
    assert tab.fits_a_phone()
    tab.follow("Hotstrat breaks it")
    assert list(map(tab.fact, names[:2])) == ["0", "-3 (loses 3, and breaks the bound)"]
    assert tab.page.get_by_label("First to move").input_value() == "right"


def test_the_caret_stays_under_the_mistake_on_a_phone(tab):
    typed = "\n" + "{1|0} + " * 5 + "{3|2|1}"
    assert tab.open(address("/cgt", expressions=typed)).status == 400
    assert tab.page.get_by_label("Expressions").input_value() == typed
    assert tab.fits_a_phone()
    *_, quoted, caret = tab.error().splitlines()
    assert "This is ambiguous" in tab.error()
    assert quoted[caret.index("^") :] == "|1}"
    assert len(caret) < 30
    assert tab.page.locator("#error pre").last.evaluate("pre => getComputedStyle(pre).whiteSpace") == "pre"


@pytest.mark.parametrize(
    ("path", "fields", "message"),
    [
        ("/hats", {"expression": "C(3", "partner": ""}, "Column 4"),
        ("/hats", {"expression": "C(3)", "p": "2"}, "In p:"),
        ("/hats", {"expression": "C(3)", "partner": "7"}, "In the partner:"),
        ("/hats", {"expression": "hits(C(3))", "partner": "T(3)"}, "Only a strategy takes a partner"),
        ("/penney", {"patterns": "HH hh"}, "are equal"),
        ("/penney", {"patterns": ""}, "Give at least one pattern"),
        ("/penney/reply", {"pattern": "HHT THH"}, "Give one pattern"),
        ("/penney/table", {"length": "three"}, "whole number"),
        ("/penney/table", {"length": "99"}, "256"),
        ("/penney/cards", {"patterns": "BBR"}, "Give two patterns"),
        ("/cgt", {"expressions": " "}, "Give an expression"),
        ("/cgt", {"expressions": "1\n{1|"}, "In line 2:"),
        ("/cgt/board", {"components": "{1|0}", "rule": "hotstart"}, "hotstrat"),
    ],
)
def test_bad_input_is_explained_and_kept(client, path, fields, message):
    response = client.get(address(path, **fields))
    form, error = html.unescape(response.text).split('id="error"')
    assert response.status_code == 400
    assert message in error.split("</div>")[0]
    assert all(f'value="{text}"' in form or f"{text}</textarea>" in form for text in fields.values())


@pytest.mark.parametrize("path", PAGES)
def test_markup_in_a_field_stays_text(client, path):
    names = re.findall(r'<(?:input|textarea|select) [^>]*?name="(\w+)"', client.get(path).text)
    response = client.get(address(path, **dict.fromkeys(names, MARKUP)))
    assert response.status_code == 400
    assert "<b id" not in response.text
    assert MARKUP in html.unescape(response.text)


def test_markup_in_an_answer_stays_text(tab):
    tab.open(address("/penney", patterns="<B> <I>&", odds="<>BI&"))
    assert [row[0] for row in tab.rows("Chances")] == ["<B>", "<I>&"]
    assert pictures(tab) == [True]


@pytest.mark.parametrize("path", PAGES)
def test_every_example_has_an_answer(client, monkeypatch, path):
    """In this process and with no pictures, which would take most of the time."""

    def at_once(template, task, *arguments, **context):
        return page(template, result=task(silent, *arguments), **context)

    monkeypatch.setattr(subjects, "computed", at_once)
    monkeypatch.setattr(reports, "image", lambda figure, progress: reports.Image(figure.name, figure.description, ""))
    queries = re.findall(r'href="(\?.*?)"', client.get(path).text)
    assert len(queries) >= 3
    for query in queries:
        assert facts(client.get(path + html.unescape(query))), query
