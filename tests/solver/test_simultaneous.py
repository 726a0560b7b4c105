from fractions import Fraction

import pytest
from twins.simultaneous import as_game, iterate, random_table

from parlour import InputError, RulesError, UnsolvedError, audit, chance, check, choose, game, solve, together
from parlour.catalog.sports import baseball

HALF = Fraction(1, 2)


def matrix_game(cells, **options):
    """A game with one position. A cell that is a function gets that position."""

    @game(**options)
    def play():
        row, column = together(range(len(cells)), range(len(cells[0])))
        cell = cells[row][column]
        return cell(play()) if callable(cell) else cell

    return play


def again(position):
    return position


ROOT = matrix_game([[lambda g: 1 + HALF * g, 0], [0, 1]])  # v * v + 3 * v = 2


def test_baseball():
    solution = solve(baseball())
    assert solution.value == Fraction(224813119374514512304934395312, 326688534039744552833380144625)
    assert solution.mixtures(baseball(3, 2)) == ({"wait": HALF, "swing": HALF}, {"ball": HALF, "strike": HALF})
    assert sum(payoff * p for payoff, p in solution.distribution().items()) == solution.value
    assert check(baseball()).status == "exact"


def test_the_published_chance_of_a_full_count():
    full_count = solve(baseball(p=Fraction("0.22697323"))).chance_of_reaching(baseball(3, 2))
    assert round(full_count, 10) == Fraction("0.2959679934")


@pytest.mark.parametrize("looped", [False, True])
@pytest.mark.parametrize("seed", range(16))
def test_random_games_agree_with_value_iteration(seed, looped):
    table, minimize = random_table(seed, looped), seed % 3 == 0
    solution = solve(as_game(table, minimize)())
    low, high = solution.interval
    assert high - low <= (Fraction(1, 10**12) if looped else 0)
    assert float(low) == pytest.approx(iterate(table, minimize, 60 if looped else 1)[0], abs=1e-8)


@pytest.mark.parametrize("digits", [3, 12, 50, 300])
def test_an_irrational_value_is_bounded_by_strategies(digits):
    solution = solve(ROOT(), bounded=Fraction(1, 10**digits))
    low, high = solution.interval
    assert (solution.value, solution.status) == (None, "bounded")
    assert low**2 + 3 * low < 2 < high**2 + 3 * high
    assert high - low <= Fraction(1, 10**digits)
    x, y = solution.mixtures()
    assert min(x[0] / (1 - x[0] / 2), x[1]) >= low
    assert max(y[0] / (1 - y[0] / 2), y[1]) <= high


def test_a_loop_upstream_of_a_bounded_one():
    @game
    def before():
        if choose(["quit", "go"]) == "quit":
            return -1
        return -ROOT() if chance([0, 1]) else before()

    solution = solve(before())
    high, low = (-end for end in solution.interval)
    assert low**2 + 3 * low < 2 < high**2 + 3 * high
    assert solution.best() == ("go",)
    assert solution.move_values() == {"quit": -1, "go": None}


def test_replayed_ties_are_exact():
    solution = solve(matrix_game([[again, 0, 1], [1, again, 0], [0, 1, again]])())
    assert (solution.value, solution.expected_length()) == (HALF, Fraction(3, 2))


def test_a_game_with_no_optimal_strategy():
    low, high = solve(matrix_game([[again, 1], [1, 0]], endless=0)()).interval
    assert 1 - Fraction(1, 10**12) <= low < 1 <= high


def test_waiting_for_ever_is_not_taken_for_winning():
    assert solve(matrix_game([[again, again], [1, 1]], endless=0)()).mixtures()[0][1] > 0


def test_each_side_may_need_its_own_kind_of_mixture():
    """Player 0 needs a tiny chance of a move to make progress, and player 1 must never take one."""

    @game(endless=0)
    def play(here=0):
        cells = [
            [[play(2), play(1)], [2, play(2)]],
            [[-play(1), play(2)], [play(2), play(0)], [1, 3]],
            [[3, play(2)], [1, -play(0)], [play(2), play(1)]],
        ][here]
        row, column = together(range(len(cells)), range(2))
        return cells[row][column]

    assert solve(play()).value == 1


def test_a_large_loop_agrees_with_the_small_one_that_it_unrolls():
    @game
    def ring(here=0):
        mine, yours = together([0, 1], [0, 1])
        return 1 + HALF * ring((here + 1) % 30) if mine == yours == 0 else mine == yours

    low, high = solve(ring(), bounded=1e-30).interval
    assert low**2 + 3 * low < 2 < high**2 + 3 * high


def test_a_tangled_loop_is_searched_in_floats():
    @game
    def tangle(here=0):
        mine, yours = together([0, 1], [0, 1])
        if mine == yours == 0:
            return 1 + HALF * tangle((here * chance([1, 2, 3, 5]) + 1) % 13)
        return mine == yours

    low, high = solve(tangle()).interval
    assert low**2 + 3 * low < 2 < high**2 + 3 * high


def test_a_side_that_is_behind_takes_no_risk_to_delay():
    @game(endless=0)
    def play(here=0):
        cells = [[[-1, play(1)], [-2, 3], [0, -2]], [[3, play(1)], [play(1), -play(0)]]][here]
        row, column = together(range(len(cells)), range(2))
        return cells[row][column]

    low, high = solve(play()).interval
    assert 0 < high - low <= Fraction(1, 10**12)


