"""What a strategy is made of. Every operation is one `Stack`, so nothing need be expanded.

Each shape knows its `height`, its `ends` (the answers for the all-black and all-white towers), and whether it is
known to stay `inside` its tower.
"""

from typing import NamedTuple, TypeAlias


class Lookup:
    """An answer for each tower."""

    def __init__(self, choices: tuple[int, ...]) -> None:
        self.choices = choices
        self.height = len(choices).bit_length() - 1
        self.ends = choices[0], choices[-1]
        self.inside = min(choices) >= 0 and max(choices) < self.height


class Constant:
    """The same answer for every tower."""

    def __init__(self, height: int, answer: int) -> None:
        self.height = height
        self.ends = answer, answer
        self.inside = 0 <= answer < height


class HitsFormula(NamedTuple):
    """With n hats above `low`, the hits are 4^n (hits of low + per_pair) + bonus + 2^doublings (hits of tail)."""

    per_pair: int = 0
    bonus: int = 0
    doublings: int = 0
    tail: "Shape | None" = None


class Stack:
    """Answers as `low` does, unless low's hats are all one colour. Then that colour's shape reads the hats above.

    `low` has at least one hat. The two upper shapes are equally tall, and count positions from their own first hat.
    """

    def __init__(self, low: "Shape", black: "Shape", white: "Shape", formula: HitsFormula) -> None:
        self.low, self.black, self.white, self.formula = low, black, white, formula
        self.height: int = low.height + black.height
        self.ends: tuple[int, int] = low.height + black.ends[0], low.height + white.ends[1]
        self.inside: bool = low.inside and (formula.tail is None or formula.tail.inside)


Shape: TypeAlias = Lookup | Constant | Stack


def answer_for(shape: Shape, tower: int) -> int:
    below = 0
    while isinstance(shape, Stack):
        hats = shape.low.height
        white = (1 << hats) - 1
        if (low := tower & white) in (0, white):
            shape, tower, below = shape.white if low else shape.black, tower >> hats, below + hats
        else:
            shape, tower = shape.low, low
    return below + (shape.choices[tower] if isinstance(shape, Lookup) else shape.ends[0])
