"""The tidy tables under `data/`, which tables and figures are made from."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from pdqpp.evaluation.outcome import Outcome, Row
from pdqpp.formats.predictions import Predictions
from pdqpp.formats.tidy import Tidy
from pdqpp.reporting.outline import Outline
from pdqpp.storage import atomic

_QUALITY = "predictor measure value top_group low high queries setting"


def result_tables(outcomes: Sequence[Outcome], outline: Outline) -> dict[str, Tidy]:
    """By the stem of their file. Without outcomes they are empty, which shows their names."""

    def of_each_run(columns: str, rows: Callable[[Outcome], Iterable[Row]]) -> Tidy:
        every = [one.names | row for one in outcomes for row in rows(one)]
        return Tidy(f"collection retriever {columns}", every)

    def by_query(metric: str, values: Callable[[Outcome], dict[str, float]]) -> Tidy:
        return of_each_run(
            "query_id metric value",
            lambda one: (
                {"query_id": q, "metric": metric, "value": v} for q, v in values(one).items()
            ),
        )

    quality = f"{_QUALITY} split_top_group" if outline.split_level else _QUALITY
    asked = {one.collection: one.queries for one in outcomes}
    texts = [
        {"collection": c, "query_id": q, "text": t} for c in asked for q, t in asked[c].items()
    ]
    return {
        "effectiveness": by_query(outline.metric, lambda one: one.effectiveness.values),
        "judged": by_query("Judged@10", lambda one: one.effectiveness.judged),
        "quality": of_each_run(quality, _from_first_table),
        "comparisons": of_each_run(f"table {quality}", lambda one: one.tuning.comparisons),
        "sweeps": of_each_run(
            "predictor parameter at measure value low high", lambda one: one.tuning.sweeps
        ),
        "outcomes": of_each_run(
            "predictor query_id prediction actual rank_error", lambda one: one.tuning.outcomes
        ),
        "counts": of_each_run("predictor what count", _counts),
        "queries": Tidy("collection query_id text", texts),
    }


def write_predictions(path: Path, outcomes: Iterable[Outcome]) -> None:
    """A fitted predictor has its held-out predictions, with a setting for each repetition."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    names = ("collection", "retriever", "predictor", "setting", "query_id")
    schema = pa.schema([*((name, pa.string()) for name in names), ("prediction", pa.float64())])
    with atomic(path) as draft, pq.ParquetWriter(draft, schema) as writer:
        for one in outcomes:
            for name in one.predictions:
                scored = one.candidates(name)
                if fitted := one.tuning.fitted.get(name):
                    settings = [f"repetition={at + 1}" for at in range(len(fitted))]
                    scored = Predictions(settings, list(one.effectiveness.values), np.array(fitted))
                rows, queries = np.indices(scored.values.shape).reshape(2, -1)
                labels = [pa.repeat(v, len(rows)) for v in (one.collection, one.retriever, name)]
                labels += [
                    pa.array(scored.settings).take(rows),
                    pa.array(scored.query_ids).take(queries),
                ]
                values = pa.array(scored.values.ravel(), from_pandas=True)
                writer.write(pa.table([*labels, values], schema=schema))


def _from_first_table(outcome: Outcome) -> Iterable[Row]:
    first: dict[tuple[str, str], Row] = {}
    for row in outcome.tuning.comparisons:
        first.setdefault((row["predictor"], row["measure"]), row)
    return first.values()


def _counts(outcome: Outcome) -> Iterable[Row]:
    for what, count in (outcome.counts | outcome.effectiveness.counts).items():
        yield {"what": what, "count": count}
    for name, count in outcome.tuning.undefined.items():
        yield {"predictor": name, "what": "undefined predictions", "count": count}
