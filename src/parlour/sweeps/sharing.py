"""The workers and the store of a sweep, for other long work."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import TYPE_CHECKING

from parlour.base.build import VERSION
from parlour.base.errors import InputError
from parlour.parallel.clusters import Cluster
from parlour.parallel.processes import Processes
from parlour.parallel.workers import Finished, Result, Task, Threads, Workers, job_count

if TYPE_CHECKING:
    from parlour.sweeps.stores import Store

StorePath = str | os.PathLike[str] | None
HEAD_START = 0.5


@contextmanager
def open_workers(
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    store: StorePath = None,
    threads: bool = False,
) -> Iterator[Workers]:
    """What to pass as `workers=` to `hats.prove` or a sweep of boards. `threads` suits the proof on one machine."""
    from parlour.sweeps.stores import Store

    check_choice(jobs, scheduler)
    with ExitStack() as stack:
        kept = None if store is None else stack.enter_context(closing(Store(store)))
        workers: Workers
        if scheduler is not None:
            workers = stack.enter_context(closing(Cluster(scheduler)))
        elif threads or job_count(jobs) == 1:
            workers = Threads(jobs)
        else:
            workers = Processes(job_count(jobs), head_start=HEAD_START)
        yield workers if kept is None else _Stored(workers, kept)


def check_choice(jobs: int | None, scheduler: str | None) -> None:
    job_count(jobs)
    if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
        raise InputError("The scheduler must be an address, such as tcp://HOST:8786.")
    if scheduler is not None and jobs is not None:
        raise InputError("Give either jobs or a scheduler: a cluster sets its own number of workers.")


class _Stored:
    """Workers that are given only the tasks that the store lacks."""

    def __init__(self, workers: Workers, store: "Store") -> None:
        self.workers, self.store = workers, store

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Finished[Task, Result]:
        work, missing = f"{function.__module__}.{function.__name__} {VERSION}", []
        for task in tasks:
            try:
                result = self.store.get(work, _key(task))
            except (KeyError, ValueError):
                missing.append(task)
            else:
                yield task, result
        with closing(self.workers.map(function, missing)) as finished:
            for task, result in finished:
                with suppress(ValueError):  # JSON refuses an integer of over 4,300 digits
                    self.store.put(work, _key(task), result)
                yield task, result


def _key(task: object) -> str:
    return hashlib.sha256(json.dumps(task, sort_keys=True).encode()).hexdigest()
