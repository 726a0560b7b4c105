"""Games that try the workbench: hostile names, endless work, a crash and a mistake."""

import os
import time

from parlour import chance, choose, game

MARKUP = "<img src=x onerror=alert(1)>"
CLOSING = "\"'></a><script>alert(2)</script>"


@game
def markup(word=MARKUP, *, path=1):
    """<script>alert(3)</script> & {{ 7 * 7 }}"""
    print("The rules may print.")
    return path if choose([word, CLOSING, "W" * 70]) == word else chance([0, 1]) / 2


@game
def slow(*, seconds=600):
    time.sleep(float(seconds))
    return 1


@game
def crash():
    os._exit(1)


@game
def mistaken(n):
    return 1 // n


@game
def wide(*, moves=250):
    return choose(range(moves))


@game
def nim(stones=5):
    """Take one or two stones. Whoever cannot move loses."""
    if not stones:
        return -1
    return -nim(stones - choose(takes(stones)))


def takes(stones):
    return [1, 2][:stones]


def take_one():
    return 1


@game
def counted(*, file="runs"):
    """Each run of the last position leaves a mark in a file."""
    return choose([0, 1]) + counted_inner(0)


@game
def counted_inner(depth, *, file="runs"):
    if depth < 2:
        return choose([0, 1]) + counted_inner(depth + 1)
    if depth < 40:  # further than a picture looks
        return chance([0, 0]) + counted_inner(depth + 1)
    with open(file, "a") as marks:
        marks.write("x")
    return 0


@game
def pondered(turn=0, *, seconds=600):
    """A match can begin at once, but a hint must wait for the last position."""
    if turn == 9:
        time.sleep(float(seconds))
        return 0
    return choose([0, 1]) + pondered(turn + 1)
