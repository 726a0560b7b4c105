"""Games of placing tokens."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import itemgetter

from parlour.catalog import displays
from parlour.catalog.requirements import require
from parlour.rules import Payoff, choose, game


@game(show=displays.line)
def number_line(
    tokens: Sequence[int] = (), *, stacks: int = 10, players: int = 3, worths: Sequence[Fraction | int] | None = None
) -> Payoff:
    """Each player places a token on a line of stacks; a stack goes to the nearest, split on a tie.

    Point k holds $k, for k up to `stacks`, unless `worths` lists the stacks.

    Source: Steven Pratt, in FiveThirtyEight's Riddler of 17 August 2018.
    """
    worths = range(1, stacks + 1) if worths is None else worths
    points = range(1, len(worths) + 1)
    free = [point for point in points if point not in tokens]
    require(1 <= players <= len(points), "`players` must be from 1 to the number of stacks.")
    require(len(points) - len(free) == len(tokens) <= players, "`tokens` must be different points, one a player.")
    if len(tokens) < players:
        return number_line((*tokens, choose(free, by=len(tokens))))
    takings = [Fraction(0)] * players
    for point, worth in zip(points, worths):
        nearest = min(abs(point - token) for token in tokens)
        owners = [player for player, token in enumerate(tokens) if abs(point - token) == nearest]
        for player in owners:
            takings[player] += Fraction(worth, len(owners))
    return takings


def readers(*patterns: str) -> list[Callable[[str], tuple[str, ...]]]:
    """For each pattern of square numbers, a function that reads those squares off a board."""
    return [itemgetter(*map(int, pattern)) for pattern in patterns]


LINES = readers("012", "345", "678", "036", "147", "258", "048", "246")
ROTATIONS = readers("012345678", "630741852", "876543210", "258147036")
REFLECTIONS = readers("210543876", "678345012", "036147258", "852741630")


def up_to_symmetry(board: str) -> str:
    require(len(board) == 9, "A board must have nine squares.")
    return "".join(min(symmetry(board) for symmetry in ROTATIONS + REFLECTIONS))


@game(key=up_to_symmetry, show=displays.squares)
def tic_tac_toe(board: str = ".........") -> Payoff:
    """X and O take turns, and three in a row wins. The value is 1 if X wins, -1 if O does, and 0 for a draw.

    The board is read row by row, and its squares are numbered from 0.

    Source: traditional. Wikipedia's "Game complexity" counts 5,478 positions, and 765 up to symmetry.
    """
    mover = board.count("X") - board.count("O")
    require(set(board) <= set("XO.") and mover in (0, 1), "A board must hold X, O and '.', and X starts.")
    rows = {"".join(line(board)) for line in LINES}
    if rows & {"XXX", "OOO"} or "." not in board:
        return ("XXX" in rows) - ("OOO" in rows)
    square = choose([square for square in range(9) if board[square] == "."], by=mover)
    return tic_tac_toe(board[:square] + "XO"[mover] + board[square + 1 :])
