# mypy: ignore-errors
# cython: wraparound=False, cdivision=True
"""Kernel: a register machine that writes out the tree of one position.

An instruction is an operation, a target, an extra number, a count, and that many registers. A negative register is a
constant. The target is where the result goes, or how far to jump. The extra number is the Python function to ask, or
at a fork how many registers are in use. A fork saves those, and runs the rest of the code once for each option.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.mem import PyMem_RawFree
from cython.cimports.libc.string import memcpy, memmove
from cython.cimports.parlour.rules.engine import operations as op
from cython.cimports.parlour.rules.engine import words as w
from cython.cimports.parlour.rules.engine.heap import Heap, has_simple_items, items_of, length_of
from cython.cimports.parlour.rules.engine.keys import Keys
from cython.cimports.parlour.rules.engine.machine import RECENT, Answer
from cython.cimports.parlour.rules.engine.operations import operate, spread
from cython.cimports.parlour.rules.engine.words import Branch, Word, Words

from parlour.rules.engine.fallback import GivenUpError, NotCompiledError
from parlour.rules.recorder import CHANCE, LINK

MOST_BRANCHES = cython.declare(cython.int, 200_000)
MOST_JUMPS = cython.declare(cython.int, 10_000_000)
DEEPEST = cython.declare(cython.int, 50)
MOST_NAMED = cython.declare(cython.int, 32)
STACK = cython.declare(cython.int, 1 << 18)
_chance = cython.declare(cython.int, CHANCE)
_link = cython.declare(cython.int, LINK)

MOST_VARIABLES, LONGEST, UNBOUND, NOTHING = w.MOST_VARIABLES, w.LONGEST, w.UNBOUND, w.NOTHING
# Sets of tags, for `TAG_IN` and `REQUIRE`.
BOUND = (1 << w.UNBOUND) - 1
PLAIN = (1 << w.CONSTANT) - 1
FIXED = (1 << w.LIST) - 1
MUTABLE = BOUND & ~FIXED
NUMBER = (1 << w.ATOM) - 1


class Code:
    def __cinit__(self, instructions: list, constants: list, registers: cython.int) -> None:
        self.instructions = cython.cast(cython.p_int, w.resized(cython.NULL, 4 * len(instructions)))
        self.block = cython.cast(Words, w.resized(cython.NULL, 8 * (len(constants) + registers + w.MOST_VARIABLES)))
        self.registers = self.block + len(constants)
        at: cython.Py_ssize_t
        for at in range(len(instructions)):
            self.instructions[at] = instructions[at]
        for at in range(len(constants)):
            self.registers[-1 - at] = constants[at]

    def __dealloc__(self) -> None:
        PyMem_RawFree(self.instructions)
        PyMem_RawFree(self.block)


class Machine:
    """`compile(home)` gives the code of a numbered function.

    After an error at some place in that code, `recover(home, place, error)` raises, or else the function is compiled
    again.
    """

    def __cinit__(self, heap: Heap, compile: object, recover: object, labels: cython.bint) -> None:
        self.heap, self.compile, self.recover, self.labels, self.codes = heap, compile, recover, labels, []
        self.home, self.names = -1, {}
        self.stack = cython.cast(Words, w.resized(cython.NULL, 8 * STACK))
        self.items = cython.cast(Words, w.resized(cython.NULL, 8 * 4 * w.LONGEST))

    def __dealloc__(self) -> None:
        PyMem_RawFree(self.tape)
        PyMem_RawFree(self.stack)
        PyMem_RawFree(self.items)

    def number(self, keys: Keys, home: cython.int, values: object, add: cython.bint) -> int:
        """The number of a position, as `Keys` gives it."""
        state = cython.declare(w.State)
        if len(values) > w.MOST_VARIABLES:
            raise NotCompiledError(f"A position has more than {MOST_VARIABLES} variables.")
        for at, value in enumerate(values):
            state[at] = self.heap.encode(value)
        return keys.number(home, state, len(values), add)

    def position(self, keys: Keys, number: cython.Py_ssize_t, lengths: list) -> tuple:
        """Its function's number, and its variables. `lengths` says how many each function has."""
        state = cython.declare(w.State)
        home: cython.int = keys.read(number, state)
        return home, tuple([self.heap.decode(state[at]) for at in range(cython.cast(cython.int, lengths[home]))])

    def release(self) -> None:
        """Let go of the tape and the keys. The machine itself is freed only when Python next looks for cycles."""
        PyMem_RawFree(self.tape)
        self.tape, self.size, self.room, self.keys = cython.NULL, 0, 0, None

    def step(self, step: cython.int) -> tuple:
        """The reward and the scale of a leaf. The scale is None where nothing is called."""
        if step & 3 != w.IN_HEAP:
            return step >> 2, None if step & 3 == w.ENDS else 1 if step & 3 == w.GOES_ON else -1
        return self.heap.decode(w.word(step >> 2, w.TUPLE))

    def listing(self, options: list, weights: object, odds: object) -> object:
        """What `DRAW` reads. `odds` are for the graph, and None stands for no fork at all."""
        kind: cython.int = w.LINK if odds is None else w.FIRST_ODDS + 2 * len(self.heap.odds) if odds else w.UNIFORM
        self.heap.odds.extend([odds] if odds else [])
        short = weights if sum(weights) < 1 << 59 else [0] * len(weights)
        words = [self.heap.encode(option) for option in options]
        # Raw numbers are shifted, so that none looks like a tuple.
        return self.heap.pack([kind << 4, *words, *[weight << 4 for weight in short]])

    def tree(self, keys: Keys, number: cython.Py_ssize_t, flat: cython.int[::1], odds: list, moves: list) -> int:
        """Write out a position's tree, and return how many numbers that takes, even if they did not fit.

        A leaf is 0, its target and its step. A node is 1, its owner and its count. Its odds and its moves, as a `Graph`
        has them, are added to the lists.
        """
        at: cython.Py_ssize_t
        kind: cython.int
        weights: list = []
        self.size = 0
        while not self.size:
            try:
                self.named = []
                self.expand(keys, number)
            except BaseException as error:
                self.mend(error)
        uneven: cython.bint = False
        self.named.reverse()
        for at in range(self.size):
            uneven |= self.tape[at].target == -2 - w.UNEVEN
        for at in range(self.size if 3 * self.size <= len(flat) else 0):
            branch: Branch = self.tape[at]
            kind = -2 - branch.target
            flat[3 * at], flat[3 * at + 1], flat[3 * at + 2] = kind >= 0, branch.target, branch.step
            if kind >= w.FIRST_PLAYER and kind & 1:
                flat[3 * at + 1] = (kind - w.FIRST_PLAYER) >> 1
                odds.append(None)
                moves.append(self.named.pop())
            elif kind >= 0:
                moves.append(None)
                flat[3 * at + 1] = _link if kind == w.LINK else _chance
                listed = self.heap.odds[(kind - w.FIRST_ODDS) >> 1] if kind >= w.FIRST_ODDS else None
                odds.append(tuple(weights[len(weights) - branch.step :]) if kind == w.UNEVEN else listed)
            if uneven:
                weights[len(weights) - (branch.step if kind >= 0 else 0) :] = [branch.weight]
        return 3 * self.size

    def mend(self, error: BaseException) -> None:
        """After any error from `expand`: raise, unless the position can be tried again."""
        if self.current == cython.NULL:
            raise error
        place: cython.Py_ssize_t = self.current - self.instructions
        self.size, self.current = self.first, cython.NULL
        self.recover(self.home, place, error)
        self.codes[self.home], self.home = None, -1

    def load(self, home: cython.int) -> cython.int:
        self.codes += [None] * (home + 1 - len(self.codes))
        if self.codes[home] is None:
            self.codes[home] = self.compile(home)
        code: Code = self.codes[home]
        self.home, self.instructions, self.registers = home, code.instructions, code.registers
        return 0

    def expand(self, keys: Keys, number: cython.Py_ssize_t) -> cython.int:
        """Add a position's tree to the tape, and return its function's number."""
        state = cython.declare(w.State)
        at: cython.int
        home: cython.int = keys.read(number, state)
        if home != self.home:
            self.load(home)
        if keys is not self.keys:
            self.keys = keys
        for at in range(keys.layout.fields - 1):
            self.registers[at] = state[at]
        self.first, self.current = self.size, self.instructions
        self.depth = self.top = self.pushed = self.jumps = 0
        self.run(self.instructions)
        self.current = cython.NULL
        if self.size == self.first + 1:
            self.write(-2 - w.LINK, 1)
        return home

    def run(self, at: cython.p_int) -> cython.int:
        """Run to the end of every path from here. The commonest cases of `operate` are repeated, to save a call."""
        state = cython.declare(w.State)
        registers: Words = self.registers
        one: Word
        other: Word
        result: Word
        place: cython.Py_ssize_t
        while True:
            operation: cython.int = at[0]
            if operation == op.ADD:
                one, other = registers[at[4]], registers[at[5]]
                fits: cython.bint = not (one | other) & 15 and w.is_short(one) and w.is_short(other)
                registers[at[1]] = one + other if fits else self.apply(at)
            elif operation == op.SUBTRACT:
                one, other = registers[at[4]], registers[at[5]]
                if not (one | other) & 15 and w.is_short(one) and w.is_short(other):
                    registers[at[1]] = one - other
                else:
                    registers[at[1]] = (
                        one & ~(other & ~15) if other & 15 == w.SET and w.is_mask(one) else self.apply(at)
                    )
            elif operation == op.MULTIPLY:
                one, other = registers[at[4]], registers[at[5]]
                fits = (one | other) & 15 <= w.BOOL and w.is_half(one >> 4) and w.is_half(other >> 4)
                registers[at[1]] = w.word((one >> 4) * (other >> 4), w.INT) if fits else self.apply(at)
            elif operation == op.MODULO:
                one, other = registers[at[4]], registers[at[5]]
                fits = not (one | other) & 15 and not (one | other) >> 36 and other > 0
                registers[at[1]] = _remainder(one >> 4, other >> 4) if fits else self.apply(at)
            elif operation in (op.EQUAL, op.UNEQUAL, op.LESS, op.AT_MOST, op.GREATER, op.AT_LEAST, op.SAME):
                one, other = registers[at[4]], registers[at[5]]
                if _words_decide(operation, one, other):
                    fits = _holds(operation, one, other)
                    registers[at[1]] = w.truth(fits)
                    if (at[6] == op.JUMP_IF or at[6] == op.JUMP_UNLESS) and at[10] == at[1]:  # as is usual
                        at += 6 + at[7] if fits == (at[6] == op.JUMP_IF) else 11
                        continue
                else:
                    registers[at[1]] = self.apply(at)
            elif operation == op.LEAST or operation == op.GREATEST:
                if at[3] == 2 and not (registers[at[4]] | registers[at[5]]) & 15:
                    one, other = registers[at[4]], registers[at[5]]
                    registers[at[1]] = one if (one < other) == (operation == op.LEAST) else other
                else:
                    registers[at[1]] = self.apply(at)
            elif operation == op.NEW_SET:
                fits = at[3] == 1 and not registers[at[4]] & 15 and 0 <= registers[at[4]] >> 4 < w.SET_BITS
                registers[at[1]] = cython.cast(Word, 16) << (registers[at[4]] >> 4) | w.SET if fits else self.apply(at)
            elif operation == op.ITEM:
                one, other = registers[at[4]], registers[at[5]]
                fits = w.is_sequence(one) and not other & 15 and 0 <= other >> 4 < length_of(self.heap, one)
                registers[at[1]] = items_of(self.heap, one)[other >> 4] if fits else self.apply(at)
            elif operation == op.CALL:
                self.current = at
                one, other = registers[at[4]], registers[at[5]] if at[3] > 1 else 0
                registers[at[1]] = self.ask(at[2], one, other, at[3]) if at[3] <= 2 else self.apply(at)
            elif operation == op.CALL_ONCE:  # without arguments. The answer is kept among the constants.
                if registers[at[4]] & 15 == w.NOTHING:
                    self.current = at
                    registers[at[4]] = self.ask(at[2], 0, 0, 0)
                registers[at[1]] = registers[at[4]]
            elif operation == op.UNPACK:
                one = registers[at[4]]
                if not w.is_sequence(one) or length_of(self.heap, one) != at[3] - 1:
                    self.stop(at)
                for place in range(at[3] - 1):
                    registers[at[5 + place]] = items_of(self.heap, one)[place]
            elif operation == op.ITEMS or operation == op.MEMBERS:
                registers[at[1]] = registers[at[4]] if w.is_sequence(registers[at[4]]) else self.apply(at)
            elif operation == op.MOVE:
                registers[at[1]] = registers[at[4]]
            elif operation == op.JUMP_IF or operation == op.JUMP_UNLESS:
                one = registers[at[4]]
                one = one >> 4 if one & 15 <= w.BOOL else one >> 4 if w.is_mask(one) else self.apply(at) >> 4
                if (one != 0) == (operation == op.JUMP_IF):
                    at += at[1]
                    continue
            elif operation == op.JUMP:
                self.jumps += at[1] <= 0
                if self.jumps & 0xFFFF == 0xFFFF:
                    self.current = at
                    PyErr_CheckSignals()
                    if self.jumps > MOST_JUMPS:
                        raise NotCompiledError("A loop runs for too long.")
                at += at[1]
                continue
            elif operation == op.GO:
                for place in range(at[3] - 2):
                    one = registers[at[6 + place]]
                    state[place] = one if one & 15 <= w.PLAIN else self.argument(at, one)
                one, other = registers[at[4]], registers[at[5]]
                return self.leaf(
                    self.keys.number(at[1], state, at[3] - 2, True) if w.numerator(other) else -1, one, other
                )
            elif operation == op.END:
                return self.leaf(-1, registers[at[4]], w.NONE)
            elif operation == op.NEXT:
                one, place = registers[at[4]], registers[at[5]] >> 4
                if one & 15 == w.RANGE:
                    result = (
                        w.word(w.first_of(one) + place, w.INT) if w.first_of(one) + place < w.second_of(one) else -1
                    )
                else:
                    result = items_of(self.heap, one)[place] if place < length_of(self.heap, one) else -1
                if result == -1:
                    at += at[1]
                    continue
                registers[at[5]], registers[at[6]] = w.word(place + 1, w.INT), result
            elif operation == op.FORK:
                return self.pick(at)
            elif operation == op.WEIGHTED:
                return self.weigh(at)
            elif operation == op.DRAW:
                one = registers[at[4]]
                if items_of(self.heap, one)[0] >> 4 != w.LINK:
                    return self.draw(at, one)
                registers[at[1]] = items_of(self.heap, one)[1]
            elif operation == op.JUMP_UNLESS_FORKED:
                if not self.depth:
                    at += at[1]
                    continue
            elif operation == op.CUT:
                one = registers[at[4]]  # None, or else the function, the reward, and which variables are kept
                if one != w.NONE:
                    plan: Words = items_of(self.heap, one)
                    count: cython.int = length_of(self.heap, one) - 2
                    for place in range(count):
                        state[place] = registers[at[5 + (plan[2 + place] >> 4)]]
                    return self.leaf(self.keys.number(plan[0] >> 4, state, count, True), plan[1], w.word(1, w.INT))
            elif operation == op.NOT:
                one = registers[at[4]]
                registers[at[1]] = w.truth(not (one >> 4 if one & 15 <= w.BOOL else self.apply(at) >> 4))
            elif operation == op.ARGUMENT:
                registers[at[1]] = registers[at[4]] if registers[at[4]] & 15 <= w.PLAIN else self.apply(at)
            elif operation == op.TAG_IN:
                registers[at[1]] = w.truth(at[2] >> (registers[at[4]] & 15) & 1)
            elif operation == op.MARK:
                registers[at[1]] = w.word(self.pushed, w.INT)
            elif operation == op.PUSH:
                if self.pushed >= 4 * w.LONGEST - 2:
                    self.stop(at)
                self.items[self.pushed] = registers[at[4]]
                self.pushed += 1
            elif operation == op.COLLECT:
                place, self.current = registers[at[4]] >> 4, at
                result = operate(self.heap, op.NEW_LIST, self.items + place, self.pushed - place)
                if result == w.NOTHING:
                    result = self.heap.call(at[2], self.items + place, self.pushed - place)
                registers[at[1]], self.pushed = result, place
            elif operation == op.REQUIRE:
                if not at[2] >> (registers[at[4]] & 15) & 1:
                    self.stop(at)
            elif operation == op.DISTINCT or operation == op.GIVE_UP:
                if operation == op.GIVE_UP or not _are_distinct(registers, at):
                    self.stop(at)
            else:
                registers[at[1]] = self.apply(at)
            at += 4 + at[3]

    def stop(self, at: cython.p_int) -> cython.int:
        self.current = at
        raise GivenUpError

    def apply(self, at: cython.p_int) -> Word:
        """The result of an instruction, from Python if need be. That of a test is the truth of its register."""
        given = cython.declare(w.Items)
        place: cython.int
        given[0] = given[1] = 0
        for place in range(at[3]):
            given[place] = self.registers[at[4 + place]]
        self.current = at
        result: Word = w.NOTHING
        if at[0] != op.CALL and given[0] & 15 != w.MUTABLE:
            result = operate(self.heap, at[0] if at[0] < op.MOVE else op.TO_BOOL, given, at[3])
        if result != w.NOTHING:
            return result
        return self.ask(at[2], given[0], given[1], at[3]) if at[3] <= 2 else self.heap.call(at[2], given, at[3])

    def ask(self, function: cython.Py_ssize_t, one: Word, other: Word, count: cython.int) -> Word:
        """Call Python, with the first `count` of two arguments."""
        key: Word = 4 * function + count + 1
        answer: cython.pointer[Answer] = self.recent + (w.mix(key + (one << 20), other) >> 20 & (RECENT - 1))
        if answer.function != key or answer.one != one or answer.other != other:
            given = cython.declare(w.State)
            given[0], given[1] = one, other
            result: Word = self.heap.call(function, given, count)
            answer[0] = Answer(key, one, other, result)
        return answer.result

    def argument(self, at: cython.p_int, value: Word) -> Word:
        """A value as a call of a game holds it."""
        result: Word = w.as_argument(value)
        self.current = at
        return self.ask(at[2], value, 0, 1) if result == w.NOTHING else result

    def fork(
        self, at: cython.p_int, kind: cython.int, options: Words, weights: Words, count: cython.Py_ssize_t
    ) -> cython.int:
        """Follow each option. They lie on the stack, and so do the weights, if there are any."""
        used: cython.int = at[2]
        pushed: cython.Py_ssize_t = self.pushed
        saved: Words = options + 2 * count
        top: cython.Py_ssize_t = self.top
        place: cython.Py_ssize_t
        other: cython.Py_ssize_t
        if self.depth >= DEEPEST or top + 2 * count + used + pushed + 2 * w.LONGEST > STACK:
            raise NotCompiledError("One position draws or chooses too often.")
        registers: Words = self.registers
        for other in range(used):
            saved[other] = registers[other]
        if pushed:
            memcpy(saved + used, self.items, 8 * pushed)
        self.top, self.depth = top + 2 * count + used + pushed, self.depth + 1
        for place in range(count):
            if place:
                for other in range(used):
                    registers[other] = saved[other]
                self.pushed = pushed
                if pushed:
                    memcpy(self.items, saved + used, 8 * pushed)
            registers[at[1]] = options[place]
            self.run(at + 4 + at[3])
            self.tape[self.size - 1].weight = 1 if weights == cython.NULL else weights[place]
        self.top, self.depth = top, self.depth - 1
        if self.named is not None and kind >= w.FIRST_PLAYER and kind & 1:
            self.named.append(self.name(options, count))
        return self.write(-2 - kind, count)

    def name(self, options: Words, count: cython.Py_ssize_t) -> object:
        """The moves of a choice. Equal lists share one tuple, so it is None if they could be changed, or are many."""
        at: cython.Py_ssize_t
        for at in range(count):
            if options[at] & 15 > w.PLAIN or at == MOST_NAMED:
                return None
        moves: object = w.word(self.heap.intern(options, count), w.TUPLE)
        if moves not in self.names:
            self.names[moves] = self.heap.decode(moves)
        return self.names[moves]

    def pick(self, at: cython.p_int) -> cython.int:
        """`choose` or `chance`, of the options, by the player or -1, with the function that lists other options."""
        given: Word = self.registers[at[4]]
        player: Word = self.registers[at[5]]
        kind: cython.int = w.UNIFORM if player < 0 else w.FIRST_PLAYER + 2 * (player >> 4)
        options: Words = self.stack + self.top
        count: cython.Py_ssize_t = spread(self.heap, given, options, False)
        self.current = at
        if player & 15 != w.INT or (player < 0) != (self.registers[at[7]] == w.TRUE) or player >> 4 >= 1_000_000:
            raise NotCompiledError("`by` is not a player's number.")
        if count > 0 and (not w.is_sequence(given) or (has_simple_items(self.heap, given) and player >= 0)):
            return self.fork(at, kind, options, cython.NULL, count)
        if count > 0 and player < 0 and _are_atoms(options, count):
            weights: Words = options + w.LONGEST
            merged: cython.Py_ssize_t = _merge_repeats(options, weights, count)
            memmove(options + merged, weights, 8 * merged)
            return self.fork(at, w.UNEVEN if merged < count else kind, options, options + merged, merged)
        return self.draw(at, self.ask(self.registers[at[6]] >> 4, given, 0, 1))

    def weigh(self, at: cython.p_int) -> cython.int:
        """`chance` of a dict that is written out: the function that lists it, and each outcome with its weight."""
        options: Words = self.stack + self.top
        count: cython.Py_ssize_t = at[3] >> 1
        weights = cython.declare(w.Items)
        common: Word = 1
        kept: cython.Py_ssize_t = 0
        place: cython.Py_ssize_t
        other: cython.Py_ssize_t
        self.current = at
        for place in range(count):
            option: Word = self.registers[at[5 + 2 * place]]
            weight: Word = self.registers[at[6 + 2 * place]]
            if option & 15 not in (w.INT, w.BOOL, w.ATOM) or weight & 15 > w.FRACTION or common >= 1 << 20:
                break
            for other in range(place):  # a later equal key would replace an earlier one
                if _plain(self.registers[at[5 + 2 * other]]) == _plain(option):
                    weight = -1
            if not 0 <= w.numerator(weight) < w.HALF:
                break
            if weight & 15 == w.FRACTION:
                common *= w.denominator(weight) // w.gcd(common, w.denominator(weight))
            if w.numerator(weight):
                options[kept], weights[kept] = option, weight
                kept += 1
        else:
            if kept and common < 1 << 20:
                for place in range(kept):
                    options[kept + place] = w.numerator(weights[place])
                    if common > 1:
                        options[kept + place] *= common // w.denominator(weights[place])
                return self.fork(at, w.UNEVEN, options, options + kept, kept)
        for place in range(2 * count):
            options[place] = self.registers[at[5 + place]]
        return self.draw(at, self.heap.call(self.registers[at[4]] >> 4, options, 2 * count))

    def draw(self, at: cython.p_int, listing: Word) -> cython.int:
        count: cython.Py_ssize_t = length_of(self.heap, listing) >> 1
        options: Words = self.stack + self.top
        kind: cython.int = items_of(self.heap, listing)[0] >> 4
        place: cython.Py_ssize_t
        if self.top + 2 * count > STACK:
            self.current = at
            raise NotCompiledError("A draw or a choice has too many options.")
        memcpy(options, items_of(self.heap, listing) + 1, 16 * count)
        for place in range(count, 2 * count):
            options[place] >>= 4
        if at[0] == op.FORK and self.registers[at[5]] >= 0:
            kind = w.FIRST_PLAYER + 2 * (self.registers[at[5]] >> 4)
        return self.fork(at, kind, options, options + count, count)

    def leaf(self, target: cython.int, reward: Word, scale: Word) -> cython.int:
        both = cython.declare(Word[2])
        self.leaves += 1
        short: cython.bint = reward & 15 <= (not self.labels) and w.is_half(reward >> 3)
        if short and (scale == 16 or scale == -16 or scale == w.NONE):
            return self.write(target, (reward >> 4) * 4 + (w.ENDS if target < 0 else w.GOES_ON + (scale < 0)))
        both[0], both[1] = reward, scale
        place: cython.Py_ssize_t = self.heap.intern(both, 2)
        if place >> 29:
            raise MemoryError
        return self.write(target, 4 * place + w.IN_HEAP)

    def write(self, target: cython.int, step: cython.int) -> cython.int:
        if self.size == self.room or self.size - self.first > MOST_BRANCHES:
            self.lengthen()
        self.tape[self.size] = Branch(target, step, 1)
        self.size += 1
        return 0

    def lengthen(self) -> cython.int:
        if self.size - self.first > MOST_BRANCHES:
            raise NotCompiledError("One position has too many paths.")
        self.tape = cython.cast(cython.pointer[Branch], w.resized(self.tape, 32 * (self.room + 64)))
        self.room = 2 * (self.room + 64)
        return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _words_decide(operation: cython.int, one: Word, other: Word) -> cython.bint:
    """Whether two values compare as their words do."""
    if not (one | other) & 15 or one & 15 == other & 15 == w.BOOL or operation == op.SAME:
        return True
    return operation <= op.UNEQUAL and w.is_atom(one) and w.is_atom(other)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _holds(operation: cython.int, one: Word, other: Word) -> cython.bint:
    """Each comparison has three bits, for less, equal and greater."""
    return 0o2_6_4_3_1_5_2 >> (3 * (operation - op.EQUAL) + (one >= other) + (one > other)) & 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _plain(option: Word) -> Word:
    return option & ~15 if option & 15 == w.BOOL else option


