"""Bounds on what a game can pay, proved from its source by interval analysis."""

from parlour.rules.ranges.analysis import payoff_ranges

__all__ = ["payoff_ranges"]
