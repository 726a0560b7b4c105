import pickle
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from twins import hats as plain

from parlour import InputError, LimitError, chance, game, hats, solve
from parlour.hats import Strategy, carter, evaluate, limit, lowest_black, lowest_white, reyes, symbol, top

THIRD = Fraction(1, 3)
P = symbol("p")
RESETS = ["left_reset", "right_reset", "double_reset"]


def table(random, height, stray=0):
    return [random.randrange(-stray, height + stray) for _ in range(2**height)]


def composite(random, height, stray):
    """A random expression of this height, as a strategy and as the twin's list."""
    least = 0 if stray else 1
    kind = random.choice(["table", "embed", "lshift", "rshift", "dshift", *RESETS, *RESETS])
    added = {"lshift": 1, "rshift": 1, "dshift": 2}.get(kind) or random.randint(least, max(least, height))
    if kind == "table" or height - added < least or not height:
        choices = table(random, height, stray if not height or random.random() < 0.5 else 0)
        return Strategy(choices), choices
    operands = [composite(random, height - added, stray)]
    operands += [composite(random, added, stray)] if kind in RESETS else [(height, height)] * (kind == "embed")
    ours, theirs = zip(*operands)
    return getattr(hats, kind)(*ours), getattr(plain, kind)(*theirs)


@pytest.mark.parametrize("stray", [0, 2])
def test_composites_agree_with_counting(stray):
    random = Random(stray)
    for _ in range(250):
        height = random.randint(0 if stray else 1, 6)
        (s, choices), (partner, others) = composite(random, height, stray), composite(random, height, stray)
        p = Fraction(random.randint(0, 7), 7)
        assert list(s.choices) == choices == [s(tower) for tower in range(2**height)]
        assert s.hits() == len(plain.winning_pairs(choices))
        assert s.hits(partner) == len(plain.winning_pairs(choices, others))
        assert s.rate(p=p) == plain.rate(choices, p=p) == s.rate(p=P)(p)
        assert s.rate(partner, p) == plain.rate(choices, others, p) == partner.rate(s, P)(p)
        assert evaluate(str(s)) == s == pickle.loads(pickle.dumps(s))


def test_taller_composites_agree_with_their_tables():
    random = Random(1)
    for _ in range(10):
        (s, choices), (partner, others) = composite(random, 13, 2), composite(random, 13, 2)
        assert s == Strategy(choices) != partner
        assert hash(s) == hash(Strategy(choices))
        assert s.rate(partner, THIRD) == Strategy(choices).rate(Strategy(others), THIRD)


def test_rate_formulas():
    random = Random(2)
    for _ in range(60):
        m = random.randint(1, 3)
        a, b = table(random, m), table(random, random.randint(1, 2))
        unit = Fraction(1, 4**m)
        for name, operands, gain in [
            ("left_reset", (a, b), plain.rate(b) * unit),
            ("right_reset", (a, b), plain.rate(b) * unit),
            ("double_reset", (a, b), (4 * plain.rate(b) - 1) * unit),
            ("lshift", (a,), unit / 4),
            ("rshift", (a,), unit / 4),
            ("dshift", (a,), unit / 4 + 2 * unit / 16),
        ]:
            counted = plain.rate(getattr(plain, name)(*operands))
            assert getattr(hats, name)(*map(Strategy, operands)).rate() == counted == plain.rate(a) + gain
        assert hats.embed(Strategy(a), m + 2).rate() == plain.rate(plain.embed(a, m + 2)) == plain.rate(a)


def test_no_formula_is_used_outside_the_tower():
    assert Strategy("[01]").rate() == 0
    assert hats.embed(Strategy("[01]"), 2).rate() == Fraction(5, 16)


@pytest.mark.parametrize(("name", "associative"), list(zip(RESETS, [True, True, False])))
def test_associativity(name, associative):
    random, reset, twin = Random(3), getattr(hats, name), getattr(plain, name)
    held = []
    for _ in range(60):
        x, y, z = (table(random, random.randint(1, 2), stray=1) for _ in range(3))
        a, b, c = map(Strategy, (x, y, z))
        held.append(reset(reset(a, b), c) == reset(a, reset(b, c)))
        assert held[-1] == (twin(twin(x, y), z) == twin(x, twin(y, z)))
    assert all(held) == associative


def test_equivalence_is_winning_on_the_same_pairs():
    random, found = Random(4), set()
    for _ in range(1500):
        height = random.randint(0, 3)
        one = table(random, height, stray=random.choice([1, 3]))
        other = [random.randint(-1, height) if random.random() < 0.25 else answer for answer in one]
        same = plain.winning_pairs(one) == plain.winning_pairs(other)
        assert Strategy(one).equivalent(Strategy(other)) == same
        found.add((same, one[1:] == other[1:]))
    assert len(found) == 3


