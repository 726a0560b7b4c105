"""What makes large games with `sees` quick: checkpoints, the estimate of their size, and the memory budget."""

import random

import pytest
from twins.hidden import histories, random_tree, whole_tree_game

from parlour import chance, choose, game, solve
from parlour.base.errors import LimitError, RulesError
from parlour.catalog.poker import kuhn
from parlour.rules import recorder, tree_sizes
from parlour.solver.hidden.histories import pure

LOG = []


@game
def bidding(*, faces=3):
    cups, said = [chance(range(faces)), chance(range(faces))], []
    while True:
        turn = len(said) % 2
        moves = [*range(said[-1] + 1, 2 * faces), "doubt"] if said else range(2 * faces)
        if (move := choose(moves, by=turn, sees=(cups[turn], said))) == "doubt":
            return 1 if (cups.count(said[-1] % faces) > said[-1] // faces) == turn else -1
        said.append(move)


def bet(pot, hand, who):
    for _ in range(2):
        pot[who].append(choose([0, 1], by=who, sees=(hand, pot)))
    return sum(pot[who])


@game
def helpers_and_aliases():
    deck = [1, 2, 3]
    random.shuffle(deck)
    pot = [[], []]
    mine = pot[0]
    stake = bet(pot, deck[0], 0) + bet(pot, deck[1], 1)
    return (stake + mine[0]) * (deck[0] - deck[1])


@game
def drawn_from_a_list():
    bag = []
    for _ in range(3):
        bag.append(chance([2, 1, 0]))
    return chance(bag) == choose(range(3), sees=sum(bag))


@game
def sets_and_generators():
    left, prices = {8, 0, 16, 24}, (n * n for n in range(9))
    total = 0
    for turn in range(3):
        left.discard(card := choose(list(left), sees=(turn, sorted(left))))
        total += card * next(prices) * chance([1, -1, 2])
    return total


@game
def changed_global():
    for turn in range(3):
        LOG.append(chance([0, 1]))
        choose([0, 1], sees=(turn, LOG[:]))
    return LOG[0] + 2 * LOG[2]


def shape(solution):
    return [
        (
            node.so_far,
            node.labels,
            node.chances,
            node.payoff,
            node.decision and (node.decision.player, node.decision.sees),
        )
        for node in solution._tree.nodes
    ]


@pytest.fixture
def checkpoints(monkeypatch):
    """Each checkpoint that is made. Calls are resumed from their second path on."""
    made, plain = [], recorder.checkpoint
    monkeypatch.setattr(recorder, "WATCHED_PATHS", 1)
    monkeypatch.setattr(recorder, "checkpoint", lambda frame: made.append(plain(frame)) or made[-1])
    return made


@pytest.mark.parametrize(
    "rules", [bidding, kuhn, helpers_and_aliases, drawn_from_a_list, sets_and_generators, changed_global]
)
def test_checkpoints_leave_the_tree_as_it_is(rules, checkpoints, monkeypatch):
    resumed = solve(rules())
    assert any(checkpoints) or rules in (sets_and_generators, changed_global)
    monkeypatch.setattr(recorder, "WATCHED_PATHS", 10**9)
    assert shape(resumed) == shape(solve(rules()))


@pytest.mark.parametrize("seed", range(20))
def test_a_resumed_tree_against_its_definition(seed, checkpoints):
    plain = random_tree(random.Random(seed), 2)
    solution = solve(whole_tree_game(plain))
    tree = solution._tree
    assert any(checkpoints)
    assert [(n.decision and n.decision.sees, None if n.children else n.payoff) for n in tree.nodes] == histories(plain)
    for profile in solution._profile, {decision: pure(decision, 1) for decision in tree.decisions}:
        reach = tree.reach(profile)
        assert dict(tree.endings(profile)) == {
            n: reach[n.number] for n in tree.nodes if reach[n.number] and not n.children
        }
        assert tree.value(profile) == tree.values(profile)[0]


def test_a_mistake_after_a_checkpoint_is_placed(checkpoints):
    @game
    def divide():
        total = 0
        for turn in range(3):
            total += choose([0, 1], sees=(turn, total))
        return 1 // (3 - total)

    with pytest.raises(RulesError, match=r"(?s)after 1, 1, 1:.*return 1 //.*ZeroDivisionError"):
        solve(divide())


def test_a_budget_refuses_and_a_larger_one_allows():
    with pytest.raises(LimitError, match=r"memory budget of 1 MB.*--max-memory"):
        solve(bidding(faces=4), max_memory=2**20)
    assert solve(bidding(faces=4), max_memory=2**24).value == solve(bidding(faces=4)).value


def test_a_huge_tree_is_refused_by_a_sample(monkeypatch):
    monkeypatch.setattr(tree_sizes, "SAMPLED_AT", recorder.WATCHED_PATHS)
    with pytest.raises(LimitError, match=r"^This game.*by a sample.*--max-memory"):
        solve(bidding(faces=9))
    assert solve(bidding(faces=4)).histories == 8181


def test_the_estimate_is_unbiased():
    def grow(rng, depth):
        return [grow(rng, depth - 1) for _ in range(rng.randint(0, 4) if depth < 5 else 3)] if depth else []

    def size(tree):
        return 1 + sum(map(size, tree))

    def probe(prefix):
        tree, widths = whole, []
        while tree:
            widths.append(len(tree))
            tree = tree[prefix[len(widths) - 1] if len(widths) <= len(prefix) else 0]
        return widths

    whole = grow(random.Random(1), 6)
    estimates = [max(tree_sizes.estimate_size(probe, random.Random(seed))) for seed in range(200)]
    assert sum(estimates) / 200 == pytest.approx(size(whole), rel=0.05)
