"""Reading the numbers that rules return and collect."""

from collections.abc import Sequence
from typing import Any

from parlour.base.errors import RulesError
from parlour.exact.functions import RationalFunction
from parlour.exact.numbers import is_number, rational
from parlour.exact.values import Payoffs, Utility
from parlour.rules.brief import brief
from parlour.rules.symbols import read_function


def read_payoff(payoff: Any) -> Utility:
    """A number, or a sequence with one number for each player."""
    if is_number(payoff):
        return rational(payoff)
    if isinstance(payoff, RationalFunction):
        return read_function(payoff)
    if payoff is None:
        raise RulesError("The function ended without a result. Add the missing `return`, of a payoff or of a call.")
    if hasattr(payoff, "tolist"):
        return read_payoff(payoff.tolist())
    if isinstance(payoff, Sequence) and not isinstance(payoff, str | bytes) and payoff:
        if all(map(is_number, payoff)):
            return Payoffs(map(rational, payoff))
        if all(is_number(share) or isinstance(share, RationalFunction) for share in payoff):
            return Payoffs(map(read_payoff, payoff))
        if any(hasattr(share, "__not_a_state__") for share in payoff):
            raise RulesError(
                "A call of a game stands for every player's payoff, so it cannot be one item of a sequence. "
                "To collect rewards and go on, write `return (r0, r1) + f(...)`."
            )
    if callable(payoff):
        raise RulesError("This is a function, not a payoff. Call it, as in `return f(...)`.")
    raise RulesError(f"{brief(payoff)} is not a payoff. Use a number, or a sequence with one number for each player.")
