"""The first, long part of the search on a large loop, in floats. It decides nothing; it only saves time."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from threadpoolctl import ThreadpoolController

from parlour.exact.numbers import Rational
from parlour.solver.simultaneous.batches import Floats, optima, pure
from parlour.solver.simultaneous.float_chains import FloatChains
from parlour.solver.simultaneous.folding import StochasticGame
from parlour.solver.simultaneous.newton import FEAR, FixedPointSearch

FINEST = 36
"""The bits of the least chance of stopping that floats can follow."""
Play = list[Floats]
"""For each shape of matrix, a mixture for each state that has it."""

_threads = ThreadpoolController()


class FloatSearch(FixedPointSearch[Floats, Play]):
    """Its values are in units of the game's scale."""

    def __init__(self, game: StochasticGame, beat: Callable[[], None]) -> None:
        self._beat, size = beat, len(game.matrices)
        shapes = defaultdict(list)
        for state, matrix in enumerate(game.matrices):
            shapes[len(matrix), len(matrix[0])].append(state)
        self._shapes = {shape: np.array(states) for shape, states in shapes.items()}
        cells = [(s, cell) for states in shapes.values() for s in states for row in game.matrices[s] for cell in row]
        self._constants = np.array([float(cell.constant / game.scale) for _, cell in cells])
        self._cell = np.repeat(np.arange(len(cells)), [len(cell.onward) for _, cell in cells])
        self._target = np.array([target for _, cell in cells for target in cell.onward], np.intp)
        self._weight = np.array([float(weight) for _, cell in cells for weight in cell.onward.values()])
        self._source = np.array([state for state, _ in cells])[self._cell]
        self._chains = FloatChains(size, self._source, self._target)
        self._fears = np.where(game.declared, 0, FEAR)
        self.values, self.bits = np.zeros(size), 0

    def approach(self) -> None:
        """Lower the chance of stopping for as long as the values can be followed."""
        with _threads.limit(limits=1), np.errstate(all="ignore"):  # idle threads spin, which would double the time
            self.refine(FINEST)

    def supports(self) -> dict[int, tuple[list[float], list[float]]]:
        """Both sides' mixtures at each state."""
        with np.errstate(all="ignore"):
            _, mine, yours = self.sweep(self.values)
        groups = zip(self._shapes.values(), mine, yours)
        return {s: (x, y) for states, xs, ys in groups for s, x, y in zip(states.tolist(), xs.tolist(), ys.tolist())}

    def correction(
        self,
        mine: Sequence[Sequence[Rational]],
        yours: Sequence[Sequence[Rational]],
        staying: Sequence[float],
        residuals: Sequence[float],
    ) -> list[float] | None:
        """A step of Newton's method for the exact search, unless floats cannot find it."""
        x, y = (
            [np.array([list(map(float, side[s])) for s in states.tolist()]) for states in self._shapes.values()]
            for side in (mine, yours)
        )
        with _threads.limit(limits=1), np.errstate(all="ignore"):
            changes = self._chains.solve(self._chances(x, y) * np.array(staying)[self._source], np.array(residuals))
        return None if changes is None else list(changes.tolist())

    def sweep(self, values: Floats, fixed: Play | None = None) -> tuple[Floats, Play, Play]:
        self._beat()
        ahead = self._constants + np.bincount(self._cell, self._weight * values[self._target], len(self._constants))
        image, mine, yours, start = np.empty(len(values)), [], [], 0
        for group, ((height, width), states) in enumerate(self._shapes.items()):
            games = ahead[start : (start := start + len(states) * height * width)].reshape(-1, height, width)
            if fixed is None:
                x, y = optima(games)
            else:
                x = fixed[group]
                y = pure(np.einsum("si,sij->sj", x, games).argmin(axis=1), width)
            image[states] = np.einsum("si,sij,sj->s", x, games, y)
            mine.append(x)
            yours.append(y)
        return image - 2.0**-self.bits * (image + self._fears), mine, yours

    def follow(self, values: Floats, image: Floats, mine: Play, yours: Play) -> Floats:
        changes = self._chains.solve(self._chances(mine, yours) * (1 - 2.0**-self.bits), image - values)
        return image if changes is None else values + changes

    def error(self, values: Floats, image: Floats) -> float:
        enough = max(2.0 ** -(self.bits + 10), 2.0**-46 * max(1.0, abs(values).max()))
        return float(abs(image - values).max() / enough)

    def _chances(self, mine: Play, yours: Play) -> Floats:
        """The entries of the Markov chain that these mixtures make."""
        cells = np.concatenate([(x[:, :, None] * y[:, None, :]).ravel() for x, y in zip(mine, yours)])
        return np.asarray(cells[self._cell] * self._weight)
