import json
import random
from functools import cache
from itertools import permutations, product

import pytest

from parlour import InputError, LimitError, UnsolvedError
from parlour.base.progress import silent
from parlour.hats import checker, proofs
from parlour.hats.dolls import Doll
from parlour.hats.proofs import Prover, Subtree, blocks, lossless_hits, prove, search_piece, slots, symmetries, table
from parlour.parallel.workers import Threads

BEST = {1: 1, 2: 5, 3: 22, 4: 89, 5: 358, 6: 1433}


@cache
def misses(height, y, a, b):
    """For each tower x and then each reply: whether the answers a and b, to y and its opposite, cost a hit."""
    named = [(a, b) if y >> reply & 1 else (b, a) for reply in range(height)]
    return [x >> other & 1 and not x >> used & 1 for x in range(2**height) for used, other in named]


def plain_loss(height, towers, answers):
    totals = list(map(sum, zip(*(misses(height, *pair) for pair in zip(towers, answers[::2], answers[1::2])))))
    return sum(min(totals[x * height : (x + 1) * height]) for x in range(2**height))


def plain_least(height, towers):
    """Every way to answer, less the renamings of the first pair's answers."""
    moves = list(permutations(range(height), 2))
    return min(plain_loss(height, towers, sum(rest, (0, 1))) for rest in product(moves, repeat=len(towers) - 1))


def plain_hits(f, g):
    return sum(x >> f[y] & y >> g[x] & 1 for x in range(len(f)) for y in range(len(f)))


def hits_with_best_reply(height, f):
    towers = range(2**height)
    return sum(max(sum(x >> f[y] & y >> i & 1 for y in towers) for i in range(height)) for x in towers)


def unaided(height, towers, below=999):
    """The kernel with no floors and no symmetry."""
    doll = Doll(height, towers, [0] * (len(towers) + 1), [[]] * (len(towers) + 1))
    answers = doll.search(below, 0, 1)
    return doll.below, answers


@pytest.mark.parametrize("height", BEST)
def test_the_optimum(height):
    proof = prove(height)
    assert (proof.hits, proof.at_most, proof.status) == (BEST[height], BEST[height], "exact")
    assert plain_hits(proof.strategy.choices, proof.reply.choices) == proof.hits == proof.rate * 4**height


@pytest.mark.parametrize("height", BEST)
def test_the_search_finds_a_strategy_when_the_target_is_in_reach(height):
    strategy, hits = Prover(height, Threads(), silent).best(BEST[height] - (height < 6) * 3)
    assert hits == hits_with_best_reply(height, strategy.choices) == BEST[height]


@pytest.mark.parametrize("height", range(2, 7))
def test_hits_are_the_lossless_hits_less_the_loss(height):
    towers, dice = sum(blocks(height), ()), random.Random(height)
    assert sorted(slots(height, towers)) == list(range(1, 2**height - 1))
    for _ in range(5):
        answers = [answer for _ in towers for answer in dice.sample(range(height), 2)]
        f = table(height, towers, answers)
        f[0], f[-1] = dice.randrange(height), dice.randrange(height)
        assert hits_with_best_reply(height, f) == lossless_hits(height) - plain_loss(height, towers, answers)


@pytest.mark.parametrize(("height", "size"), [(3, 3), (4, 4), (5, 3)])
def test_the_kernel_against_brute_force(height, size):
    for seed in range(3):
        towers = random.Random(seed).choices(range(1, 2**height - 1), k=size)
        assert unaided(height, towers)[0] == plain_least(height, towers)


@pytest.mark.parametrize("seed", range(30))
def test_floors_symmetries_and_parts_lose_nothing(seed):
    dice = random.Random(seed)
    height = dice.choice([4, 5, 5, 6])
    pool = dice.choice([*blocks(height), sum(blocks(height), ())])
    towers = tuple(t ^ dice.choice([0, 2**height - 1]) for t in dice.sample(pool, min(len(pool), dice.randint(7, 10))))
    loss, answers = unaided(height, towers)
    assert loss == plain_loss(height, towers, answers)
    floors = Prover(height, Threads(1), silent).floors(towers)
    assert floors[0] == loss
    assert min(search_piece(Subtree(height, towers, floors, loss + 2, part, 7))[0] for part in range(7)) == loss


def test_a_large_excess_is_counted_right():
    towers = [1] * 28 + [2, 4, 6]
    loss, answers = unaided(3, towers, below=3)
    assert loss == plain_loss(3, towers, answers) == plain_least(3, [1, 2, 4])


@pytest.mark.parametrize("height", [4, 5, 6])
def test_a_symmetry_keeps_the_loss(height):
    towers, dice = blocks(height)[0], random.Random(height)
    for depth, images in enumerate(symmetries(height, towers)):
        answers = [answer for _ in range(depth) for answer in dice.sample(range(height), 2)]
        for image in dice.sample(images, min(len(images), 5)):
            moved = [answers[slot] for slot in image]
            assert plain_loss(height, towers, moved) == plain_loss(height, towers, answers)


def test_pieces_are_plain_data_and_may_finish_in_any_order():
    class Backwards:
        def map(self, function, tasks):
            yield from ((task, function(Subtree(*as_tuples(task)))) for task in reversed(tasks))

    def as_tuples(task):
        return [tuple(field) if isinstance(field, list) else field for field in json.loads(json.dumps(task))]

    one, other = Prover(6, Threads(1), silent), Prover(6, Backwards(), silent)
    assert one.best(1460) is other.best(1460) is None
    assert one.nodes == other.nodes > 0


def test_a_target_out_of_reach_gives_a_bound():
    proof = prove(5, target=365, check=True)
    assert (proof.hits, proof.at_most, proof.status, proof.checked) == (358, 364, "bounded", True)
    assert prove(5, target=359).status == prove(5, target=0).status == "exact"


def test_a_poor_incumbent_does_no_harm(monkeypatch):
    poor = proofs.search(5, shared=True)
    object.__setattr__(poor, "strategies", (proofs.Strategy([0] * 32),))
    monkeypatch.setattr(proofs, "search", lambda *_, **__: poor)
    assert (prove(5).hits, prove(5).status) == (358, "exact")


def test_a_checker_that_disagrees_stops_the_proof(monkeypatch):
    monkeypatch.setattr(checker, "reach", lambda *_, **__: (0,) * 8)
    with pytest.raises(UnsolvedError, match="disagree about 23"):
        prove(3, check=True)


def test_bad_arguments():
    for arguments in ({"n": 0}, {"n": "3"}, {"n": 3, "target": 1.5}, {"n": 3, "jobs": 0}):
        with pytest.raises(InputError, match="whole number"):
            prove(**arguments)
    with pytest.raises(LimitError, match="up to height 6"):
        prove(10**5000)


def test_the_command(parlour):
    result = parlour.json("hats", "prove", 3, "--check", "--all")
    assert (result["hits"], result["rate"], result["status"], result["checked"]) == (22, "11/32", "exact", True)
    assert plain_hits(*result["strategies"]) == plain_hits(result["choices"], result["choices"]) == 22
    assert result["shared"]["count"] == 54
    assert "90 is out of reach" in parlour.text("hats", "prove", 4, "--target", 90)
    assert "up to height 6" in parlour.error("hats", "prove", 7)
    assert "1 or more" in parlour.error("hats", "prove", -1)