def test_endless_play_needs_a_worth():
    cells = [[1, again], [again, 0]]
    with pytest.raises(UnsolvedError, match="endless"):
        solve(matrix_game(cells)())
    assert solve(matrix_game(cells, endless=Fraction(1, 3))()).value == Fraction(1, 3)


def test_infinite_values():
    pump = matrix_game([[lambda g: 1 + g, lambda g: 2 + g]])
    with pytest.raises(UnsolvedError, match="infinite"):
        solve(pump())
    assert solve(matrix_game([[1, 0, lambda _: pump()], [0, 1, 0]])()).value == HALF


def test_the_big_match_is_refused():
    won, lost = matrix_game([[lambda g: 1 + g]]), matrix_game([[lambda g: g - 1]])
    with pytest.raises(UnsolvedError):
        solve(matrix_game([[lambda g: 1 + g, lambda g: g - 1], [lambda _: lost(), lambda _: won()]])())


def test_pairs_of_payoffs():
    assert solve(matrix_game([[(3, 0), (0, 3)], [(1, 2), (2, 1)]])()).value == (Fraction(3, 2), Fraction(3, 2))
    assert solve(matrix_game([[(3, 3), (0, 5)], [(5, 0), (1, 1)]])()).value == (1, 1)
    assert solve(matrix_game([[(1, 0, 0), (0, 1, 0)]])()).equilibria[0].strategies == ({0: 1}, {0: 0, 1: 1}, {})


def guessing(key):
    @game(key=key)
    def guess(prizes=None):
        if prizes is None:
            return guess(chance([(1, 3), (3, 1), (2, 2)]))
        mine, yours = together([0, 1], [0, 1])
        return prizes[mine] * (mine == yours)

    return guess


def test_a_key_keeps_the_real_moves_and_is_checked():
    guess = guessing(lambda prizes: prizes and frozenset(prizes))
    assert [solve(guess()).mixtures(guess(p))[0][0] for p in [(1, 3), (3, 1)]] == [Fraction(3, 4), Fraction(1, 4)]
    assert check(guess()).status == "exact"
    with pytest.raises(RulesError, match="merges unequal"):
        check(guessing(lambda prizes: prizes and sum(prizes))())


def test_questions_that_do_not_apply():
    with pytest.raises(InputError, match="mixtures"):
        solve(baseball()).best()
    with pytest.raises(InputError, match="No `together`"):
        solve(baseball()).mixtures(baseball(4, 0))
    with pytest.raises(UnsolvedError, match="only bounded"):
        solve(ROOT()).expected_length()


def test_the_command(parlour, tmp_path):
    file = tmp_path / "pennies.py"
    rules = "@game\ndef pennies():\n    return len(set(together('HT', 'HT')))\n"
    file.write_text(f"from parlour import game, together\n{rules}")
    assert "Opening for player 1" in parlour.text("solve", file)
    data = parlour.json("solve", file)
    assert (data["value"], data["openings"][0]["chances"]) == ("3/2", ["1/2", "1/2"])


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize("seed", range(8))
def test_the_solvers_own_play_cannot_be_exploited(seed, player):
    table = random_table(seed, looped=seed % 2)
    table = [(kind, [[(r, abs(s), to) for r, s, to in row] for row in cells]) for kind, cells in table]
    play = as_game(table, minimize=seed % 3 == 0)
    solution = solve(play())

    def perfect(here):
        return solution.mixtures(play(here))[player] if table[here][0] == "together" else solution.best(play(here))[0]

    low, high = solution.interval
    assert low <= audit(play(), perfect, player=player).worst <= high


def test_an_audit_gives_the_exploitability():
    play = matrix_game([[3, 0], [0, 1]])
    report = audit(play(), lambda: {0: 1, 1: 1})
    assert (report.optimal, report.worst, report.best) == (Fraction(3, 4), HALF, HALF)
    assert [(m.better, m.cost) for m in report.mistakes] == [(((0, HALF / 2), (1, 3 * HALF / 2)), report.loss)]
    either = audit(play(), lambda moves: set(moves), player=1)
    assert (either.worst, either.best) == (3, Fraction(3, 4))
    assert audit(play(), lambda: 1, against=lambda: {0: 1, 1: 1}).loss == 1
    assert audit(matrix_game([[(3, 0), (0, 3)], [(1, 2), (2, 1)]])(), lambda: 1, player=1).worst == 1


def test_an_audit_follows_a_change_of_seats():
    pennies = matrix_game([[3, 0], [0, 1]])
    report = audit(matrix_game([[lambda _: -pennies()]])(), lambda: 0)
    assert (report.optimal, report.worst, report.mistakes[0].cost) == (Fraction(-3, 4), -3, Fraction(9, 4))


def test_a_fixed_sum_in_a_game_that_never_ends():
    def win(position):
        return (1, 0) + HALF * position

    def lose(position):
        return (0, 1) + HALF * position

    assert solve(matrix_game([[win, lose], [lose, win]])).value == (1, 1)
    replayed = matrix_game([[again, win, lose], [lose, again, win], [win, lose, again]], endless=(1, 1))
    assert solve(replayed).value == (1, 1)
    assert solve(matrix_game([[again, again]], endless=(2, 1))).value == (2, 1)

    @game
    def with_a_gift():
        return replayed() + (3, 0)  # noqa: RUF005

    assert solve(with_a_gift).value == (4, 1)
    assert solve(matrix_game([[win, lambda position: (1, 1) + HALF * position]])).value == (2, 2)
