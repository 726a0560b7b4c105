import pickle
import random
from fractions import Fraction as F

import pytest
from twins import thermography as plain

from parlour import ParlourError
from parlour.cgt.games import Game, from_parts
from parlour.cgt.thermographs import thermograph
from parlour.exact.numbers import rational

GRID = [F(n, 16) for n in range(-16, 17)] + [F(n, 3) for n in range(-2, 24)]


def games(seed, count, depth=3):
    dice = random.Random(seed)
    return [plain.random_game(dice, depth) for _ in range(count)]


def test_walls_temperature_and_birthday_match_the_definitions():
    for game in plain.compact_games() + games(1, 60):
        graph = thermograph(game)
        assert [(graph.left(t), graph.right(t)) for t in GRID] == [plain.walls(game, t) for t in GRID]
        assert (graph.temperature, graph.mean) == (plain.temperature(game), plain.walls(game, 127)[0])
        assert (graph.left(0), graph.right(0)) == game.stops
        assert game.birthday == plain.birthday(game)


def test_means_add_and_a_sum_is_no_hotter_than_its_parts():
    for g, h in zip(games(2, 100), games(3, 100)):
        assert (g + h).mean == g.mean + h.mean
        hottest = max(g.temperature, h.temperature)
        assert (g + h).temperature <= hottest
        assert (g + h).temperature == hottest or g.temperature == h.temperature


def test_stops_of_a_multiple_stay_near_the_multiple_of_the_mean():
    for game in games(4, 30, depth=2):
        for n in (1, 2, 5):
            assert all(abs(stop - n * game.mean) <= max(game.temperature, 0) for stop in (n * game).stops)


def test_trajectories_combine_point_by_point():
    for g, h in zip(games(5, 40), games(6, 40)):
        a, b = g.thermograph.left_wall.tilted(2), h.thermograph.right_wall
        upper, lower, difference, meeting = a.max(b), a.min(b), a - b, b.falls_to(a)
        assert upper + lower == a + b
        assert b(meeting) <= a(meeting)
        for t in map(rational, GRID):
            assert (upper(t), lower(t), difference(t)) == (max(a(t), b(t)), min(a(t), b(t)), a(t) - b(t))
            assert t >= meeting or b(t) > a(t)
        assert (a - a).falls_to(a - a - thermograph(1).left_wall) is None


def test_points_run_from_minus_one_to_the_mast():
    graph = thermograph("{5||4|0}")
    assert graph.left_points == ((6, -1), (4, 1))
    assert graph.right_points == ((4, -1), (4, 1))
    assert repr(graph) == "Thermograph(mean=4, temperature=1)"
    assert thermograph(7).left_points == thermograph(7).right_points == ((7, -1),)
    assert pickle.loads(pickle.dumps(graph)) == graph


@pytest.mark.parametrize(
    ("game", "mean", "temperature", "days"),
    [
        (Game(10**6), 10**6, -1, 10**6),
        (from_parts(star=10**6), 0, 0, 10**6),
        (from_parts(ups=10**6), 0, 0, 10**6 + 1),
        (Game([400], [-400]), 0, 400, 401),
        (Game(F(1, 2**500)), F(1, 2**500), F(-1, 2**500), 501),
    ],
    ids=range(5),
)
def test_compact_games(game, mean, temperature, days):
    assert (game.mean, game.temperature, game.birthday) == (mean, temperature, days)


def test_a_game_deeper_than_the_recursion_limit():
    game = Game(0)
    for n in range(1, 3001):
        game = Game([2 * n], [game])
    assert (game.birthday, game.temperature) == (6001, 6000 - game.mean)


@pytest.mark.parametrize("t", [-2, "1", None, from_parts(star=1), float("nan")], ids=range(5))
def test_a_wall_refuses_what_is_no_temperature(t):
    with pytest.raises(ParlourError):
        thermograph(0).left(t)
