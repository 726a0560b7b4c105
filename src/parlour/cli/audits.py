"""The command that audits a rule."""

from typing import Any

import click

from parlour.cli.games import game_arguments
from parlour.cli.output import emit, json_option, working
from parlour.cli.ranges import read_ranges
from parlour.cli.rule_arguments import find_rule
from parlour.policies.audit import audit, audit_range
from parlour.show.audits import SHOWN, audit_json, audit_text, range_json, range_text


@click.command("audit")
@game_arguments
@click.option("--rule", required=True, metavar="RULE", help="A function in the game's file, or file.py:function.")
@click.option("--player", type=click.IntRange(min=0), default=0, metavar="N", help="Who follows it (default 0).")
@click.option("--against", metavar="RULE", help="The rule of the other players (default: they do the most harm).")
@click.option(
    "--top", type=click.IntRange(min=0), metavar="N", help=f"List N mistakes (default {SHOWN}, or all with --json)."
)
@click.option("--full", is_flag=True, help="Do not shorten long fractions.")
@json_option
def audit_command(
    game: str,
    assignments: tuple[str, ...],
    rule: str,
    against: str | None,
    top: int | None,
    full: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Find what a rule is worth, and its costliest mistakes.

    GAME and NAME=VALUE are as for `solve`. With a range, such as cards=1..40, find the first size at which the rule
    is not optimal.
    """
    with working() as progress:
        rules, fixed, ranges = read_ranges(game, assignments)
        audited = find_rule(rules, rule)
        options |= {"against": None if against is None else find_rule(rules, against), "progress": progress}
        if ranges:
            sizes = audit_range(rules, fixed, ranges, audited, **options)
            result = range_json(sizes, top) if as_json else range_text(sizes, top, full)
        else:
            report = audit(rules(**fixed), audited, **options)
            result = audit_json(report, top) if as_json else audit_text(report, top, full)
    emit(result)
