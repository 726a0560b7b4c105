"""Solving one loop for one payoff, and saying why where that cannot be done."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from parlour.base.errors import UnsolvedError
from parlour.exact.values import Payoffs, Utility
from parlour.rules.brief import brief, call_text
from parlour.rules.games import Game
from parlour.rules.graph import Graph
from parlour.rules.inner import origin
from parlour.rules.mistakes import mistake
from parlour.solver.turn_based.arena import Loop, LoopArena
from parlour.solver.turn_based.stalling import Cause, NoLoopValueError
from parlour.solver.turn_based.strategy_improvement import solve_arena

Endless = Callable[[int], Utility | None]
"""What endless play is worth at each node, where that is known."""
_PROBLEMS = {
    Cause.UNDECLARED: (
        "Play can go round this loop for ever at no cost, and the rules do not say what that is worth:\n    {loop}\n"
        "Say it with `@game(endless=v)` on each function in the loop, where v is the payoff of a draw."
    ),
    Cause.OSCILLATES: (
        "Play can go round this loop for ever, and its total never settles on one value:\n    {loop}\n"
        "Discount the loop or end it. If the opponent takes over in it, `endless` must mean the same from both seats: "
        "0 with `-f(...)`, and 1/2 with `1 - f(...)`."
    ),
    Cause.UNDEFINED: (
        "The value is undefined: from here play may gain an infinite amount, and may lose an infinite amount. "
        "Discount the loops that never end, or end them."
    ),
}


@dataclass(frozen=True)
class LoopSolution:
    """A value for each node of a loop, the best edges of each node that has a choice, and the edges that stall."""

    values: dict[int, Utility]
    best: dict[int, list[int]]
    stalls: set[int]


def solve_loop(loop: Loop, player: int | None = None, fixed: Mapping[int, int] | None = None) -> LoopSolution:
    """Solve for the single payoff, or for one player's with everyone against them, bar the choices `fixed`."""
    view = LoopArena(loop, player, fixed)
    try:
        solved = solve_arena(view.arena)
    except NoLoopValueError as error:
        raise unsolved(loop.graph, error.cause, list(map(view.node, error.cycle))) from None
    solution = LoopSolution({}, {}, set())
    for node in loop.nodes:
        place = view.place(node)
        solution.values[node] = view.value(place, solved.values[place])
        if place in solved.best:
            shift = loop.graph.first[node] - view.arena.first[place]
            solution.best[node] = [edge + shift for edge in solved.best[place]]
            if solved.stalls:
                solution.stalls.update(edge + shift for edge in view.arena.edges(place) if edge in solved.stalls)
    return solution


def unsolved(graph: Graph, cause: Cause, cycle: list[int]) -> UnsolvedError:
    problem = _PROBLEMS[cause].format(loop=loop_text(graph, cycle))
    if graph.has_key():
        problem += " If the game has no such loop, `key` merges positions that differ."
    return refusal(graph, min(cycle), problem)


def refusal(graph: Graph, node: int, problem: str) -> UnsolvedError:
    return UnsolvedError(str(mistake(problem, graph.position(graph.holder(node)))))


def loop_text(graph: Graph, cycle: Iterable[int]) -> str:
    """The positions along a cycle of nodes, from the earliest round to it again."""
    numbers = [graph.holder(node) for node in cycle if graph.roots[graph.holder(node)] == node]
    if numbers[: len(numbers) // 2] * 2 == numbers:  # once round in each seat
        del numbers[len(numbers) // 2 :]
    start = numbers.index(min(numbers)) if numbers else 0
    numbers = numbers[start:] + numbers[: start + 1]
    shown = numbers if len(numbers) <= 9 else numbers[:6] + numbers[-2:]
    calls = [call_text(graph.homes[number].game, graph.states[number]) for number in shown]
    if len(numbers) > 9:
        calls.insert(6, f"({len(numbers) - 8:,} more)")
    return " -> ".join(calls)


def endless_payoffs(graph: Graph) -> Endless:
    """What endless play is worth at each node.

    A function that does not say takes the payoff that all the others agree on, unless a change of seats between two
    functions leaves it unclear whose payoff that is.
    """
    payoffs = {table.game: _endless(graph, table.game) for table in graph.tables.values()}
    declared = set(payoffs.values()) - {None}
    if not declared:
        return lambda node: None
    if len(declared) == 1 and None in payoffs.values():
        (shared,) = declared
        if graph.players or all(reward / 2 == shared for reward in _handovers(graph)):
            payoffs = dict.fromkeys(payoffs, shared)
    return lambda node: payoffs[graph.homes[graph.holder(node)].game]


def _endless(graph: Graph, game: Game) -> Utility | None:
    payoff = game.endless
    if payoff is not None and graph.players and not isinstance(payoff, Payoffs):
        return Payoffs([payoff] * graph.players)
    if isinstance(payoff, Payoffs) and len(payoff) != graph.players:
        number = next(number for number, home in enumerate(graph.homes) if home.game is game)
        wanted = f"{graph.players} numbers, one for each player" if graph.players else "a single number"
        raise mistake(f"`endless` is {brief(payoff)}, but a payoff in this game is {wanted}.", graph.position(number))
    return payoff


def _handovers(graph: Graph) -> Iterable[Utility]:
    """The reward of each edge on which the opponent takes over in another function."""
    for node in range(len(graph.owner)):
        for edge in graph.edges(node):
            if graph.scales[graph.step[edge]] < 0:
                here, there = (origin(graph.homes[graph.holder(end)].game) for end in (node, graph.target[edge]))
                if here is not there:
                    yield graph.rewards[graph.step[edge]]
