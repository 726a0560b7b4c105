"""Which runs of a call may be merged. The value of a game is the same under every choice."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Merging:
    cuts: bool = True
    """Whether runs that reach one line with the same live variables are one position."""
    tables: bool = True
    """Whether a helper that only draws is worked out once, and then stands as a single `chance`."""
    counters: bool = True
    """Whether a variable that is only added to and returned is paid as a reward, and left out of the position."""
    keep: frozenset[str] = frozenset()
    """Variables that stay part of a position although the rules would not need them."""
    choices: bool = False
    """Whether a run is cut before every choice, and not only in a loop, so that the variables there are known."""
    labels: bool = False
    """Whether each outcome is a label, which stands for itself and is never added to."""
    lazy: bool = False
    """Whether a helper that may have no end is unfolded as far as play needs it, with no attempt at a large table."""


WHOLE = Merging(cuts=False, tables=False, counters=False)
"""Every position is a call, and every `chance` and `choose` within it is a fork."""
USUAL = Merging()