@pytest.mark.parametrize("p", [Fraction(1, 2), THIRD, Fraction(9, 10), Fraction(0), Fraction(1)])
def test_best_reply_beats_every_other(p):
    random = Random(5)
    for _ in range(15):
        choices = table(random, 2, stray=1)
        s = Strategy(choices)
        assert s.rate(s.best_reply(p), p) == max(plain.rate(choices, reply, p) for reply in product((0, 1), repeat=4))


def test_tall_families():
    assert carter(1001).rate() == Fraction(7, 20) - Fraction(1, 10 * 16**500)
    assert carter(1002).rate() == Fraction(7, 20) - Fraction(3, 80 * 16**500)
    assert reyes(1000).rate() == Fraction(7, 20) - Fraction(1, 10 * 16**1000)
    assert lowest_white(5000).rate() == lowest_black(5000).rate() == (1 - Fraction(1, 4**5000)) / 3
    assert top(5000).rate(p=THIRD) == THIRD**2
    assert carter(1001).rate(carter(1001)) == carter(1001).rate()
    assert lowest_white(2000).rate(p=THIRD) == (1 - (1 - THIRD) ** 4000) / 5
    assert lowest_white(5000)(2**4321) == 4321
    assert carter(1001)(3 * 2**999) == 1000


def test_depth_is_unlimited():
    first = s = Strategy("[00]")
    for _ in range(1999):
        s = hats.left_reset(s, first)
    assert s == lowest_white(2000) == pickle.loads(pickle.dumps(s))
    assert s.equivalent(hats.left_reset(lowest_white(1999), Strategy("[70]")))
    assert not s.equivalent(hats.left_reset(lowest_white(1999), Strategy("[07]")))


def test_known_limits():
    first = Strategy("[00]")
    assert limit(first, "left") == limit(first, "right") == THIRD
    assert limit(first, "left", P) == P / (2 - P)
    assert limit(carter(3), "double") == Fraction(7, 20)
    assert limit(first, "double", P) == P**2
    assert [limit(carter(3), "double", p) for p in (0, 1)] == [0, 1]


@pytest.mark.parametrize("kind", ["left", "right", "double"])
def test_many_copies_approach_the_limit(kind):
    random, p = Random(6), Fraction(2, 5)
    for _ in range(12):
        s = tall = Strategy(table(random, random.randint(1, 3), stray=random.choice([0, 4])))
        for _ in range(100):
            tall = getattr(hats, f"{kind}_reset")(s, tall)
        assert abs(tall.rate(p=p) - limit(s, kind, p)) < Fraction(1, 10**15)
        assert limit(s, kind, P)(p) == limit(s, kind, p)


@game
def levine(*, mine, theirs, p):
    height = plain.height(mine)
    towers = {t: p ** t.bit_count() * (1 - p) ** (height - t.bit_count()) for t in range(2**height)}
    t, u = chance(towers), chance(towers)
    return bool(plain.white(u, mine[t]) and plain.white(t, theirs[u]))


def test_the_general_solver_agrees():
    random = Random(7)
    for p in [Fraction(1, 2), THIRD] * 4:
        (s, _), (partner, _) = composite(random, 4, 1), composite(random, 4, 1)
        assert solve(levine(mine=s.choices, theirs=partner.choices, p=p)).value == s.rate(partner, p)


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda: Strategy([0, 0, 0]), InputError, "expected 4"),
        (lambda: Strategy([0.5, 0]), InputError, "whole numbers"),
        (lambda: Strategy(3), InputError, "whole numbers"),
        (lambda: Strategy(""), InputError, "Expected a table"),
        (lambda: carter(0), InputError, "1 or more"),
        (lambda: carter(3)(8), InputError, "below 2"),
        (lambda: carter(3)(-1), InputError, "0 or more"),
        (lambda: carter(3).rate(p=2), InputError, "from 0 to 1"),
        (lambda: carter(3).rate(carter(4)), InputError, "heights 3 and 4"),
        (lambda: carter(3).best_reply(P), InputError, "needs a number"),
        (lambda: hats.lshift("[00]"), InputError, "Expected a strategy"),
        (lambda: hats.embed(carter(3), 2), InputError, "3 or more"),
        (lambda: limit(top(0), "left"), InputError, "height 0"),
        (lambda: limit(top(1), "up"), InputError, "left, right or double"),
        (lambda: carter(10**30), LimitError, "at most 200,000"),
        (lambda: carter(23).choices, LimitError, "up to height 22"),
        (lambda: top(5000).rate(p=P), LimitError, "up to height"),
        (lambda: top(100_000).rate(p=THIRD), LimitError, "up to height"),
        (lambda: setattr(top(1), "choices", ()), AttributeError, "cannot be changed"),
    ],
)
def test_mistakes(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake()


def test_a_strategy_keeps_its_structure_private():
    public = {name for name in dir(top(3)) if not name.startswith("_")}
    assert public == {"best_reply", "choices", "equivalent", "height", "hits", "rate"}
