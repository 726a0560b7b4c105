import json
import random
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement

import pytest

from parlour import ParlourError
from parlour.cgt.boards import tallies
from parlour.cgt.boards.components import read_components
from parlour.cgt.boards.pools import random_pool
from parlour.cgt.boards.rules import answer
from parlour.cgt.boards.sweeps import sweep
from parlour.cgt.games import Game
from parlour.parallel.workers import Threads

KEYS = "boards", "exact_worst_ties", "exact_best_ties", "largest_loss", "bound_broken"
KNOWN = [
    (2, "t", 55, 43, 48, "3", 0),
    (2, "t - a", 55, 36, 39, "5", 0),
    (2, "t - a/2", 55, 40, 44, "3", 0),
    (2, "max(t, a)", 55, 38, 40, "6", 0),
    (2, "-a", 55, 22, 34, "8", 2),
    (2, "-t", 55, 15, 19, "6", 1),
    (3, "t", 220, 145, 174, "3", 0),
    (3, "t - a", 220, 95, 108, "6", 2),
    (3, "t - a/2", 220, 116, 141, "4", 2),
    (3, "max(t, a)", 220, 113, 131, "9", 8),
    (3, "-a", 220, 42, 85, "10", 39),
    (3, "-t", 220, 24, 30, "10", 58),
    (4, "t", 715, 398, 540, "3", 0),
    (4, "t - a", 715, 217, 252, "8", 14),
    (4, "t - a/2", 715, 278, 376, "6", 10),
    (4, "max(t, a)", 715, 253, 311, "9", 47),
    (4, "-a", 715, 60, 188, "12", 240),
    (4, "-t", 715, 14, 20, "13", 355),
]
MERITS = {"t": lambda g: g.temperature, "a - t": lambda g: answer(g) - g.temperature}


@pytest.mark.parametrize("row", KNOWN, ids=str)
def test_known_rows(parlour, row):
    result = parlour.json("cgt", "sweep", "--size", row[0], "--rule", row[1])
    assert tuple(result[key] for key in KEYS) == row[2:]


def moves(board, side, rule=None):
    live = [game for game in board if game.number is None]
    if side or rule is None:
        return {(game, option) for game in live for option in (game.right if side else game.left)}
    chosen = [game for game in live if MERITS[rule](game) == max(map(MERITS[rule], live))]
    return {(game, option) for game in chosen for option in game.left if option.stops[1] == game.stops[0]}


def after(board, move):
    place = board.index(move[0])
    return (*board[:place], move[1], *board[place + 1 :])


@cache
def score(board, side, rule=None, ties=max):
    scores = [score(after(board, move), 1 - side, rule, ties) for move in moves(board, side, rule)]
    return (min if side else ties)(scores) if scores else sum(game.number for game in board)


def first_choices(board, side, rule):
    starts = {after(board, move) for move in moves(board, 1)} if side else {board}
    return {start: moves(start, 0, rule) for start in starts}


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("seed", range(4))
def test_every_figure_against_a_plain_search(seed, side):
    pool = [*random_pool(3, seed), *map(Game, ["{5/2,{6|1}|-1/4}", "*", "3/2"])]
    random.Random(seed).shuffle(pool)
    result = sweep(pool, [1, 3], list(MERITS), ["left", "right"][side])
    boards = [board for size in (1, 3) for board in combinations_with_replacement(pool, size)]
    bounds = [sum(g.mean for g in board) - max(0, *(g.temperature for g in board)) for board in boards]
    for rule, row in zip(MERITS, result.totals):
        worst, best = ([score(board, side, rule, ties) for board in boards] for ties in (min, max))
        lost, least = ([score(board, side) - x for board, x in zip(boards, scores)] for scores in (worst, best))
        assert (row.boards, row.exact_worst_ties, row.exact_best_ties) == (len(boards), lost.count(0), least.count(0))
        assert (row.mean_loss, row.mean_loss_best_ties) == (sum(lost) / len(boards), sum(least) / len(boards))
        assert row.bound_broken == sum(map(Fraction.__lt__, worst, bounds))
        assert row.bound_broken_best_ties == sum(map(Fraction.__lt__, best, bounds))
        assert row.largest_loss == max(lost) == (lost[boards.index(row.worst_board)] if row.worst_board else 0)
    differ = [board for board in boards if first_choices(board, side, "t") != first_choices(board, side, "a - t")]
    (pair,) = result.head_to_head
    assert pair.differ == len(differ) > 0
    for ties, better in (min, pair.better_worst_ties), (max, pair.better_best_ties):
        leads = [score(board, side, "t", ties) - score(board, side, "a - t", ties) for board in differ]
        assert better == (sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads))


