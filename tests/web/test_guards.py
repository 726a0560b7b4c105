"""What the server refuses, and how it says so."""

import html

import pytest

from parlour.web.games.library import Library

CLICKED = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document", "Sec-Fetch-User": "?1"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8642"}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "none"}, 200),
        (CLICKED, 200),
        (CLICKED | {"Sec-Fetch-User": ""}, 403),
        (CLICKED | {"Sec-Fetch-Dest": "iframe"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"}, 403),
    ],
)
def test_who_may_ask(client, headers, status):
    response = client.get("/", headers=headers)
    assert response.status_code == status
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert "unsafe" not in response.headers["Content-Security-Policy"]


def test_cancelling_takes_a_post_from_the_workbench(client):
    assert client.get("/jobs/1/cancel").status_code == 405
    assert client.post("/jobs/1/cancel", headers=CLICKED).status_code == 403
    assert client.post("/jobs/1/cancel").status_code == 404


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/games/pgi", 404, "There is no game 'pgi'"),
        ("/games/other.py:nim/solve", 404, "There is no game"),
        ("/games/awkward.py:takes/solve", 404, "There is no game"),
        ("/games/pig/solve?gaol=3", 400, "Did you mean 'goal'?"),
        ("/games/pig/solve?goal=len('abc')", 400, "goal must be a number"),
        ("/games/pig/solve?goal=1/0", 400, "divides by zero"),
        ("/games/pig/solve?goal=%00%ff", 400, "goal must be a number"),
        ("/games/pig/solve?as-symbol=me", 400, "no setting 'me'"),
        ("/games/pig/solve?goal=" + "1" * 30_000, 414, "at most 30,000 characters"),
        ("/games/pig/play?play-against=game", 400, "It has: hold_at_20, hold_at_25."),
        ("/games/pig/play?play-as=-1", 400, "The seat must be a whole number"),
        ("/games/pig/play?play-show=all", 400, "hint or review"),
        ("/games/awkward.py:nim/play?play-moves=7", 400, "index 7"),
        ("/games/awkward.py:nim/play?play-seed=1&play-as=5", 400, "no player 5"),
        ("/games/awkward.py:nim/step?step-path=0..1", 400, "indices with dots"),
        ("/games/awkward.py:nim/step?step-path=0.2", 400, "Step 2 of the path has the index 2"),
        ("/games/awkward.py:nim/step?step-path=1.1.0.0", 400, "play has ended"),
        ("/games/awkward.py:mistaken/solve", 400, "needs a value for 'n'"),
        ("/games/awkward.py:mistaken/solve?n=0", 400, "return 1 // n"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_bad_input_names_its_cause(client, address, status, cause):
    response = client.get(address)
    assert response.status_code == status
    assert cause in html.unescape(response.text)
    assert "Traceback" not in response.text


def test_files_of_one_name(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    files = [tmp_path / folder / "mine.py" for folder in "ab"]
    for file in files:
        file.parent.mkdir()
        file.write_text("from parlour.catalog import pig\ndef timid(turn): return 'hold'\ndef other(x): return x\n")
    entries = Library([*files, files[0]]).entries()
    assert list(entries)[:3] == ["mine.py:pig", "mine.py~:pig", "baseball"]
    assert entries["mine.py:pig"].rules == ["hold_at_20", "hold_at_25", "timid"]
