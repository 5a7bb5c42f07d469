"""What was found on one run: how well it did, and how well each predictor foresaw that."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from pdqpp.evaluation.tuning import Protocol, defined_mean, held_out_errors
from pdqpp.formats.predictions import Predictions
from pdqpp.formats.qrels import Qrels
from pdqpp.predictors.declaration import settings_of
from pdqpp.retrieval.pool import Pool
from pdqpp.storage import read_json, write_array, write_json

if TYPE_CHECKING:  # it loads SciPy, which most readers of an outcome do not need
    from pdqpp.evaluation.comparison import Trial

Row = dict[str, Any]
Grid = dict[str, list[Any]]
_RANK_MEASURE = "1-smare"  # its settings give the per-query errors, reported or not


@dataclass(frozen=True)
class Effectiveness:
    values: dict[str, float]  # of the metric that is predicted, by query id
    judged: dict[str, float]  # the share of the top 10 that has a grade
    counts: dict[str, int]

    @classmethod
    def of(cls, pool: Pool, qrels: Qrels, metric: str, relevant_from: int) -> Self:
        from pdqpp.evaluation.effectiveness import effectiveness, parse_metric

        run = pool.as_run()
        values, judged = (
            effectiveness(run, qrels, parse_metric(name, relevant_from), pool.query_ids)
            for name in (metric, "Judged@10")
        )
        counts = {
            "queries evaluated": len(run),
            "queries in the run without judgments, dropped": pool.left_out,
            "judged queries without results, scored 0": int((np.diff(pool.offsets) == 0).sum()),
        }
        return cls(values, judged, counts)

    def save(self, path: Path) -> None:
        write_json(path, vars(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**read_json(path))


@dataclass(frozen=True)
class TuningPlan:
    grids: dict[str, Grid]  # of a predictor without one, all the settings found compete
    sweeps: dict[str, Grid]
    tables: dict[str, list[str]]  # the predictors that are tested together
    measures: list[str]
    protocol: Protocol
    alpha: float
    split_level: bool


@dataclass(frozen=True)
class Tuning:
    """All predictors of one run, tuned and tested."""

    settings: dict[str, list[str]]  # predictor → those that tuning chose among
    comparisons: list[Row]  # a row per table, predictor and measure
    sweeps: list[Row]
    outcomes: list[Row]  # a row per predictor and query
    undefined: dict[str, int]
    fitted: dict[str, list[list[float]]]  # held-out predictions: repetitions × queries
    errors: np.ndarray  # held-out rank errors: predictors × repetitions × queries

    @classmethod
    def of(
        cls, predictions: Mapping[str, Predictions], truth: Mapping[str, float], plan: TuningPlan
    ) -> Self:
        from pdqpp.evaluation.comparison import quality_rows, run_trial

        needed = list(dict.fromkeys([*plan.measures, _RANK_MEASURE]))
        trial = run_trial(predictions, truth, needed, plan.protocol)
        among = {
            name: settings_of(plan.grids[name]) if name in plan.grids else one.settings
            for name, one in predictions.items()
        }
        tuned = {m: {name: trial.tuned(name, m, among[name]) for name in among} for m in needed}
        comparisons = []
        for table, members in plan.tables.items():
            for measure in plan.measures:
                rivals = {name: tuned[measure][name] for name in members if name in among}
                rows = quality_rows(trial, measure, rivals, plan.alpha, plan.split_level)
                comparisons += [{"table": table, **row} for row in rows]
        outcomes, undefined, errors = [], {}, []
        for name, one in tuned[_RANK_MEASURE].items():
            values = trial.fitted.get(name, predictions[name]).for_queries(list(truth))[
                one.favourite
            ]
            undefined[name] = int(np.isnan(values).sum())
            errors.append(held_out_errors(trial.values[name], trial.truth, trial.folds, one))
            each = zip(truth, values.tolist(), defined_mean(errors[-1], 0).tolist(), strict=True)
            outcomes += [
                {
                    "predictor": name,
                    "query_id": q,
                    "prediction": p,
                    "actual": truth[q],
                    "rank_error": e,
                }
                for q, p, e in each
            ]
        fitted = {name: one.values.tolist() for name, one in trial.fitted.items()}
        sweeps = list(_sweeps(trial, plan))
        return cls(among, comparisons, sweeps, outcomes, undefined, fitted, np.array(errors))

    def save(self, rows: Path, errors: Path) -> None:
        write_json(rows, {name: value for name, value in vars(self).items() if name != "errors"})
        write_array(errors, self.errors)

    @classmethod
    def load(cls, rows: Path, errors: Path) -> Self:
        return cls(**read_json(rows), errors=np.load(errors, mmap_mode="r"))


@dataclass(frozen=True)
class Outcome:
    collection: str
    retriever: str
    queries: dict[str, str]
    counts: dict[str, int]  # of what the collection lacks
    effectiveness: Effectiveness
    tuning: Tuning
    predictions: Mapping[str, Path]

    @property
    def names(self) -> Row:
        return {"collection": self.collection, "retriever": self.retriever}

    def candidates(self, predictor: str) -> Predictions:
        """The settings that tuning chose among. Those that only a sweep reads are left out."""
        return Predictions.load(self.predictions[predictor]).select(self.tuning.settings[predictor])


@dataclass(frozen=True)
class Untuned:
    """A run's effectiveness by query id, and predictions that have one setting each."""

    truth: dict[str, float]
    predictions: dict[str, Predictions]


def _sweeps(trial: "Trial", plan: TuningPlan) -> Iterator[Row]:
    """Fix one parameter at each of its values, and tune the others as usual."""
    from pdqpp.evaluation.comparison import estimate

    for name, sweeps in plan.sweeps.items():
        for parameter, values in sweeps.items():
            for at in values:
                among = settings_of(plan.grids[name] | {parameter: [at]})
                for measure in plan.measures:
                    result = estimate(
                        trial.tuned(name, measure, among), len(trial.truth), plan.alpha
                    )
                    point = {"predictor": name, "parameter": parameter, "at": at}
                    yield point | {"measure": measure, **result}