class ThroughJson:
    """Sends tasks and results as JSON, last first."""

    def map(self, function, tasks):
        for task in json.loads(json.dumps(list(tasks)))[::-1]:
            yield task, json.loads(json.dumps(function(task)))


@pytest.mark.parametrize("workers", [None, Threads(2), ThroughJson()])
def test_neither_the_cut_nor_the_workers_change_the_figures(monkeypatch, workers):
    question = None, [2, 4], [lambda t, a: t - a, "thermostrat", "sentestrat"]
    whole, reports = sweep(*question), []
    monkeypatch.setattr(tallies, "LONGEST_RUN", 30)
    monkeypatch.setattr(tallies, "SMALLEST_PIECE", 100)
    assert sweep(*question, workers=workers, progress=lambda *report: reports.append(report)) == whole
    assert len(reports) > 5 and reports[-1][1:] == (770, 770)
    assert whole.exact_worst_ties == 36 + 217


@pytest.mark.parametrize(("components", "size"), [(1, 200), (2, 40), (9, 5), (60, 1), (50, 2)])
def test_pieces_hold_each_board_once(monkeypatch, components, size):
    monkeypatch.setattr(tallies, "LONGEST_RUN", 20)
    monkeypatch.setattr(tallies, "SMALLEST_PIECE", 50)
    runs = [run for piece in tallies.pieces(components, size) for run in piece]
    boards = [board for run in runs for board in tallies.boards_in(run, range(components), size)]
    assert boards == list(combinations_with_replacement(range(components), size))


def test_a_pool_of_numbers_loses_nothing():
    result = sweep([1, "1/2"], 3, ["t", "thermostrat", "sentestrat"])
    assert (result.boards, result.exact_worst_ties, result.bound_broken, result.worst_board) == (4, 4, 0, None)


def test_several_sizes_and_rules(parlour):
    result = parlour.json("cgt", "sweep", "--size", "2..3", "--size", 4, "--rule", "t", "--rule", "-a")
    assert [result[key] for key in KEYS] == [990, 586, 762, "3", 0]
    assert [row["exact_worst_ties"] for row in result["rows"]] == [43, 22, 145, 42, 398, 60]
    assert result["head_to_head"][0]["rules"] == ["t", "-a"]
    for row in result["totals"]:
        board, _ = read_components(row["worst_board"])
        assert board == sweep(None, [2, 3, 4], row["rule"]).worst_board


def test_a_random_pool_from_the_command(parlour):
    result = parlour.json("cgt", "sweep", "--random", 5, "--seed", 7, "--first", "right")
    assert (tuple(map(Game, result["pool"])), result["boards"], result["first"]) == (random_pool(5, 7), 35, "right")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--size 0", "1 or more"),
        ("--size 4..2", "Cannot read the size"),
        ("--size 40", "the limit is 10,000,000"),
        ("--size 9999", "at most 256"),
        ("--rule hotstart", "Did you mean 'hotstrat'"),
        ("--rule t/a", "divides by zero"),
        ("--seed 3", "Add --random"),
        ("pool.txt --random 3", "not both"),
        ("pool.txt", "Cannot read pool.txt"),
    ],
)
def test_bad_commands(parlour, arguments, message):
    assert message in parlour.error("cgt", "sweep", *arguments.split())


@pytest.mark.parametrize(
    "wrong", [{"sizes": []}, {"sizes": 2.5}, {"sizes": range(10**12)}, {"rules": []}, {"rules": 3}, {"workers": 2}]
)
def test_bad_arguments(wrong):
    with pytest.raises(ParlourError):
        sweep(**wrong)
