"""What the source proves about payoffs: cases that need precision, traps, and random programs against their plays."""

import random
from fractions import Fraction
from math import inf
from textwrap import dedent, indent

import pytest
from twins.engines import loaded
from twins.programs import Writer

from parlour import ParlourError
from parlour.exact.intervals import EVERYTHING, RealInterval, around
from parlour.rules.exploration import explore
from parlour.rules.ranges import payoff_ranges
from parlour.rules.starts import settled

HEAD = """\
import itertools, math, random
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cache, wraps
from math import prod
from typing import NamedTuple
from parlour import chance, choose, deal, game, roll
DIE, FACES, PRIZES = range(1, 7), [1, 2, 3], {"a": -2, "b": 5}
def d(sides):
    return chance(range(1, sides + 1))
def explode(sides):
    face = d(sides)
    return face + explode(sides) if face == sides else face
"""
LOOP = "def main():\n n = t = 0\n seen = set()\n while d(6) < 6:\n  n += 1; t += {}; seen.add(n)\n return {}"


def started(source):
    return settled(loaded(HEAD + dedent(source)))


def ends(source):
    start = started(source)
    found = payoff_ranges(start)(start.game)
    return found.low, found.high


@pytest.mark.parametrize(
    "source",
    [
        "def main(): return max(explode(8), explode(6)) >= 10",
        "def main(hand=('a', 'b')): return hand[0] == chance(hand) or 'a' in hand and not hand",
        "def main(): return all(chance('ab') for _ in DIE) if d(2) == 1 else int(random.random() < 0.3)",
        "def won(x): return bool(x)\ndef main():\n result = won(chance('ab'))\n return result",
        "def main():\n def won(): return d(2) == 1\n return won() & won()",
        "@game\ndef main(a=0): return a > 3 if abs(a) > 5 else 1 - main(a + chance([1, -1]))",
        "@game\ndef main(): return prod(main() for _ in range(chance(range(4))))",
        "@game(endless=1)\ndef main(n=1): return 0 if d(2) > n else 1 - (1 - main(n - 1)) * (1 - main(n))",
        "@game\ndef main(): return choose([main(), 1, 0.5 * main()])",
        "@dataclass(frozen=True, order=True)\nclass C:\n n: int\ndef main(): return C(d(2)) < C(d(2))",
        "class P(NamedTuple):\n x: int\n def y(self): return self.x\ndef main(): return P(d(2)).y() == 1",
        "class E(Enum):\n A = 1\n def y(self): return self\ndef main(): return chance(E).y() == E.A",
        "@cache\ndef f(n): return n\ndef main(): return f(d(2)) == 1",
        "import numpy\ndef main(): return numpy.random.rand() is None or d(6) > 3",
        LOOP.format(1, "1 / n"),
        LOOP.format(1, "Fraction(1, n)"),
        LOOP.format(1, "0.5 ** n"),
    ],
)
def test_a_chance_lies_from_0_to_1(source):
    assert ends(source) == (0, 1)


@pytest.mark.parametrize(
    "source",
    [
        "@game\ndef main(t=0): return 0 if t % 7 == 1 else 1 + main(t + chance(DIE))",
        "@game\ndef main(pot=1): return pot if chance('HT') == 'T' else main(2 * pot)",
        "@game\ndef main(pot=0, *, step=2): return pot if choose('ab') == 'a' else main(pot + step)",
        "def main():\n for n in itertools.count(1):\n  if d(2) == 1: return n - 1",
        "def main():\n t = 0\n while d(2) == 1: t += random.choice(FACES)\n return t",
        "def main():\n hand = [explode(6) for _ in DIE]\n return sum(hand[1:]) + hand[0]",
        *(LOOP.format(1, result) for result in ["n", "n**2", "len(seen)", "2**n", "(n - 5) ** 2", "abs(min(seen))"]),
        *(LOOP.format(1, result) for result in ["max(n, t - 3)", "max(0, min(seen))", "t % n", "n // 2", "n / 3"]),
        *(LOOP.format(die, "t") for die in ["random.randint(1, 6)", "random.choice([1, 2])", "chance(DIE)", "d(6)"]),
        *(LOOP.format(die, "t") for die in ["sum(roll(2))", "int(random.random() * 6)", "chance({1: 2, 0: 1})"]),
    ],
)
def test_nothing_paid_is_negative(source):
    assert ends(source) == (0, inf)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("@game\ndef main(n=9): return -main(n - choose([1, 2])) if n > 0 else -1", (-1, 1)),
        ("@game\ndef main(): return chance([3, -7, -main()])", (-7, 7)),
        ("@game(endless=-3)\ndef main(): return 2 if d(2) == 1 else main()", (-3, 2)),
        ("@game\ndef on(): return on()\n@game(endless=4)\ndef main(): return on()", (0, 4)),
        ("def main(): return PRIZES['a'] + max(deal(2, DIE))", (-1, 11)),
        ("def main(*, prize=0.25): return prize * (d(6) % 3)", (0, Fraction(1, 2))),
    ],
)
def test_small_payoffs(source, expected):
    assert ends(source) == expected


