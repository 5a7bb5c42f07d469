"""`pdqpp evaluate`"""

import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.cli.inputs import Inputs, note, open_run
from pdqpp.cli.main import DEFAULT_METRIC
from pdqpp.errors import InputError
from pdqpp.evaluation.effectiveness import effectiveness, judged_queries, parse_metric
from pdqpp.evaluation.measures import MEASURES
from pdqpp.evaluation.tuning import Protocol
from pdqpp.formats.predictions import Predictions, read_predictions
from pdqpp.formats.qrels import Qrels, read_qrels
from pdqpp.formats.tidy import dump_csv
from pdqpp.predictors.registry import built_in, find

_COLUMNS = ["predictor", "measure", "value", "top_group", "low", "high", "queries", "setting"]


def main(options: Namespace) -> None:
    if not 0 < options.alpha < 1:
        raise InputError(f"--alpha must lie between 0 and 1, not {options.alpha}")
    paths = list(dict.fromkeys(options.run))
    if options.predictions and len(paths) > 1:
        raise InputError("--predictions are those of one run, so give only that --run")
    metrics = {
        str(parse_metric(name)): parse_metric(name, options.relevant_from)
        for name in options.metric or [DEFAULT_METRIC]
    }
    qrels, own = read_qrels(options.qrels), _read_own(options.predictions)
    results = {
        (str(path), label): rows
        for path in paths
        for label, rows in _evaluate(path, qrels, metrics, own, options)
    }
    every = [{"run": r, "metric": m} | row for (r, m), rows in results.items() for row in rows]
    if options.per_query:
        leading = ["run"] if len(paths) > 1 else []
        dump_csv(sys.stdout, [*leading, "query_id", "metric", "value"], every)
    elif options.format == "csv":
        dump_csv(sys.stdout, ["run", "metric", *_COLUMNS] if len(results) > 1 else _COLUMNS, every)
    else:
        tables = (
            _rendered(rows, f"{label} of {run}" if len(paths) > 1 else label, options)
            for (run, label), rows in results.items()
        )
        print(*tables, sep="\n", end="")


def _evaluate(
    path: Path,
    qrels: Qrels,
    metrics: dict[str, Any],
    own: dict[str, Predictions],
    options: Namespace,
) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """One run's rows for each metric."""
    run = open_run(path, options)
    query_ids = judged_queries(run, qrels)
    if all(qrels[q].keys().isdisjoint(run[q].doc_ids) for q in query_ids if q in run):
        note(f"no document of {path} is judged: do the run and the qrels use the same ids?")
    for name, given in own.items():
        if set(query_ids).isdisjoint(given.query_ids):
            raise InputError(
                f"{name} predicts no judged query: its ids look like {given.query_ids[0]!r}"
            )
    predictions = (
        {} if options.per_query else _predict(Inputs(options, run, query_ids), options, own)
    )
    for label, metric in metrics.items():
        truth = effectiveness(run, qrels, metric, query_ids)
        note(
            f"mean {label} is {np.mean(list(truth.values())):.4f} over {len(truth)} judged queries "
            f"of {path} ({len(qrels.keys() - run.keys())} without results, scored 0; "
            f"{len(run.keys() - qrels.keys())} unjudged, dropped)"
        )
        if options.per_query:
            yield label, [{"query_id": q, "value": value} for q, value in truth.items()]
        else:
            yield label, _compare(predictions | own, truth, options)


def _read_own(paths: list[Path]) -> dict[str, Predictions]:
    own = {}
    for path in paths:
        name = Path(path.name.removesuffix(".gz")).stem
        if name in own:
            raise InputError(f"two predictions files are named {name!r}; rename {path}")
        own[name] = read_predictions(path)
    return own


def _predict(inputs: Inputs, options: Namespace, own: dict[str, Any]) -> dict[str, Predictions]:
    if options.predictors:
        chosen = {
            n if ":" in n else find(n).name: find(n).in_form(options.form)
            for n in options.predictors
        }
    else:
        known = [predictor.in_form(options.form) for predictor in built_in().values()]
        chosen = {one.name: one for one in known if not inputs.lack(one)}
    return {
        f"{name} (built in)" if name in own else name: inputs.predict(predictor, predictor.grid())
        for name, predictor in chosen.items()
    }


def _compare(
    predictions: dict[str, Predictions], truth: dict[str, float], options: Namespace
) -> list[dict[str, Any]]:
    from pdqpp.evaluation.comparison import quality_rows, run_trial

    protocol = Protocol(seed=options.seed, undefined=options.undefined)
    trial = run_trial(predictions, truth, list(MEASURES), protocol)
    if len(set(truth.values())) == 1:
        raise InputError("every query has the same effectiveness, so there is nothing to predict")
    rows = []
    for measure in MEASURES:
        tuned = {name: trial.tuned(name, measure) for name in predictions}
        rows += quality_rows(trial, measure, tuned, options.alpha)
    fate = "ranked last" if options.undefined == "lowest" else "left out"
    for name, one in tuned.items():
        values = predictions[name].for_queries(list(truth))[one.favourite]
        if undefined := np.isnan(values).sum():
            note(f"{name} is undefined or missing for {undefined} queries, which are {fate}")
    return rows


def _rendered(rows: list[dict[str, Any]], metric: str, options: Namespace) -> str:
    import pandas as pd

    from pdqpp.reporting import markup
    from pdqpp.reporting.outline import Outline
    from pdqpp.reporting.tables.quality import quality_table

    frame = pd.DataFrame(rows).assign(collection="", retriever="")
    first = frame[frame["measure"] == "kendall"].sort_values(
        "value", ascending=False, kind="stable"
    )
    outline = Outline(
        collections=[""],
        retrievers=[""],
        labels={one.name: one.label for one in built_in().values() if one.label},
        tables={},
        metric=metric,
        measures=list(MEASURES),
        protocol=Protocol(),
        alpha=options.alpha,
    )
    subject = f"Quality of predicting {metric} on {rows[0]['queries']} queries"
    table = quality_table(frame, subject, outline, [""], first["predictor"].tolist())
    render = {"table": markup.plain, "markdown": markup.markdown, "latex": markup.latex}
    return render[options.format](table)
