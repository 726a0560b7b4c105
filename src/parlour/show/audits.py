"""Audits of rules, for a person and for JSON."""

from typing import Any, TypeGuard

from parlour.policies.audit import Audit, HiddenAudit, HiddenMistake, Mistake, Mixture, RangeAudit, size_text
from parlour.rules.brief import brief, call_text
from parlour.show.tables import columns
from parlour.show.values import data_json, decimal_text, move_text, value_json, value_text
from parlour.solver.hidden import Everything

SHOWN = 10


def audit_text(audit: Audit, top: int | None = None, full: bool = False) -> str:
    tied = audit.worst != audit.best
    rows = [("Worst ties", audit.worst), ("Best ties", audit.best)] if tied else [("The rule", audit.worst)]
    rows = [("Perfect play", audit.optimal), *rows, ("Loss", audit.loss)]
    lines = [f"{audit.rule} in {audit.position!r}", *_terms(audit), ""]
    lines += columns([(name, value_text(value, full)) for name, value in rows])
    return "\n".join([*lines, "", *_findings(audit, SHOWN if top is None else top)])


def _terms(audit: Audit) -> list[str]:
    """Who plays against the rule, and whose numbers these are."""
    better = "higher" if audit.wants_high else "lower"
    if audit.players == 1:
        return [] if audit.wants_high else ["The values are costs: lower is better."]
    if audit.against:
        opposition = audit.against if audit.players == 2 else f"{audit.against} in every other seat"
    elif isinstance(audit, HiddenAudit) and audit.partners:
        return [f"It plays for player {audit.player}. The others share its payoff, and make their best reply to it."]
    else:
        opposition = "the most harmful opponent" if audit.players == 2 else "all the others, allied to do most harm"
    return [
        f"It plays for player {audit.player}, against {opposition}.",
        f"The values are player {audit.payoff_of}'s, and {better} is better for the rule.",
    ]


def _findings(audit: Audit, top: int) -> list[str]:
    if not audit.decisions:
        return [f"The rule is never asked: player {audit.player} has no move to make."]
    if not audit.loss:
        return [f"The rule is optimal{f' against {audit.against}' if audit.against else ''}."]
    mistakes, count = audit.mistakes, len(audit.mistakes)
    lines = ["The rule is optimal only if its ties are broken well."] if audit.best == audit.optimal else []
    if not count:
        return [*lines, "No single move is to blame: the loss lies in how the rule mixes or combines its moves."]
    heading = f"{count:,} mistake{'s' * (count != 1)}"
    if not top:
        return [*lines, f"{heading}."]
    lines.append(f"{heading}{f', the costliest {top:,}' if count > top else ''}:")
    header = ("Position", "Played", "Better", "Visits", "Loss", "Cost")
    lines += columns([header, *map(_mistake_row, mistakes[:top])], "  ")
    if isinstance(audit, HiddenAudit):
        lines.append("Each cost is measured against the best reply to the rule, so they need not add up to the loss.")
    elif audit.players > 1 and sum(mistake.cost for mistake in mistakes) > audit.loss:
        lines.append("The costs add up to more than the loss: the opposition gives up the rest to lead the rule there.")
    return lines


def _mistake_row(mistake: Mistake) -> tuple[str, ...]:
    after = f" after {', '.join(map(move_text, mistake.so_far))}" if mistake.so_far else ""
    place = call_text(mistake.position.game, mistake.position.state) + after
    return (
        f"seeing {brief(mistake.sees)}" if _is_blind(mistake) else place,
        _play_text(mistake.played) + " (for ever)" * mistake.endless,
        _play_text(mistake.better),
        *map(decimal_text, (mistake.visits, mistake.loss, mistake.cost)),
    )


def _play_text(play: Any) -> str:
    if isinstance(play, Mixture):
        return ", ".join(f"{move_text(move)} {float(chance):.1%}" for move, chance in play)
    return move_text(play)


def _is_blind(mistake: Mistake) -> TypeGuard[HiddenMistake]:
    return isinstance(mistake, HiddenMistake) and not isinstance(mistake.sees, Everything)


def audit_json(audit: Audit, top: int | None = None) -> dict[str, Any]:
    return {
        "game": repr(audit.position),
        "rule": audit.rule,
        "player": audit.player,
        "against": audit.against,
        "payoff_of": audit.payoff_of,
        "optimal": value_json(audit.optimal),
        "worst": value_json(audit.worst),
        "best": value_json(audit.best),
        "loss": value_json(audit.loss),
        "status": audit.status,
        "decisions": audit.decisions,
        "mistake_count": len(audit.mistakes),
        "mistakes": list(map(_mistake_json, audit.mistakes[:top])),
    }


def _mistake_json(mistake: Mistake) -> dict[str, Any]:
    position = mistake.position
    return {
        "position": repr(position),
        "state": dict(zip(position.game.parameters, map(data_json, position.state))),
        "so_far": data_json(mistake.so_far),
        "played": data_json(mistake.played),
        "better": data_json(mistake.better),
        "visits": value_json(mistake.visits),
        "loss": value_json(mistake.loss),
        "cost": value_json(mistake.cost),
        "endless": mistake.endless,
    } | ({"sees": data_json(mistake.sees)} if _is_blind(mistake) else {})


def range_text(result: RangeAudit, top: int | None = None, full: bool = False) -> str:
    audit, before = result.audit, result.checked - 1
    if result.first_failure is None:
        spans = ", ".join(f"{name}={brief(run[0])}..{brief(run[-1])}" for name, run in result.ranges.items())
        sizes = f"{result.checked:,} size{'s' * (result.checked != 1)}"
        return "\n".join([f"{audit.rule} is optimal throughout {spans} ({sizes}).", *_terms(audit)])
    earlier = f" It is optimal at the {f'{before:,} sizes' if before > 1 else 'size'} before." if before else ""
    return f"{audit.rule} first fails at {size_text(result.size)}.{earlier}\n\n{audit_text(audit, top, full)}"


def range_json(result: RangeAudit, top: int | None = None) -> dict[str, Any]:
    size = {name: data_json(value) for name, value in result.size.items()}
    return audit_json(result.audit, top) | {"checked": result.checked, "first_failure": result.first_failure and size}
