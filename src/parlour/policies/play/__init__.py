"""A match between a person and perfect play or a rule, with hints and a review."""

from parlour.policies.play.matches import Blunder, Hint, Interval, Match, Review
from parlour.policies.play.replay import Event, Turn

__all__ = ["Blunder", "Event", "Hint", "Interval", "Match", "Review", "Turn"]
