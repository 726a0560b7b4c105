"""Reading a text file, however an editor saved it."""

import os
from collections.abc import Callable

from parlour.base.errors import InputError

_USUAL = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def read_text(
    path: str | os.PathLike[str], what: str, limit: int, declared: Callable[[bytes], str | None] = lambda _: None
) -> str:
    """The text, with plain line ends. `what` is a noun such as "a pool", and `limit` a whole number of MB, in bytes.

    `declared` finds the encoding, for a format in which a file can name its own.
    """
    from charset_normalizer import from_bytes  # late: most commands read no file

    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the path of {what}, not a {type(path).__name__}.")
    try:
        with open(path, "rb") as stream:
            data = stream.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than {limit >> 20} MB, the limit for {what}.")
    named = declared(data)
    # With no sample to judge, the first encoding that fits is taken. Judging misreads short UTF-8 that is rich in
    # signs, and the preemptive search takes `encoding="latin-1"` anywhere in a file for a declaration.
    match = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=[named] if named else _USUAL, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(f"{path} is not a text file. Save it as plain text, in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
