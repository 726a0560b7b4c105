import math
from fractions import Fraction

import pytest

from parlour import ParlourError, chance, choose, game, solve, symbol, together
from parlour.catalog import duel, tennis
from parlour.exact.algebraic import between
from parlour.exact.functions import RationalFunction
from parlour.exact.values import shares

p = symbol("p")
HALF = Fraction(1, 2)
TENNIS = p**4 * (15 - 34 * p + 28 * p**2 - 8 * p**3) / (1 - 2 * p + 2 * p**2)


@game
def shots(*, p=HALF):
    if choose(["two hits", "one miss"]) == "two hits":
        return chance({1: p**2, 0: 1 - p**2})
    return chance({0: p, 1: 1 - p})


def test_tennis(parlour):
    solution = solve(tennis(p=p))
    assert (solution.value, solution.domain) == (TENNIS, ((0, 1),))
    assert solution.value(Fraction(2, 3)) == Fraction(208, 243)
    assert eval(parlour.json("solve", "tennis", "--symbol", "p")["value"]) == TENNIS
    assert "0 < p < 1" in parlour.text("solve", "tennis", "--symbol", "p")
    assert "with a symbol" in parlour.error("solve", "tennis", "--symbol", "p", "--length")
    assert "no parameter or setting 'q'" in parlour.error("solve", "tennis", "--symbol", "q")


def test_a_golden_breakpoint():
    solution = solve(shots(p=p))
    assert list(map(str, solution.breakpoints)) == ["(sqrt(5) - 1)/2"]
    assert [(piece.value, piece.best()) for piece in solution.pieces] == [(1 - p, ("one miss",)), (p**2, ("two hits",))]
    assert solution.best(at=0.7) == ("two hits",)
    for question in (solution.best, lambda: solution.value(1), lambda: solution.best(at=2)):
        with pytest.raises(ParlourError, match=r"depends on p|outside the domain"):
            question()


def test_the_duel_jumps_at_a_tie():
    value = solve(duel(aim=(Fraction(1, 4), p, 1))).value
    for at in (Fraction(n, 20) for n in range(1, 20)):
        assert tuple(share(at) for share in value) == solve(duel(aim=(Fraction(1, 4), at, 1))).value


@pytest.mark.parametrize(
    ("rules", "domain", "value"),
    [
        (lambda f: chance({1: p, 0: 1}), (0, math.inf), p / (p + 1)),
        (lambda f: chance({1: 0.5 * p, 0: Fraction(1, 3) * (1 - p), 7: p - p}), (0, 1), 3 * p / (p + 2)),
        (lambda f: 1 + p * f(), (0, 1), 1 / (1 - p)),
        (lambda f: 1 - p * f(), (0, 1), 1 / (1 + p)),
        (lambda f: chance([p, 1]), (-math.inf, math.inf), (p + 1) / 2),
    ],
)
def test_domains(rules, domain, value):
    @game
    def f():
        return rules(f)

    solution = solve(f)
    assert (solution.domain, solution.value) == ((domain,), value)


@pytest.mark.parametrize(
    "rules",
    [
        lambda: p > HALF,
        lambda: p == 0,
        lambda: p in (0, 1),
        lambda: 1 if p else 0,
        lambda: float(p),
        lambda: max(p, 1 - p),
        lambda: 2**p,
        lambda: chance({0: p, 1: 1}) + chance({0: symbol("q"), 1: 1}),
    ],
)
def test_misuse_is_shown_at_its_line(rules):
    with pytest.raises(ParlourError, match="symbol") as raised:
        solve(game(rules))
    assert (raised.value.file, raised.value.line) == (__file__, rules.__code__.co_firstlineno)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (lambda: p * together([0, 1], [0, 1])[0], "together"),
        (lambda: p * choose([0, 1], sees=0), "sees"),
        (lambda: chance({0: p, 1: -p}), "No value of p"),
        (lambda: p**1001, "limit of degree"),
    ],
)
def test_refusals(rules, message):
    with pytest.raises(ParlourError, match=message):
        solve(game(rules))


def seeded(seed):
    from random import Random  # here, or Parlour would watch this module's games for random draws

    return Random(seed)


def random_game(seed, kind):
    """`stalling` lets players go round for ever; in `loops` only chance leads back, and it may also end the game."""
    random, size = seeded(seed), 6
    several = kind == "several"

    def payoff():
        return tuple(random.randint(0, 5) for _ in range(3)) if several else random.randint(-3, 3)

    def onward(n, back):
        return random.randrange(0 if back else n + 1, size + 2)

    loops, stalling = kind in ("loops", "stalling"), kind == "stalling"
    table = [
        [
            (random.randrange(4), onward(n, loops), onward(n, stalling), payoff(), random.choice([1, 1, -1]))
            for _ in range(random.randint(1, 3))
        ]
        for n in range(size)
    ]
    owners, ends = [random.randrange(2 + several) for _ in table], [payoff(), payoff()]

    @game(endless=0 if stalling else None)
    def rules(n=0, *, p):
        if n >= size:
            return ends[n - size]
        coin, one, other, reward, sign = table[n][choose(range(len(table[n])), by=owners[n])]
        heads = [p, p**2, p / (1 + p), 1 - p / 2][coin]
        if stalling and coin == 3:
            return sign * rules(other)
        if chance({True: heads, False: 1 - heads}):
            return rules(one) if several else sign * rules(one)
        return (reward if coin == 2 else rules(other)) if stalling else reward + rules(other)

    return rules


@pytest.mark.parametrize("kind", ["plain", "loops", "stalling", "several"])
@pytest.mark.parametrize("seed", range(8))
def test_random_games_agree_with_the_ordinary_solver(seed, kind):
    rules = random_game(seed, kind)
    solution = solve(rules(p=p))
    points = [point for point in solution.breakpoints if isinstance(point, Fraction)]
    points += [Fraction(seeded(seed + n).randrange(1, 60), 60) for n in range(3)]
    for piece in solution.pieces:
        near_low = near_high = middle = between(piece.low, piece.high)
        for _ in range(8):
            near_low, near_high = between(piece.low, near_low), between(near_high, piece.high)
        points += [near_low, middle, near_high]
        assert all(isinstance(share, RationalFunction) for share in shares(piece.value))
        assert set(piece.best()) <= set(solve(rules(p=near_low)).best()) & set(solve(rules(p=near_high)).best())
    for point in points:
        assert tuple(share(point) for share in shares(solution.value)) == shares(solve(rules(p=point)).value)


def test_a_hole_in_the_domain_has_no_value():
    @game(endless=0)
    def wait(*, p=HALF):
        return Fraction(3, 4) if chance({True: (2 * p - 1) ** 2, False: p * (1 - p)}) else wait()

    @game
    def pick(*, p=HALF):
        return p if choose(["take", "wait"]) == "take" else wait()

    value = solve(pick(p=p)).value
    assert [value(Fraction(n, 8)) for n in (3, 5, 6, 7)] == [Fraction(n, 8) for n in (6, 6, 6, 7)]
    assert solve(pick(p=HALF)).value == HALF
    with pytest.raises(ParlourError, match="outside the domain"):
        value(HALF)
