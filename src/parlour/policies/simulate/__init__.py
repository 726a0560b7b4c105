"""Seeded play under rules or perfect play."""

from parlour.policies.simulate.simulations import GAMES, MAX_CALLS, Simulation, simulate

__all__ = ["GAMES", "MAX_CALLS", "Simulation", "simulate"]
