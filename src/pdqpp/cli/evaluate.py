"""`pdqpp evaluate`"""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.cli.inputs import Inputs, note, open_run
from pdqpp.errors import InputError
from pdqpp.evaluation.effectiveness import effectiveness, judged_queries, parse_metric
from pdqpp.evaluation.measures import MEASURES
from pdqpp.evaluation.tuning import Protocol
from pdqpp.formats.predictions import Predictions, read_predictions
from pdqpp.formats.qrels import read_qrels
from pdqpp.formats.tidy import dump_csv
from pdqpp.predictors.registry import built_in, find

_COLUMNS = ["predictor", "measure", "value", "top_group", "low", "high", "queries", "setting"]


def main(options: Namespace) -> None:
    if not 0 < options.alpha < 1:
        raise InputError(f"--alpha must lie between 0 and 1, not {options.alpha}")
    metric = parse_metric(options.metric, options.relevant_from)
    label = str(parse_metric(options.metric))
    qrels, own = read_qrels(options.qrels), _read_own(options.predictions)
    run = open_run(options)
    truth = effectiveness(run, qrels, metric, judged_queries(run, qrels))
    note(
        f"mean {label} is {np.mean(list(truth.values())):.4f} over {len(truth)} judged queries "
        f"({len(qrels.keys() - run.keys())} without results, scored 0; "
        f"{len(run.keys() - qrels.keys())} unjudged, dropped)"
    )
    if all(qrels[q].keys().isdisjoint(run[q].doc_ids) for q in truth if q in run):
        note("no retrieved document is judged: do the run and the qrels use the same ids?")
    if options.per_query:
        each = ({"query_id": q, "metric": label, "value": value} for q, value in truth.items())
        dump_csv(sys.stdout, ["query_id", "metric", "value"], each)
        return

    for name, given in own.items():
        if truth.keys().isdisjoint(given.query_ids):
            raise InputError(
                f"{name} predicts no judged query: its ids look like {given.query_ids[0]!r}"
            )
    predictions = _predict(Inputs(options, run, list(truth)), options, own) | own
    rows = _compare(predictions, truth, options)
    if options.format == "csv":
        dump_csv(sys.stdout, _COLUMNS, rows)
    else:
        print(_rendered(rows, label, options), end="")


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
    from pdqpp.reporting.quality import quality_table

    frame = pd.DataFrame(rows).assign(collection="", retriever="")
    first = frame[frame["measure"] == "kendall"].sort_values(
        "value", ascending=False, kind="stable"
    )
    outline = {
        "collections": [""],
        "measures": list(MEASURES),
        "labels": {one.name: one.label for one in built_in().values() if one.label},
        "repetitions": Protocol.repetitions,
        "alpha": options.alpha,
        "split_level": False,
    }
    subject = f"Quality of predicting {metric} on {rows[0]['queries']} queries"
    table = quality_table(frame, subject, outline, [""], first["predictor"].tolist())
    render = {"table": markup.plain, "markdown": markup.markdown, "latex": markup.latex}
    return render[options.format](table)
