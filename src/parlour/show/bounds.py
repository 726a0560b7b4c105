"""A proved interval."""

from fractions import Fraction
from typing import Any

from gmpy2 import mpz

from parlour.base.errors import InputError
from parlour.exact.digits import decimal
from parlour.show.solutions import Extras
from parlour.show.tables import columns
from parlour.show.values import exact_text, value_json
from parlour.solver.solution import Bounds


def interval_text(interval: tuple[Fraction, Fraction]) -> str:
    return "from {} to {}".format(*map(_end_text, interval))


def _end_text(end: Fraction) -> str:
    """Every digit of a decimal, since rounding could move the end inwards."""
    places = end.denominator.bit_length()
    return exact_text(end) if 10**places % end.denominator else decimal(end, places + mpz(end.numerator).num_digits())


def bounds_text(bounds: Bounds, extras: Extras) -> str:
    refuse_extras(extras)
    rows = [("Value", interval_text(bounds.interval)), ("Status", f"bounded, over {bounds.states:,} positions")]
    return "\n".join([repr(bounds.position), *columns(rows, "  ")])


def bounds_json(bounds: Bounds, extras: Extras) -> dict[str, Any]:
    refuse_extras(extras)
    interval = value_json(bounds.interval)
    return {
        "game": repr(bounds.position),
        "value": None,
        "interval": interval,
        "status": bounds.status,
        "states": bounds.states,
    }


def refuse_extras(extras: Extras) -> None:
    if extras.length or extras.distribution:
        raise InputError("--length and --distribution need an exact solution, and this one is only bounded.")
