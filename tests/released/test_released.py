"""What release 0.1.0 offered and pickled. Its files here were written by that release, and are never made again."""

import json
import pickle
from base64 import b64decode
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import pytest

from parlour import ParlourError

HERE = Path(__file__).parent
PICKLES = [json.loads(line) for line in (HERE / "pickles-0.1.0.jsonl").read_text().splitlines()]


def test_every_result_and_public_function_is_where_it_was():
    names = [line.split(":") for line in (HERE / "names-0.1.0.txt").read_text().split()]
    assert [(module, name) for module, name in names if not hasattr(import_module(module), name)] == []


@pytest.mark.parametrize("row", PICKLES, ids=lambda row: row["made by"])
def test_a_pickle_opens_whole(row):
    result = pickle.loads(b64decode(row["pickle"]))
    assert repr(result) == row["repr"]
    for name in (name for name in dir(result) if not name.startswith("_")):
        with suppress(ParlourError):  # a question that its kind refuses
            getattr(result, name)


def test_an_old_path_gives_the_same_object_and_invents_none():
    from parlour.audits.auditing import audit

    assert audit is import_module("parlour").audit
    with pytest.raises(ImportError):
        from parlour.audits.auditing import nothing  # noqa: F401
    with pytest.raises(ModuleNotFoundError):
        import_module("parlour.audits.nothing")
