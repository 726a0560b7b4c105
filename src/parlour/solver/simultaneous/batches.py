"""Many small matrix games of one shape, solved at once in floats. The answers are only guesses."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_NOISE = 1e-13
_LEAST_PIVOT = 1e-11


def optima(games: Floats) -> tuple[Floats, Floats]:
    """A mixture of the rows, which maximise, and one of the columns, for each game."""
    floors, ceilings = games.min(axis=2), games.max(axis=1)
    x, y = pure(floors.argmax(axis=1), games.shape[1]), pure(ceilings.argmin(axis=1), games.shape[2])
    mixed = np.flatnonzero(floors.max(axis=1) < ceilings.min(axis=1))
    if len(mixed):
        rows, columns = _simplex(games[mixed])
        sound = (rows.sum(axis=1) > 0) & (columns.sum(axis=1) > 0)
        for mixtures, weights in (x, rows[sound]), (y, columns[sound]):
            mixtures[mixed[sound]] = weights / weights.sum(axis=1, keepdims=True)
    return x, y


def pure(moves: NDArray[np.intp], count: int) -> Floats:
    mixtures = np.zeros((len(moves), count))
    mixtures[np.arange(len(moves)), moves] = 1
    return mixtures


def _simplex(games: Floats) -> tuple[Floats, Floats]:
    """Weights of the rows and columns. With entries moved to lie from 1 to 2, maximise sum(y) where A y <= 1."""
    count, height, width = games.shape
    lifted = games - games.min(axis=(1, 2), keepdims=True)
    tableau = np.ones((count, height + 1, width + 1))
    tableau[:, :-1, :-1] += lifted / lifted.max(axis=(1, 2), keepdims=True)
    tableau[:, -1, :-1] = -1
    basic, free = np.tile(np.arange(height), (count, 1)), np.tile(np.arange(height, height + width), (count, 1))
    for _ in range(4 * (height + width)):
        live = np.flatnonzero(tableau[:, -1, :-1].min(axis=1) < -_NOISE)
        if not len(live):
            break
        part, each = tableau[live], np.arange(len(live))
        entering = part[:, -1, :-1].argmin(axis=1)
        column = part[each, :, entering]
        ratios = (part[:, :-1, -1].clip(0) + 1e-18) / column[:, :-1].clip(_LEAST_PIVOT)
        leaving = np.where(column[:, :-1] > _LEAST_PIVOT, ratios, np.inf).argmin(axis=1)
        pivot = column[each, leaving, None].clip(_LEAST_PIVOT)
        row = part[each, leaving] / pivot
        part -= column[:, :, None] * row[:, None, :]
        part[each, leaving], part[each, :, entering] = row, -column / pivot
        part[each, leaving, entering] = 1 / pivot[:, 0]
        tableau[live] = part
        basic[live, leaving], free[live, entering] = free[live, entering], basic[live, leaving]
    levels, prices = np.zeros((2, count, height + width))
    np.put_along_axis(levels, basic, tableau[:, :-1, -1].clip(0), axis=1)
    np.put_along_axis(prices, free, tableau[:, -1, :-1].clip(0), axis=1)
    return prices[:, :height], levels[:, height:]
