"""Solve a table by trying every pure stationary strategy. Chances are gmpy2's rationals, which are quick."""

from functools import cache
from itertools import product
from math import inf, nan, prod

from gmpy2 import mpq

from twins.tables import Draw, End, Go, Pick, picks


def gauss(matrix, right):
    rows = [[*map(mpq, row), mpq(b)] for row, b in zip(matrix, right)]
    for i in range(len(rows)):
        pivot = next(k for k in range(i, len(rows)) if rows[k][i])
        rows[i], rows[pivot] = rows[pivot], rows[i]
        rows[i] = [x / rows[i][i] for x in rows[i]]
        for k, row in enumerate(rows):
            if k != i and row[i]:
                rows[k] = [x - row[i] * y for x, y in zip(row, rows[i])]
    return [row[-1] for row in rows]


def closure(start, successors):
    found = [start]
    for node in found:
        found += [other for other in dict.fromkeys(successors(node)) if other not in found]
    return set(found)


def leaves(tree, move, path=()):
    """Each leaf that play can come to, with its chance. `move(path)` settles each choice."""
    if isinstance(tree, Pick):
        return leaves(tree.branches[move(path)], move, (*path, move(path)))
    if isinstance(tree, Draw):
        return [
            (mpq(weight) / sum(map(mpq, tree.weights)) * p, leaf)
            for index, (weight, branch) in enumerate(zip(tree.weights, tree.branches))
            for p, leaf in leaves(branch, move, (*path, index))
        ]
    return [(mpq(1), tree)]


def endless_total(start, steps, endless, unsettled):
    """Stop a loop with no drift anywhere, and add `endless`. If that varies, take the extreme nearer `unsettled`."""
    collected = {start: 0}
    for _ in steps:
        collected |= {to: collected[s] + r for s, _, r, _, to in steps if s in collected and to not in collected}
    if endless(start) is None or any(collected[s] + r != collected[to] for s, _, r, _, to in steps):
        return unsettled
    totals = {total + endless(state) for state, total in collected.items()}
    return totals.pop() if len(totals) == 1 else {inf: max(totals), -inf: min(totals)}.get(unsettled, unsettled)


def chain_values(chain, endless, unsettled):
    """`chain[s]` lists (chance, reward, factor, next or None). A loop with no clear worth counts as `unsettled`."""
    reach = {s: closure(s, lambda t: [to for *_, to in chain[t] if to is not None]) for s in chain}
    values = {}
    for state in chain:
        if all(state in reach[s] and to is not None and f == 1 for s in reach[state] for _, _, f, to in chain[s]):
            steps = [(s, *step) for s in reach[state] for step in chain[s]]
            members = sorted(reach[state])
            flow = [
                [sum(p for s, p, _, _, to in steps if (s, to) == (a, b)) - (a == b) for a in members] for b in members
            ]
            share = dict(zip(members, gauss([[1] * len(members), *flow[1:]], [1] + [0] * (len(members) - 1))))
            gain = sum(share[s] * p * reward for s, p, reward, _, _ in steps)
            values[state] = (inf if gain > 0 else -inf) if gain else endless_total(state, steps, endless, unsettled)
    for state in chain.keys() - values.keys():
        if infinite := {values[s] for s in reach[state] if isinstance(values.get(s), float)}:
            values[state] = infinite.pop() if len(infinite) == 1 else nan
    rest = [state for state in chain if state not in values]
    matrix = [[int(a == b) for b in rest] for a in rest]
    for a, row in zip(rest, matrix):
        for p, _, f, to in chain[a]:
            if to in rest:
                row[rest.index(to)] -= p * f
    right = [sum(p * (r + f * values.get(to, 0)) for p, r, f, to in chain[a]) for a in rest]
    return values | dict(zip(rest, gauss(matrix, right)))


