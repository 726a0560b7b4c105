"""The pages for hats, Penney's game and combinatorial games."""

import html
import re
from fractions import Fraction
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from parlour.base.progress import silent
from parlour.cgt.boards.rules import FORMULAS, THERMAL
from parlour.hats import carter
from parlour.penney import cards
from parlour.show.report import Note
from parlour.web import pages, subjects

PAGES = ["/hats", "/penney", "/penney/reply", "/penney/table", "/penney/cards", "/cgt", "/cgt/board", "/cgt/play"]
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
    tab.follow("limit(C(3), double)", "button")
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
    tab.follow("hotstrat", "button")
    names = ["Perfect play", "Worst tie-break", "Best tie-break", "Bound"]
    assert list(map(tab.fact, names)) == ["19", "18 (loses 1)", "19 (no loss)", "17"]
    assert tab.page.locator(".losing td").all_inner_texts() == ["Left", "#1: {10||9|1} to 10", "loses 1"]
    assert tab.rows("Perfect play")[0] == ["Left", "#3: +-1 to 1", ""]
    assert tab.unlabelled() == []
    assert tab.fits_a_phone()
    tab.follow("Hotstrat breaks the bound", "button")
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
    assert "monospace" in tab.page.locator("#error").evaluate("error => getComputedStyle(error).fontFamily")


def test_a_named_rule_scores_the_typed_board(tab):
    tab.open("/cgt/board")
    tab.page.get_by_label("Components").fill("{2|{-1|-7}} + {10|6} + {{4|-1}|-3}")
    tab.follow("hotstrat", "button")
    assert (tab.fact("Perfect play"), tab.fact("Worst tie-break")) == ("8", "7 (loses 1)")
    rules = tab.page.locator(".rules div").all_inner_texts()
    assert [rule.split()[0] for rule in rules] == [*FORMULAS, *THERMAL]
    assert all(len(rule.split()) > 5 for rule in rules)


@pytest.mark.parametrize(
    "typed",
    [
        {"Race": {"Patterns": "HT TT", "Odds": "H=2/5"}, "Best reply": {"Pattern": "HTT"}, "Cards": {"Deck": "B=3"}},
        {"Calculator": {"Expressions": "G = {1|\nG"}, "Boards": {"Rule": "t"}, "Play a position": {"Position": "n("}},
    ],
)
def test_typed_input_survives_the_tabs_without_javascript(browser, tab, typed):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(tab.address + ("/penney" if "Race" in typed else "/cgt"))
        for is_back in (False, True):
            for name, fields in typed.items():
                with page.expect_navigation():
                    page.locator(".tabs").get_by_role("button", name=name).press("Enter")
                assert not page.locator("#error").count()
                for label, text in fields.items():
                    if is_back:
                        assert page.get_by_label(label, exact=True).input_value() == text
                    else:
                        page.get_by_label(label, exact=True).fill(text)


def test_enter_answers_on_the_same_tab(tab):
    tab.open("/penney/reply")
    tab.page.get_by_label("Pattern").fill("HHT")
    tab.press("Enter")
    assert tab.fact("Best reply") == "THH"


@pytest.mark.parametrize("path", PAGES)
def test_every_control_submits_the_form_and_an_example_keeps_the_other_fields(tab, client, path):
    tab.open(path)
    assert tab.page.locator("main a").count() == 0
    assert tab.page.locator("main button").evaluate_all("all => all.every(button => button.form?.id == 'question')")
    typed = dict.fromkeys(tab.page.locator("#question [name]").evaluate_all("all => all.map(one => one.name)"), "mine")
    for use in tab.page.locator("[name=use]").evaluate_all("all => all.map(button => button.value)"):
        sent = client.get(address(path, **typed, use=use)).location
        assert dict(parse_qsl(urlsplit(sent).query)) == typed | dict(parse_qsl(use))


def test_a_repeated_line_has_its_own_thermograph(tab):
    lines = "G={1|0}\nG+G\nG={4|0}\nG+G\ntemperature(G)"
    tab.open(address("/cgt", expressions=lines))
    assert tab.page.locator('[data-fact="Canonical form"]').all_inner_texts() == ["{1|0}", "1", "{4|0}", "4"]
    assert tab.fact("Answer") == "2"
    assert pictures(tab) == [True]
    drawing = subjects.values_task(silent, lines, "")[-1].draw
    assert list(drawing.args[0]) == ["G={1|0}", "Line 2: G+G", "G={4|0}", "Line 4: G+G"]


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("mean(G) / 3", "2/3"),
        ("t + 1", "3"),
        ("-birthday(G)", "-5"),
        ("atomic_weight(^^*)", "2"),
        ("outcome(G)", "N"),
        ("t > 1", "true"),
        ("3/4", None),
        ("G + G", None),
        ("G + t", None),
        ("cool(G, t + 1)", None),
    ],
)
def test_a_measure_of_a_game_is_not_shown_as_a_game(line, answer):
    *_, last, _ = subjects.values_task(silent, f"G = {{4|0}}\nt = temperature(G)\n{line}", "")
    assert dict(last.pairs).get("Answer") == answer


@pytest.mark.parametrize(("word", "other"), [("0", "False"), ("no", "off")])
def test_a_word_for_no_turns_an_option_off(tab, word, other):
    tab.open(address("/penney/cards", patterns="BR RR", deck="B=5,R=5", first_trick=word, full=other))
    assert not tab.page.locator(":checked[type=checkbox]").count()
    assert Fraction(tab.fact("BR wins").split()[0]) == cards("BR", "RR", "B=5,R=5").wins[0]


