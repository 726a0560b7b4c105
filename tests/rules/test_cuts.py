"""Loops, comprehensions and helpers that draw and choose."""

import pickle
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import count, cycle
from math import comb

import pytest

from parlour import LimitError, RulesError, audit, chance, choose, game, solve
from parlour.rules import growth
from parlour.rules.cutting import cuts
from parlour.rules.exploration import explore
from parlour.rules.merging import WHOLE, Merging
from parlour.rules.starts import settled
from parlour.rules.trees import expand
from parlour.solver.solving import solve_graph

THROWS = 8


def graph_of(start, merging=Merging()):  # noqa: B008
    return explore(settled(start, merging=merging))


def value_of(start, merging=Merging()):  # noqa: B008
    return solve_graph(graph_of(start, merging), 10**6, lambda *_: None).value


def d(sides):
    return chance(range(1, sides + 1))


def pair():
    return d(3) + d(3)


def until(face):
    throws = 1
    while d(6) != face:
        throws += 1
    return throws


def best_of(times):
    for left in reversed(range(times)):
        face = d(4)
        if not left or choose([True, False]):
            return face


def for_else():
    for throw in range(4):
        if d(3) == 1:
            break
        if d(2) == 1:
            continue
        last = throw
    else:
        return -1
    try:
        return last
    except NameError:
        return 10


def while_else():
    left = 3
    while left and d(3) > 1:
        left -= 1
        if pair() == 2:
            break
    else:
        left += 10
    return left


def nested_loops():
    total = 0
    for row in range(3):
        for column in (1, 2):
            if d(2) == column:
                break
            total += row * column
        total *= 2
    return total


def order_of_evaluation():
    seen = [0]

    def note():
        seen[0] += 1
        return seen[0]

    return (note() + 10 * pair() + 100 * note() + 1000 * best_of(2)) * note()


def grow(hand):
    for _ in range(2):
        hand.append(d(2))
    return len(hand)


def changed_by_a_helper():
    hand = [5]
    same = hand
    scores = {"a": 1}
    scores["a"] += len(hand) + 10 * grow(hand) + 100 * len(same)
    return scores["a"] + sum(same) ** 2


def short_circuits():
    first = pair() > 3 and best_of(2)
    second = pair() == 4 or (pair() if d(2) == 1 else 0)
    return first + 10 * second


def closure_counts():
    made = 0

    def throw():
        nonlocal made
        made += 1
        return d(3)

    for _ in range(4):
        if throw() == 1:
            break
    return made


def late_closures():
    readers, total = [], 0
    for _ in range(3):
        total += d(2)
        readers.append(lambda: total)  # noqa: B023
    return sum(read() for read in readers)


def matches():
    total = 0
    for _ in range(3):
        match d(3), choose("ab"):
            case 1, "a":
                total += pair()
            case face, "b" if face > 2:
                total += 5
                continue
            case face, _:
                total -= face
        total += 1
    return total


def walrus():
    total, left = 0, 4
    while (face := d(3)) != 1 and (left := left - 1):
        total += face
    return total * face


def consumers():
    low = min(d(3) for _ in range(2))
    kinds = len({d(2) for _ in range(2)})
    table = {name: d(2) for name in "ab"}
    return low + kinds * table["b"] + any(d(2) == n for n in (1, 2)) + 3 * all([d(2) == 1 for _ in range(2)])  # noqa: C419


def order_matters():
    dice = [d(3) for _ in range(3)]
    return dice[0] * 10 + max(dice) + Counter(d(3) for _ in range(3)).most_common(1)[0][0] ** 2


def order_is_ignored():
    dice = []
    for _ in range(4):
        dice.append(d(3))  # noqa: PERF401, RUF100
    return sum(sorted(dice)[1:]) + max(Counter(dice).values())


def share(trials=3, stake=5):
    wins = 0
    for _ in range(trials):
        wins += d(3) == 1
    stake += d(2)
    return wins * stake - wins


def bust():
    total = 0
    for _ in range(3):
        face = d(3)
        if face == 1:
            return 0
        total += face
    return total


def sum_by_recursion(left=4):
    return 0 if not left else d(2) + sum_by_recursion(left - 1)


def square_of_recursion():
    return sum_by_recursion(5) ** 2


def skirmish(mine=3, theirs=2):
    while mine and theirs:
        attack = sorted((d(2) for _ in range(min(2, mine))), reverse=True)
        defence = d(2)
        for face in attack[:1]:
            if face > defence:
                theirs -= 1
            else:
                mine -= 1
    return mine


class Walker:
    def __init__(self):
        self.place = 0

    def walk(self, steps):
        for _ in range(steps):
            self.place += chance([-1, 1])
        return self.place


def methods():
    walker = Walker()
    return walker.walk(2) * walker.walk(3)


def caught():
    total = 0
    for _ in range(3):
        try:
            total += 6 // (pair() - 3)
        except ZeroDivisionError:
            break
    return total


