"""Games with hidden information as plain trees, solved by listing every pure strategy."""

from fractions import Fraction
from itertools import product

from parlour import chance, choose, game


def random_tree(rng, players, recall=True, depth=4, known=None):
    """A payoff, or (mover, sees, branches), where chance is mover None. Each player may or may not notice a step."""
    known = known or [()] * players
    if depth == 0 or (depth < 3 and rng.random() < 0.2):
        return Fraction(rng.randint(-6, 6), rng.randint(1, 2))
    mover = None if depth == 4 else rng.randrange(players)
    noticed = [rng.random() < 0.3 for _ in range(players)]
    branches = []
    for move in range(2):
        after = [(*past, (depth, mover, move)) if sharp else past for past, sharp in zip(known, noticed)]
        if mover is not None and recall:
            after[mover] = (*known[mover], ("played", move))
        branches.append(random_tree(rng, players, recall, depth - 1, after))
    return mover, None if mover is None else known[mover] if recall else (depth, known[mover]), tuple(branches)


@game
def tree_game(tree, *, sharing=0):
    if not isinstance(tree, tuple):
        return [tree] * sharing if sharing else tree
    mover, sees, branches = tree
    return tree_game(branches[chance({0: 1, 1: 2}) if mover is None else choose([0, 1], by=mover, sees=sees)])


def sights(tree, player):
    if not isinstance(tree, tuple):
        return []
    mover, sees, branches = tree
    return list(dict.fromkeys([sees] * (mover == player) + [s for branch in branches for s in sights(branch, player)]))


def pure_strategies(tree, player):
    seen = sights(tree, player)
    return [{s: {move: 1} for s, move in zip(seen, moves)} for moves in product(range(2), repeat=len(seen))]


def worth(tree, strategies):
    if not isinstance(tree, tuple):
        return tree
    mover, sees, branches = tree
    weights = {0: Fraction(1, 3), 1: Fraction(2, 3)} if mover is None else strategies[mover][sees]
    return sum(weight * worth(branches[move], strategies) for move, weight in weights.items())


@game
def leduc(hands=None, board=None, past=(), bets="", stakes=(1, 1), *, ranks=3):
    """Two suits, two rounds with bets of 2 and 4, and at most two raises in each."""
    deck = [(rank, suit) for rank in range(ranks) for suit in range(2)]
    if hands is None:
        first = chance(deck)
        return leduc((first, chance(card for card in deck if card != first)))
    if len(bets) > 1 and bets[-1] == "c":
        if board is None:
            return leduc(hands, chance(card for card in deck if card not in hands), bets, "", stakes)
        mine, yours = ((rank == board[0], rank) for rank, _ in hands)
        return stakes[0] * ((mine > yours) - (mine < yours))
    mover = len(bets) % 2
    moves = "f" * bets.endswith("r") + "c" + "r" * (bets.count("r") < 2)
    move = choose(moves, by=mover, sees=(hands[mover], board, past, bets))
    if move == "f":
        return stakes[1] if mover else -stakes[0]
    stakes = list(stakes)
    stakes[mover] = max(stakes) + (move == "r") * (2 if board is None else 4)
    return leduc(hands, board, past, bets + move, stakes)


@game
def levine(*, n=2, p=Fraction(1, 2)):
    towers = {tower: p ** sum(tower) * (1 - p) ** (n - sum(tower)) for tower in product((0, 1), repeat=n)}
    mine, theirs = chance(towers), chance(towers)
    i, j = choose(range(n), by=0, sees=theirs), choose(range(n), by=1, sees=mine)
    win = mine[i] and theirs[j]
    return win, win


@game
def whole_tree_game(tree):
    """As `tree_game`, in a single call."""
    while isinstance(tree, tuple):
        mover, sees, branches = tree
        tree = branches[chance({0: 1, 1: 2}) if mover is None else choose([0, 1], by=mover, sees=sees)]
    return tree


def histories(tree):
    """What the mover sees at each node, and the payoff at each ending, breadth first."""
    nodes = [tree]
    for node in nodes:
        nodes += node[2] if isinstance(node, tuple) else ()
    return [(node[1], None) if isinstance(node, tuple) else (None, node) for node in nodes]
