import json
import random
from functools import cache
from itertools import permutations, product

import pytest
from twins.hat_replies import best_on, every_table, hits

from parlour.base.errors import InputError, LimitError, UnsolvedError
from parlour.base.progress import silent
from parlour.hats import checker, checker_kernel
from parlour.hats.checker import best_reply_hits, mixed_towers, moved, reach, symmetries, tables, tail_ceilings
from parlour.hats.checker_kernel import Search
from parlour.parallel.workers import Threads


def first_use(answers):
    names = {}
    return tuple(names.setdefault(answer, len(names)) for answer in answers)


@cache
def six_answers(n):
    return sorted({first_use(answers) for answers in product(range(n), repeat=6)})


@pytest.mark.parametrize(("n", "best"), [(1, 1), (2, 5), (3, 22), (4, 89), (5, 358)])
def test_the_best_is_reached_and_no_more(n, best):
    assert best_on(n, dict(enumerate(reach(n, best)))) == best
    assert reach(n, best + 1) is None


@pytest.mark.parametrize("n", [1, 2, 3])
def test_every_target_against_brute_force(n):
    best = max(best_on(n, dict(enumerate(table))) for table in every_table(n))
    for target in range(best + 3):
        table = reach(n, target, workers=Threads(1))
        assert table is None if target > best else best_on(n, dict(enumerate(table))) >= target


def test_best_reply_against_every_reply():
    for f in product(range(3), repeat=4):  # position 2 is outside the tower
        assert best_reply_hits(f) == max(hits(f, g) for g in every_table(2))


@pytest.mark.parametrize("n", range(1, 7))
def test_couples_cover_the_mixed_towers(n):
    towers = mixed_towers(n)
    assert sorted(towers) == list(range(1, 2**n - 1))
    assert all(y + z == 2**n - 1 for y, z in zip(towers[::2], towers[1::2]))


@pytest.mark.parametrize("seed", range(12))
def test_kernel_lists_what_brute_force_does(seed):
    rng = random.Random(seed)
    n = 3 + seed % 4
    towers = [tower for y in rng.sample(range(1, 2 ** (n - 1)), 3) for tower in (y, 2**n - 1 - y)]
    lists = six_answers(n)
    worth = {answers: best_on(n, dict(zip(towers, answers))) for answers in lists}
    target, couple = rng.choice(sorted(set(worth.values()))), 3 * 2**n // 4
    found = Search(n, towers, [2 * couple, couple, 0], b"", target, []).run()
    assert found == [list(answers) for answers in lists if worth[answers] >= target]


@pytest.mark.parametrize(("n", "target"), [(3, 0), (3, 20), (4, 88)])
def test_symmetry_loses_no_class(n, target):
    towers, ceilings = mixed_towers(n), tail_ceilings(n, silent)
    everything = Search(n, towers, ceilings, b"", target - 2**n // 2, []).run()
    kept = tables(n, ceilings, target, [])
    images = {first_use(f[moved(y, order)] for y in towers) for f in kept for order in permutations(range(n))}
    assert len(kept) < len(everything)
    assert images == set(map(tuple, everything))


def test_ceilings_are_exact_for_short_tails():
    towers, ceilings = mixed_towers(4), tail_ceilings(4, silent)
    for k in range(checker.LOOSE + 1, 7):
        tail = towers[2 * k :]
        lists = {first_use(answers) for answers in product(range(4), repeat=len(tail))}
        assert ceilings[k - 1] == max(best_on(4, dict(zip(tail, answers))) for answers in lists)


def test_symmetries_keep_the_set():
    assert len(symmetries(4, (1, 14))) == 6 * 2
    assert len(symmetries(4, (3, 12))) == 8 * 2


class Backwards:
    """Workers that end the last piece first, and pass everything through JSON."""

    def map(self, function, tasks):
        for task in json.loads(json.dumps(tasks))[::-1]:
            yield task, json.loads(json.dumps(function(task)))


@pytest.mark.parametrize("target", [70, 89, 90])
def test_workers_do_not_change_the_result(target):
    assert len({reach(4, target, workers=workers) for workers in (Threads(1), Threads(3), Backwards())}) == 1


def test_progress_is_reported():
    stages = set()
    reach(3, 23, progress=lambda stage, done, total: stages.add(stage))
    assert stages == {"Bounding", "Checking"}


def test_the_kernel_can_be_interrupted(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(checker_kernel, "allow_interrupt", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Search(4, mixed_towers(4)[:10], [0] * 5, b"", 0, []).run()


def test_a_false_find_is_caught(monkeypatch):
    monkeypatch.setattr(checker, "search_piece", lambda piece: [(0,) * 8])
    with pytest.raises(UnsolvedError, match="does not reach 22"):
        reach(3, 22)


@pytest.mark.parametrize(("n", "target"), [(0, 1), (-1, 1), (2.0, 1), ("3", 1), (True, 1), (3, -1), (3, 2.5)])
def test_bad_input(n, target):
    with pytest.raises(InputError, match="whole number"):
        reach(n, target)


def test_limits():
    assert reach(6, 10**30) is None
    with pytest.raises(LimitError, match="height 6"):
        reach(7, 1)
    with pytest.raises(ValueError, match="sizes"):
        Search(7, [], [], b"", 0, [])
    with pytest.raises(ValueError, match="symmetry"):
        Search(2, [1, 2], [0], b"\0\2", 0, [])
