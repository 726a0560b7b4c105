"""A Monte Carlo script, as its author wrote it."""

import random


def trial():
    total, throws = 0, 0
    while total < 20:
        total += random.randint(1, 6)
        throws += 1
    return throws


if __name__ == "__main__":
    print(sum(trial() for _ in range(100000)) / 100000)