FINITE = [
    *(for_else, while_else, nested_loops, order_of_evaluation, changed_by_a_helper, short_circuits, closure_counts),
    *(late_closures, matches, walrus, consumers, order_matters, order_is_ignored, share, bust, sum_by_recursion),
    *(square_of_recursion, skirmish, methods, caught),
]


@pytest.mark.parametrize("rules", FINITE)
@pytest.mark.parametrize("merging", [Merging(), Merging(tables=False), Merging(counters=False), Merging(cuts=False)])
def test_merging_keeps_the_value(rules, merging):
    assert value_of(rules, merging) == value_of(rules, WHOLE)


def test_runs_merge_on_their_live_variables():
    def heads():
        total = 0
        for _ in range(60):
            face = chance([0, 1])
            total += face
        return total == 30

    assert value_of(heads) == Fraction(comb(60, 30), 2**60)
    assert len(graph_of(heads).states) < 60 * 61


def test_a_counter_is_a_reward():
    def twice():
        return until(6) + 2 * until(1)

    def unused():
        throws = 0
        while (face := d(6)) < 5:
            throws += 1
        return face

    assert (value_of(game(until)(6)), value_of(twice), value_of(unused)) == (6, 18, Fraction(11, 2))
    assert len(graph_of(twice).states) < 6


def test_a_function_within_the_rules_may_loop():
    def rules(sides=4):
        def wait(face=1):
            for throws in count(1):
                if throw() == face:
                    return throws

        def throw():
            return d(sides)

        first = wait()
        sides += 2
        return first + wait(face=2)

    assert value_of(rules) == 10


