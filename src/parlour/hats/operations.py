"""Building taller strategies from shorter ones: the operations, the five families, and the limits of endless resets.

The operations are from Frédéric Ruget's articles on the game.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from parlour.base.errors import InputError, LimitError, whole
from parlour.exact.functions import RationalFunction
from parlour.exact.numbers import fraction
from parlour.hats.rates import FAIR, chance_of_white
from parlour.hats.shapes import Constant, HitsFormula, Lookup, Shape, Stack
from parlour.hats.strategies import Strategy, checked_height, composed, positions_named, shape_of, strategy
from parlour.rules.brief import brief

_NONE = Strategy([-1])
_FIRST = Strategy([0, 0])
MAX_OVERSHOOT = 1_000


def embed(s: Strategy, height: int) -> Strategy:
    """Play s on a taller tower, without looking at the new hats."""
    added = checked_height(whole(height, "The new height", strategy(s).height)) - s.height
    if not added:
        return s
    black, white = (Constant(added, answer) for answer in _kept(s))
    shape = Stack(shape_of(s), black, white, HitsFormula()) if s.height else black
    return composed(shape, "embed(", s, f", {s.height + added})")


def left_reset(a: Strategy, b: Strategy) -> Strategy:
    """`b -> a`: play a, but if its hats are all black play b on the hats above."""
    return _reset("LR", a, b, on_black=True, on_white=False)


def right_reset(a: Strategy, b: Strategy) -> Strategy:
    """`a <- b`: play a, but if its hats are all white play b on the hats above."""
    return _reset("RR", a, b, on_black=False, on_white=True)


def double_reset(a: Strategy, b: Strategy) -> Strategy:
    """Play a, but if its hats are all one colour play b on the hats above."""
    return _reset("DR", a, b, on_black=True, on_white=True)


RESETS = {"left": left_reset, "right": right_reset, "double": double_reset}


def lshift(s: Strategy) -> Strategy:
    """Add a hat, and name it if it is the only white one."""
    black, white = _kept(s)
    return _shift("lshift", s, (black, 0), (white, white), at_height_0=(black, 0), bonus=1)


def rshift(s: Strategy) -> Strategy:
    """Add a hat, and name it if it is the only black one."""
    black, white = _kept(s)
    return _shift("rshift", s, (black, black), (0, white), at_height_0=(0, white), bonus=1)


def dshift(s: Strategy) -> Strategy:
    """A right shift and then a left shift, naming the top hat also if just the two new hats are white."""
    black, white = _kept(s)
    return _shift("dshift", s, (black, black, 1, 1), (0, white, 0, white), at_height_0=(0, white, 1, 1), bonus=6)


def _kept(s: Strategy) -> tuple[int, int]:
    """The answers of s for the all-black and all-white towers, counted from the hat above s."""
    black, white = shape_of(s).ends
    return black - s.height, white - s.height


def _reset(name: str, a: Strategy, b: Strategy, on_black: bool, on_white: bool) -> Strategy:
    (kept_black, kept_white), tail = _kept(a), shape_of(b)
    if not a.height:  # no hats are all black and all white at once
        return b
    black: Shape = tail if on_black else Constant(b.height, kept_black)
    white: Shape = tail if on_white else Constant(b.height, kept_white)
    formula = HitsFormula(per_pair=-1, doublings=2, tail=tail) if on_black and on_white else HitsFormula(tail=tail)
    return composed(Stack(shape_of(a), black, white, formula), f"{name}(", a, ", ", b, ")")


def _shift(
    name: str, s: Strategy, black: tuple[int, ...], white: tuple[int, ...], at_height_0: tuple[int, ...], bonus: int
) -> Strategy:
    formula = HitsFormula(bonus=bonus)
    shape = Stack(shape_of(s), Lookup(black), Lookup(white), formula) if s.height else Lookup(at_height_0)
    return composed(shape, f"{name}(", s, ")")


def top(n: int) -> Strategy:
    """T(n): always name the top hat."""
    n = _size(n, "T", least=0)
    return composed(Constant(n, n - 1), f"T({n})") if n else _NONE


def lowest_white(n: int) -> Strategy:
    """W(n): name the position of the lowest white hat in sight."""
    n = _size(n, "W", least=0)
    return _repeated(left_reset, _FIRST, n, f"W({n})") if n else _NONE


def lowest_black(n: int) -> Strategy:
    """B(n): name the position of the lowest black hat in sight."""
    n = _size(n, "B", least=0)
    return _repeated(right_reset, _FIRST, n, f"B({n})") if n else _NONE


def carter(n: int) -> Strategy:
    """C(n): double shifts from [00], and one right shift for an even height."""
    n = _size(n, "C", least=1)
    s = _FIRST
    for _ in range((n - 1) // 2):
        s = dshift(s)
    return composed(shape_of(s if n % 2 else rshift(s)), f"C({n})")


def reyes(n: int) -> Strategy:
    """R(n), of height 3n: play C(3) on the lowest block of three hats that is not all one colour."""
    n = _size(n, "R", least=1, hats=3)
    return _repeated(double_reset, Strategy(carter(3).choices), n, f"R({n})")


def _repeated(reset: Callable[[Strategy, Strategy], Strategy], s: Strategy, copies: int, name: str) -> Strategy:
    return composed(shape_of(reduce(lambda above, low: reset(low, above), [s] * copies)), name)


def _size(n: int, family: str, least: int, hats: int = 1) -> int:
    n = whole(n, f"The n of {family}(n)", least)
    checked_height(n * hats)
    return n


def limit(s: Strategy, reset: str, p: Fraction | float | RationalFunction = FAIR) -> Fraction | RationalFunction:
    """The limit of the rates of s, reset(s, s), reset(s, reset(s, s)), ..., for a left, right or double reset.

    Each copy is reached r times as often as the one below. So the rate of k copies is a double geometric sum,
    L + A r^k + B r^2k, as soon as no answer reaches from one end to the other. Three such rates give L.
    """
    if not isinstance(reset, str) or reset not in RESETS:
        raise InputError(f"The reset must be left, right or double, not {brief(reset)}.")
    if not strategy(s).height:
        raise InputError("A strategy of height 0 cannot reset into itself, because it would never grow.")
    p = p if isinstance(p, RationalFunction) else fraction(chance_of_white(p))
    copies = [s]
    for _ in range(4 * _overshoot(s) + 2):
        copies.append(RESETS[reset](s, copies[-1]))
    try:
        third, second, first = (stack.rate(p=p) for stack in copies[:-4:-1])
    except LimitError as error:
        raise LimitError(f"This limit is found from the rate of {len(copies):,} copies. {error}") from None
    black, white = (1 - p) ** s.height, p**s.height
    r = {"left": black, "right": white, "double": black + white}[reset]
    if r == 1:  # only the top copy is ever played
        return third
    return (third - (r + r**2) * second + r**3 * first) / ((1 - r) * (1 - r**2))


def _overshoot(s: Strategy) -> int:
    """How many copies away from its own an answer can land."""
    if shape_of(s).inside:
        return 0
    copies = max(abs(position // s.height) for position in positions_named(s))
    if copies > MAX_OVERSHOOT:
        raise LimitError(f"For a limit, answers must be within {MAX_OVERSHOOT:,} times the height of the tower.")
    return copies
