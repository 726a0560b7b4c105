"""A simulation, for a person and for JSON."""

from typing import Any

from parlour.exact.digits import decimal
from parlour.policies.simulate import Simulation
from parlour.show.tables import columns
from parlour.show.values import decimal_text, value_json

_METHODS = {
    "no chance": "nothing was left to chance",
    "all equal": "every game paid the same, so the width is a guess",
}


def simulation_text(result: Simulation) -> str:
    several = isinstance(result.mean, tuple)
    estimates = zip(result.mean, result.interval, result.method) if several else [_estimate(result)]
    rows = [[f"Player {seat}", rule or "perfect play"] for seat, rule in result.players]
    for player, (mean, (low, high), method) in enumerate(estimates):
        interval = f"{result.level * 100}% interval {decimal_text(low)} to {decimal_text(high)}"
        rounded = decimal(mean, 6) if 10**-4 < abs(mean) < 10**4 and mean.denominator > 1 else decimal_text(mean)
        rows.append(
            [f"Mean {player}" if several else "Mean", f"{rounded}, {interval} ({_METHODS.get(method, method)})"]
        )
    if result.endless:
        rows.append(["Endless", f"{result.endless:,} of the games, scored by `endless`"])
    rows.append(["Status", f"{result.status}: {result.games:,} game{'s' * (result.games > 1)}, seed {result.seed}"])
    return "\n".join([repr(result.position), *columns(rows)])


def _estimate(result: Simulation) -> tuple[Any, Any, Any]:
    return result.mean, result.interval, result.method


def simulation_json(result: Simulation) -> dict[str, Any]:
    return {
        "game": repr(result.position),
        "mean": value_json(result.mean),
        "interval": value_json(result.interval),
        "level": value_json(result.level),
        "method": result.method,
        "status": result.status,
        "games": result.games,
        "seed": result.seed,
        "players": [{"player": seat, "rule": rule} for seat, rule in result.players],
        "endless": result.endless,
    }
