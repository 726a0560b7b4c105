"""The games with which the front page leads."""

from typing import NamedTuple

from parlour.show.grids import Grid, grid_of


class Feature(NamedTuple):
    title: str
    teaser: str
    board: Grid
    action: str
    address: str


FEATURED = [
    Feature(
        "Pig",
        "Roll again, or hold? Play a perfect opponent, and see what each mistake cost you.",
        grid_of([["⚄", "⚂", "⚀"]]),
        "Play Pig",
        "/games/pig/play?goal=25",
    ),
    Feature(
        "Tic-tac-toe",
        "It cannot be beaten. Ask for a hint to see why.",
        grid_of([["X", "O", "X"]]),
        "Play tic-tac-toe",
        "/games/tic_tac_toe/play",
    ),
    Feature(
        "Kuhn poker",
        "With only three cards, perfect play already has to bluff. How often?",
        grid_of([["J♠", "▒", "K♥"]]),
        "See the bluffs",
        "/games/kuhn/solve",
    ),
    Feature(
        "Giving cards",
        "Solve it for 1 to 40 cards, and let Parlour guess the formula.",
        grid_of([["1♦", "2♠", "3♠"]]),
        "Find the pattern",
        "/games/giving_cards/sweep?sweep-over=cards&sweep-range=1..40",
    ),
]
