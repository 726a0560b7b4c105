"""The inside of a worker process: read a task, report on it, and send back its result."""

import os
import pickle
import queue
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from typing import Any, BinaryIO

from parlour.base.errors import ParlourError

REPORT_EVERY = 0.1
_WARM = ["parlour.web.games.views", "matplotlib.figure", "matplotlib.backends.backend_svg", "wasmtime"]


class _Line:
    """The way back to the server. A task may report from several threads."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._lock, self._reported, self._stage = stream, threading.Lock(), 0.0, ""

    def send(self, kind: str, content: Any) -> None:
        message = pickle.dumps((kind, content))
        with self._lock:
            try:
                self._stream.write(message)
                self._stream.flush()
            except OSError:
                os._exit(0)

    def progress(self, stage: str, done: int, total: int | None) -> None:
        if stage != self._stage or time.monotonic() > self._reported + REPORT_EVERY:
            self._reported, self._stage = time.monotonic(), stage
            self.send("progress", (stage, int(done), None if total is None else int(total)))


def work() -> None:
    # A user's rules may print or read, so the pipes move out of their way.
    source, line = os.fdopen(os.dup(0), "rb"), _Line(os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(source, tasks), daemon=True).start()
    for name in _WARM:
        time.sleep(0.01)  # lets the listener pass on a task that is waiting, which goes first
        if tasks.empty():
            with suppress(ImportError):
                import_module(name)
    while True:
        _run(tasks.get(), line)


def _listen(source: BinaryIO, tasks: queue.SimpleQueue[bytes]) -> None:
    """The pipe closes however the server ends, and then this process ends too."""
    try:
        while True:
            tasks.put(pickle.load(source))
    finally:
        os._exit(0)


def _run(message: bytes, line: _Line) -> None:
    try:
        task, arguments = pickle.loads(message)
        line.send("started", None)
        line.send("result", task(line.progress, *arguments))
    except ParlourError as error:
        line.send("refused", str(error))
    except MemoryError:
        line.send("failed", "Memory ran out. Try something smaller.")
    except Exception as error:
        traceback.print_exc()
        line.send("failed", f"Parlour failed with {type(error).__name__}. The terminal that runs it has the details.")
