"""The pairs of towers on which two hat strategies win."""

from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from numpy.typing import NDArray

from parlour.base.errors import InputError
from parlour.exact.numbers import fraction
from parlour.exact.values import Number
from parlour.hats.proofs import Proof
from parlour.hats.rates import FAIR, chance_of_white
from parlour.hats.searches import Search
from parlour.hats.strategies import Strategy, strategy
from parlour.show.hats import check_drawable
from parlour.show.pictures import Picture, drawers
from parlour.show.pictures.canvas import BLUE, PALE, canvas, plain
from parlour.show.pictures.labels import exact_label

_TALLEST_LABELLED = 5


@drawers.register
def draw_strategy(
    result: Strategy | Search | Proof, *, partner: Strategy | None = None, p: Number | None = None
) -> Picture:
    """A row for each tower of player 0, who uses the strategy, and a column for each tower of the partner."""
    check_drawable(result.height, result.players if isinstance(result, Search) else 2)
    own, other = _pair(result, partner)
    bias = fraction(chance_of_white((result.p if isinstance(result, Search) else FAIR) if p is None else p))
    title = _title(own, other, bias)
    wins = _is_right(own) & _is_right(other).T
    inches = 5.5 if own.height < _TALLEST_LABELLED else 7.5
    with canvas(inches, inches, constrained=False) as figure:
        axes = figure.add_axes((0, 0, 1, 1), title=title)
        axes.imshow(wins, cmap=ListedColormap([PALE, BLUE]), vmin=0, vmax=1, interpolation="none")
        _mark_towers(axes, own, other)
        key = [Patch(color=BLUE, label="Both name a white hat"), Patch(color=PALE, label="They lose")]
        axes.legend(handles=key, loc="upper center", bbox_to_anchor=(0.5, -0.85 / inches), ncols=2)
    return Picture(figure, title.replace("\n", ": "))


def _pair(result: Strategy | Search | Proof, partner: Strategy | None) -> tuple[Strategy, Strategy]:
    if isinstance(result, Strategy):
        return result, result if partner is None else strategy(partner)
    if partner is not None:
        raise InputError("A search or a proof holds both strategies, so it takes no partner.")
    if isinstance(result, Proof):
        return result.strategy, result.reply
    return strategy(result.strategies[0]), strategy(result.strategies[-1])


def _title(own: Strategy, other: Strategy, p: Fraction) -> str:
    hits = f"{own.hits(other):,} of {4**own.height:,} pairs win"
    rate = f"a rate of {exact_label(own.rate(other, p))}" + ("" if p == FAIR else f" at p = {exact_label(p)}")
    names = plain(str(own), 50) if own == other else f"{plain(str(own), 26)} with {plain(str(other), 26)}"
    return f"{names}\n{hits}, {rate}"


def _is_right(player: Strategy) -> NDArray[np.bool_]:
    """Whether the player names a white hat, by the player's own tower and then the one seen."""
    named = np.array([1 << hat if 0 <= hat < player.height else 0 for hat in player.choices])
    return np.asarray(np.arange(len(named))[:, None] & named, dtype=np.bool_)


def _mark_towers(axes: Axes, own: Strategy, other: Strategy) -> None:
    size, labelled = 2**own.height, own.height <= _TALLEST_LABELLED
    towers = range(0, size, 1 if labelled else size // 8)
    for axis, player, watcher in (axes.yaxis, 0, other), (axes.xaxis, 1, own):
        answers = [f" → {plain(str(watcher(tower)), 3)}" if labelled else "" for tower in towers]
        axis.set_ticks(towers, [f"{tower}{answer}" for tower, answer in zip(towers, answers)], size=9)
        arrow = f" → the hat that player {1 - player} names" if labelled else ""
        axis.set_label_text(f"Player {player}'s tower{arrow}")
        if labelled:
            axis.set_ticks(np.arange(size + 1) - 0.5, minor=True)
            axis.grid(which="minor", color="white", lw=1)
    axes.tick_params("x", labelrotation=90 if labelled and size > 8 else 0)
    axes.tick_params(which="both", length=0 if labelled else 3)
    axes.spines[:].set_visible(False)
