"""The workbench in the browser.

To add a page, write a task, a view and a template:

    def race_task(progress: Progress, text: str) -> Shown:                # runs in a worker process
        return drawn(report(race(text.split(), progress=progress), page=True), progress)

    @blueprint.get("/race")
    def race_page() -> Response:                                          # runs in the server, and never computes
        text = request.args.get("patterns", "")
        return computed("race.html", race_task, text) if text else page("race.html")

A task is a module's own function of its arguments alone, which are hashable plain data, as its result is plain data.
The template extends base.html and fills the blocks `title`, `intro`, `form` and `result`; the last is shown once the
task has given `result`, and `idle` until then. Progress, cancelling and errors are base.html's business, and a
`FieldError` is shown beside its field. parts.html, imported `with context`, has macros for fields and boards, and
`report` shows any report. The policy in guards.py forbids inline scripts and styles, and no template may use `safe`.
"""
