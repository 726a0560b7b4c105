"""Playing on a board, in a real browser."""

import re
from itertools import count

import pytest

from parlour import catalog, solve
from parlour.policies.play import Match

from .layout import in_view

AWKWARD = "/games/awkward.py:"


def played(start, player, result):
    """The address's fields for a match that ends so, if one always makes the first move on offer."""
    solution = solve(start)
    for seed in count():
        moves = ()
        while (match := Match(solution, player, None, seed, moves)).turn:
            moves += (0,)
        if moves and match.result == result:
            return f"play-as={player}&play-seed={seed}&play-moves={'.'.join(map(str, moves))}"


def cells(tab):
    return tab.page.locator(".board .cell").all_text_contents()


def test_tic_tac_toe_is_played_on_its_squares(tab):
    tab.open("/games/tic_tac_toe/play?play-seed=1")
    assert tab.page.locator(".board a").count() == 9 and tab.page.locator("#moves").count() == 0
    tab.follow("4")
    assert cells(tab)[4] == "X" and sorted(cells(tab)) == [""] * 7 + ["O", "X"]
    while tab.page.locator(".board a").count():
        tab.follow("Hint")
        tab.follow(tab.page.locator(".board .marked").first.get_attribute("aria-label"))
    assert (tab.heading(), "" in cells(tab)) == ("It is a draw", False)


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize("result", ["won", "lost"])
def test_the_end_of_pig_is_told_from_the_users_seat(tab, player, result):
    tab.open(f"/games/pig/play?goal=10&{played(catalog.pig(goal=10), player, result)}")
    mine, theirs = (int(cell.split(": ")[1]) for cell in cells(tab)[:2])
    assert tab.heading() == f"You {result}"
    assert (mine >= 10, theirs >= 10) == (result == "won", result == "lost")
    assert "payoff" not in tab.page.locator("#result").inner_text()


def test_a_hint_is_the_users_own_chance(tab):
    tab.open("/games/pig/play?goal=10&play-as=1&play-seed=1&play-show=hint")
    match = Match(solution := solve(catalog.pig(goal=10)), 1, None, 1, ())
    chance = solution.value_at(match.turn.position)
    assert f"{float(chance):.1%}" in [row[1] for row in tab.rows("Each move")]
    assert in_view(tab.page, ".advice")


@pytest.mark.parametrize("player", [0, 1])
def test_kuhn_shows_the_other_card_only_at_the_end(tab, player):
    fields = played(catalog.kuhn(), player, "won")
    tab.open(f"/games/kuhn/play?{fields.partition('&play-moves')[0]}")
    hidden, own = cells(tab)
    tab.open(f"/games/kuhn/play?{fields}")
    other, same = cells(tab)
    assert (hidden, same) == ("▒", own) and {own, other} < {"J♠", "Q♠", "K♠"} and own != other


def test_cancelling_a_hint_leads_back_to_the_match(tab, app):
    tab.open(AWKWARD + "pondered/play?play-seed=1&play-moves=0")
    app.config["PATIENCE"] = 0.2
    for _ in range(2):
        tab.follow("Hint")
        assert tab.heading() == "Your move 2" and in_view(tab.page, "#waiting")
        tab.follow("Cancel", "button")
        assert tab.page.locator("#moves a").count() == 2 and tab.page.locator("#waiting, #error").count() == 0
    assert app.extensions["jobs"].unfinished() == []


def test_a_double_tap_on_cancel_does_not_start_the_work_again(client, app, monkeypatch):
    monkeypatch.setattr("parlour.web.pages.DOUBLE_TAP", 60)
    app.config["PATIENCE"] = 0
    job = re.search(r'action="(/jobs/\w+)/cancel"', client.get(AWKWARD + "slow/solve?seconds=599").text)[1]
    for tap in ("cancel", "cancel", "again"):
        assert "Cancelled." in client.post(f"{job}/{tap}", follow_redirects=True).text
    assert app.extensions["jobs"].unfinished() == []


@pytest.mark.parametrize("view", ["", "/play?play-seed=1"])
def test_enter_takes_the_seat_that_was_typed(tab, view):
    tab.open(f"{AWKWARD}nim{view}")
    tab.page.get_by_label("Play as player").fill("1")
    tab.press("Enter")
    assert "You are player 1," in tab.page.locator("#result").inner_text()


def test_a_game_for_one_has_no_second_seat(tab):
    tab.open("/games/pig_solo")
    assert tab.page.get_by_label("Play as player").count() == 0
    assert tab.open("/games/pig_solo/play?goal=10&play-as=1&play-seed=1").status == 400
    assert "no player 1" in tab.error()


def test_a_game_offers_only_its_own_rules(app):
    offered = {name: rules for name in catalog.__all__ if (rules := app.extensions["library"].find(name).rules)}
    assert offered == {
        "giving_cards": ["always_keep"],
        "higher_lower": ["more_cards"],
        "pig": ["hold_at_20", "hold_at_25"],
        "pig_solo": ["hold_at_20", "hold_at_25"],
        "red_black": ["stop_when_ahead"],
    }
