"""One report, shown in three media."""

import json
from dataclasses import dataclass
from fractions import Fraction

import click
import pytest
from click.testing import CliRunner
from flask import Flask, render_template_string

from parlour import InputError, draw, guess
from parlour.base.progress import silent
from parlour.base.results import Displayed
from parlour.cli.options import full_option
from parlour.cli.printing import reported
from parlour.show import terminal
from parlour.show.report import Facts, Figure, Note, Report, Table, advised, as_json, figure, report
from parlour.show.values import JsonObject, between, compact, fields_json, value_text
from parlour.web.pages import FILTERS
from parlour.web.reports import drawn


@dataclass(frozen=True)
class Lottery(Displayed):
    name: str
    chance: Fraction


@report.register
def _lottery(lottery: Lottery, full: bool = False) -> Report:
    return [
        Facts(lottery.name, [("Chance", value_text(lottery.chance, full))]),
        Table("Prizes:", ["Ticket", "Prize"], [["1", "$5"], ["22", "<b>"]], marked=[1], omitted=3),
        Note(advised("Some are missing", " (--json lists them)")),
        figure("squares", "Some squares.", guess([1, 4, 9]), quick=True),
    ]


@as_json.register
def _lottery_json(lottery: Lottery) -> JsonObject:
    return fields_json(lottery, "name", "chance")


RAFFLE = Lottery("A raffle", Fraction(1, 4))


def test_a_new_result_shows_in_a_terminal():
    @click.command()
    @full_option
    @reported
    def command():
        return RAFFLE

    assert CliRunner().invoke(command).stdout.splitlines() == [
        "A raffle",
        "  Chance  1/4 = 0.25",
        "",
        "Prizes:",
        "  Ticket  Prize",
        "  1       $5",
        "  22      <b>",
        "  and 3 more",
        "",
        "Some are missing (--json lists them)",
    ]
    assert json.loads(CliRunner().invoke(command, ["--json", "--full"]).stdout) == {"name": "A raffle", "chance": "1/4"}


def test_a_new_result_shows_in_a_notebook():
    page = RAFFLE._repr_html_()
    assert (page.count("<table"), page.count("<img")) == (2, 1)
    for words in "A raffle", "1/4 = 0.25", "$5", "&lt;b&gt;", "and 3 more", "Some are missing":
        assert f"<code>{words}</code>" in page
    assert "--json" not in page and "<pre" not in page


def test_a_new_result_shows_in_the_workbench():
    app = Flask("parlour.web")
    app.jinja_env.filters |= FILTERS
    with app.app_context():
        template = '{% import "parts.html" as parts %}{{ parts.report(result) }}'
        page = render_template_string(template, result=drawn(report(RAFFLE, page=True), silent))
    for markup in "<h2>A raffle</h2>", 'data-fact="Chance">1/4 = 0.25<', ">&lt;b&gt;</td>", 'alt="Some squares."':
        assert markup in page
    assert page.count('<tr class="losing">') == 1
    assert "and 3 more" in page and "Some are missing" in page and "--json" not in page


def test_the_terminal_draws_nothing():
    never = Figure("never", "It fails.", lambda: 1 // 0)
    parts = [Facts("A heading"), never, Note("Under it."), Note("And more.", attached=True)]
    assert terminal.text(parts) == "A heading\nUnder it.\nAnd more."


def test_a_result_without_functions():
    assert report(3) == [Note("3")]
    with pytest.raises(InputError, match="no JSON"):
        as_json(3)
    with pytest.raises(InputError, match="no picture of this Lottery"):
        draw(RAFFLE)


def test_a_long_fraction_gives_way_to_its_decimal():
    long = Fraction(1, 3) + Fraction(1, 10**40)
    assert compact(long) == between(long, long) == "~ 0.333333333333"
    assert compact(long, full=True) == value_text(long, full=True)
    assert between(Fraction(1, 3), Fraction(2, 3)) == "from 0.333333333 to 0.666666667"
