"""One equilibrium of two players in sequence form, by Lemke's algorithm on a sparse exact tableau.

The first move of each decision gets whatever weight the others leave. The remaining weights `u` lie in a polytope
{u >= 0 : G u <= g}, and an equilibrium solves the complementarity problem

    -gradient(u) + G' y + z >= 0, with equality where u > 0,     g - G u >= 0, with equality where y > 0,

at z = 0. Since the polytope is bounded, the path from a large z cannot end on a ray (Eaves, "On the basic theorem of
complementarity", 1971).
"""

from collections.abc import Callable, Mapping, Sequence

from parlour.exact.linear import Row
from parlour.exact.numbers import ONE, ZERO, Rational

Decisions = Sequence[tuple[int, range]]
"""For each decision of a player, parents first: the sequence that leads to it, and those of its moves."""
_CONSTANT, _COVER = -1, -2
"""The keys of a row's constant, and of z. Variable 2k is the slack of condition k, and 2k + 1 is its complement."""


def equilibrium(
    sides: tuple[Decisions, Decisions],
    payoffs: Mapping[tuple[int, int], Sequence[Rational]],
    work: Callable[[int], None],
) -> list[list[Rational]]:
    """The weight of each player's sequences, of which 0 is the empty one. Both want their own payoff high."""
    rows: dict[int, Row] = {}
    plans = [_plan(side, rows) for side in sides]
    for pair, gains in payoffs.items():
        for player, gain in enumerate(gains):
            for variable, rate in plans[player][pair[player]].items() if gain else ():
                if variable != _CONSTANT:
                    _add(rows[variable - 1], -gain * rate, plans[1 - player][pair[1 - player]])
    _follow_path(rows, work)
    point = {variable: row.get(_CONSTANT, ZERO) for variable, row in rows.items()} | {_CONSTANT: ONE}
    return [[sum((rate * point.get(k, ZERO) for k, rate in form.items()), ZERO) for form in plan] for plan in plans]


def _plan(decisions: Decisions, rows: dict[int, Row]) -> list[Row]:
    """Each sequence's weight, as an affine form in `u`. The player's conditions are added to `rows`."""
    forms: list[Row] = [{_CONSTANT: ONE}]
    for parent, moves in decisions:
        variables = []
        for _ in moves[1:]:
            variables.append(2 * len(rows) + 1)
            rows[2 * len(rows)] = {_COVER: ONE}
        first, slack = forms[parent] | dict.fromkeys(variables, -ONE), 2 * len(rows)
        forms += [first, *({variable: ONE} for variable in variables)]
        rows[slack] = dict(first)
        for variable, rate in first.items():
            if variable != _CONSTANT:
                rows[variable - 1][slack + 1] = -rate
    return forms


def _follow_path(rows: dict[int, Row], work: Callable[[int], None]) -> None:
    """Each row gives a basic variable in terms of the others. Pivot until z is 0."""
    covered = [variable for variable, row in rows.items() if _COVER in row]
    if all(rows[variable].get(_CONSTANT, ZERO) > 0 for variable in covered):
        return
    entering, leaving = _COVER, _least(rows, dict.fromkeys(covered, ONE))
    while True:
        row = rows.pop(leaving)
        unit = -ONE / row.pop(entering)
        row = {variable: rate * unit for variable, rate in row.items()} | {leaving: -unit}
        changed = [other for other in rows.values() if entering in other]
        work(len(row) * len(changed))
        for other in changed:
            _add(other, other.pop(entering), row)
        rows[entering], entering = row, leaving ^ 1
        if leaving == _COVER or not rows[_COVER].get(_CONSTANT):
            return
        leaving = _least(rows, {k: -row[entering] for k, row in rows.items() if row.get(entering, ZERO) < 0})


def _least(rows: dict[int, Row], rates: dict[int, Rational]) -> int:
    """The ratio test, as if condition k had an extra epsilon ** (k + 1), so that the path cannot cycle."""
    tied = list(rates)
    for key in (_CONSTANT, *range(0, 2 * len(rows), 2)):
        if len(tied) == 1:
            break
        sign = 1 if key == _CONSTANT else -1
        ratios = [(ONE if k == key else sign * rows[k].get(key, ZERO)) / rates[k] for k in tied]
        least = min(ratios)
        tied = [k for k, ratio in zip(tied, ratios) if ratio == least]
    return tied[0]


def _add(row: Row, factor: Rational, other: Row) -> None:
    for variable, rate in other.items():
        if total := row.get(variable, ZERO) + factor * rate:
            row[variable] = total
        else:
            del row[variable]