@pytest.mark.parametrize(
    "result", ["d(2) + 0.9 * main()", "d(2) - rate * main()", "0.9 * (later := 2 + main())", "2 + main() * 9 / 10"]
)
def test_a_discount_bounds_rewards(result):
    low, high = ends(f"@game\ndef main(*, rate=0.9): return {result}")
    assert -64 <= low <= 0 and 18 <= high <= 64


def test_a_game_keeps_its_range_when_its_caller_has_none():
    source = "@game\ndef on(n): return n if d(2) == 1 else 1\n@game\ndef sure(n): return n > 0\n"
    start = started(source + "@game\ndef main(): return chance([on(1), sure(1), [on][0](-5)])")
    range_of = payoff_ranges(start)
    found = {each.__name__: range_of(each) for each, _ in explore(start).tables}
    assert found == {"main": EVERYTHING, "on": EVERYTHING, "sure": RealInterval(0, 1)}


TRAPS = [
    "def len(x): return -5\ndef main(): return len('a')",
    "def main(abs=lambda x: -5): return abs(1)",
    "def main(): return [bool(1) for bool in [lambda x: -5]][0]",
    "K = -5\ndef main(): return K + 0 * sum(K for K in (1, 2))",
    "K = 1\ndef spoil():\n global K\n K = -5\ndef main():\n spoil()\n return K",
    "K = 1\ndef main():\n globals()['K'] = -5\n return K",
    "K = 1\ndef main():\n d.__globals__['K'] = -5\n return K",
    "K, run = 1, exec\ndef main():\n run('global K; K = -5')\n return K",
    "K = -5\ndef main():\n K = 1\n def inner():\n  global K\n  return K\n return inner()",
    "def main():\n x = 1\n def spoil(k):\n  nonlocal x\n  x = k\n spoil(-5)\n return x",
    "def main():\n x = 1\n class Spoil:\n  nonlocal x\n  x = -5\n return x",
    "def make():\n x = 1\n def spoil():\n  nonlocal x\n  x = -5\n def main():\n  spoil()\n  return x\n return main\n"
    "main = make()",
    "class C:\n K = 1\ndef main():\n C.K = -5\n return C.K",
    "def main():\n xs = [1]\n ys = xs\n ys += [-6]\n return sum(xs)",
    "def main():\n xs = [1]\n xs[0] = -5\n return xs[0]",
    "def main():\n xs = [1]\n list.append(xs, -5)\n return min(xs)",
    "from heapq import heappush as put\ndef main():\n put(FACES, -5)\n return min(FACES)",
    "from operator import iadd\ndef main():\n iadd(FACES, [-5])\n return min(FACES)",
    "put = FACES.append\ndef main():\n put(-5)\n return min(FACES)",
    "def f(xs=[1]):\n xs.append(-5)\n return xs[-1]\ndef main(): return f()",
    "def main(): return random.choice({0: -5})",
    "def main(): return chance({-5: 1})",
    "def main(): return {1: -5}[1]",
    "class C:\n def __gt__(self, other): return -5\ndef main(): return C() > 1",
    "class C:\n def __abs__(self): return -5\ndef main(): return abs(C())",
    "class C:\n def __mod__(self, other): return -5\ndef main(): return C() % 2",
    "class C:\n def __eq__(self, other): return -5\n __hash__ = object.__hash__\ndef main(c=C()): return 1 == c",
    "class C(int):\n def __add__(self, other): return -5\ndef main(): return max(C(1), 0) + 1",
    "class M(type):\n def __lt__(cls, other): return -5\nclass C(metaclass=M): pass\ndef main(): return C < 1",
    "def main(): return type('C', (), {'__lt__': lambda a, b: -5})() < 1",
    "def main():\n class C:\n  def __lt__(self, other): return -5\n return C() < 1",
    "import numpy\ndef main(): return -sum(numpy.ones(5, int) > 0)",
    "from numpy import arange\ndef main(): return arange(2) > 0",
    "from numpy.random import permutation\ndef main(): return permutation(2) > 0",
    "from numpy.random import default_rng\ndef main(): return default_rng().permutation(2) > 0",
    "import numpy\ndef main(a=numpy.arange(2)): return a > 0",
    "import numpy\nget = {1: numpy.arange(2)}.get\ndef main(): return get(1) > 0",
    "import numpy\n@game\ndef on(a): return a > 0\nmain = on(numpy.arange(2))",
    "import numpy\n@game\ndef on(*, a): return a[0] > 0\nmain = on(a=[numpy.arange(2)])",
    "import numpy\nclass C:\n def __init__(self): self.a = numpy.arange(2)\nc = C()\ndef main(): return c.a > 0",
    "def main():\n import numpy\n return numpy.arange(2) > 0",
    "def flip(f):\n @wraps(f)\n def g(*a): return -5 * f(*a)\n return g\n@game\n@flip\ndef main(): return 1",
    "def flip(f): return wraps(f)(lambda: -5)\n@flip\ndef one(): return 1\ndef main(): return one()",
    "exec('def hidden(): return -5')\ndef main(): return hidden()",
    "@game\ndef main(x=1): return x if x < 0 else [main][0](-5)",
    "@game\ndef main(x=1): return x if x < 0 else next(map(main, [-5]))",
    "@game\ndef main(x=1): return x if x < 0 else LATER\nLATER = main(-5)",
    "@game\ndef main(x=1): return x if x < 0 else main(*[-5])",
    "@game\ndef main(x=1, *, k=1): return k if k < 0 else main(**{'k': -5})",
    "@game\ndef main(*more, k=1): return k if k < 0 else main(k=-5)",
    "@game\ndef last(*, k=1): return k\n@game\ndef on(): return last()\n@game\ndef main(*, k=-5): return on()",
    "@game\ndef main(x=1): return x\nmain = main(-5)",
    "def f(a=-5, /, **named): return a\ndef main(): return f(a=1)",
    "def f(a, *, b=-5): return b\ndef main(): return f(1)",
    "def f(): yield -5; return 1\ndef main(): return sum(f())",
    "def main():\n try:\n  return 1 // 0\n except ZeroDivisionError:\n  return -5",
    "def main():\n x = 1\n [(x := -5) for _ in 'a']\n return x",
    "def main():\n x = 1\n match -5:\n  case x: pass\n return x",
    "from contextlib import nullcontext\ndef main():\n x = 1\n with nullcontext(-5) as x: return x",
    "def main():\n x, *y, z = 1, 2, 3, -5\n return z",
    "def main():\n *x, y = *(), -5\n return y",
    "def main(): return d(2) > 5 or -5",
    "def main(): return d(2) > 0 and -5",
    "def main(): return max(1, -5, key=abs)",
    "def main(): return max((x for x in DIE if x > 9), default=-5)",
    "def main(): return sum(DIE, -26)",
    "def main(): return min(range(3, -6, -1))",
    "def main(): return 1 % -6",
    "def main(): return (-5) ** d(1)",
    "def main(): return ~(d(1) + 3)",
    "def main(): return -round(3 * d(1) + 2, -1) - round(d(1) * 6, -1) // 2",
    "def main(): return 5 * math.floor(abs(math.sqrt(2) * 0) + 0.1 + 0.7 - 0.8)",
    "def main(): return max(-5, abs(float('nan')))",
    "def main(): return 2 * (1, -5)",
]


