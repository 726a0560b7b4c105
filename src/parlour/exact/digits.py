"""Exact numbers as text. It goes through gmpy2, because Python will not print an integer of over 4,300 digits."""

from gmpy2 import mpq, mpz

from parlour.exact.numbers import Exact


def in_full(number: Exact) -> str:
    """The number in lowest terms, however long."""
    return str(mpq(number))


def in_latex(number: Exact) -> str:
    """The number in lowest terms, as LaTeX."""
    top, _, bottom = in_full(abs(mpq(number))).partition("/")
    return ("-" if number < 0 else "") + (rf"\frac{{{top}}}{{{bottom}}}" if bottom else top)


def shortened(number: Exact, width: int = 60) -> str:
    """The number in lowest terms, with the middle of long terms left out."""
    text = in_full(number)
    if len(text) <= width:
        return text
    terms = text.removeprefix("-").split("/")
    cut = [term if len(term) <= 30 else f"{term[:8]}...{term[-8:]} ({len(term):,} digits)" for term in terms]
    return ("-" if number < 0 else "") + " / ".join(cut)


def decimal(number: Exact, places: int = 12) -> str:
    """The number rounded to so many significant digits."""
    size = abs(mpq(number))
    if not size:
        return "0"
    exponent = size.numerator.num_digits() - size.denominator.num_digits() + 1
    while size < mpq(10) ** exponent:
        exponent -= 1
    digits = str(mpz(round(size * mpq(10) ** (places - 1 - exponent))))
    exponent += len(digits) - places  # rounding may carry into a new digit
    digits, sign = digits.rstrip("0"), ("-" if number < 0 else "")
    if not -5 <= exponent < places:
        return f"{sign}{digits[0]}.{digits[1:]}".rstrip(".") + f"e{exponent:+}"
    if exponent < 0:
        return f"{sign}0.{'0' * (-exponent - 1)}{digits}"
    digits = digits.ljust(exponent + 1, "0")
    return f"{sign}{digits[: exponent + 1]}.{digits[exponent + 1 :]}".rstrip(".")
