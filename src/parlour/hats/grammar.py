"""The calculator's syntax."""

from functools import cache
from typing import Any

from parlour.base.errors import pointing
from parlour.exact.reading import NUMERAL

_GRAMMAR = r"""
?start: test | NAME "=" test -> assign
?test: chain | chain "==" chain -> equal | chain "!=" chain -> unequal
?chain: sum | lefts | rights
lefts: (lefts | sum) _LEFT sum
rights: (rights | sum) _RIGHT sum
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: prefixed | product "*" prefixed -> multiply | product ("/" | "\u2044") prefixed -> divide
?prefixed: power | "-" prefixed -> negate | "↑" prefixed -> lshift
?power: suffixed | suffixed ("**" | "^") prefixed
?suffixed: atom | suffixed "↑" -> rshift | suffixed "⇑" -> dshift
    | suffixed "(" (argument ("," argument)*)? ")" -> call
?argument: test | NAME "=" test -> keyword
?atom: NUMBER -> number | NAME -> name | TABLE -> table | "(" test ")"

_LEFT.2: "->" | "→"
_RIGHT: "<-" | "←"
TABLE.2: /\[[^\[\]]*\]?/ | /\([-\s0-9]+,[-\s0-9,]*\)/
NAME: /[^\W\d]\w*/
%ignore /\s+/
%ignore /#.*/
"""
_NUMBER = "NUMBER.2: /0b[01]+|" + NUMERAL.replace("/", r"\/") + "/"


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR + _NUMBER, parser="lalr", propagate_positions=True)


def parse(text: str) -> Any:
    """The expression as a lark tree."""
    from lark import UnexpectedCharacters, UnexpectedToken

    try:
        return _parser().parse(text)
    except UnexpectedCharacters as error:
        raise pointing(text, error.pos_in_stream or 0, f"Did not expect {error.char!r}.") from None
    except UnexpectedToken as error:
        token = error.token
        if token.type == "$END":
            missing = "a closing )" if text.count("(") > text.count(")") else "a strategy or a number"
            raise pointing(text, len(text.rstrip()), f"Expected {missing}.") from None
        problem = f"Did not expect {token[:20]!r}."
        if token.type in ("_LEFT", "_RIGHT") and "NAME" not in error.expected:
            problem = "A chain with both arrows needs parentheses."
        raise pointing(text, token.start_pos, problem) from None