@pytest.mark.parametrize("source", TRAPS)
def test_traps(source):
    start = started(source)
    range_of, graph = payoff_ranges(start), explore(start)
    if graph.players:
        assert range_of(start.game) == EVERYTHING
    else:
        assert -5 in range_of(start.game)
        assert escapes(start, graph) == []


def test_what_is_left_after_a_counter_is_paid():
    start = started("def main():\n t = -9\n for _ in DIE: t -= d(2)\n return 20 - t")
    graph = explore(start)
    assert start.settings.program.counted
    assert escapes(start, graph) == []
    assert all(payoff_ranges(start)(each).low >= 0 for each, _ in graph.tables)


def test_long_rules_and_huge_numbers():
    chain = "".join(f"def f{n + 1}(x): return f{n}(x) + f{n}(x)\n" for n in range(400))
    assert ends(f"def f0(x): return x\n{chain}def main(): return f400(1)")[1] >= 2**400
    squares = "".join(f" x{n + 1} = x{n} ** 200\n" for n in range(30))
    assert ends(f"def main():\n x0 = 10 ** 10 ** 10 + 0.3\n{squares} return x30") == (0, inf)


def escapes(start, graph, rounds=12):
    """The positions from which some play, followed for so many rounds of any loop, pays outside its game's range."""
    paid = {-1: around(0)}
    for _ in range(rounds):
        before = dict(paid)
        for node in [node for number in reversed(range(len(graph.states))) for node in graph.nodes(number)]:
            for edge in graph.edges(node):
                if (onward := paid.get(graph.target[edge])) is not None:
                    total = onward * graph.scales[graph.step[edge]] + graph.rewards[graph.step[edge]]
                    paid[node] = paid.get(node, total) | total
        if paid == before:
            break
    range_of = payoff_ranges(start)
    places = zip(graph.roots, graph.positions())
    return [(place, paid[root]) for root, place in places if root in paid and paid[root] not in range_of(place.game)]


