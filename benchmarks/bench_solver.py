"""The general solver against hand-written scripts, Storm and OpenSpiel."""

import sys
from contextlib import suppress
from importlib import import_module

import prism
import scripts
from contest import Contest


def parlour(name, digits=None, **settings):
    def prepare():
        from parlour import catalog, solve

        with suppress(ImportError):  # `solve` imports these when it is first called, and the first release has none
            import_module("parlour.solver.compiled.solving")
        rules = getattr(catalog, name, None) or getattr(import_module("games"), name)
        return lambda: rounded(solve(rules(**settings)).value, digits)

    return prepare


def rounded(value, digits):
    """A peer that works in floats is compared to so many places."""
    return value if digits is None else f"{float(value):.{digits}f}"


def peer(function, size, digits=None, needs="sys"):
    def prepare():
        import_module(needs)
        sys.setrecursionlimit(10_000)
        return lambda: rounded(function(size), digits)

    return prepare


def open_spiel_pig(goal):
    import pyspiel
    from open_spiel.python.algorithms.value_iteration import value_iteration

    game = pyspiel.load_game("pig", {"winscore": goal})
    return (1 + value_iteration(game, -1, 1e-9, cyclic_game=True)[str(game.new_initial_state())]) / 2


SCRIPT, STORM = "`functools.cache` and `Fraction`", "stormpy, exact"


def versus(title, name, rounds=3, **settings):
    (size,) = settings.values()
    return Contest(title, {"Parlour": parlour(name, **settings), SCRIPT: peer(getattr(scripts, name), size)}, rounds)


CONTESTS = [
    Contest(
        "Quicksort's comparisons, 500 items",
        {"Parlour": parlour("quicksort", n=500), "Script": peer(scripts.quicksort, 500)},
    ),
    Contest(
        "Red and black, 300 + 300",
        {
            "Parlour": parlour("red_black", red=300, black=300),
            SCRIPT: peer(scripts.red_black_deck, 300),
            STORM: peer(prism.red_black, 300, needs="stormpy"),
        },
    ),
    Contest(
        "Higher or lower over sets, 14 cards",
        {
            "Parlour": parlour("higher_lower_sets", cards=14),
            SCRIPT: peer(scripts.higher_lower_sets, 14),
            STORM: peer(prism.higher_lower_sets, 14, needs="stormpy"),
        },
        rounds=4,
    ),
    Contest(
        "Pig to 25",
        {
            "Parlour": parlour("pig", 6, goal=25),
            "OpenSpiel, floats": peer(open_spiel_pig, 25, 6, needs="open_spiel.python.algorithms.value_iteration"),
        },
        rounds=3,
    ),
    Contest("Pig to 100", {"Parlour": parlour("pig", 9), "Value iteration, floats": peer(scripts.pig, 100, 9)}, 2),
    versus("A take-away game of 1,000,000", "take_away", stones=1_000_000),
    versus("The longest streak in 100 flips, as a simulation", "longest_streak", flips=100),
    versus("Shut the box, 12 tiles", "shut_the_box", tiles=12),
    versus("Egg drop, 400 floors", "egg_drop", floors=400),
    versus("Two coins of unknown bias, 40 flips", "two_coins", pulls=40),
    versus("Yahtzee, the last six boxes", "yahtzee", 1, free=frozenset([2, 3, 4, "chance", "full house", "yahtzee"])),
    Contest("Giving cards, 200,000 deep", {"Parlour": parlour("giving_cards", cards=200_000)}, rounds=2),
]
