"""Writing a law down, in closed form where it has one. SymPy makes this module slow to import."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from math import lcm
from typing import NamedTuple

import sympy
from flint import fmpq, fmpq_mat, fmpq_poly
from gmpy2 import mpq
from sympy import Expr
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from parlour.exact.digits import in_full, in_latex
from parlour.exact.numbers import ONE, ZERO, Rational, rational
from parlour.sequences.laws import Law, Polynomial, at
from parlour.sequences.roots import Factors, by_classes, from_flint, is_polynomial, to_flint

LONGEST_ROOT = 300
"""Bits in a coefficient of a root's polynomial, past which the recurrence is the clearer form."""


class Written(NamedTuple):
    text: str
    latex: str


class _TextPrinter(StrPrinter):  # type: ignore[misc]
    def _print_Rational(self, number: Expr) -> str:
        return in_full(rational(number))

    _print_Integer = _print_Rational


class _LatexPrinter(LatexPrinter):  # type: ignore[misc]
    def _print_Rational(self, number: Expr) -> str:
        return in_latex(rational(number))


def number(value: Rational) -> Expr:
    return sympy.Rational(int(value.numerator), int(value.denominator))


def polynomial(coefficients: Sequence[Rational], variable: Expr) -> Expr:
    return sympy.Add(*(number(c) * variable**power for power, c in enumerate(coefficients)))


def tidy(expression: Expr) -> Expr:
    """A polynomial in factors, if it is small and that is no longer."""
    if len(written(expression).text) > 200:
        return expression
    return min(sympy.factor(expression), expression, key=lambda form: len(written(form).text) - 8 * form.is_Mul)


def written(expression: Expr) -> Written:
    return Written(_TextPrinter().doprint(expression).replace("**", "^"), _LatexPrinter().doprint(expression))


def term(letter: str, index: Expr | int) -> Written:
    text, latex = written(sympy.Integer(index) if isinstance(index, int) else index)
    return Written(f"{letter}({text})", f"{letter}({latex})")


def quotient(top: Expr, bottom: Expr) -> Written:
    """With each power whole, as in 2^(n + 1), and no fraction inside."""
    scale = sympy.ilcm(*(part.as_content_primitive()[0].q for part in (top, bottom)))
    top, bottom = (sympy.Add(*map(_gathered, sympy.Add.make_args(scale * part))) for part in (top, bottom))
    above, below = written(top), written(bottom)
    texts = [f"({above.text})" if top.is_Add else above.text, below.text if bottom.is_Pow else f"({below.text})"]
    return Written("/".join(texts), rf"\frac{{{above.latex}}}{{{below.latex}}}")


def _gathered(summand: Expr) -> Expr:
    factor, power = summand.as_coeff_Mul()
    if power.is_Pow and power.base.is_Integer and power.base > 1 and factor.is_Rational:
        shift = sympy.multiplicity(power.base, factor.p) - sympy.multiplicity(power.base, factor.q)
        return factor / power.base**shift * power.base ** (power.exp + shift)
    return summand


def joined(parts: Iterable[Written], text: str, latex: str | None = None) -> Written:
    texts, latexes = zip(*parts)
    return Written(text.join(texts), (latex or text).join(latexes))


def equation(left: Written, right: Written) -> Written:
    return joined([left, right], " = ")


def where(statement: Written, conditions: Sequence[Written]) -> Written:
    if not conditions:
        return statement
    return joined([statement, joined(conditions, ", ")], " for ", r" \text{ for } ")


def at_least(variable: Expr, least: int) -> Written:
    return joined([written(variable), written(sympy.Integer(least))], " >= ", r" \ge ")


def congruent(variable: Expr, residue: int, modulus: int) -> Written:
    text, latex = written(variable)
    return Written(f"{text} = {residue} (mod {modulus})", rf"{latex} \equiv {residue} \pmod{{{modulus}}}")


def cases(lines: Sequence[Written]) -> Written:
    text, latex = joined(lines, "; ", r" \\ ")
    return Written(text, latex if len(lines) == 1 else rf"\begin{{array}}{{l}} {latex} \end{{array}}")


