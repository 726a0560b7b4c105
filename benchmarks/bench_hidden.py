"""Games with hidden information, against a script that builds the sequence form and gives it to SciPy in floats."""

from collections import defaultdict

from contest import Contest


def raises(faces, said):
    """A bid is a count and a face, and must be higher than the last."""
    bids = [(count, face) for count in (1, 2) for face in range(faces)]
    return [*bids[bids.index(said[-1]) + 1 :], "doubt"] if said else bids


def doubted(cups, said):
    """What player 0 wins."""
    count, face = said[-1]
    return 1 if (cups.count(face) >= count) == len(said) % 2 else -1


def liars_dice(faces):
    from parlour import chance, choose, game

    @game
    def dudo():
        cups, said = (chance(range(faces)), chance(range(faces))), ()
        while True:
            turn = len(said) % 2
            move = choose(raises(faces, said), by=turn, sees=(cups[turn], said))
            if move == "doubt":
                return doubted(cups, said)
            said += (move,)

    return dudo()


def liars_dice_script(faces, form):
    def walk(cups, said, last):
        turn = len(said) % 2
        for move in raises(faces, said):
            after = form.play(last, turn, (cups[turn], said), move)
            if move == "doubt":
                form.payoffs[after] += doubted(cups, said) / faces**2
            else:
                walk(cups, (*said, move), after)

    for first in range(faces):
        for second in range(faces):
            walk((first, second), (), (0, 0))


def kuhn_poker(cards):
    from parlour.catalog import kuhn

    return kuhn(cards=cards)


def kuhn_poker_script(cards, form):
    def walk(hands, bets, last):
        if bets in ("pp", "bb", "pbb", "bp", "pbp"):
            won = {"bp": 1, "pbp": -1}.get(bets) or (1 + ("b" in bets)) * (1 if hands[0] > hands[1] else -1)
            form.payoffs[last] += won / (cards * (cards - 1))
            return
        turn = len(bets) % 2
        for move in "pb":
            walk(hands, bets + move, form.play(last, turn, (hands[turn], bets), move))

    for first in range(cards):
        for second in range(cards):
            if first != second:
                walk((first, second), "", (0, 0))


class SequenceForm:
    """Koller, Megiddo and von Stengel's program. Sequence 0 of each player is the empty one."""

    def __init__(self):
        self.sequences, self.sets, self.payoffs = ({}, {}), ({}, {}), defaultdict(float)

    def play(self, last, player, sees, move):
        """Each player's last sequence after this move."""
        known = self.sequences[player]
        if (number := known.get((sees, move))) is None:
            number = known[sees, move] = len(known) + 1
            self.sets[player].setdefault(sees, [last[player]]).append(number)
        return (last[0], number) if player else (number, last[1])

    def flows(self, player):
        entries = {(0, 0): 1}
        for row, (parent, *moves) in enumerate(self.sets[player].values(), 1):
            entries |= {(row, parent): -1} | {(row, move): 1 for move in moves}
        return entries

    def value(self):
        import numpy as np
        from scipy import sparse
        from scipy.optimize import linprog

        def matrix(entries, shape=None):
            return sparse.csr_array((list(entries.values()), tuple(zip(*entries))), shape=shape)

        mine, yours = matrix(self.flows(0)), matrix(self.flows(1))
        (sets, moves), values = mine.shape, yours.shape[0]
        payoffs = matrix(self.payoffs, (moves, yours.shape[1]))
        return -linprog(
            -np.eye(1, moves + values, moves)[0],
            A_ub=sparse.hstack([-payoffs.T, yours.T]),
            b_ub=np.zeros(yours.shape[1]),
            A_eq=sparse.hstack([mine, sparse.csr_array((sets, values))]),
            b_eq=np.eye(1, sets)[0],
            bounds=[(0, None)] * moves + [(None, None)] * values,
        ).fun


def parlour(rules, size):
    def prepare():
        import flint  # noqa: F401
        import highspy  # noqa: F401

        from parlour import solve

        def work():
            print(value := solve(rules(size)).value)
            return f"{float(value):.6f}"

        return work

    return prepare


def scipy(script, size):
    def prepare():
        import scipy.optimize  # noqa: F401

        def work():
            script(size, form := SequenceForm())
            return f"{form.value():.6f}"

        return work

    return prepare


def contest(title, rules, script, size):
    return Contest(title, {"Parlour": parlour(rules, size), "SciPy, in floats": scipy(script, size)}, 3)


CONTESTS = [
    contest("Liar's dice with one die each", liars_dice, liars_dice_script, 6),
    contest("Kuhn poker with 200 cards", kuhn_poker, kuhn_poker_script, 200),
]
