"""The chance of each outcome of a game whose outcomes are labels."""

from fractions import Fraction

from parlour.show.pictures import Picture
from parlour.show.pictures.canvas import BLUE, GREY, canvas, plain
from parlour.show.pictures.labels import number_label, wrapped
from parlour.show.values import counted, label_text
from parlour.solver import LabelledSolution

MOST_BARS = 30


def draw_distribution(solution: LabelledSolution) -> Picture:
    """A bar for each outcome. If there are too many, the least likely share one."""
    chances = list(solution.distribution().items())
    rest = []
    if len(chances) > MOST_BARS:
        ranked = sorted(chances, key=lambda pair: -pair[1])
        chances, rest = ranked[: MOST_BARS - 1], ranked[MOST_BARS - 1 :]
    bars = [(plain(label_text(outcome), 40), chance, BLUE) for outcome, chance in chances]
    if rest:
        bars.append((f"({len(rest):,} more)", sum((chance for _, chance in rest), Fraction(0)), GREY))
    if solution.never_ends:
        bars.append(("(never ends)", solution.never_ends, GREY))
    if solution.rest:
        bars.append(("(left over)", solution.rest, GREY))
    names, heights, fills = zip(*bars)
    title = (
        f"{wrapped(repr(solution.position), 60)}\nOutcomes ({solution.status}, {counted(solution.states, 'position')})"
    )
    with canvas(7, 1.4 + 0.3 * len(bars)) as figure:
        plot = figure.add_subplot(title=title, xlabel="Chance", ylim=(len(bars) - 0.4, -0.6))
        drawn = plot.barh(range(len(bars)), list(map(float, heights)), color=fills)
        plot.bar_label(drawn, list(map(number_label, heights)), padding=3, size=9)
        plot.set_yticks(range(len(bars)), names)
        plot.margins(x=0.15)
    return Picture(figure, title.replace("\n", ". "))
