"""Which instruction stands for each of Python's operators and built-ins."""

import ast
import itertools
import operator
from enum import Enum
from math import isqrt
from typing import Any

from parlour.rules.cutting.forks import Forks
from parlour.rules.cutting.multisets import insert
from parlour.rules.cutting.routines import Routine
from parlour.rules.engine import calls
from parlour.rules.engine.calls import Function
from parlour.rules.frontend.syntax import walk
from parlour.rules.standins.operators import divide, floor_divide, modulo, power

BINARY: dict[type, tuple[str, Function, Function]] = {
    ast.Add: ("ADD", operator.add, operator.iadd),
    ast.Sub: ("SUBTRACT", operator.sub, operator.isub),
    ast.Mult: ("MULTIPLY", operator.mul, operator.imul),
    ast.FloorDiv: ("FLOOR_DIVIDE", operator.floordiv, operator.ifloordiv),
    ast.Mod: ("MODULO", operator.mod, operator.imod),
    ast.Pow: ("POWER", operator.pow, operator.ipow),
    ast.LShift: ("SHIFT_LEFT", operator.lshift, operator.ilshift),
    ast.RShift: ("SHIFT_RIGHT", operator.rshift, operator.irshift),
    ast.BitAnd: ("AND", operator.and_, operator.iand),
    ast.BitOr: ("OR", operator.or_, operator.ior),
    ast.BitXor: ("XOR", operator.xor, operator.ixor),
}
"""The instruction, the function, and the function in place. The front end has turned `/` into a call."""
UNARY: dict[type, tuple[str, Function]] = {
    ast.USub: ("NEGATE", operator.neg),
    ast.UAdd: ("CALL", operator.pos),
    ast.Invert: ("CALL", operator.invert),
}
COMPARISONS: dict[type, tuple[str, Function]] = {
    ast.Eq: ("EQUAL", operator.eq),
    ast.NotEq: ("UNEQUAL", operator.ne),
    ast.Lt: ("LESS", operator.lt),
    ast.LtE: ("AT_MOST", operator.le),
    ast.Gt: ("GREATER", operator.gt),
    ast.GtE: ("AT_LEAST", operator.ge),
}
DISPLAYS: dict[type, tuple[str, Function]] = {
    tuple: ("NEW_TUPLE", calls.new_tuple),
    list: ("NEW_LIST", calls.new_list),
    set: ("NEW_SET", calls.new_set),
}
BUILTINS: list[tuple[object, str, int, int]] = [
    (abs, "ABSOLUTE", 1, 1),
    (bool, "TO_BOOL", 1, 1),
    (divide, "DIVIDE", 2, 2),
    (floor_divide, "FLOOR_DIVIDE", 2, 2),
    (frozenset, "TO_FROZENSET", 1, 1),
    (int, "TO_INT", 1, 1),
    (isqrt, "ISQRT", 1, 1),
    (len, "LENGTH", 1, 1),
    (list, "TO_LIST", 1, 1),
    (max, "GREATEST", 1, 100),
    (min, "LEAST", 1, 100),
    (modulo, "MODULO", 2, 2),
    (power, "POWER", 2, 2),
    (range, "NEW_RANGE", 2, 2),
    (set, "TO_SET", 1, 1),
    (sum, "SUM", 1, 1),
    (tuple, "TO_TUPLE", 1, 1),
]
"""With the fewest and the most arguments that each may have."""
CONSUMERS = (frozenset, list, max, min, set, sum, tuple)
CHANGES: dict[object, str] = {
    "append": "APPEND",
    "add": "INCLUDE",
    "discard": "DISCARD",
    "remove": "REMOVE",
    insert: "INSERT",
}
MUTATORS = {"append", "add", "discard", "remove", "clear", "extend", "insert", "pop", "reverse", "sort", "update"}
ORDERED = {"ITEMS", "TO_LIST", "TO_TUPLE"}
"""The instructions whose result shows the order of a set."""
BLIND = {"all", "any", "copy", "deal", "difference", "get", "intersection", "isdisjoint", "issubset", "issuperset"}
BLIND |= {"roll", "symmetric_difference", "union", "add", "discard", "remove", "clear"}
"""The functions and methods whose result does not."""

_LAZY = (enumerate, filter, map, reversed, zip)
_STEPS = (
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Subscript, ast.Slice, ast.Tuple, ast.Name),
    *(ast.Constant, ast.Set, ast.List, ast.operator, ast.unaryop, ast.boolop, ast.cmpop, ast.expr_context),
)
_LOOPS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.comprehension)
_STATEMENTS = (ast.Return, ast.If, ast.Assign, ast.Expr)
_LONGEST_HELPER = 120  # in nodes. For a longer one, looking up the answer is quicker.


def builtin(function: Any, count: int) -> str | None:
    """The instruction for a call with so many arguments."""
    return next((name for known, name, fewest, most in BUILTINS if known is function and fewest <= count <= most), None)


def is_unique(value: object) -> bool:
    """Whether nothing else equals it, so that `is` compares words."""
    return isinstance(value, Enum) or type(value) is object


def is_lazy(routine: Routine, node: ast.AST) -> bool:
    """Whether it is a call that gives an iterator or a view."""
    if not isinstance(node, ast.Call):
        return False
    function = routine.value(node.func)
    viewed = getattr(node.func, "attr", "") in ("keys", "values", "items")
    return viewed or function in _LAZY or getattr(function, "__module__", "") == itertools.__name__


def is_native(routine: Routine, node: ast.AST, forks: Forks) -> bool:
    """Whether the machine has an instruction for every part of an expression."""
    return all(isinstance(part, _STEPS + _LOOPS) or _is_known(routine, part, forks) for part in walk([node]))


def is_simple(routine: Routine, forks: Forks) -> bool:
    """Whether a helper is a few lines that the machine can run, without a loop."""
    nodes = walk(routine.tree.body)
    raised = set(walk([node for node in nodes if isinstance(node, ast.Raise)]))  # the machine gives up there anyway
    nodes = [node for node in nodes if node not in raised]
    if len(nodes) > _LONGEST_HELPER or routine.tree.args.vararg or routine.tree.args.kwarg or forks.recursive(routine):
        return False
    stored = any(isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load) for node in nodes)
    return not stored and all(isinstance(n, _STEPS + _STATEMENTS) or _is_known(routine, n, forks) for n in nodes)


def _is_known(routine: Routine, node: ast.AST, forks: Forks) -> bool:
    if not isinstance(node, ast.Call) or node.keywords:
        return False
    function = routine.value(node.func)
    helper = forks.routine(function)
    if helper is not None:
        return is_simple(helper, forks)
    return function in (range, sorted, any, all) or builtin(function, len(node.args)) is not None
