"""The workbench's Flask application, and its server on the loopback address."""

import errno
import os
import socket
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from flask import Flask, Response
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from parlour.base.errors import InputError, ParlourError
from parlour.web import guards, pages, subjects
from parlour.web.games import views
from parlour.web.games.library import Library
from parlour.web.jobs import Jobs

HOST = "127.0.0.1"
PATIENCE = 2.5
"""Seconds for which a request waits for its result, before it shows progress instead."""


def create_app(jobs: Jobs, files: Iterable[Path] = ()) -> Flask:
    app = Flask("parlour.web")
    app.config.update(DEBUG=False, PATIENCE=PATIENCE, MAX_CONTENT_LENGTH=10_000)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters |= pages.FILTERS
    app.extensions["jobs"] = jobs
    app.extensions["library"] = Library(files)
    app.before_request(guards.check_request)
    app.after_request(guards.add_headers)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(ParlourError, _parlour_error)
    app.register_blueprint(pages.blueprint)
    app.register_blueprint(views.blueprint)
    app.register_blueprint(subjects.blueprint)
    return app


def _http_error(error: HTTPException) -> Response:
    ours = "Parlour failed. The terminal that runs it has the details."
    message = ours if error.code == 500 else error.description
    return pages.page("problem.html", error.code or 500, heading=error.name, error=message)


def _parlour_error(error: ParlourError) -> Response:
    return pages.page("problem.html", 400, heading="That cannot be done", error=str(error))


class _Quiet(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """The terminal is kept for what goes wrong."""


@contextmanager
def workbench(files: Iterable[Path], port: int, workers: int, time_limit: float) -> Iterator[BaseWSGIServer]:
    """A server that listens, and is ready for `serve_forever`. Its workers end with the block."""
    with closing(Jobs(workers, time_limit)) as jobs:
        app = create_app(jobs, files)
        with _listen(port) as listener:
            port = listener.getsockname()[1]
            server = make_server(HOST, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno())
        with server:
            jobs.warm_up()
            yield server


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "it is taken" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0).lower()
        raise InputError(f"Cannot listen on port {port}: {cause}. Give another --port, or 0 for any.") from None
