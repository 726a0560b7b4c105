import gc
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache
from itertools import count, product

import pytest
from twins import partizan
from twins.partizan import canonical, random_form, to_form, to_game

from parlour import InputError, LimitError
from parlour.cgt import games, store
from parlour.cgt.games import Game, followers, from_parts, release
from parlour.cgt.rulesets.domineering import domino_values, fits


def rectangle(height, width):
    return list(product(range(height), range(width)))


def test_canonical_forms_against_the_twin():
    for seed in range(600):
        g = random_form(random.Random(seed), 1 + seed % 3)
        assert to_form(to_game(g)) == canonical(g), seed


def test_sums_negatives_and_order_against_the_twin():
    for seed in range(200):
        dice = random.Random(seed)
        g, h = (canonical(random_form(dice, dice.randint(1, 2))) for _ in "gh")
        assert to_form(to_game(g) + to_game(h)) == partizan.add(g, h), seed
        assert to_form(-to_game(g)) == partizan.negate(g)
        assert (to_game(g) <= to_game(h), to_game(g) >= to_game(h)) == (partizan.leq(g, h), partizan.leq(h, g))


def test_group_laws_and_order():
    for seed in range(150):
        dice = random.Random(seed)
        g, h, k = (to_game(random_form(dice, dice.randint(1, 3))) for _ in "ghk")
        assert (g + h) + k is g + (k + h)
        assert g - g == 0 == g * 0
        assert -(g + h) is -g - h
        assert -3 * g is -g - g - g
        assert (g <= h) == (g + k <= h + k) == (-h <= -g) == ((h - g).outcome in "LP")
        assert [g < h, g == h, g > h, g.confused_with(h)].count(True) == 1
        assert g <= k or not (g <= h and h <= k)


def test_compact_games_against_the_twin():
    up = partizan.form([partizan.ZERO], [partizan.nimber(1)])
    forms = {}
    for x, ups, star in product([0, Fraction(-3, 4)], range(-3, 4), range(4)):
        g = partizan.add(partizan.number(x), partizan.nimber(star))
        for _ in range(abs(ups)):
            g = partizan.add(g, up if ups > 0 else partizan.negate(up))
        assert to_game(g).parts == (x, ups, star)
        assert to_form(from_parts(x, ups, star)) == g
        forms[from_parts(x, ups, star)] = g
    assert all((g <= h) == partizan.leq(forms[g], forms[h]) for g in forms for h in forms)


@pytest.mark.parametrize("shift", [2**15 - 1, -(2**15), 10**30, Fraction(1, 2**13), Fraction(-7, 2**90)])
def test_numbers_of_any_size(shift):
    for seed in range(60):
        dice = random.Random(seed)
        g, h = (to_game(random_form(dice, 2)) for _ in "gh")
        assert (g + shift) + (h - shift) is g + h
        assert (g + shift <= h + shift) == (g <= h)
        assert (g + shift).stops == tuple(stop + shift for stop in g.stops)
    assert Game(Game(shift).left, Game(shift).right) == shift
    assert Game([from_parts(shift, 0, 1)], [from_parts(shift, 0, 1)]) == shift


def test_large_compact_games_cost_nothing():
    before = games._store.forms
    assert (from_parts(10**6, 10**8, 1000) * 3).parts == (3 * 10**6, 3 * 10**8, 1000)
    assert Game([400], [-400]) * 2 == 0
    assert Game([-(10**9)], [10**9]) == 0
    assert from_parts(0, 10**8, 10**8).confused_with(Game([1], [-1]))
    assert games._store.forms - before < 10
    assert (from_parts(star=200) + Game([1], [-1])).left == (from_parts(1, 0, 200),)


def test_games_mix_with_numbers():
    assert {Game(3): "a", Game(0.5): "b"} == {3: "a", Fraction(1, 2): "b"}
    assert Game([1], [0]) != Fraction(1, 3)
    assert sum([Game(1), Game(2)]) == 5 - Game(2) == 3
    assert [game.outcome for game in (Game(), Game(1), Game(-1), from_parts(star=1))] == list("PLRN")


