"""Rules for choosing a component: a whole sweep, and one large board, against a plain memoised search."""

from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement

from contest import Contest


def components():
    """Sixteen different ones, each with a follow-up."""
    from parlour.cgt.boards.pools import random_pool

    fights = [game for game in random_pool(40, seed=1) if any(g.number is None for g in game.left + game.right)]
    return fights[:16]


def parlour_sweep():
    from parlour.cgt.boards.sweeps import sweep

    pool = components()

    def work():
        s = sweep(pool, 6, "hotstrat")
        return s.boards, s.exact_worst_ties, s.exact_best_ties, s.mean_loss, s.largest_loss, s.bound_broken

    return work


def plain_search(pool):
    """Components are numbered, scores are plain integers, and temperatures are compared by their rank."""
    games = list(pool)
    for game in games:
        games += [option for option in game.left + game.right if option.number is None and option not in games]

    def move(option):
        return (0, (games.index(option),)) if option.number is None else (int(option.number), ())

    moves = [[list(map(move, side)) for side in (game.left, game.right)] for game in games]
    heat = [sorted(g.temperature for g in games).index(game.temperature) for game in games]
    favoured = [[move(g) for g in game.left if g.stops[1] == game.stops[0]] for game in games]

    @cache
    def perfect(board, side):
        scores = [
            gain + perfect(tuple(sorted(board[:i] + rest + board[i + 1 :])), 1 - side)
            for i, component in enumerate(board)
            if not i or component != board[i - 1]
            for gain, rest in moves[component][side]
        ]
        return (min if side else max)(scores) if scores else 0

    @cache
    def hotstrat(board, side):
        if not board:
            return 0, 0
        hottest = 0 if side else max(heat[component] for component in board)
        worsts, bests = [], []
        for i, component in enumerate(board):
            if heat[component] >= hottest and (not i or component != board[i - 1]):
                for gain, rest in moves[component][1] if side else favoured[component]:
                    worst, best = hotstrat(tuple(sorted(board[:i] + rest + board[i + 1 :])), 1 - side)
                    worsts.append(gain + worst)
                    bests.append(gain + best)
        return min(worsts), (min if side else max)(bests)

    return perfect, hotstrat


def plain_sweep():
    pool = components()

    def work():
        perfect, hotstrat = plain_search(pool)
        means, temperatures = [game.mean for game in pool], [game.temperature for game in pool]
        losses, exact_at_best, broken = [], 0, 0
        for board in combinations_with_replacement(range(len(pool)), 6):
            score, (worst, best) = perfect(board, 0), hotstrat(board, 0)
            losses.append(score - worst)
            exact_at_best += best == score
            broken += worst < sum(means[c] for c in board) - max(temperatures[c] for c in board)
        mean_loss = Fraction(sum(losses), len(losses))
        return len(losses), losses.count(0), exact_at_best, mean_loss, Fraction(max(losses)), broken

    return work


def large_board():
    """Plain Python would have to remember every mix of the components' followers, so there is no peer."""
    from parlour.cgt.boards.layouts import Layout, Player
    from parlour.cgt.boards.rules import as_rule

    pool = components()

    def work():
        layout = Layout(pool)
        board = sorted(layout.numbers[game] for game in pool)
        perfect, hotstrat = (Player(layout, rule, len(board)).score(board) for rule in (None, as_rule("hotstrat")))
        print(f"Perfect play {perfect[0]}, Hotstrat {hotstrat[0]} to {hotstrat[1]}")
        return perfect, hotstrat

    return work


CONTESTS = [
    Contest("54,264 boards of six", {"Parlour": parlour_sweep, "Plain Python": plain_sweep}, rounds=3),
    Contest("One board of 16", {"Parlour": large_board}, rounds=3),
]
