"""A match between a person and perfect play or a rule, with hints and a review."""

from parlour.policies.play.matches import Match
from parlour.policies.play.replay import Event, Turn
from parlour.policies.play.reviews import Blunder, Hint, Interval, Review

__all__ = ["Blunder", "Event", "Hint", "Interval", "Match", "Review", "Turn"]
