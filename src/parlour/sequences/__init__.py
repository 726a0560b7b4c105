"""From exact terms to a conjectured formula."""

from parlour.sequences.growth import Growth
from parlour.sequences.guessing import Guess, guess

__all__ = ["Growth", "Guess", "guess"]