def test_a_loop_may_catch_exceptions():
    def rules():
        tries = 0
        try:
            while True:
                try:
                    tries += 1
                    [0, 1][6 // (d(6) - 1)]
                except ZeroDivisionError:
                    tries += 1
                except IndexError:
                    continue
                else:
                    raise KeyError
        except KeyError:
            return tries

    assert value_of(rules) == Fraction(7, 2)


def test_an_average_of_trials_is_a_counter():
    def estimate(trials=2000):
        wins = 0
        for _ in range(trials):
            if pair() == 4:
                wins += 1
        return wins / trials

    assert value_of(estimate) == Fraction(1, 3)
    assert len(graph_of(estimate).states) <= 2000


def test_a_counter_that_is_compared_is_state():
    def quick():
        return until(6) <= 3

    with pytest.raises(LimitError):
        explore(settled(quick, merging=Merging(tables=False)), 1000)


def test_endless_play_is_not_paid_the_counter():
    @game(endless=0)
    def rules():
        total = 0
        for _ in range(2):
            total += d(2)
        while total == 4:
            d(2)
        return total

    assert value_of(rules) == 2


def test_plain_recursion_loops():
    def duration(place=2):
        return 0 if place in (0, 5) else 1 + duration(place + chance([-1, 1]))

    def carried(place=2, steps=0):
        if place in (0, 5):
            return steps
        return carried(place + chance([-1, 1]), steps=steps + 1)

    assert value_of(duration) == value_of(carried) == 6


def test_recursion_with_no_end_is_refused(monkeypatch):
    def explode():
        return 1 if d(2) == 1 else 2 * explode() + 1

    monkeypatch.setattr(cuts, "DEEPEST", 50)
    with pytest.raises(LimitError, match="parlour simulate"):
        value_of(lambda: explode() > 9)


def test_a_decision_in_a_loop_is_a_position():
    @game
    def pig(*, goal=6):
        banked, turns = 0, 1
        held = 0
        while banked + held < goal:
            if held and choose(["roll", "hold"]) == "hold":
                banked, held, turns = banked + held, 0, turns + 1
            elif (face := d(3)) == 1:
                held, turns = 0, turns + 1
            else:
                held += face
        return -turns

    positions = list(graph_of(pig).positions())
    assert {"banked": 2, "held": 3} in [position.variables for position in positions]


@game
def two_rounds():
    return best_of(3) + best_of(2)


def test_a_position_inside_a_helper_pickles():
    position = list(graph_of(two_rounds).positions())[1]
    copy = pickle.loads(pickle.dumps(position))
    assert (repr(copy), copy.game.__name__, copy.game.line) == (repr(position), "best_of", position.game.line)
    assert "0x" not in repr(position)


def test_many_dice_need_only_a_multiset():
    def drop_lowest():
        dice = [d(6) for _ in range(THROWS)]
        return sum(sorted(dice)[-1:])

    assert value_of(drop_lowest) == 6 - sum(Fraction(face, 6) ** THROWS for face in range(6))


def test_a_table_gives_back_the_draws():
    def rules():
        return (pair() + sum(pair() for _ in range(2))) ** 2

    start = settled(rules, merging=Merging())
    root = expand(start, 1000)[-1]
    table = root.branches[0].table
    assert (root.table.length, table.length, sorted(table.options)) == (2, 4, list(range(4, 13)))
    for index, total in enumerate(table.options):
        draws = table.draws(index)
        assert sum(draws) == total
        assert table.follow([*draws, "more"]) == (index, 4)
        assert table.follow(draws[:3]) is None


def test_a_round_is_worked_out_once():
    graph = graph_of(game(skirmish)(30, 30))
    assert len(graph.target) <= 2 * len(graph.states) < 2 * 31 * 31


def test_a_hopeless_list_is_refused_at_once():
    def rules():
        days = [d(365) for _ in range(30)]
        return days[0] == days[-1]

    with pytest.raises(LimitError, match=r"`days` holds 30 draws of 365 outcomes.*parlour simulate"):
        value_of(rules)


def test_a_cached_helper_may_not_draw():
    @cache
    def once():
        return d(6)

    with pytest.raises(RulesError, match="`once` draws or chooses, and is cached"):
        solve(lambda: once() - once())


def test_a_mistake_in_a_helper_names_its_line():
    def share_out():
        return 12 // (pair() - pair())

    with pytest.raises(RulesError, match=r"return 12 // .*\n.*ZeroDivisionError"):
        value_of(lambda: share_out() > 1)


def guarded_choice():
    total = 0
    for _ in range(3):
        try:
            total += d(2)
            if choose(["stop", "go"]) == "stop":
                break
        finally:
            pass
    return total % 3


def held_generator():
    total, bonus = 0, None
    for _ in range(3):
        total += d(2)
        if choose(["stop", "go"]) == "stop":
            break
        bonus = (n for n in range(2))
    return total % 3 + sum(bonus or ())


@pytest.mark.parametrize("rules", [guarded_choice, held_generator])
def test_a_rule_is_never_given_a_stale_variable(rules):
    with pytest.raises(RulesError, match="asks for `total`, which cannot be read at this choice"):
        audit(rules, lambda total: "stop" if total == 2 else "go")


def test_a_rule_that_reads_the_history_gets_parameters_as_they_were_passed():
    @game
    def rules(total=1):
        for _ in range(2):
            total += d(2)
            if choose(["stop", "go"]) == "stop":
                break
        return total

    seen = set()
    audit(rules, lambda total, so_far: seen.add(total) or "go")
    assert seen == {1}


def test_a_loop_with_no_last_position_is_cut_off_early(monkeypatch):
    def rules():
        throws = 1
        while d(2) == 1:
            throws += 1
        return throws**2

    monkeypatch.setattr(growth, "MOST_ROUNDS", 1000)
    with pytest.raises(LimitError, match=r"after 1,000 rounds.*`throws` keeps growing.*parlour simulate"):
        solve(rules, max_states=10**6)
    solution = solve(rules)
    assert (solution.closed_form, "after 1,000 rounds" in solution.truncation) == (6, True)


@pytest.mark.parametrize("players", [[0, 1], (0, 1), range(2)])
def test_a_loop_over_a_cycle_merges(players):
    def rules():
        for player in cycle(players):
            if d(6) == 6:
                return player

    assert solve(rules).value == Fraction(5, 11)


def test_a_cycle_repeats_what_its_first_round_had():
    def rules(faces):
        total = 0
        for face in cycle(faces):
            faces[0] = 5
            total += face
            if d(2) == 1 or total > 3:
                return total
        return -1

    assert solve(lambda: rules([1, 2])).value == Fraction(9, 4)
    assert solve(lambda: rules([])).value == -1


class Token:
    pass


@pytest.mark.parametrize("mark", [lambda x: id(x), lambda x: hash(x), lambda x: hash((x, 1)), lambda x: id(x) // 8])
def test_an_address_is_not_kept_across_a_cut(mark):
    def rules():
        tokens, seen = [Token(), Token(), Token()], set()
        for _ in range(3):
            seen.add(mark(chance(tokens)))
        return len(seen)

    assert solve(rules).value == Fraction(19, 9)


def test_an_address_is_not_passed_to_a_call():
    @game
    def rules(token=None, seen=0):
        return id(token) == seen if seen else rules(made := Token(), id(made))

    with pytest.raises(RulesError, match=r"line \d+(.|\n)*Pass the object itself"):
        solve(rules)


@pytest.mark.parametrize("lazy", ["generator", "closure"])
def test_what_flows_into_a_variable_that_is_read_later_stays_live(lazy):
    def generator(a=1, b=2):
        total = 0
        for _ in range(2):
            chance([0, 1])
        for item in (k + a for k in (0, 1)):
            total += item
            a, b = b, a
        return total

    def closure(a=1, b=2):
        for _ in range(2):
            chance([0, 1])
        readers = [lambda: a]
        a = b
        return 2 * readers[0]()

    assert value_of({"generator": generator, "closure": closure}[lazy]) == 4