@dataclass(frozen=True)
class Writer:
    law: Law
    terms: Sequence[Rational]
    start: int
    step: int
    name: str
    letter: str = "a"
    """The name of the sequence."""

    @property
    def variable(self) -> Expr:
        return sympy.Symbol(self.name)

    def index(self, place: int) -> int:
        return self.start + self.step * place

    def period(self) -> Written:
        first, length = self.law.first, self.law.order
        values = joined((written(number(value)) for value in self.terms[first : first + length]), ", ")
        statement = equation(term(self.letter, self.variable), values)
        if length == 1:
            return where(statement, self._onset())
        since = equation(written(self.variable), written(sympy.Integer(self.index(first))))
        return joined([statement, since], " repeating from ", r" \text{ repeating from } ")

    def quotient(self) -> Expr:
        """The term, for a law that looks back at no others."""
        above, below = self._in_index([self.law.free, self.law.weights[0]])
        return tidy(above) / tidy(below)

    def rational_function(self) -> Written | None:
        form = self.quotient()
        places = range(self.law.first, len(self.terms))
        if not _gives(form, self.variable, [(self.index(p), self.terms[p]) for p in places[: self.law.fitted + 3]]):
            return None
        return where(equation(term(self.letter, self.variable), written(form)), self._onset())

    def sides(self) -> tuple[Expr, list[Expr]]:
        """The left side of the recurrence, and the summands of its right side."""
        free, lead, *others = self._in_index([self.law.free, *self.law.weights])
        if lead.is_number:
            free, lead, others = free / lead, lead / lead, [weight / lead for weight in others]
        a = sympy.Function(self.letter)
        parts = [tidy(-weight) * a(self.variable - self.step * back) for back, weight in enumerate(others, 1)]
        return tidy(lead) * a(self.variable), [*parts, free]

    def recurrence(self) -> Written:
        law, variable, (left, parts) = self.law, self.variable, self.sides()
        text, latex = joined((written(part) for part in parts if part != 0), " + ")
        right = Written(text.replace("+ -", "- ").replace("  ", " "), latex.replace("+ -", "- ").replace("  ", " "))
        seeds = [equation(term(self.letter, self.index(p)), written(number(self.terms[p]))) for p in self._seeds()]
        statement = equation(written(left), right)
        onset = [at_least(variable, self.index(law.first + law.order))]
        return joined([where(statement, onset), joined(seeds, ", ")], ", with ", r", \text{ with } ")

    def closed_form(self, factors: Factors) -> Written | None:
        """A sum of polynomials times powers for each residue class, if no root is worse than quadratic."""
        found = self._cases(factors)
        return cases([line for line, _ in found]) if found else None

    def expression(self, factors: Factors) -> Expr | None:
        """The right side of the closed form, if it has just one, in the index itself."""
        found = self._cases(factors)
        return found[0][1] if found and len(found) == 1 and found[0][1].free_symbols <= {self.variable} else None

    def by_residue(self, factors: Factors) -> list[Expr] | None:
        """The closed form for each residue class, from that of the first regular term on, in the index itself."""
        if (found := self._cases(factors)) is None:
            return None
        forms, stride = [], len(found) * self.step
        for place, (_, form) in enumerate(found, self.law.first):
            count = (self.variable - self.index(place) % stride) / stride
            forms.append(form.xreplace(dict.fromkeys(form.free_symbols - {self.variable}, count)))
        return forms

    def _cases(self, factors: Factors) -> list[tuple[Written, Expr]] | None:
        classes, factors = by_classes(factors)
        sizes = (max(abs(c.numerator), c.denominator).bit_length() for factor, _ in factors for c in factor)
        if any(len(factor) > 3 for factor, _ in factors) or max(sizes, default=0) > LONGEST_ROOT:
            return None
        needed = classes * (sum((len(factor) - 1) * times for factor, times in factors) + 3)
        missing = max(0, self.law.first + needed - len(self.terms))
        terms = [*self.terms, *islice(self.law.onward(self.terms), missing)]
        places = range(self.law.first, self.law.first + needed)
        lines = [self._case(factors, places[offset::classes], terms) for offset in range(classes)]
        checked = [line for line in lines if line]
        return checked if len(checked) == classes else None

    def _case(self, factors: Factors, places: range, terms: Sequence[Rational]) -> tuple[Written, Expr] | None:
        stride, index = places.step * self.step, self.index(places[0])
        values = [terms[place] for place in places]
        variable, left, conditions = self.variable, term(self.letter, self.variable), self._onset()
        points, shift = [self.index(place) for place in places], 0
        if is_polynomial(factors):
            if places.step > 1:
                conditions.insert(0, congruent(variable, index % stride, stride))
        else:
            if stride > 1:
                variable = sympy.Symbol("j" if self.name == "k" else "k")
                left, points = (
                    term(self.letter, stride * variable + index % stride),
                    [point // stride for point in points],
                )
                conditions = [at_least(variable, points[0])] if self.law.first else []
            shift = points[0] if abs(points[0]) > 12 else 0  # or the coefficients would hold huge powers
        form = _fit(factors, points, values, variable, shift)
        if not _gives(form, variable, list(zip(points, values))):
            return None
        return where(equation(left, written(form)), conditions), form

    def _onset(self) -> list[Written]:
        return [at_least(self.variable, self.index(self.law.first))] if self.law.first else []

    def _seeds(self) -> list[int]:
        """The places of the terms that the recurrence needs to be given."""
        begin = self.law.first + self.law.order
        loose = [place for place in range(begin, len(self.terms)) if not at(self.law.weights[0], place)]
        return [*range(self.law.first, begin), *loose]

    def _in_index(self, polynomials: Sequence[Polynomial]) -> list[Expr]:
        """The polynomials in the index rather than the place, scaled to whole numbers with the second positive."""
        place = fmpq_poly([fmpq(-self.start, self.step), fmpq(1, self.step)])
        moved = [from_flint(fmpq_poly(to_flint(p))(place).coeffs()) for p in polynomials]
        lead = moved[1][-1]
        scale = reduce(lcm, (int((c / lead).denominator) for p in moved for c in p)) / lead
        return [polynomial([c * scale for c in p], self.variable) for p in moved]


def _fit(factors: Factors, points: Sequence[int], values: Sequence[Rational], variable: Expr, shift: int) -> Expr:
    """Solve for the polynomial that multiplies each root's power."""
    columns = [
        [part * mpq(point) ** power for part, point in zip(parts, points)]
        for factor, times in factors
        for parts in zip(*(_power(factor, point - shift) for point in points))
        for power in range(times)
    ]
    size = len(columns)
    square = fmpq_mat([to_flint(row) for row in list(zip(*columns))[:size]])
    solved = iter(from_flint(square.solve(fmpq_mat(size, 1, to_flint(values[:size]))).entries()))
    summands, exponent = [], variable - shift
    for factor, times in factors:
        weights = [polynomial(list(islice(solved, times)), variable) for _ in factor[1:]]
        if len(factor) == 2:
            root = number(-factor[0])
            power = 1 if root == 1 else sympy.Integer(root.q) ** -exponent if root.p == 1 else root**exponent
            summands.append(tidy(weights[0]) * power)
        else:
            middle = -factor[1] / 2
            surd = sympy.sqrt(number(middle**2 - factor[0]))
            for signed in (surd, -surd):
                weight = sympy.expand(weights[0] / 2 + weights[1] / (2 * signed))
                summands.append(weight * (number(middle) + signed) ** exponent)
    return sympy.Add(*summands)


def _power(factor: Polynomial, exponent: int) -> tuple[Rational, ...]:
    """A root's power. For the quadratic root m + sqrt(d), it is the pair (x, y) in x + y sqrt(d)."""
    if len(factor) == 2:
        return (ONE if factor[0] == -1 else (-factor[0]) ** exponent,)
    middle = -factor[1] / 2
    square = middle**2 - factor[0]
    u, v = (middle, ONE) if exponent >= 0 else (middle / factor[0], -1 / factor[0])
    x, y = ONE, ZERO
    for _ in range(abs(exponent)):
        x, y = x * u + y * v * square, x * v + y * u
    return x, y


def _gives(form: Expr, variable: Expr, pairs: Sequence[tuple[int, Rational]]) -> bool:
    """Check the very expression that is printed. It obeys the law, so agreeing on more terms than fix it is enough."""
    return all(_value(form, variable, point) == number(value) for point, value in pairs)


def _value(form: Expr, variable: Expr, point: int) -> Expr:
    value = form.xreplace({variable: sympy.Integer(point)})
    if value.is_Rational:
        return value
    rationalised = value.replace(
        lambda e: e.is_Pow and e.exp.is_negative, lambda e: sympy.radsimp(1 / e.base) ** -e.exp
    )
    return sympy.expand(rationalised)
