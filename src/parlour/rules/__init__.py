"""The rule notation, and exploring it into a graph. Only this package runs a user's game function."""

from parlour.rules.conditions import given
from parlour.rules.dice import deal, roll
from parlour.rules.games import Game, Odds, Payoff, game
from parlour.rules.positions import Position
from parlour.rules.recorder import chance, choose, together

__all__ = ["Game", "Odds", "Payoff", "Position", "chance", "choose", "deal", "game", "given", "roll", "together"]
