"""What a predictor is: a pure function, its needs and its parameters."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from numbers import Real
from typing import Any

import numpy as np

from pdqpp import limits
from pdqpp.errors import InputError, unknown

# A function asks for evidence about one query by naming it as an argument.
NEEDS = {
    "scores": "the scores of the results, best first",
    "query": "the query's vector",
    "docs": "the vectors of the results, best first",
    "centroid": "the mean of all vectors in the corpus",
    "text": "the query's text",
    "doc_texts": "the texts of the results, best first",
    "terms": "the terms of the query and its results, with corpus statistics",
    "bm25": "the BM25 score of each result",
    "reranked": "a cross-encoder's logits for a shortlist of the results",
    "scope": "the share of the corpus's documents that have any of the query's terms",
    "perturbed": "searches with noise added to the query's vector",
    "variants": "searches with other wordings of the query",
    "bi_encoder": "a trained BERTQPP bi-encoder",
    "cross_encoder": "a trained BERTQPP cross-encoder",
    "rng": "a random generator seeded for this query",
}
DEPTHS = (5, 10, 50, 100, 250, 500, 1000)
FORMS = ("paper", "released")

Grid = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class Parameter:
    default: Any
    grid: Sequence[Any]
    is_depth: bool = False  # a number of results, which collapses to the length of the list
    positive: bool = True
    choices: Sequence[str] = ()  # where only some names are valid

    def checked(self, value: Any, where: str) -> Any:
        """`value` as the type of the default. The command line and YAML may give a string."""
        if self.choices and value not in self.choices:
            raise unknown("value", value, self.choices, where)
        if isinstance(self.default, bool) and isinstance(value, str):
            if value.lower() not in ("true", "false"):
                raise InputError(f"{where} must be true or false, not {value!r}")
            return value.lower() == "true"
        if isinstance(self.default, bool) or not isinstance(self.default, Real):
            return value
        whole = isinstance(self.default, int)
        try:
            number = math.nan if isinstance(value, bool) else float(value)
        except (TypeError, ValueError):
            number = math.nan
        if not self.positive and math.isfinite(number):
            return int(number) if whole and number.is_integer() else number
        if not 0 < number <= limits.DEPTH or (whole and not number.is_integer()):
            kind = "whole number" if whole and self.positive else "number"
            bounds = f" above 0 and up to {limits.DEPTH:,}" if self.positive else ""
            raise InputError(f"{where} must be a {kind}{bounds}, not {value!r}")
        return int(number) if whole else number


def depth(default: int, grid: Sequence[int] = DEPTHS) -> Parameter:
    return Parameter(default, grid, is_depth=True)


@dataclass(frozen=True)
class Predictor:
    """`function` gets each parameter as an array on an axis of its own, and returns the grid.

    `docs` may be the caller's own float32 array: most predictors widen only the top of it.
    """

    name: str
    function: Callable[..., Any]
    needs: tuple[str, ...]
    parameters: Mapping[str, Parameter]
    citation: str = ""
    label: str = ""  # in tables, where it differs from the name
    summary: str = ""
    module: str = ""
    forms: dict[str, "Predictor"] = field(default_factory=dict)

    def released(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Decorate what the PDQPP authors' code computes, where that differs from the text."""
        self.forms["released"] = replace(
            self,
            function=function,
            needs=_needs(function),
            summary=inspect.getdoc(function) or "",
            forms={},
        )
        return function

    @property
    def reads_results(self) -> bool:
        has_depth = any(parameter.is_depth for parameter in self.parameters.values())
        return has_depth or not {"scores", "docs", "doc_texts", "perturbed"}.isdisjoint(self.needs)

    def in_form(self, form: str) -> "Predictor":
        if form not in FORMS:
            raise unknown("form", form, FORMS)
        return self.forms.get(form, self)

    def grid(self, chosen: Grid | None = None) -> dict[str, list[Any]]:
        """The tuning grid, with `chosen` values in place of the declared ones."""
        return self._completed(chosen or {}, lambda parameter: parameter.grid)

    def setting(self, chosen: Mapping[str, Any]) -> dict[str, list[Any]]:
        """A grid of one setting, with defaults for what was not chosen."""
        return self._completed({k: [v] for k, v in chosen.items()}, lambda p: [p.default])

    def _completed(
        self, chosen: Grid, otherwise: Callable[[Parameter], Sequence[Any]]
    ) -> dict[str, list[Any]]:
        for name in chosen.keys() - self.parameters.keys():
            raise unknown("parameter", name, self.parameters, self.name)
        grid = {
            name: list(
                dict.fromkeys(
                    parameter.checked(value, f"{name} of {self.name}")
                    for value in chosen.get(name) or otherwise(parameter)
                )
            )
            for name, parameter in self.parameters.items()
        }
        if (size := math.prod(map(len, grid.values()))) > limits.GRID_SIZE:
            raise InputError(
                f"{self.name} has {size:,} settings; the limit is {limits.GRID_SIZE:,}"
            )
        return grid


