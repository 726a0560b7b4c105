# mypy: disable-error-code="untyped-decorator, valid-type, no-any-return, type-arg"
"""Kernel: keep a run's variables at a cut, so that the next path can start there and not at the top of the call.

This is for games with `sees`, whose runs are never merged. `cutting/cuts.py` describes the frames.
"""

from typing import Any

import cython

from parlour.rules.frozen import freeze_locals, is_plain, parts, thaw

MOST_FRAMES = 50


@cython.final
@cython.cclass
class Checkpoint:
    """Calling it runs the rest of the call, on a fresh copy of the variables."""

    root: object
    sites: list  # from the innermost frame out
    frozen: tuple  # the variables of each

    def __call__(self) -> object:
        variables: tuple = thaw(self.frozen)
        frames: list = [self.root]
        at: cython.Py_ssize_t
        for at in range(len(self.sites) - 1, 0, -1):
            frames.append((frames[-1], self.sites[at], variables[at]))
        result = self.sites[0].piece()(frames.pop(), *variables[0])
        for at in range(1, len(self.sites)):
            result = self.sites[at].piece()(frames.pop(), *variables[at], result)
        return result


def checkpoint(frame: Any) -> Checkpoint | None:
    """None if the variables have no faithful copy."""
    sites: list = []
    variables: list = []
    while type(frame) is tuple:
        frame, site, values = frame
        sites.append(site)
        variables.append(values)
    frozen = freeze_locals(tuple(variables)) if len(sites) <= MOST_FRAMES else None
    if frozen is None:
        return None
    for values in frozen:
        for value in values:
            if type(value) is not int and _holds_set(value):
                return None
    made: Checkpoint = Checkpoint.__new__(Checkpoint)
    made.root, made.sites, made.frozen = frame, sites, frozen
    return made


@cython.cfunc
def _holds_set(frozen: Any) -> cython.bint:
    """A copy of a set may list its items in another order than a run from the top would."""
    if is_plain(tuple(frozen) if isinstance(frozen, tuple) else frozen):
        return False
    return any(map(_is_copied_set, parts(frozen)))


def _is_copied_set(part: object) -> bool:
    return isinstance(part, frozenset) and type(part) is not frozenset