class ZeroSum:
    """A table with one payoff. A state is (position, sign), where the sign is -1 once the seats have swapped."""

    def __init__(self, table, endless=None, minimize=False):
        self.table, self.endless = table, endless
        self.states = closure((0, 1), lambda state: self._successors(*state))
        self.choices = {1: {}, -1: {}}
        self._steps, self._values = cache(self._steps), cache(self._values)  # many profiles make the same chain
        for (position, path), pick in picks(table):
            for sign in (1, -1):
                if (position, sign) in self.states:
                    side = sign * (-1 if pick.player else 1) * (-1 if minimize else 1)
                    self.choices[side][position, sign, path] = range(len(pick.branches))

    def _successors(self, position, sign, tree=None):
        tree = tree or self.table[position]
        if isinstance(tree, Go):
            return [(tree.position, sign if tree.scale > 0 else -sign)]
        return [state for branch in getattr(tree, "branches", ()) for state in self._successors(position, sign, branch)]

    def strategies(self, side, allowed=None):
        options = [allowed(*where) if allowed else moves for where, moves in self.choices[side].items()]
        return [dict(zip(self.choices[side], moves)) for moves in product(*options)]

    def chain(self, profile):
        return {state: self._steps(state, moves) for state, moves in self._moves(profile)}

    def _moves(self, profile):
        """Each state, with the move at each of its choices."""
        return [(s, tuple((where[2], move) for where, move in profile.items() if where[:2] == s)) for s in self.states]

    def _steps(self, state, moves):
        def step(p, leaf, sign):
            if isinstance(leaf, End):
                return p, sign * mpq(leaf.payoff), 0, None
            return p, sign * mpq(leaf.reward), abs(mpq(leaf.scale)), (leaf.position, sign if leaf.scale > 0 else -sign)

        position, sign = state
        return tuple(step(p, leaf, sign) for p, leaf in leaves(self.table[position], dict(moves).get))

    def play(self, profile, unsettled):
        return self._values(tuple(self.chain(profile).items()), unsettled)

    def _values(self, chain, unsettled):
        endless = self.endless
        values = chain_values(dict(chain), lambda s: None if endless is None else s[1] * mpq(endless), unsettled)
        return {state: unsettled if value != value else value for state, value in values.items()}

    def guarantee(self, side, strategy):
        """The worst that the opponent can do to a strategy, with every doubt counted against it."""
        results = [self.play(strategy | reply, -side * inf) for reply in self.strategies(-side)]
        return {state: (min if side > 0 else max)(result[state] for result in results) for state in self.states}

    def bound(self, side):
        results = [self.guarantee(side, strategy) for strategy in self.strategies(side)]
        return {state: (max if side > 0 else min)(result[state] for result in results) for state in self.states}

    def size(self):
        return prod(map(len, (self.choices[1] | self.choices[-1]).values()))


def profiles(table, fixed=None, player=None):
    """Every profile of a table, or every way for one player to depart from a fixed one."""
    options = {
        where: range(len(pick.branches)) if fixed is None or pick.player == player else [fixed[where]]
        for where, pick in picks(table)
    }
    return [dict(zip(options, moves)) for moves in product(*options.values())]


def payoff_chain(table, profile, player):
    """One player's steps from each position, in a table that pays each player."""
    return tuple(
        tuple(
            (p, leaf.payoff[player], 0, None)
            if isinstance(leaf, End)
            else (p, leaf.reward[player], mpq(leaf.scale), leaf.position)
            for p, leaf in leaves(tree, lambda path, at=position: profile[at, path])
        )
        for position, tree in enumerate(table)
    )


def payoffs(table, profile, player, endless=None, unsettled=nan):
    """One player's payoff from each position."""
    chain = dict(enumerate(payoff_chain(table, profile, player)))
    return chain_values(chain, lambda _: endless and endless[player], unsettled)


def is_equilibrium(table, profile, players, positions, endless=None):
    for player in range(players):
        own = payoffs(table, profile, player, endless)
        for chain in {payoff_chain(table, other, player) for other in profiles(table, profile, player)}:
            tried = chain_values(dict(enumerate(chain)), lambda _, player=player: endless and endless[player], nan)
            if not all(tried[position] <= own[position] for position in positions):
                return False
    return True


def mean(weights, values):
    weights = list(map(mpq, weights))
    return tuple(sum(w * x for w, x in zip(weights, xs)) / sum(weights) for xs in zip(*values))


def paid(leaf, onward):
    scale = mpq(leaf.scale)
    return tuple(r + scale * x for r, x in zip(leaf.reward, onward))


def backward(table, tree, aim=1):
    """The payoffs of a tree without loops, by recursion. The first best move is played."""
    if isinstance(tree, End):
        return tuple(tree.payoff)
    if isinstance(tree, Go):
        return paid(tree, backward(table, table[tree.position], aim))
    values = [backward(table, branch, aim) for branch in tree.branches]
    if isinstance(tree, Pick):
        return max(values, key=lambda value: aim * value[tree.player])
    return mean(tree.weights, values)


def perfect_outcomes(table, tree):
    """Every subgame-perfect outcome: fix one in each branch, and let the mover take any best of those."""
    if isinstance(tree, End):
        return {tuple(tree.payoff)}
    if isinstance(tree, Go):
        beyond = perfect_outcomes(table, table[tree.position])
        return {paid(tree, outcome) for outcome in beyond}
    found = set()
    for values in product(*(perfect_outcomes(table, branch) for branch in tree.branches)):
        if isinstance(tree, Pick):
            top = max(value[tree.player] for value in values)
            found |= {value for value in values if value[tree.player] == top}
        else:
            found.add(mean(tree.weights, values))
    return found
