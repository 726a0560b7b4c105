"""How large the tree of histories of a game with `sees` may be."""

from parlour.base.errors import LimitError
from parlour.base.memory import MemoryGauge
from parlour.rules.limits import Limits

STATES_PER_HISTORY = 5
"""A history takes this much of a limit on positions."""
BYTES_PER_HISTORY = 500
BYTES_PER_MOVE = 1500
"""Each move of each decision is a row or a column of the linear program, in fractions and in floats."""
BYTES_PER_LABEL = 8
_ALWAYS_FREE = 2**25


class TreeGuard:
    """Refuses a tree that could not be solved within the memory budget, before the memory is spent."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._gauge = limits, MemoryGauge()

    def budget(self) -> int:
        self._gauge.grown()
        return self._limits.budget(self._gauge.room)

    def check(self, histories: int, moves: int = 0, labels: int = 0) -> None:
        """`moves` are counted over all decisions, and `labels` over the lists of outcomes and moves that are kept."""
        limits = self._limits
        if limits.is_given and histories > (most := limits // STATES_PER_HISTORY):
            raise LimitError(
                f"This game has hidden information (`sees`), and its tree of histories is past the limit of {most:,}. "
                "Solve a smaller game, or raise --max-states (max_states= in Python): "
                f"a history counts as {STATES_PER_HISTORY} positions."
            )
        need = histories * BYTES_PER_HISTORY + moves * BYTES_PER_MOVE + labels * BYTES_PER_LABEL
        if need > (limits.memory or _ALWAYS_FREE) and need > self.budget():
            raise self.refusal(f"at least {histories:,}")

    def refusal(self, size: str) -> LimitError:
        return LimitError(
            f"This game has hidden information (`sees`), and its tree of histories is past the memory budget of "
            f"{self.budget() / 2**20:,.0f} MB: it has {size}. Solve a smaller game, or raise the budget with "
            "--max-memory (max_memory= in Python)."
        )
