"""Choosing a function by the kind of result."""

import inspect
from collections.abc import Callable, Mapping
from functools import singledispatch
from importlib import import_module
from typing import Generic, ParamSpec, TypeVar

from parlour.base.binding import Parameters

T = TypeVar("T")
P = ParamSpec("P")


class Dispatcher(Generic[T]):
    """`functools.singledispatch`, with a subject's functions loaded only when one of its results is shown.

    `modules` maps a package that defines results to the module that registers their functions.
    """

    def __init__(self, default: Callable[..., T], modules: Mapping[str, str]) -> None:
        self._functions, self._modules = singledispatch(default), modules

    def register(self, function: Callable[P, T]) -> Callable[P, T]:
        """Use this function for the type of its first parameter."""
        first, *_ = inspect.signature(function, eval_str=True).parameters.values()
        self._functions.register(first.annotation, function)
        return function

    def function_for(self, result: object) -> Callable[..., T]:
        for kind in type(result).__mro__[:-1]:
            for package, module in self._modules.items():
                if f"{kind.__module__}.".startswith(f"{package}."):
                    import_module(module)
        return self._functions.dispatch(type(result))

    def __call__(self, result: object, /, **options: object) -> T:
        """Call the result's function, with those of the options that it names."""
        return call(self.function_for(result), result, **options)


def call(function: Callable[..., T], /, *arguments: object, **options: object) -> T:
    """Call a function, leaving out the options that it does not name."""
    named = Parameters(function).names
    return function(*arguments, **{name: value for name, value in options.items() if name in named})
