"""A predictor that has been fitted to one search system, and its file."""

import inspect
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from pdqpp.api import predict
from pdqpp.calibration.curve import Curve
from pdqpp.calibration.system import Search, System
from pdqpp.errors import InputError, first_line, unknown, within
from pdqpp.evaluation.blend import Blend, is_fitted
from pdqpp.predictors.declaration import Predictor, settings_of
from pdqpp.predictors.given import evidence_from
from pdqpp.predictors.registry import built_in, find
from pdqpp.predictors.scoring import DEFAULT_SEED, score_query
from pdqpp.storage import read_json, write_json

FORMAT_VERSION = 1
_FEWEST_QUERIES = 10
_LOG_SIZE = 2000  # predictions kept of a longer log, evenly spaced by rank
_ARGUMENTS = [n for n in inspect.signature(predict).parameters if n not in ("name", "parameters")]


@dataclass(frozen=True)
class Estimate:
    """All are NaN where the predictor is undefined. Without labels, the last three are None."""

    prediction: float
    percentile: float  # 0 to 100: the share of logged queries predicted worse. Not a probability
    expected: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Recipe:
    """A built-in predictor with all of its choices made. A file never names code to import."""

    predictor: str
    form: str
    grid: dict[str, list[Any]]
    seed: int

    @classmethod
    def of(cls, name: str, form: str, seed: int, chosen: Mapping[str, Any], labelled: bool) -> Self:
        if not isinstance(name, str) or ":" in name:
            raise InputError(f"only built-in predictors can be calibrated, not {name!r}")
        predictor = find(name).in_form(form)
        fitted = labelled and not chosen and is_fitted(settings_of(predictor.grid()))
        grid = predictor.grid() if fitted else predictor.setting(chosen)
        return cls(predictor.name, form, grid, seed)

    @property
    def function(self) -> Predictor:
        return built_in()[self.predictor.lower()].in_form(self.form)

    def search(self, arguments: Mapping[str, Any]) -> Search:
        allowed = [name for name in _ARGUMENTS if name not in ("form", "seed")]
        for name in arguments.keys() - allowed:
            raise unknown("argument", name, allowed)
        given = {**arguments, "seed": self.seed}
        evidence, results = evidence_from(self.function, given, given.pop("distances", False))
        return Search.of(
            score_query(self.function, self.grid, evidence, results), evidence, results
        )


