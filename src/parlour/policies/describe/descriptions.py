"""`describe`: the best strategy in words, audited before it is returned."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from inspect import Parameter, Signature
from typing import Any, Literal, cast

from parlour.base.errors import InputError, ParlourError, UnsolvedError
from parlour.base.progress import Monitor, Progress, silent
from parlour.base.results import Displayed, Status
from parlour.policies.audit.auditing import audit_any_size
from parlour.policies.describe.cases import Case, Cases
from parlour.policies.describe.clauses import Clause, Equal
from parlour.rules.exploration import explore
from parlour.rules.inner import in_loop, origin
from parlour.rules.limits import MAX_STATES
from parlour.rules.mappings import FrozenDict
from parlour.rules.positions import Position
from parlour.rules.rereading import cut_at_choices, resettled, unmerged, with_raw_draws
from parlour.rules.starts import Start
from parlour.solver import Bounds, LabelledSolution, Solution, SymbolicSolution, TurnBasedSolution, solve
from parlour.solver.conditioning import ConditionedSolution
from parlour.solver.cursor import as_key
from parlour.solver.parts.solution import PartsSolution
from parlour.solver.solving import solve_graph
from parlour.solver.symbolic import PointwiseSolution
from parlour.solver.truncation.solution import TruncatedSolution

SMALL = 1000
"""A game with no more positions is also solved at nearby settings, to learn how its strategy depends on them."""
NEARBY = (1, 2)
_UNKNOWN = object()
_MIXED = "Best play with `sees` or `together` is mixed, and has no words here. `solve` lists it."
_NO_WORDS: dict[type, str] = {
    Bounds: "A bounded solution holds no moves. Describe the game itself, or solve it without `bounded`.",
    LabelledSolution: "Nobody has a choice in this game, whose outcomes are labels. `solve` gives their chances.",
    SymbolicSolution: "Best play depends on the symbol. Give it a number, or ask the solution for its `pieces`.",
    ConditionedSolution: "Nobody has a choice in a game with `given`. `solve` gives its value.",
    PartsSolution: "A game that adds or multiplies calls cannot be described. Ask its solution for `best`.",
    TruncatedSolution: "A game that was cut off cannot be described. Give it an end, or ask its solution for `best`.",
    PointwiseSolution: "Best play depends on the symbol. Give it a number.",
}


@dataclass(frozen=True, eq=False, repr=False)
class Description(Displayed):
    """A best strategy as a few lines, of which the first that applies is played. It is also a rule."""

    __name__ = "described_strategy"

    position: Position
    """The start."""
    covers: Literal["all", "reached"] | None
    """Whether it is right at all positions, or at those that a player who follows it can meet. None if none fits."""
    decisions: int
    """How many decisions it covers, or how many the game has if nothing fits."""
    also: tuple[Position, ...]
    """Starts with other settings, from which every decision was checked too."""
    status: Status
    _clauses: tuple[Clause, ...]
    _cases: list[Case]

    @property
    def found(self) -> bool:
        """Whether a short description fits."""
        return self.covers is not None

    @property
    def lines(self) -> tuple[str, ...]:
        """The description in words, with any exceptions first."""
        if not (self.found and self._clauses):
            return ("any move is best" if self._cases else "nobody has a choice",) * self.found
        *lines, last = map(str, self._clauses)
        if self._clauses[-1].tests:
            return *lines, last, "otherwise any move"
        return *lines, f"otherwise {last}" if lines else last

    def table(self) -> list[list[Any]]:
        """A header, and a row for every decision with its best moves."""
        cases = self._cases
        names = dict.fromkeys(name for case in cases for name in case.position.game.parameters)
        settings = {name: None for case in cases for name in case.position.game.settings}
        names |= {name: None for name in settings if len({case.position.settings.get(name) for case in cases}) > 1}
        games = {case.position.game for case in cases}
        lines = {getattr(game, "line", None) for game in games}
        fields: list[tuple[str, Callable[[Case], object], bool]] = [
            ("function", lambda case: case.position.game.__name__, len({game.code for game in games}) > 1),
            ("line", lambda case: getattr(case.position.game, "line", None), len(lines) > 1),
            *((name, _reader(name), True) for name in names),
            ("more", _unnamed, any(map(_unnamed, cases))),
            ("so_far", lambda case: case.so_far, any(case.so_far for case in cases)),
            ("by", lambda case: case.by, any(case.by for case in cases)),
            ("best", lambda case: case.best, True),
        ]
        shown = [(name, read) for name, read, wanted in fields if wanted]
        return [[name for name, _ in shown], *([read(case) for _, read in shown] for case in cases)]

    @property
    def __signature__(self) -> Signature:
        """As a rule it asks for just what its lines name, so that runs which it cannot tell apart are merged."""
        names = sorted({name for clause in self._clauses for name in clause.names()} - {"moves"})
        asked = [Parameter(name, Parameter.KEYWORD_ONLY, default=_UNKNOWN) for name in names]
        return Signature([Parameter("moves", Parameter.POSITIONAL_OR_KEYWORD), *asked])

    def __call__(self, moves: Sequence[object], **known: object) -> object:
        if not self.found:
            raise InputError(f"No short description fits {self.position!r}, so there is no rule to follow.")
        given = {name: value for name, value in known.items() if value is not _UNKNOWN}
        return moves[_play(self._clauses, {**self.position.settings, **given}, tuple(map(as_key, moves)))]

    def __str__(self) -> str:
        return "\n".join(self.lines) or "No short description fits."

    def __repr__(self) -> str:
        return f"Description({self.position!r}, covers={self.covers!r}, status={self.status!r})"


def describe(
    subject: Start | Solution, *, max_states: int = MAX_STATES, progress: Progress | None = None
) -> Description:
    """Put a best strategy for every player into words, if a short description fits."""
    from parlour.policies.describe.search import fit

    progress = progress or silent
    solution = subject if isinstance(subject, Solution) else solve(subject, max_states=max_states, progress=progress)
    if not isinstance(solution, TurnBasedSolution):
        raise UnsolvedError(_NO_WORDS.get(type(solution), _MIXED))
    solution = _with_plain_decisions(solution, progress)
    cases, beat = Cases(solution, progress), partial(Monitor(progress), "Looking for words", 0)
    nothing = Description(solution.position, None, len(cases.all), (), Status.EXACT, (), cases.all)
    found, wanted = replace(nothing, covers="all"), cases.all
    clauses = fit(wanted, beat)
    if clauses is None or len(clauses) > 4:
        reached = cases.reached()
        shorter = fit(reached, beat) if len(reached) < len(wanted) else None
        if shorter is not None and (clauses is None or 2 * len(shorter) <= len(clauses)):
            found, wanted, clauses = replace(nothing, covers="reached", decisions=len(reached)), reached, shorter
    if clauses is None:
        return nothing
    if len(clauses) and solution.states <= SMALL and found.covers == "all" and (nearby := dict(_nearby(solution))):
        wider = [*wanted, *(case for others in nearby.values() for case in others)]
        general = fit(wider, beat)
        if general is not None and len(general) <= len(clauses) and _exceptions(general) <= _exceptions(clauses):
            found, wanted, clauses = replace(found, also=tuple(nearby)), wider, general
    found = replace(found, _clauses=clauses)
    return found if _holds(found, clauses, wanted, solution, progress) else nothing


def _with_plain_decisions(solution: TurnBasedSolution, progress: Progress) -> TurnBasedSolution:
    """A solution in which each decision is told either by its call and `so_far`, or by its own line's variables."""
    if not solution.position.settings.program.merged:
        return solution
    graph, limit = solution.graph, solution.max_states
    homes = {graph.homes[graph.holder(node)] for node in filter(graph.decides, range(len(graph.owner)))}
    if homes and not any(in_loop(home.game) for home in homes) and with_raw_draws(graph, progress):
        graph = unmerged(solution.position, limit, progress)
    elif cut_at_choices(graph) and all(origin(home.game) is not home.game for home in homes):
        return solution
    else:
        graph = explore(resettled(solution.position, choices=True), limit, progress)
    return cast(TurnBasedSolution, solve_graph(graph, limit, progress))


