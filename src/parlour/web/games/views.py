"""Reading the address of a game's page. The page's own fields have a hyphen, so no parameter can clash with them."""

import re
import secrets
from collections.abc import Hashable
from urllib.parse import quote, urlencode

from flask import Blueprint, Response, abort, current_app, redirect, request
from flask.typing import ResponseReturnValue

from parlour.base.errors import InputError, suggest
from parlour.exact.reading import read_whole
from parlour.rules.brief import brief
from parlour.web.games.library import Entry, Setup
from parlour.web.games.tasks import Sitting, play_task, solve_task, step_task
from parlour.web.pages import computed, page
from parlour.web.workers import Task

blueprint = Blueprint("games", __name__)
_INDEX = re.compile(r"[0-9]{1,18}")


class _Asked:
    """A request about one game."""

    def __init__(self, key: str, view: str) -> None:
        if key not in _library():
            abort(404, f"There is no game {brief(key)} here.{suggest(key, _library())}")
        self.key, self.view, self.entry = key, view, _library()[key]
        defaults = self.entry.defaults
        self.typed = {name: request.args.get(name, default) for name, default in defaults.items()}
        self.changed = {
            name: text.strip() for name, text in self.typed.items() if text.strip() not in ("", defaults[name].strip())
        }

    def setup(self, symbolic: str = "") -> Setup:
        for name in request.args:
            if "-" not in name and name not in self.typed:
                raise InputError(f"This game has no parameter or setting {brief(name)}.{suggest(name, self.typed)}")
        if symbolic and symbolic not in self.entry.settings:
            raise InputError(f"This game has no setting {brief(symbolic)} to leave as a symbol.")
        return Setup(self.entry.source, tuple(pair for pair in self.changed.items() if pair[0] != symbolic), symbolic)

    def show(self, task: Task, setup: Setup, *arguments: Hashable, **context: object) -> Response:
        return computed(f"games/{self.view}.html", task, setup, *arguments, topic=setup, asked=self, **context)

    def path(self, view: str) -> str:
        return _path(self.key, view)

    @staticmethod
    def options(blank: str, names: list[str]) -> list[tuple[str, str]]:
        return [("", blank), *zip(names, names)]

    def address(self, view: str, **fields: object) -> str:
        """Another view under the same settings. A tuple is written with dots, and an empty field is left out."""
        texts = {name.replace("_", "-"): _field_text(value) for name, value in fields.items()}
        query = urlencode(self.changed | {name: text for name, text in texts.items() if text}, safe="/,")
        return self.path(view) + (f"?{query}" if query else "")


def _field_text(value: object) -> str:
    return ".".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _path(key: str, view: str = "") -> str:
    return f"/games/{quote(key, safe=':')}" + (f"/{view}" if view else "")


def _library() -> dict[str, Entry]:
    library: dict[str, Entry] = current_app.extensions["library"]
    return library


def _number(name: str, meaning: str) -> int:
    text = request.args.get(name, "").strip() or "0"
    if (number := read_whole(text)) is None or number < 0:
        raise InputError(f"{meaning} must be a whole number, 0 or more, of at most 18 digits, not {brief(text)}.")
    return number


def _indices(name: str) -> tuple[int, ...]:
    parts = text.split(".") if (text := request.args.get(name, "")) else []
    if not all(map(_INDEX.fullmatch, parts)):
        raise InputError(f"{name} must be indices with dots between them, as in 0.2.1, not {brief(text)}.")
    return tuple(map(int, parts))


@blueprint.get("/")
def index() -> Response:
    shelves: dict[str, list[tuple[str, Entry]]] = {}
    for key, entry in _library().items():
        shelves.setdefault(entry.shelf, []).append((_path(key), entry))
    return page("games/index.html", shelves=shelves)


@blueprint.get("/games/<key>")
def settings(key: str) -> Response:
    return page("games/game.html", asked=_Asked(key, ""))


@blueprint.get("/games/<key>/<any(solve, step, play):view>")
def work(key: str, view: str) -> ResponseReturnValue:
    asked = _Asked(key, view)
    try:
        if view == "solve":
            return asked.show(solve_task, asked.setup(request.args.get("as-symbol", "")))
        if view == "step":
            path = _indices("step-path")
            return asked.show(step_task, asked.setup(), path, _number("list-from", "list-from"), path=path)
        return _play(asked)
    except InputError as error:
        return page(f"games/{view}.html", 400, asked=asked, error=str(error))


def _play(asked: _Asked) -> ResponseReturnValue:
    setup, against, extra = asked.setup(), request.args.get("play-against", ""), request.args.get("play-show", "")
    if against and against not in asked.entry.rules:
        known = ", ".join(asked.entry.rules) or "none"
        raise InputError(f"There is no rule {brief(against)} for this game. It has: {known}.")
    if extra not in ("", "hint", "review"):
        raise InputError(f"play-show must be hint or review, not {brief(extra)}.")
    sitting = Sitting(_number("play-as", "The seat"), against, _number("play-seed", "The seed"), _indices("play-moves"))

    def address(moves: tuple[int, ...] = sitting.moves, seed: int | str = sitting.seed, **more: object) -> str:
        seats = {"play_as": sitting.player or "", "play_against": against}
        return asked.address("play", **seats, play_seed=seed, play_moves=moves, **more)

    if not (request.args.get("play-seed") or sitting.moves):
        return redirect(address((), secrets.randbelow(10**6)), 303)
    first = _number("list-from", "list-from")
    return asked.show(play_task, setup, sitting, extra, first, sitting=sitting, address=address, extra=extra)