@dataclass(frozen=True)
class Calibrator:
    recipe: Recipe
    system: System
    log: list[float]  # the predictions of the queries that it was fitted on, rising
    queries: int
    metric: str | None = None
    coverage: float | None = None
    blend: Blend | None = None
    curve: Curve | None = None

    @classmethod
    def fit(
        cls,
        predictor: str,
        searches: Iterable[Mapping[str, Any]],
        effectiveness: Sequence[float] | None = None,
        *,
        retriever: str,
        metric: str = "nDCG@10",
        coverage: float = 0.9,
        form: str = "paper",
        seed: int = DEFAULT_SEED,
        **parameters: Any,
    ) -> Self:
        """Each of `searches` holds the arguments of `pdqpp.predict` for one query.

        effectiveness: of each search, from 0 to 1. Without it, only percentiles are given.
        retriever, metric: your names for what made the results, and for what was measured.
        """
        recipe = Recipe.of(predictor, form, seed, parameters, effectiveness is not None)
        seen = []
        for at, arguments in enumerate(searches):
            with within(f"search {at}"):
                if not isinstance(arguments, Mapping):
                    raise InputError("it must be a mapping, such as {'scores': [0.9, 0.7]}")
                seen.append(recipe.search(arguments))
        return cls.of(recipe, retriever, seen, effectiveness, metric, coverage)

    @classmethod
    def of(
        cls,
        recipe: Recipe,
        retriever: str,
        searches: Sequence[Search],
        effectiveness: Sequence[float] | None,
        metric: str,
        coverage: float,
    ) -> Self:
        defined = [at for at, search in enumerate(searches) if not np.isnan(search.values).all()]
        if len(defined) < _FEWEST_QUERIES:
            raise InputError(
                f"calibration needs {_FEWEST_QUERIES} queries for which {recipe.predictor} is "
                f"defined, not {len(defined)}"
            )
        system = System.of(retriever, searches)
        values = np.column_stack([searches[at].values for at in defined])
        if effectiveness is None:
            return cls(recipe, system, _log(values[0]), len(defined))
        if not 0 < coverage < 1:
            raise InputError(f"the coverage must lie between 0 and 1, such as 0.9, not {coverage}")
        truth = _labels(effectiveness, len(searches))[defined]
        settings = settings_of(recipe.grid)

        def weigh(known: np.ndarray) -> Blend | None:
            fitted = is_fitted(settings)
            return Blend.fit(values[:, known], truth[known]) if fitted else None

        curve = Curve.fit(lambda known: _fused(weigh(known), values), truth, coverage, recipe.seed)
        blend = weigh(np.ones(len(truth), bool))
        log = _log(_fused(blend, values))
        return cls(recipe, system, log, len(defined), metric, coverage, blend, curve)

    def estimate(self, *, retriever: str, **arguments: Any) -> Estimate:
        """For one query. `arguments` are those of `pdqpp.predict`."""
        return self.estimates(retriever, [self.recipe.search(arguments)])[0]

    def estimates(self, retriever: str, searches: Sequence[Search]) -> list[Estimate]:
        self.system.check(retriever, searches)
        predictions = _fused(self.blend, np.column_stack([search.values for search in searches]))
        return [self._estimate(prediction) for prediction in predictions.tolist()]

    def _estimate(self, prediction: float) -> Estimate:
        if math.isnan(prediction):
            return Estimate(*[math.nan] * (5 if self.curve else 2))
        places = bisect_left(self.log, prediction) + bisect_right(self.log, prediction)
        interval = self.curve(prediction) if self.curve else ()
        return Estimate(prediction, 50 * places / len(self.log), *interval)

    def save(self, path: Path | str) -> None:
        write_json(Path(path), {"format_version": FORMAT_VERSION, **asdict(self)})

    @classmethod
    def load(cls, path: Path | str) -> Self:
        try:
            saved = dict(read_json(Path(path)))
            if (version := saved.pop("format_version")) != FORMAT_VERSION:
                raise InputError(f"its format_version is {version!r}, not {FORMAT_VERSION}")
            parts = {"recipe": Recipe, "system": System, "blend": Blend, "curve": Curve}
            loaded = cls(**saved | {k: saved[k] and kind(**saved[k]) for k, kind in parts.items()})
            loaded._check()
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
            raise InputError(f"cannot use {path} as a calibrator: {cause}") from None
        return loaded

    def _check(self) -> None:
        """A file that was edited or cut must not give numbers."""
        settings = settings_of(self.recipe.function.grid(self.recipe.grid))
        rising = [self.log, self.system.depths]
        if self.curve:
            rising += [self.curve.predictions, [0, self.curve.radius]]
            rising += [[-1e-9, *self.curve.expected, 1 + 1e-9]]
        for values in map(np.array, rising):
            if not len(values) or not np.isfinite(values).all() or (np.diff(values) < 0).any():
                raise InputError("some of its numbers are missing, out of order or out of range")
        if len(settings) != (len(self.blend.weights) if self.blend else 1):
            raise InputError(f"its weights do not match the signals of {self.recipe.predictor}")
        trial = Search(np.zeros(len(settings)), 0, None, None)
        if math.isnan(self.estimates(self.system.retriever, [trial])[0].prediction):
            raise InputError("some of its weights are not numbers")


def _fused(blend: Blend | None, values: np.ndarray) -> np.ndarray:
    return blend(values) if blend else values[0]


def _log(predictions: np.ndarray) -> list[float]:
    places = np.linspace(0, len(predictions) - 1, min(len(predictions), _LOG_SIZE))
    return np.sort(predictions)[places.round().astype(int)].tolist()


def _labels(effectiveness: Sequence[float], count: int) -> np.ndarray:
    try:
        truth = np.array(effectiveness, float)
    except (TypeError, ValueError):
        raise InputError("`effectiveness` must be a list with a number for each search") from None
    if truth.shape != (count,):
        raise InputError(f"there are {count} searches, but {truth.size} values of effectiveness")
    if not ((truth >= 0) & (truth <= 1)).all():
        raise InputError("each value of effectiveness must lie between 0 and 1")
    if np.ptp(truth) == 0:
        raise InputError("every query has the same effectiveness, so there is nothing to predict")
    return truth