@cython.cfunc
@cython.exceptval(check=False)
def _are_atoms(options: Words, count: cython.Py_ssize_t) -> cython.bint:
    at: cython.Py_ssize_t
    for at in range(count):
        if not w.is_atom(options[at]):
            break
    else:
        return True
    return False


@cython.cfunc
@cython.exceptval(check=False)
def _merge_repeats(options: Words, weights: Words, count: cython.Py_ssize_t) -> cython.Py_ssize_t:
    kept: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    for at in range(count):
        place: cython.Py_ssize_t = 0
        options[kept], weights[kept] = options[at], 0
        while options[place] != options[kept]:
            place += 1
        weights[place] += 1
        kept += place == kept
    return kept


@cython.cfunc
@cython.exceptval(check=False)
def _are_distinct(registers: Words, at: cython.p_int) -> cython.bint:
    """Whether no two of the registers may hold one list, set or dict."""
    one: cython.int
    other: cython.int
    for one in range(at[3]):
        for other in range(one):
            if registers[at[4 + one]] == registers[at[4 + other]] and w.is_mutable(registers[at[4 + one]]):
                return False
    return True


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _remainder(top: Word, bottom: Word) -> Word:
    """Of numbers that fit in 32 bits, which divide several times as fast."""
    return w.word(cython.cast(cython.uint, top) % cython.cast(cython.uint, bottom), w.INT)