def _nearby(solution: Solution) -> Iterator[tuple[Position, list[Case]]]:
    start = solution.position
    for name in [name for name in start.game.settings if type(start.settings[name]) is int][:3]:
        for step in NEARBY:
            settings = start.game.inherit(start.settings, FrozenDict({name: start.settings[name] + step}))
            with suppress(ParlourError):  # the rules need not allow these settings
                other = resettled(Position(start.game, start.state, settings))
                solved = solve_graph(explore(other, 4 * SMALL), 4 * SMALL, silent)
                if isinstance(solved, TurnBasedSolution):
                    yield other, Cases(solved, silent).all


def _exceptions(clauses: Sequence[Clause]) -> int:
    return sum(any(isinstance(test, Equal) for test in clause.tests) for clause in clauses)


def _play(clauses: Sequence[Clause], known: dict[str, object], moves: tuple[object, ...]) -> int:
    return next((index for clause in clauses if (index := clause.play(known, moves)) is not None), 0)


def _holds(
    description: Description,
    clauses: Sequence[Clause],
    cases: list[Case],
    solution: TurnBasedSolution,
    progress: Progress,
) -> bool:
    """Check each move, and then that no opponent can hold the rule below the value, from either seat."""
    if any(case.moves[_play(clauses, case.known(), case.moves)] not in case.best for case in cases):
        return False
    if isinstance(solution.value, tuple) or not cases:
        return True
    limit = solution.max_states
    first = audit_any_size(solution.position, description, 0, None, limit, progress)
    if first.loss or first.players == 1:
        return not first.loss
    return not audit_any_size(solution.position, description, 1, None, limit, progress).loss


def _reader(name: str) -> Callable[[Case], object]:
    return lambda case: case.known().get(name)


def _unnamed(case: Case) -> tuple[object, ...]:
    """The state that a function takes as *arguments."""
    return tuple(case.position.state[len(case.position.game.parameters) :])
