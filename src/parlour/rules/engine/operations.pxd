from parlour.rules.engine.heap cimport Heap
from parlour.rules.engine.words cimport Word

cpdef enum Operation:
    # With a result, and with a Python function to ask where the machine has no answer.
    ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, MODULO, POWER, SHIFT_LEFT, SHIFT_RIGHT, AND, OR, XOR
    EQUAL, UNEQUAL, LESS, AT_MOST, GREATER, AT_LEAST, SAME, CONTAINS
    ISQRT, NEGATE, ABSOLUTE, TO_INT, TO_BOOL, LEAST, GREATEST, SUM, LENGTH, COUNT, ITEM, SLICE, SORT
    NEW_RANGE, NEW_TUPLE, NEW_LIST, NEW_SET, TO_TUPLE, TO_LIST, TO_SET, TO_FROZENSET, ITEMS, MEMBERS
    APPEND, INSERT, INCLUDE, DISCARD, REMOVE, STORE, ARGUMENT, CALL
    # The machine's own.
    MOVE, NOT, CALL_ONCE, TAG_IN, REQUIRE, DISTINCT, GIVE_UP, MARK, PUSH, COLLECT, UNPACK
    JUMP, JUMP_IF, JUMP_UNLESS, JUMP_UNLESS_FORKED, NEXT
    FORK, WEIGHTED, DRAW, END, GO, CUT

cdef Word operate(Heap heap, int operation, Word* given, int count) except -1
cdef Py_ssize_t spread(Heap heap, Word value, Word* items, bint ordered) noexcept