@pytest.mark.parametrize(("p", "is_explained"), [("1/2", False), ("1/3", True), ("p", True)])
def test_biased_hats_explain_why_hits_and_rate_disagree(tab, p, is_explained):
    tab.open(address("/hats", expression="W(2)", p=p))
    assert ("only for fair hats" in tab.page.locator("#result").inner_text()) == is_explained


BROKEN_NUMBERS = """() => {
  const walker = document.createTreeWalker(document.querySelector("#result"), NodeFilter.SHOW_TEXT), broken = [];
  while (walker.nextNode()) for (const found of walker.currentNode.data.matchAll(/[0-9][0-9.]+/g)) {
    const range = new Range();
    range.setStart(walker.currentNode, found.index);
    range.setEnd(walker.currentNode, found.index + found[0].length);
    if (range.getClientRects().length > 1) broken.push(found[0]);
  }
  return broken;
}"""
SMALL_TARGETS = """all => all.filter(one => one.offsetHeight && one.offsetHeight < 44 && !one.closest("p, figcaption"))
  .map(one => one.innerText)"""


@pytest.mark.parametrize(
    "path",
    [
        "/penney/cards?patterns=BBR+RBB&deck=B=20,R=20",
        "/penney/cards?patterns=BBR+RBB",
        "/penney/table?length=3&odds=H=0.51",
        "/penney/reply?pattern=HTHHT&odds=H=0.51",
        "/cgt/play?position=domineering(2,9)%2Bnim(12)&moves=L0",
        "/cgt?expressions=domineering(2,9)%2Bnim(12)",
    ],
)
def test_a_phone_keeps_numbers_whole_and_targets_large(tab, path):
    tab.page.set_viewport_size({"width": 390, "height": 800})
    tab.open(path)
    tab.page.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
    assert tab.page.evaluate(BROKEN_NUMBERS) == []
    assert tab.page.locator("main :is(a, button, summary, .tick)").evaluate_all(SMALL_TARGETS) == []
    assert "`" not in tab.page.locator("main").inner_text()
    assert tab.fits_a_phone()


def test_a_bad_value_is_reported_beside_its_field(tab):
    tab.open(address("/penney/cards", patterns="BBR RBB", deck="lots"))
    assert "Cannot read 'lots'" in tab.page.locator(".field:has(#field-deck:focus) #error").inner_text()


@pytest.mark.parametrize(
    ("path", "fields", "blamed", "message"),
    [
        ("/hats", {"expression": "C(3", "partner": ""}, "expression", "Column 4"),
        ("/hats", {"expression": "C(3)", "p": "2"}, "p", ""),
        ("/hats", {"expression": "C(3)", "partner": "7"}, "partner", ""),
        ("/hats", {"expression": "hits(C(3))", "partner": "T(3)"}, "partner", "Only a strategy takes a partner"),
        ("/penney", {"patterns": "HH hh"}, "patterns", "are equal"),
        ("/penney", {"patterns": ""}, "patterns", "Give at least one pattern"),
        ("/penney", {"patterns": "HH", "odds": "H=2"}, "odds", "from 0 to 1"),
        ("/penney/reply", {"pattern": "HHT THH"}, "pattern", "Give one pattern"),
        ("/penney/reply", {"pattern": "HHT", "odds": "H=p"}, "odds", "Give numbers"),
        ("/penney/table", {"length": "three"}, "length", "whole number"),
        ("/penney/table", {"length": "99"}, "length", "256"),
        ("/penney/cards", {"patterns": "BBR"}, "patterns", "Give two patterns"),
        ("/cgt", {"expressions": " "}, "expressions", "Give an expression"),
        ("/cgt", {"expressions": "1\n{1|"}, "expressions", "In line 2:"),
        ("/cgt/board", {"components": "{1|", "rule": "t"}, "components", "Column"),
        ("/cgt/board", {"components": "{1|0}", "rule": "hotstart"}, "rule", "hotstrat"),
        ("/cgt/board", {"components": "{1|0}", "rule": "t/a"}, "rule", "divides by zero"),
        ("/cgt/play", {"position": "{1|0}"}, "position", "Give a position"),
        ("/cgt/play", {"position": "clobber('xq')"}, "position", "A square is one of"),
    ],
)
def test_bad_input_is_explained_and_kept(client, path, fields, blamed, message):
    response = client.get(address(path, **fields))
    text = html.unescape(response.text)
    before, error = text.split('id="error"')
    assert response.status_code == 400
    assert re.findall(r' name="(\w+)"', before)[-1] == blamed
    assert message in error.split("</p>")[0]
    assert all(f'value="{typed}"' in text or f"{typed}</textarea>" in text for typed in fields.values())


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

    def at_once(task, arguments, topic):
        return 200, {"result": task(silent, *arguments)}

    monkeypatch.setattr(pages, "outcome", at_once)
    monkeypatch.setattr(subjects, "drawn", lambda report, progress: [Note("A picture.")])
    uses = re.findall(r'name="use" value="(.*?)"', client.get(path).text)
    assert len(uses) >= 3
    for use in uses:
        assert facts(client.get(address(path, use=html.unescape(use)), follow_redirects=True)), use
