"""Exact answers for small games: write the rules as a short function, and solve it."""

from importlib import import_module
from typing import TYPE_CHECKING

from parlour import _compat  # noqa: F401
from parlour.base.build import VERSION
from parlour.base.errors import InputError, LimitError, ParlourError, RulesError, UnsolvedError
from parlour.base.results import Displayed
from parlour.exact.functions import symbol
from parlour.rules import Payoff, Position, chance, choose, deal, game, given, roll, together
from parlour.solver import Cursor, Solution, certify, check, solve

if TYPE_CHECKING:
    from parlour import catalog, cgt, hats, penney
    from parlour.certificates import verify
    from parlour.formats.exporting import export
    from parlour.formats.matrices import matrix_game
    from parlour.formats.reading import read
    from parlour.policies.audit import audit
    from parlour.policies.describe import describe
    from parlour.policies.simulate import simulate
    from parlour.sequences import guess
    from parlour.show.pictures import draw
    from parlour.sweeps import sweep

__version__ = VERSION
__all__ = [
    "Cursor",
    "InputError",
    "LimitError",
    "ParlourError",
    "Payoff",
    "Position",
    "RulesError",
    "Solution",
    "UnsolvedError",
    "audit",
    "catalog",
    "certify",
    "cgt",
    "chance",
    "check",
    "choose",
    "deal",
    "describe",
    "draw",
    "export",
    "game",
    "given",
    "guess",
    "hats",
    "matrix_game",
    "penney",
    "read",
    "roll",
    "simulate",
    "solve",
    "sweep",
    "symbol",
    "together",
    "verify",
]
_HOMES = {
    "audit": "policies.audit",
    "describe": "policies.describe",
    "draw": "show.pictures",
    "export": "formats.exporting",
    "guess": "sequences",
    "matrix_game": "formats.matrices",
    "read": "formats.reading",
    "simulate": "policies.simulate",
    "sweep": "sweeps",
    "verify": "certificates",
}


if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        """Load the rest when it is first used, so that a small solve starts quickly."""
        if name in _HOMES:
            return getattr(import_module(f"parlour.{_HOMES[name]}"), name)
        if name in __all__:
            return import_module(f"parlour.{name}")
        raise AttributeError(f"module 'parlour' has no attribute {name!r}")

    Displayed._repr_html_ = lambda result: import_module("parlour.show.notebook").html(result)
    Displayed._repr_latex_ = lambda result: import_module("parlour.show.notebook").latex(result)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
