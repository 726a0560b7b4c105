"""Counting explicit tables, and the formulas for fair hats."""

from collections import Counter
from fractions import Fraction
from typing import TypeAlias, TypeVar

from gmpy2 import mpz

from parlour.base.errors import InputError
from parlour.exact.digits import shortened
from parlour.exact.numbers import Rational, is_number, rational
from parlour.hats.shapes import Constant, Lookup, Shape
from parlour.rules.brief import brief

FAIR = Fraction(1, 2)
Choices: TypeAlias = tuple[int, ...]
Weight = TypeVar("Weight", int, Rational)
"""FLINT's polynomials serve too."""


def chance_of_white(p: object) -> Rational:
    if isinstance(p, bool) or not is_number(p):
        raise InputError(f"p must be a number from 0 to 1, such as 1/3, not {brief(p)}.")
    if not 0 <= (exact := rational(p)) <= 1:
        raise InputError(f"p is the chance of a white hat, so it must be from 0 to 1, not {shortened(exact)}.")
    return exact


def matrix(choices: Choices, white: Weight, black: Weight) -> list[list[Weight]]:
    """M[i][j]: the weight of the towers with hat i white and answer j, when each hat weighs `white` or `black`."""
    height = len(choices).bit_length() - 1
    weights = [white**whites * black ** (height - whites) for whites in range(height + 1)]
    sums: list[list[Weight]] = [[0 * white] * height for _ in range(height)]
    # Towers that agree in half of their hats are tallied first, so that no tower is visited once for each hat.
    for hats in (range(height // 2), range(height // 2, height)):
        towers, mask = range(len(choices)), (1 << hats.stop) - (1 << hats.start)
        for start in towers[:: 1 << 20]:  # Ctrl-C cannot stop a Counter
            part = slice(start, start + (1 << 20))
            tally = Counter(zip(choices[part], map(int.bit_count, towers[part]), map(mask.__and__, towers[part])))
            for (answer, whites, half), count in tally.items():
                if 0 <= answer < height:
                    weight = count * weights[whites]
                    for hat in hats:
                        if half >> hat & 1:
                            sums[hat][answer] += weight
    return sums


def table_wins(mine: Choices, theirs: Choices, white: Weight, black: Weight) -> Weight:
    """The weight of the winning pairs of towers."""
    one = matrix(mine, white, black)
    other = one if theirs is mine else matrix(theirs, white, black)
    return sum((a * b for row, column in zip(one, zip(*other)) for a, b in zip(row, column)), 0 * white)


def hits_by_definition(mine: Choices, theirs: Choices) -> int:
    """Try every pair of towers, so that a proof rests on no formula."""
    return sum(x >> a & y >> b & 1 for y, a in enumerate(mine) for x, b in enumerate(theirs))


def formula_hits(whole: Shape) -> int:
    """The hits of a shared strategy whose operands all stay inside their towers."""
    hits: int = mpz(0)
    counted = {}
    waiting = [(whole, 0)]  # each shape counts 2^doublings times
    while waiting:
        shape, doublings = waiting.pop()
        if isinstance(shape, Constant):
            hits += mpz(1) << 2 * shape.height - 2 + doublings
        elif isinstance(shape, Lookup):
            if shape not in counted:
                counted[shape] = table_wins(shape.choices, shape.choices, 1, 1)
            hits += mpz(counted[shape]) << doublings
        else:
            formula, pairs = shape.formula, 2 * shape.black.height
            hits += (mpz(formula.per_pair) << pairs) + formula.bonus << doublings
            waiting.append((shape.low, doublings + pairs))
            if formula.tail:
                waiting.append((formula.tail, doublings + formula.doublings))
    return int(hits)


def best_choices(choices: Choices, p: Rational) -> Choices:
    """For each tower, the lowest position that wins most often against these choices."""
    rows = matrix(choices, int(p.numerator), int(p.denominator - p.numerator))
    if not (height := len(rows)):
        return (-1,)
    best = [-height] * len(choices)
    for hat, row in enumerate(rows):
        scores = [-hat]  # height * wins - hat, so that one comparison also breaks ties
        for wins in row:
            scores += list(map(int(height * wins).__add__, scores))
        best = [old if old > new else new for old, new in zip(best, scores)]
    return tuple(-score % height for score in best)
