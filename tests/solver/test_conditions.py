"""`given`, against listing every play and leaving out those that fail."""

from collections import Counter
from fractions import Fraction as F
from random import Random

import pytest

from parlour import (
    LimitError,
    ParlourError,
    RulesError,
    UnsolvedError,
    certify,
    chance,
    check,
    choose,
    draw,
    game,
    given,
    simulate,
    solve,
    symbol,
)

DIE = range(1, 7)


@game
def tuesday():
    children = [(chance("BG"), chance(range(7))) for _ in range(2)]
    given(("B", 2) in children)
    return all(sex == "B" for sex, _ in children)


def even_throws():
    throws = 0
    while True:
        die = chance(DIE)
        throws += 1
        given(die % 2 == 0)
        if die == 6:
            return throws


def test_the_classic_puzzles():
    assert (solve(tuesday).value, solve(tuesday).acceptance) == (F(13, 27), F(27, 196))
    solution = solve(even_throws)
    assert (solution.value, solution.variance(), solution.acceptance) == (F(3, 2), F(3, 4), F(1, 4))
    assert solution.expected_length("draws") == F(3, 2)
    first = solution.distribution(bounded=F(1, 20))
    assert (first, first.rest, first.exact) == ({1: F(2, 3), 2: F(2, 9), 3: F(2, 27)}, F(1, 27), True)


def random_chain(seed):
    """For each position, outcomes with a weight, a reward, and the next position, or "end" or "fail"."""
    rng, size = Random(seed), 2 + seed % 4
    targets = [*range(size), "end", "end", "fail"]
    return [[(rng.randint(1, 3), rng.randint(-1, 2), rng.choice(targets)) for _ in range(3)] for _ in range(size)]


def plays(chain, steps):
    """The chance of each total among the plays that are accepted, and the chance that play is still going on."""
    going, ended = Counter({(0, 0): 1.0}), Counter()
    for _ in range(steps):
        before, going = going, Counter()
        for (position, total), p in before.items():
            for weight, reward, target in chain[position] if p > 1e-17 else ():
                share = p * weight / sum(weight for weight, _, _ in chain[position])
                if target != "fail":
                    (ended if target == "end" else going)[target, total + reward] += share
    return {total: p for (_, total), p in ended.items()}, sum(going.values())


@pytest.mark.parametrize("seed", range(30))
def test_random_chains(seed):
    chain = random_chain(seed)

    @game
    def rules(position=0):
        _, reward, target = chain[position][chance({n: row[0] for n, row in enumerate(chain[position])})]
        given(target != "fail")
        return reward if target == "end" else reward + rules(target)

    totals, going = plays(chain, 400)
    if going > 1e-12 or not totals:
        with pytest.raises(UnsolvedError, match=r"never holds|for ever|undefined"):
            solve(rules)
        return
    solution, accepted = solve(rules), sum(totals.values())
    mean = sum(total * p for total, p in totals.items()) / accepted
    assert (float(solution.value), float(solution.acceptance or 1)) == pytest.approx((mean, accepted))
    assert float(solution.variance()) == pytest.approx(sum((x - mean) ** 2 * p for x, p in totals.items()) / accepted)
    chances = solution.distribution(bounded=1e-4)
    slack = 0 if getattr(chances, "exact", True) else chances.rest
    assert all(-1e-9 < totals.get(total, 0) / accepted - p < slack + 1e-9 for total, p in chances.items())
    assert 0 <= 1 - sum(chances.values()) == getattr(chances, "rest", 0) <= F(1, 10**4)


def test_labels():
    def monty():
        car = chance("ABC")
        given(chance([door for door in "BC" if door != car]) == "C")
        return car

    solution = solve(monty)
    assert (solution.distribution(), solution.acceptance) == ({"A": F(1, 3), "B": F(2, 3)}, F(1, 2))
    assert draw(solution).description
    with pytest.raises(UnsolvedError, match="`given`"):
        solution.cursor()


def test_a_helper_rejects_the_whole_play_and_cannot_be_caught():
    def high():
        total = chance(DIE) + chance(DIE)
        try:
            given(total > 10)
        except BaseException:
            return 0
        return total

    assert solve(lambda: high() + high() if chance("ab") == "a" else 0).value == F(68, 3) * F(1, 145)


def test_draws_are_counted_among_the_accepted_plays():
    def tries():
        return next(n for n in range(1, 4) if n == 3 or chance("ab") == "a")

    def rules():
        first, second = tries(), tries()
        given(first > 1)
        return second

    assert solve(rules).expected_length("draws") == F(7, 2)


def test_endless_plays_are_kept():
    @game(endless=10)
    def rules(stuck=False):
        if stuck or (outcome := chance(["end", "fail", "stuck"])) == "stuck":
            return rules(True)
        given(outcome == "end")
        return 0

    assert solve(rules).value == 5


def test_a_key_does_not_merge_positions_that_fail_differently():
    @game(key=lambda n: n > 0)
    def rules(n=0):
        if not n:
            return (way := chance([1, 2])) + rules(way)
        given(chance(range(n)) == 0)
        return 0

    assert solve(rules).value == F(4, 3)


def test_parts_and_symbols():
    @game
    def odd():
        given((die := chance(DIE)) % 2)
        return die

    assert solve(lambda: odd() * odd() if chance("ab") == "a" else 0).value == F(9, 5)

    @game
    def ill(*, p):
        sick = chance({True: p, False: 1 - p})
        given(chance({True: 9, False: 1}) == sick)
        return sick

    solution = solve(ill(p=(p := symbol("p"))))
    assert (solution.value, solution.domain) == (9 * p / (8 * p + 1), ((0, 1),))


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (lambda: given(chance(DIE) > 6) or 1, "never holds"),
        (lambda: given(chance(DIE) > choose([1, 2])) or 1, "with a choice"),
        (lambda: tuesday() / 2, "discount"),
        (lambda: 0 * tuesday(), "discount"),
        (lambda: given(lambda: True) or 1, "not a condition"),
        (lambda: given(tuesday()) or 1, "cannot be compared"),
    ],
)
def test_refusals(rules, reason):
    with pytest.raises((RulesError, UnsolvedError), match=reason):
        solve(rules)


def test_other_tools(tmp_path):
    low, high = simulate(even_throws, games=3000).interval
    assert (low < F(3, 2) < high, check(tuesday).status) == (True, "exact")
    with pytest.raises(LimitError, match="held in 0 of"):
        simulate(lambda: given(False))
    for work in (lambda: certify(tuesday, tmp_path / "proof"), lambda: solve(tuesday).cursor(), lambda: given(True)):
        with pytest.raises(ParlourError, match="`given`"):
            work()
