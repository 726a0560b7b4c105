"""The equilibria of seeded random general-sum games agree with Gambit's, in exact arithmetic."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from parlour import chance, choose, export, game, matrix_game, solve

pygambit = pytest.importorskip("pygambit", reason="pygambit is not installed; it comes with the `peers` extra")


@pytest.mark.parametrize("seed", range(100))
def test_extreme_equilibria(seed):
    random = Random(seed)
    height, width, spread = random.randint(2, 7), random.randint(2, 7), random.choice([3, 6, 100])
    a, b = ([[random.randrange(spread) for _ in range(width)] for _ in range(height)] for _ in "ab")
    a[0][0], b[0][0] = spread, spread  # so that the sum is not constant
    theirs = pygambit.nash.enummixed_solve(pygambit.StrategicGame.from_arrays(a, b), rational=True).equilibria
    ours = solve(matrix_game(a, b)).equilibria
    assert sorted(tuple(tuple(mixture.values()) for mixture in each.strategies) for each in ours) == sorted(
        {tuple(tuple(Fraction(chance) for _, chance in mixture) for mixture in each) for each in theirs}
    )


@game
def talks(*, payoffs):
    cards, said = (chance(range(2)), chance(range(3))), ()
    for turn in range(4):
        said += (choose(range(2), by=turn % 2, sees=(cards[turn % 2], said)),)
    return payoffs[cards + said]


@pytest.mark.parametrize("seed", range(20))
def test_gambit_finds_no_regret_with_hidden_information(seed, tmp_path):
    random, plays = Random(seed), product(range(2), range(3), *[range(2)] * 4)
    start = talks(payoffs={play: (random.randrange(4), random.randrange(4)) for play in plays})
    (found,) = solve(start).equilibria
    export(start, tmp_path / "talks.efg")
    tree = pygambit.read_efg(str(tmp_path / "talks.efg"))
    profile = tree.mixed_behavior_profile(rational=True)
    for player, strategy in enumerate(found.strategies):
        for (card, said), mixture in strategy.items():
            path = map(str, (*((0, card) if player else (card, 0)), *said))
            profile.set_mixed_action(pygambit.H.path(*path), {str(move): share for move, share in mixture.items()})
    assert profile.max_regret() == 0
    assert tuple(profile.payoffs[player] for player in tree.players) == found.payoffs
