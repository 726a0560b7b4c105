"""A guessed pattern as SymPy's expression, or as its equation where there is only a recurrence."""

from collections.abc import Sequence
from dataclasses import replace

import sympy
from sympy import Expr

from parlour.base.errors import UnsolvedError
from parlour.exact.numbers import Rational
from parlour.sequences import roots
from parlour.sequences.formulas import Writer, number
from parlour.sequences.laws import Law
from parlour.sequences.ratios import Ratio


def expression(kind: str, law: Law | Ratio, terms: Sequence[Rational], start: int, step: int, name: str) -> Expr:
    if isinstance(law, Ratio):
        writer = Writer(law.top.law, terms, start, step, name)
        top, bottom = (_closed(p.kind, replace(writer, law=p.law, terms=p.terms)) for p in (law.top, law.bottom))
        if top is None or bottom is None:
            raise UnsolvedError(
                "This pattern is a ratio of sequences that have no closed form, so it is not one SymPy expression. "
                "Its `formula` gives their recurrences."
            )
        return top / bottom
    writer = Writer(law, terms, start, step, name)
    if (closed := _closed(kind, writer)) is not None:
        return closed
    left, parts = writer.sides()
    return sympy.Eq(left, sympy.Add(*parts))


def _closed(kind: str, writer: Writer) -> Expr | None:
    law = writer.law
    if kind == "polynomial recurrence":
        return None
    if kind == "rational function":
        return writer.quotient()
    if kind == "period":
        return _in_turn(list(map(number, writer.terms[law.first : law.first + law.order])), writer)
    forms = writer.by_residue(roots.characteristic_factors(roots.generating_function(law, writer.terms)[1]))
    return None if forms is None else _in_turn(forms, writer)


def _in_turn(forms: Sequence[Expr], writer: Writer) -> Expr:
    """Each form for one residue class of the index, starting with that of the first regular term."""
    stride = len(forms) * writer.step
    cases = [
        (form, sympy.Eq(sympy.Mod(writer.variable, stride), writer.index(place) % stride))
        for place, form in enumerate(forms[:-1], writer.law.first)
    ]
    return sympy.Piecewise(*cases, (forms[-1], True))
