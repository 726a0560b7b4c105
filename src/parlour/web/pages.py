"""Rendering a page, at once or from the result of a task."""

import re
from collections.abc import Hashable

from flask import Blueprint, Response, abort, current_app, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup, escape

from parlour.base.errors import LimitError
from parlour.web.jobs import Job, Jobs
from parlour.web.workers import Task

blueprint = Blueprint("jobs", __name__)
DOUBLE_TAP = 0.7
"""Seconds after cancelling in which a request to start again is taken for the second tap of a pair."""
_FRACTION = re.compile(r"[0-9/]{21,}")
_CODE = re.compile("`([^`]+)`")


def page(template: str, status: int = 200, /, **context: object) -> Response:
    """A template as a response. With `error=`, it shows that message under its form."""
    html = render_template(template, **context).encode(errors="backslashreplace")
    return Response(html, status, mimetype="text/html")


def computed(template: str, task: Task, /, *arguments: Hashable, topic: Hashable = None, **context: object) -> Response:
    """Run `task(progress, *arguments)` in a worker, and show its `result`, its error, or its progress so far."""
    status, found = outcome(task, arguments, topic)
    return page(template, status, **context | found)


def outcome(
    task: Task, arguments: tuple[Hashable, ...], topic: Hashable, back: str = ""
) -> tuple[int, dict[str, object]]:
    """The status of a page that shows this work, and what base.html needs. Cancelling it leads `back`, if given."""
    try:
        job = jobs().submit(task, arguments, topic, here(), back)
    except LimitError as error:
        return 503, {"error": str(error)}
    jobs().wait(job, current_app.config["PATIENCE"])
    match job.state:
        case "result":
            return 200, {"result": job.outcome}
        case "refused":
            return 400, {"error": job.outcome}
        case "failed":
            return 503, {"error": job.outcome, "stopped": job}
    ahead = [other for other in jobs().unfinished() if other.worker] if job.state == "queued" else []
    return 202, {"waiting": job, "report": _report(job), "ahead": ahead}


def prose(text: str) -> Markup:
    """Text for a page, with what is in backticks as code. An indented line quotes the user, and stays as it is."""
    lines = str(escape(text)).split("\n")
    return Markup("\n".join(line if line.startswith("    ") else _CODE.sub(r"<code>\1</code>", line) for line in lines))


def breakable(text: object) -> Markup:
    """A long fraction may go on to the next line at its slash, and so need not break among its digits."""
    return Markup(_FRACTION.sub(lambda found: found[0].replace("/", "/<wbr>"), escape(text)))


FILTERS = {"prose": prose, "breakable": breakable}


def jobs() -> Jobs:
    found: Jobs = current_app.extensions["jobs"]
    return found


def here() -> str:
    """The address of this request, as a path that cannot name another host."""
    return "/" + request.url.removeprefix(request.host_url).lstrip("/\\")


def _report(job: Job) -> dict[str, object]:
    stage, done, total = job.progress if job.state == "running" else ("Waiting for a worker", 0, None)
    amount = f": {min(done, total) * 100 // total}%" if total else f": {done:,}" if done else ""
    return {
        "finished": job.finished,
        "text": f"{stage}{amount} ({job.seconds:.0f} s)",
        "share": min(done, total) / total if total else None,
    }


@blueprint.get("/jobs/<name>")
def report(name: str) -> Response:
    job = jobs().find(name)
    return jsonify(_report(job) if job else {"finished": True})


@blueprint.post("/jobs/<name>/cancel")
def cancel(name: str) -> ResponseReturnValue:
    job = _known(name)
    jobs().stop(job, "Cancelled.")
    waiter = jobs().find(request.form.get("for", ""))
    job.left = bool(job.back) and not waiter
    return redirect(waiter.address if waiter else job.back or job.address, 303)


@blueprint.post("/jobs/<name>/again")
def again(name: str) -> ResponseReturnValue:
    job = _known(name)
    if job.seconds > DOUBLE_TAP:
        jobs().forget(job)
    return redirect(job.address, 303)


def _known(name: str) -> Job:
    return jobs().find(name) or abort(404, "That work is no longer on record. Go back, and load the page again.")