def settings_of(grid: Grid) -> list[str]:
    """The label of each setting, in the order of the flattened grid."""
    axes = [[f"{name}={value}" for value in values] for name, values in grid.items()]
    return [",".join(setting) for setting in product(*axes)]


def declare(
    name: str, citation: str, label: str = "", /, **parameters: Parameter
) -> Callable[[Callable[..., Any]], Predictor]:
    """Decorate a built-in predictor."""

    def decorate(function: Callable[..., Any]) -> Predictor:
        summary = inspect.getdoc(function) or ""
        needs = _needs(function)
        return Predictor(
            name, function, needs, parameters, citation, label, summary, function.__module__
        )

    return decorate


def predictor(**grids: Sequence[Any]) -> Callable[[Callable[..., float]], Predictor]:
    """Decorate your own function, which returns one number for one query and one setting.

    Arguments named in `NEEDS` receive evidence. The others are parameters, tuned over `grids`.
    """

    def decorate(function: Callable[..., float]) -> Predictor:
        name, needs = function.__name__, _needs(function)
        arguments = inspect.signature(function).parameters
        for key in grids.keys() - arguments.keys():
            raise unknown("argument", key, arguments, name)
        parameters = {}
        for key, argument in arguments.items():
            if key in needs or argument.kind in (argument.VAR_KEYWORD, argument.VAR_POSITIONAL):
                continue
            if argument.default is argument.empty and key not in grids:
                raise unknown("need", key, NEEDS, f"the arguments of {name}")
            grid = list(grids.get(key, [argument.default]))
            default = grid[0] if argument.default is argument.empty else argument.default
            parameters[key] = Parameter(default, grid, positive=False)
        if list(parameters) == ["signal"]:  # its settings would be weighed as Fusion's are
            raise InputError(f"{name} cannot have a parameter called 'signal' alone; rename it")

        def whole_grid(**given: Any) -> np.ndarray:
            if "docs" in given:
                given["docs"] = given["docs"].astype(np.float64)
            axes = [given.pop(key).ravel().tolist() for key in parameters]
            values = [
                function(**_copied(given), **dict(zip(parameters, setting, strict=True)))
                for setting in product(*axes)
            ]
            if any(np.ndim(value) for value in values):
                raise InputError(f"the predictor {name} must return one number")
            return np.array(values, float).reshape([len(axis) for axis in axes])

        summary = inspect.getdoc(function) or ""
        return Predictor(
            name, whole_grid, needs, parameters, summary=summary, module=function.__module__
        )

    return decorate


def _copied(evidence: Mapping[str, Any]) -> dict[str, Any]:
    """A function that changes its arguments must not change them for its next setting."""
    return {k: v.copy() if isinstance(v, np.ndarray | list) else v for k, v in evidence.items()}


def _needs(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(name for name in inspect.signature(function).parameters if name in NEEDS)
