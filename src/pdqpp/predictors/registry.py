"""Finding a predictor by name."""

import importlib
import pkgutil
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from pdqpp.errors import InputError, first_line, unknown
from pdqpp.predictors.declaration import Predictor, predictor


@cache
def built_in() -> dict[str, Predictor]:
    """By lower-case name."""
    modules = pkgutil.iter_modules([str(Path(__file__).parent)], f"{__package__}.")
    return {
        value.name.lower(): value
        for module in modules
        for value in vars(importlib.import_module(module.name)).values()
        if isinstance(value, Predictor)
    }


def find(name: str | Predictor | Callable[..., float], where: str = "") -> Predictor:
    """A built-in predictor in any letter case, a `module:function`, or a function itself."""
    if isinstance(name, Predictor):
        return name
    if callable(name):
        return predictor()(name)
    if ":" in name:
        return find(_imported(name))
    try:
        return built_in()[name.lower()]
    except KeyError:
        raise unknown("predictor", name, [p.name for p in built_in().values()], where) from None


def _imported(reference: str) -> Predictor | Callable[..., float]:
    module, _, function = reference.partition(":")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        found = getattr(importlib.import_module(module.removesuffix(".py")), function)
    except Exception as error:  # importing runs the user's code
        raise InputError(f"cannot import the predictor {reference}: {first_line(error)}") from error
    if not callable(found) and not isinstance(found, Predictor):
        raise InputError(f"the predictor {reference} is not a function")
    return found
