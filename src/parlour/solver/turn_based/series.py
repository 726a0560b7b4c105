"""The exact value of one strategy in an arena, even where play never ends.

Discount each edge by 1 / (1 + e). For small e the value is a series, gain / e + total + urgency * e + ...
The gain is the reward per step in the long run. Where it is 0, the second term is the expected total.
Later terms only break ties: the third prefers the quicker of two wins.
"""

from collections.abc import Sequence
from functools import cached_property

from parlour.exact.linear import ChainSystem, Row
from parlour.exact.numbers import ONE, ZERO, Rational
from parlour.solver.turn_based.arena import Arena


class Series:
    """The terms of that series at every node, each worked out when first asked for."""

    def __init__(self, arena: Arena, strategy: Sequence[int]) -> None:
        rows: list[Row] = []
        self._income: list[Rational] = []
        target, chance, reward, factor = arena.target, arena.chance, arena.reward, arena.factor
        for node, side in enumerate(arena.side):
            row: Row = {}
            income = ZERO
            for edge in (strategy[node],) if side else arena.edges(node):
                if reward[edge]:
                    income += chance[edge] * reward[edge]
                if target[edge] >= 0:
                    row[target[edge]] = row.get(target[edge], ZERO) + chance[edge] * factor[edge]
            rows.append(row)
            self._income.append(income)
        self._system = ChainSystem(rows)
        self.closed = self._system.closed
        self._rates = self._averages(self._income)
        self._terms = [self._pinned([ZERO] * len(rows), self._rates)]

    def term(self, order: int) -> list[Rational]:
        """Term 0 is the gain, and term 1 the total."""
        while len(self._terms) <= order:
            source = [-x for x in self._terms[-1]]
            if len(self._terms) == 1:
                source = [r + x for r, x in zip(self._income, source)] if any(self._rates) else self._income
            # Each term averages 0 over a closed class, which fixes it at the pinned node.
            term = self._pinned(source, [ZERO] * len(self.closed))
            drift = self._averages(term)
            self._terms.append(self._pinned(source, [-x for x in drift]) if any(drift) else term)
        return self._terms[order]

    def torn(self) -> int | None:
        """A node from which play may gain without bound and may lose without bound, if there is one."""
        if not (any(rate > 0 for rate in self._rates) and any(rate < 0 for rate in self._rates)):
            return None
        sizes = self._pinned([ZERO] * len(self._income), list(map(abs, self._rates)))
        return next((node for node, gain in enumerate(self.term(0)) if abs(gain) != sizes[node]), None)

    def _pinned(self, source: list[Rational], pins: list[Rational]) -> list[Rational]:
        source = list(source)
        for members, pin in zip(self.closed, pins):
            source[members[0]] = pin
        return self._system.solve(source)

    def _averages(self, amounts: list[Rational]) -> list[Rational]:
        """The long-run average of an amount at each node, in each closed class."""
        if not any(amounts[node] for members in self.closed for node in members):
            return [ZERO] * len(self.closed)
        return [total / steps for total, steps in zip(self._round_trips(amounts), self._periods)]

    @cached_property
    def _periods(self) -> list[Rational]:
        return self._round_trips([ONE] * len(self._income))

    def _round_trips(self, amounts: list[Rational]) -> list[Rational]:
        """The expected sum of the amounts from each pinned node until play is back there."""
        until = self._pinned(amounts, [ZERO] * len(self.closed))
        pins = [members[0] for members in self.closed]
        return [amounts[pin] + sum(p * until[node] for node, p in self._system.rows[pin].items()) for pin in pins]