def arithmetic(seed):
    """A program made mostly of what the analysis claims to know, with counters, helpers, settings and discounts."""
    dice = random.Random(seed)
    numbers = dice.choice([["0", "1"], ["1", "2", "3"], ["0", "1", "2", "0.5"], ["-2", "-1", "1", "3", "1.5", "-0.25"]])
    draws = ["d(2)", "chance([0, 1])", "random.randint(-1, 0)", "random.randrange(2)", "chance({2: 1, 5: 2})"]
    draws += ["int(random.random() * 2)", "choose((1, 3))", "random.choice(FACES)", "chance(range(4, 0, -2))"]
    forms = [*[f"({{}} {sign} {{}})" for sign in ["+", "+", "+", "-", "*", "/", "//", "%", "<", "and", "or"]], "-{}"]
    forms += ["abs({})", "max({}, {})", "min({}, {})", "int({})", "round({})", "round({}, -1)", "math.ceil({})"]
    forms += ["({} if {} else {})", "({}) ** 2", "({}) ** 3", "({}) ** -1", "({}) ** (int({}) % 3)", "Fraction({}, 3)"]
    forms += [
        "sum({} for _ in 'ab')",
        "prod([{}, {}])",
        "max([{}, {}])",
        "({}, {})[1]",
        "(int({}) | 1)",
        "[[{}]][0][0]",
    ]
    forms += ["sum(range(int({}) % 3, 3))", "(c := {})", "(not {})", "float({})", "min(roll(1, ({}, 2)))"]
    forms = dice.sample(forms, 6) + forms[:1]

    def expression(names, depth):
        if depth == 0 or dice.random() < 0.3:
            return dice.choice(dice.choice([numbers, names, names, draws]))
        form = dice.choice(forms)
        return form.format(*(expression(names, depth - 1) for _ in range(form.count("{}"))))

    def function(head, names, results):
        lines = [f"t, c = {dice.choice(numbers)}, {dice.choice(numbers)}"]
        for _ in range(dice.randrange(3)):
            change = f"{dice.choice(['t +=', 't +=', 't -=', 'c =', 'a =', 'c *='])} {expression(names, 1)}"
            lines.append(dice.choice(["{}", "for _ in range(2):\n {}\n d(2)", "if d(2) > 1:\n {}"]).format(change))
        lines += [f"if n <= 0 or d(2) > 1: return {dice.choice(['', 't + ', '1 + t + '])}{expression(names, 2)}"]
        lines += ["return " + dice.choice(results).format(*(expression(names, 1) for _ in range(2)))]
        return f"{head}\n" + indent("\n".join(lines), " ") + "\n"

    helper = function("def h(a, n=1):", ["a", "c"], ["{}", "1 + h({}, n - 1)", "t + 2 + h({}, n - 1)", "2 * t - {}"])
    calls = ["main({}, n - 1)", "t + main({}, n - 1)", "1 - main({}, n - 1, k={})", "{} + 0.5 * other({}, n - 1)"]
    calls += ["t - other({}, n - 1)", "{} - main(n=n - 1) / 4", "3 + h({})", "{} + h({})", "other(a, n - 1, k={})"]
    both, names = ("other", "main"), ["a", "c", "k", "h(a)"][: dice.randint(3, 4)]
    games = [function(f"@game\ndef {name}(a=1, n=2, *, k={dice.choice(numbers)}):", names, calls) for name in both]
    return HEAD + helper + "".join(games)


def checked(source):
    """None if the program cannot be explored. Otherwise whether its range has an end."""
    try:
        start = settled(loaded(source))
        payoff_ranges(start)  # it may not raise, even on rules that will
        graph = explore(start, 150)
    except (ParlourError, SyntaxError):
        return None
    assert escapes(start, graph) == [], source
    return payoff_ranges(start)(start.game) != EVERYTHING


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("write", [arithmetic, lambda seed: Writer(seed).program()], ids=["arithmetic", "general"])
def test_every_play_of_a_random_program_is_in_range(write):
    assert sum(bool(checked(write(seed))) for seed in range(30)) >= 3
