"""Games whose odds are left as a symbol."""

from parlour.solver.symbolic.family import has_symbol
from parlour.solver.symbolic.pointwise import PointwiseSolution, solve_pointwise
from parlour.solver.symbolic.solution import Opening, Piece, SymbolicSolution, solve_symbolic

__all__ = [
    "Opening",
    "Piece",
    "PointwiseSolution",
    "SymbolicSolution",
    "has_symbol",
    "solve_pointwise",
    "solve_symbolic",
]