@pytest.mark.parametrize(
    ("work", "error", "cause"),
    [
        (lambda: Game(Fraction(1, 3)), InputError, "power of two"),
        (lambda: Game(1, 0), InputError, "as a list"),
        (lambda: Game([None], []), InputError, "NoneType"),
        (lambda: Game([1], [0]) * 0.5, InputError, "whole number"),
        (lambda: from_parts(ups=1) * 10**30, LimitError, "count of ups"),
        (lambda: from_parts(star=10**6).left, LimitError, "listed only"),
        (lambda: from_parts(ups=10**6) + Game([1], [-1]), LimitError, "levels"),
    ],
)
def test_refusals(work, error, cause):
    with pytest.raises(error, match=cause):
        work()
    assert Game([2], [1]) + Game([-1], [-2]) == 0


def test_a_deep_game_is_walked_pickled_and_refused_without_a_crash():
    deep = Game()
    for n in range(1, 20_000):
        deep = Game([n], [deep])
    assert sum(1 for _ in followers(deep, lambda game: game.number is not None)) > 20_000
    assert pickle.loads(pickle.dumps(deep)) is deep
    with pytest.raises(LimitError, match="levels"):
        deep + Fraction(1, 2)


def test_a_value_travels_to_another_process_with_its_hash():
    game = domino_values([rectangle(4, 4)])[0] + from_parts(2**70, 1, 2)
    program = "import pickle, sys; g = pickle.load(sys.stdin.buffer); pickle.dump((g + g, hash(g)), sys.stdout.buffer)"
    done = subprocess.run([sys.executable, "-c", program], input=pickle.dumps(game), capture_output=True, check=True)
    assert pickle.loads(done.stdout) == (2 * game, hash(game))


def test_release_frees_the_store_and_keeps_living_games():
    gc.collect()
    release()
    kept = domino_values([rectangle(3, 8)])[0]
    form, table, before = to_form(kept), {kept: 1}, games._store.used
    release()
    assert games._store.used < before - 20_000
    assert to_game(form) is kept
    assert table[pickle.loads(pickle.dumps(kept))] == 1


def test_threads_share_the_store():
    def work(seed):
        dice = random.Random(seed)
        g, h = (to_game(random_form(dice, 3)) + 10**9 for _ in "gh")
        return g + h - g is h

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(60)))


def test_an_interrupt_leaves_the_store_sound(monkeypatch):
    release()
    beats = count(1)

    def interrupt():
        if (beat := next(beats)).bit_count() == 1 and beat < 16:
            raise KeyboardInterrupt

    monkeypatch.setattr(store, "allow_interrupt", interrupt)
    for _ in range(4):
        with pytest.raises(KeyboardInterrupt):
            domino_values([rectangle(5, 5)])
    assert domino_values([rectangle(5, 5)]) == [0]


@cache
def plain_dominoes(free, impartial):
    down, across = (
        [plain_dominoes(free - {(r, c), (r + dr, c + dc)}, impartial) for r, c in free if (r + dr, c + dc) in free]
        for dr, dc in ((1, 0), (0, 1))
    )
    return canonical(partizan.form(*([down + across] * 2 if impartial else (down, across))))


@pytest.mark.parametrize("impartial", [False, True])
@pytest.mark.parametrize("shape", [(4, 4), (8, 8), (4, 16), (16, 3), (2, 32), (32, 2)])
def test_dominoes_against_the_twin(shape, impartial):
    for seed in range(8):
        dice = random.Random(seed)
        corners = {(0, 0), (shape[0] - 1, shape[1] - 1)}
        free = {dice.choice(sorted(corners))}
        while len(free) < 11:
            (r, c), (dr, dc) = dice.choice(sorted(free)), dice.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
            free |= {(r + dr, c + dc)} & set(rectangle(*shape))
        free = frozenset(free | corners)
        assert to_form(domino_values([free], impartial)[0]) == plain_dominoes(free, impartial)


def test_dominoes_that_fill_the_word():
    assert domino_values([rectangle(1, 32), rectangle(31, 1), []]) == [-16, 15, 0]
    frame = [(r, c) for r, c in rectangle(8, 8) if r == 7 or c == 7]
    assert to_form(domino_values([frame])[0]) == plain_dominoes(frozenset(frame), False)
    assert not fits(rectangle(5, 9))


def test_a_game_keeps_its_place_in_the_store_private():
    assert not {"handle", "memo"} & set(dir(Game(1)))
    with games.opened():
        assert games.named(games.handle_of(game := Game("{2|1}"))) is game
