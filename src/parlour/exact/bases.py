"""Bases of a linear program. HiGHS proposes them in floats, and each is solved and judged exactly."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from threading import Event, Thread
from typing import Any, NamedTuple

from parlour.base.errors import LimitError
from parlour.base.progress import allow_interrupt
from parlour.exact.linear import Row, independent, solve_sparse
from parlour.exact.numbers import ONE, ZERO, Rational

REFINEMENTS = 50
_ZOOM = 10**5
"""The most that one refinement magnifies the last."""
_FAR = ONE * 10**9
"""A magnified number past this has no say in the next basis."""


class Program(NamedTuple):
    """Maximise `objective` times x, where `rows` times x is at most `limits`, and x >= 0."""

    objective: Sequence[Rational]
    rows: Sequence[Row]
    limits: Sequence[Rational]


class Basis(NamedTuple):
    """The variables that may be above 0, and the rows that hold with equality."""

    columns: list[int]
    tight: list[int]


class Vertex(NamedTuple):
    """A basis's exact solution. Its point and prices have equal value, so it is optimal if both are feasible."""

    point: list[Rational]
    slacks: list[Rational]
    prices: list[Rational]
    costs: list[Rational]
    """For each variable, how much more the prices charge for it than it gains."""

    @property
    def is_optimal(self) -> bool:
        return all(min(numbers, default=0) >= 0 for numbers in self)


def proposals(program: Program) -> Iterator[tuple[Basis, Vertex]]:
    """The optimal basis in floats, and then better ones by iterative refinement."""
    objective, rows, limits = program
    scales = [max(map(abs, [*row.values(), limit])) or ONE for row, limit in zip(rows, limits)]  # to fit a float
    steepest = max(map(abs, objective)) or ONE
    model = _model(rows, scales, [-float(c / steepest) for c in objective], [0.0] * len(objective))
    model.row_lower_ = [-float("inf")] * len(rows)
    model.row_upper_ = [float(limit / scale) for limit, scale in zip(limits, scales)]
    basis, zooms = _optimal_basis(model, len(objective)), (ONE, ONE)
    tried: list[Basis] = []
    while basis and basis.columns and len(tried) <= REFINEMENTS and tried.count(basis) < 3:
        tried.append(basis)
        if (vertex := _vertex(program, basis)) is None:  # rounding has hidden that it is singular
            tight, columns = independent(_square(rows, basis), len(basis.columns))
            basis = Basis([basis.columns[k] for k in columns], [basis.tight[k] for k in tight])
            if (vertex := _vertex(program, basis)) is None:
                return
        yield basis, vertex
        # The same program about this vertex, with its errors magnified until floats can see them.
        levels = vertex.point + [slack / scale for slack, scale in zip(vertex.slacks, scales)]
        costs = [c / steepest for c in vertex.costs + [price * scale for price, scale in zip(vertex.prices, scales)]]
        zooms = _zoom(levels, zooms[0]), _zoom(costs, zooms[1])
        model = _model(
            [row | {slack: scale} for slack, (row, scale) in enumerate(zip(rows, scales), len(objective))],
            scales,
            [float(min(cost * zooms[1], _FAR)) for cost in costs],
            [-float(min(level * zooms[0], _FAR)) for level in levels],
        )
        model.row_lower_ = model.row_upper_ = [0.0] * len(rows)
        basis = _optimal_basis(model, len(objective), basis)


def _zoom(numbers: list[Rational], last: Rational) -> Rational:
    """What to multiply by, so that the most negative number comes to -1 at worst."""
    worst = -min(numbers)
    return min(1 / worst, last * _ZOOM) if worst > 0 else last * _ZOOM


def _square(rows: Sequence[Row], basis: Basis) -> list[Row]:
    place = {j: k for k, j in enumerate(basis.columns)}
    return [{place[j]: a for j, a in rows[i].items() if j in place} for i in basis.tight]


def _vertex(program: Program, basis: Basis) -> Vertex | None:
    (objective, rows, limits), (columns, tight) = program, basis
    if len(columns) != len(tight):
        return None
    square = _square(rows, basis)
    across: list[Row] = [{} for _ in columns]
    for i, row in enumerate(square):
        for k, a in row.items():
            across[k][i] = a
    try:
        levels = solve_sparse(square, [limits[i] for i in tight])
        charged = solve_sparse(across, [objective[j] for j in columns])
    except (ZeroDivisionError, LimitError):
        return None
    used = {j: level for j, level in zip(columns, levels) if level}
    prices, costs, slacks = [ZERO] * len(rows), [-c for c in objective], [ZERO] * len(rows)
    for i, price in zip(tight, charged):
        prices[i] = price
        for j, a in rows[i].items() if price else ():
            costs[j] += a * price
    for i in set(range(len(rows))).difference(tight):
        slacks[i] = limits[i] - sum([a * used[j] for j, a in rows[i].items() if j in used], ZERO)
    return Vertex([used.get(j, ZERO) for j in range(len(objective))], slacks, prices, costs)


def _model(rows: Sequence[Row], scales: list[Rational], costs: list[float], floors: list[float]) -> Any:
    """A program for HiGHS to minimise, which still lacks the bounds of its rows."""
    import highspy

    model = highspy.HighsLp()
    model.num_col_, model.num_row_ = len(costs), len(rows)
    model.col_cost_, model.col_lower_, model.col_upper_ = costs, floors, [highspy.kHighsInf] * len(costs)
    model.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
    model.a_matrix_.start_ = [0, *accumulate(map(len, rows))]
    model.a_matrix_.index_ = [j for row in rows for j in row]
    model.a_matrix_.value_ = [
        float(a if scale == 1 else a / scale) for row, scale in zip(rows, scales) for a in row.values()
    ]
    return model


def _optimal_basis(model: Any, size: int, start: Basis | None = None) -> Basis | None:
    """With a basis to start from, the model has a column for each row's slack after the first `size`."""
    import highspy

    solver, basic, lower = highspy.Highs(), highspy.HighsBasisStatus.kBasic, highspy.HighsBasisStatus.kLower
    solver.silent()
    solver.setOptionValue("small_matrix_value", 1e-12)
    solver.passModel(model)
    if start:
        given = highspy.HighsBasis()
        inside = {*start.columns, *range(size, model.num_col_)}.difference(size + i for i in start.tight)
        given.col_status = [basic if j in inside else lower for j in range(model.num_col_)]
        given.row_status = [lower] * model.num_row_
        solver.setBasis(given)
    _run(solver)
    if not (found := solver.getBasis()).valid:
        return None
    columns = [j for j, status in enumerate(found.col_status) if status == basic]
    loose = {j - size for j in columns if j >= size}
    tight = [i for i, status in enumerate(found.row_status) if status != basic and i not in loose]
    return Basis([j for j in columns if j < size], tight)


def _run(solver: Any) -> None:
    """Solve in a thread, so that this one hears Ctrl-C. highspy's own `startSolve` has locks that all solvers share."""
    done = Event()

    def work() -> None:
        try:
            solver.run()
            solver.resetGlobalScheduler(False)  # this thread's, as `startSolve` does: Windows may hang without it
        finally:
            done.set()

    solver.HandleUserInterrupt = True
    Thread(target=work, daemon=True).start()
    try:
        while not done.wait(0.05):
            allow_interrupt()
    except KeyboardInterrupt:
        solver.cancelSolve()
        done.wait()
        raise
