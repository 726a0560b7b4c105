"""The words of each result's display: what its command prints, or less where that could take long."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from parlour.certificates.verifying import Verdict
from parlour.cgt.boards import plays, refutations, sweeps, weighting
from parlour.cgt.rulesets.nim_sequences import NimSequence
from parlour.cgt.thermographs import Thermograph
from parlour.exact.functions import RationalFunction
from parlour.exact.piecewise import Piecewise
from parlour.hats.bounds import Bound
from parlour.hats.proofs import Proof
from parlour.hats.rates import FAIR
from parlour.hats.searches import Search
from parlour.hats.shared import SharedOptima
from parlour.hats.strategies import Strategy
from parlour.penney.openings import Openings
from parlour.penney.race_results import Race
from parlour.penney.replies import Reply
from parlour.penney.scoring import ScoreGame
from parlour.penney.tables import Table
from parlour.penney.tricks import CardGame, CardTable
from parlour.policies.audit import Audit, Mistake, RangeAudit
from parlour.policies.describe import Description
from parlour.policies.simulate import Simulation
from parlour.rules import Game
from parlour.rules.brief import brief, call_text
from parlour.sequences.results import Guess
from parlour.show.answers import answer_text
from parlour.show.audits import audit_text, range_text
from parlour.show.bounds import interval_text
from parlour.show.certificates import verdict_text
from parlour.show.cgt.boards import board_text
from parlour.show.cgt.refutations import refutation_text
from parlour.show.cgt.rulesets import sequence_text
from parlour.show.cgt.sweeps import sweep_text
from parlour.show.cgt.weights import weights_text
from parlour.show.games import conformance_text
from parlour.show.guesses import guess_text
from parlour.show.hats.bounds import bound_text
from parlour.show.hats.proofs import proof_text
from parlour.show.hats.searches import search_text
from parlour.show.hats.strategies import LISTED_HEIGHT, strategy_text
from parlour.show.penney.counts import card_table_text, cards_text, score_text
from parlour.show.penney.openings import first_text, reply_text, table_text
from parlour.show.penney.races import race_text
from parlour.show.simulations import simulation_text
from parlour.show.solutions import Extras
from parlour.show.strategies import description_text
from parlour.show.tables import columns
from parlour.show.values import exact_text, move_text, value_text
from parlour.solver import Conformance, Decision, TurnBasedSolution
from parlour.solver.decisions import Line
from parlour.solver.hidden.solution import HiddenSolution
from parlour.solver.simultaneous.solution import MixedSolution
from parlour.solver.solution import Bounds
from parlour.solver.symbolic.solution import SymbolicSolution

SMALL = 5_000
"""Past so many positions, best play and mistakes may take long to work out, so they are shown only when asked for."""
_ROWS = 20


def text(result: Any) -> str:
    writer = next((_WRITERS[kind] for kind in type(result).__mro__ if kind in _WRITERS), repr)
    return writer(result)


def _answer(solution: TurnBasedSolution | MixedSolution | HiddenSolution | SymbolicSolution) -> str:
    settled = (
        isinstance(solution, TurnBasedSolution) and not solution.has_loops and not isinstance(solution.value, tuple)
    )
    rounds = len(solution.pieces) * 10 if isinstance(solution, SymbolicSolution) else 1
    if settled or solution.states * rounds <= SMALL:
        return answer_text(solution, Extras())
    if isinstance(solution, SymbolicSolution):
        value = str(solution.value)
    elif isinstance(solution, MixedSolution) and solution.value is None:
        value = interval_text(solution.interval)
    else:
        value = value_text(solution.value)
    facts = [("Value", value), ("Status", f"{solution.status}, over {solution.states:,} positions")]
    return "\n".join([repr(solution.position), *columns(facts, "  ")])


def _audit(audit: Audit) -> str:
    if not audit.loss or audit.decisions <= SMALL // 10 or "mistakes" in vars(audit):
        return audit_text(audit)
    rows = [("Perfect play", audit.optimal), ("Worst ties", audit.worst), ("Best ties", audit.best)]
    lines = columns([(name, value_text(value)) for name, value in [*rows, ("Loss", audit.loss)]], "  ")
    return "\n".join([f"{audit.rule} in {audit.position!r}", *lines, "Ask for .mistakes to see where it goes wrong."])


def _range_audit(result: RangeAudit) -> str:
    if result.first_failure is None:
        return range_text(result)
    return f"{result.audit.rule} first fails at {brief(result.first_failure)}.\n\n{_audit(result.audit)}"


def _where(step: Decision | Mistake) -> str:
    after = f" after {', '.join(map(move_text, step.so_far))}" if step.so_far else ""
    return call_text(step.position.game, step.position.state) + after


def _decision(decision: Decision) -> str:
    moves = sorted(zip(decision.moves, decision.values), key=lambda pair: pair[0] not in decision.best[:_ROWS])
    rows = [("*" * (move in decision.best), move_text(move), value_text(value)) for move, value in moves[:_ROWS]]
    more = [f"  and {len(moves) - _ROWS:,} more"] * (len(moves) > _ROWS)
    return "\n".join(
        [f"Player {decision.player} at {_where(decision)}; * marks a best move", *columns(rows, "  "), *more]
    )


def _line(line: Line) -> str:
    rows = [(f"player {step.player}", _where(step), move_text(step.best[0])) for step in line.decisions[:_ROWS]]
    more = [f"and {len(line.decisions) - _ROWS:,} more"] * (len(line.decisions) > _ROWS)
    return "\n".join([*columns(rows), *more, f"Ending: {line.ending}"])


def _mistake(mistake: Mistake) -> str:
    moves = [("Played", move_text(mistake.played)), ("Better", move_text(mistake.better))]
    numbers = [(name.title(), value_text(getattr(mistake, name))) for name in ("visits", "loss", "cost")]
    return "\n".join([_where(mistake), *columns(moves + numbers, "  ")])


def _game(game: Game) -> str:
    return f"@game {game.__name__}{inspect.signature(game.rules)}\n\n{inspect.getdoc(game.rules) or ''}"


def _race(race: Race) -> str:
    more = f"\n  and {len(race.finishes) - _ROWS:,} more draws" * (len(race.finishes) > _ROWS)
    return race_text(replace(race, finishes=race.finishes[:_ROWS], overlaps=(), tree=None)) + more


def _shared(optima: SharedOptima) -> str:
    title = f"Shared strategies of height {optima.height} with {optima.hits} hits: {optima.count:,}. Up to symmetry:"
    return "\n".join([title, *columns([(str(one), f"stands for {size:,}") for one, size in optima.classes], "  ")])


def _thermograph(graph: Thermograph) -> str:
    return f"Stops: {exact_text(graph.left(0))}, {exact_text(graph.right(0))}"


_WRITERS: dict[type, Callable[[Any], str]] = {
    **dict.fromkeys((TurnBasedSolution, MixedSolution, HiddenSolution, SymbolicSolution), _answer),
    Bounds: lambda bounds: answer_text(bounds, Extras()),
    Decision: _decision,
    Line: _line,
    Game: _game,
    RationalFunction: str,
    Piecewise: lambda function: str(function).replace(" else ", " else\n"),
    Conformance: conformance_text,
    Verdict: verdict_text,
    Audit: _audit,
    RangeAudit: _range_audit,
    Mistake: _mistake,
    Description: lambda description: description_text(description, None),
    Simulation: simulation_text,
    Guess: guess_text,
    Strategy: lambda s: strategy_text(s, None, FAIR) if s.height <= LISTED_HEIGHT else repr(s),
    Search: search_text,
    Proof: lambda proof: proof_text(proof, None, None),
    SharedOptima: _shared,
    Bound: bound_text,
    Race: _race,
    Reply: reply_text,
    Openings: first_text,
    Table: table_text,
    CardGame: lambda game: cards_text(game, False),
    CardTable: card_table_text,
    ScoreGame: lambda game: score_text(game, False),
    Thermograph: _thermograph,
    NimSequence: lambda sequence: sequence_text(sequence, None),
    plays.Board: board_text,
    refutations.Refutation: refutation_text,
    sweeps.Sweep: sweep_text,
    weighting.Weights: lambda w: weights_text(w if len(w.pieces) <= 2 * _ROWS else replace(w, pieces=(w.best,))),
}
