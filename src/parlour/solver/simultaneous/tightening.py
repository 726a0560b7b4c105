"""Proving ever finer mixtures on a loop, until the bounds are close enough or stop closing."""

from collections.abc import Callable
from contextlib import suppress

from parlour.exact.numbers import Rational
from parlour.exact.values import GAIN, Utility
from parlour.solver.simultaneous.folding import StochasticGame
from parlour.solver.simultaneous.guarantees import Guarantee, MatrixArena
from parlour.solver.simultaneous.search import SMALL, Mixtures, MixtureSearch
from parlour.solver.turn_based.stalling import NoLoopValueError


def tightest(loop: MatrixArena, inherited: Utility, slack: Rational, beat: Callable[[], None]) -> Guarantee:
    """Bounds that are no more than `slack` wider than those `inherited` from beyond the loop, or the best found."""
    if not loop.matrices:
        return loop.prove({})
    game, allowed = StochasticGame(loop), inherited + slack
    found = _tighten(loop, MixtureSearch(game, beat), allowed, slack, None)
    if found.width > allowed and found.width is not GAIN:
        return _tighten(loop, MixtureSearch(game, beat, wary=True), allowed, slack, found)
    return found


def _tighten(
    loop: MatrixArena, search: MixtureSearch, allowed: Utility, slack: Rational, best: Guarantee | None
) -> Guarantee:
    arena, game = loop.arena, search.game
    # A small loop gets spare digits, to show up a rational value.
    bits = max(halvings(slack / game.scale) + 28, 120 if len(arena.side) <= SMALL else 56)
    # The chance of stopping has to fall well below the game's own chances before it can be blamed.
    patience = 2 * bits + 4 * max(p.denominator.bit_length() for p in {*arena.chance, *arena.factor})
    # On a large loop an exact best reply is slow. One step proves as much, unless a value beyond it is infinite.
    quick = len(search.values) > SMALL and not search.wary and len(arena.side) == len(loop.seated)
    failure = None
    while True:
        arrived = search.refine(bits)
        pinned = {} if search.wary else search.pins(slack / 8)
        confirmed = loop.confirm(*proposal) if quick and (proposal := search.bounds(pinned)) else None
        if confirmed and not confirmed.width > allowed:
            return confirmed
        # Where play must end, the bounds are sure to close once the chance of stopping is small enough.
        sure = arrived and game.must_end()
        before = best.width if best else GAIN
        for mixtures in () if confirmed and sure else search.proposals(pinned):
            try:
                best = _improved(loop, best, mixtures)
            except NoLoopValueError as error:
                failure = error
            if best and (best.width == 0 or (quick and not best.width > allowed)):
                break
        closing = best and best.width * (2 if bits < 8 * patience else 16) < before
        stuck = not (arrived and (sure or bits < patience or closing))
        if best and (stuck or not best.width > allowed):
            return best
        if stuck and failure:
            raise failure
        bits *= 2


def _improved(loop: MatrixArena, best: Guarantee | None, mixtures: Mixtures) -> Guarantee:
    """Prove a proposal. It may suit only one side, or part of the loop, so try it joined to the best so far too."""
    found = loop.prove(mixtures)
    if best is None:
        return found
    rivals = [best, found]
    if found.width != 0 and (spliced := found.spliced(best)):
        with suppress(NoLoopValueError):
            rivals.insert(0, loop.prove(spliced))
    return min(rivals, key=lambda guarantee: (guarantee.width, guarantee.inexact))


def halvings(small: Rational) -> int:
    """A number of halvings that takes 1 below this."""
    return int(1 / small).bit_length()
