"""How a table or a figure is declared: its name, when it applies, and the function that makes it.

Planning a study imports every declaration, so their modules import pandas and matplotlib late.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from pdqpp.reporting.outline import Outline

_SUFFIXES = {"tables": ("tex", "md", "csv"), "figures": ("pdf", "png", "csv")}


@dataclass(frozen=True)
class Exhibit:
    folder: str  # tables or figures
    name: str
    make: Callable[..., Any]  # from the results to a `Table` or a `Drawing`
    place: int  # in the report
    when: Callable[[Outline], object] | None
    each: Callable[[Outline], Iterable[str]] | None


def _declare(
    folder: str,
    name: str,
    place: int = 100,
    when: Callable[[Outline], object] | None = None,
    each: Callable[[Outline], Iterable[str]] | None = None,
) -> Callable[[Callable[..., Any]], Exhibit]:
    """With `each`, there is one per subject, named `<name>-<subject>` and given its `subject`."""
    return lambda make: Exhibit(folder, name, make, place, when, each)


table, figure = partial(_declare, "tables"), partial(_declare, "figures")


def declared_in(*modules: str) -> list[Exhibit]:
    values = (value for name in modules for value in vars(importlib.import_module(name)).values())
    found = {(one.folder, one.name): one for one in values if isinstance(one, Exhibit)}
    return sorted(found.values(), key=lambda one: one.place)


def of_study(folder: str, outline: Outline) -> list[Exhibit]:
    """The `tables` or `figures` that apply, from the package of that name."""
    modules = pkgutil.iter_modules(
        [str(Path(__file__).with_name(folder))], f"{__package__}.{folder}."
    )
    chosen = []
    for one in declared_in(*(module.name for module in modules)):
        if one.each:
            chosen += [
                replace(one, name=f"{one.name}-{subject}", make=partial(one.make, subject=subject))
                for subject in one.each(outline)
            ]
        elif one.when is None or one.when(outline):
            chosen.append(one)
    return chosen


def file_names(exhibits: Iterable[Exhibit]) -> list[str]:
    """In the results folder."""
    return [f"{e.folder}/{e.name}.{suffix}" for e in exhibits for suffix in _SUFFIXES[e.folder]]


def save(exhibits: Iterable[Exhibit], results: Any, folder: Path) -> dict[str, Any]:
    """Make each, and write it in every format. The tables are returned by name."""
    from pdqpp.reporting.drawing import styled
    from pdqpp.reporting.markup import write_table

    tables = {}
    for one in exhibits:
        if one.folder == "tables":
            tables[one.name] = one.make(results)
            write_table(folder / one.folder, one.name, tables[one.name])
        else:
            with styled():
                one.make(results).save(folder / one.folder / one.name)
    return tables
