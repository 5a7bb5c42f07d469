"""robustness.csv: the three definitions for each cell, and what each predictor notices."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.evaluation.tuning import Protocol, complete
from pdqpp.formats.tidy import write_csv
from pdqpp.jobs.outcomes import read_predicted, read_truth
from pdqpp.studies import robustness

Plan = dict[str, Any]
# The verdict, the queries that were hurt, and each predictor's setting and signal.
Finding = tuple[dict[str, Any], np.ndarray, dict[str, tuple[str, np.ndarray]]]
_COLUMNS = (
    "collection retriever definition other predictor setting measure metric value low high "
    "delta robust settled before after queries hurt p"
)


def gather(plan: Plan, out: list[Path]) -> None:
    rows = []
    for cell in plan["cells"]:
        for definition, (verdict, hurt, signals) in _findings(cell, plan):
            names = {key: cell[key] for key in ("collection", "retriever")}
            names |= {"definition": definition, "metric": plan["metric"]}
            names |= {"other": plan["reference"]} if definition == "shift" else {}
            rows.append(names | verdict | {"queries": len(hurt), "hurt": int(hurt.sum())})
            for predictor, (setting, signal) in signals.items():
                own = {"predictor": predictor, "setting": setting, "measure": "auc"}
                rows.append(names | own | robustness.detection(signal, hurt, plan["alpha"]))
    write_csv(out[0], _COLUMNS.split(), rows)


def _findings(cell: Plan, plan: Plan) -> Iterator[tuple[str, Finding]]:
    delta, alpha = plan["delta"], plan["alpha"]
    truth = read_truth(cell["files"]["effectiveness"])
    values = np.array(list(truth.values()))

    def signals(*parts: tuple[dict[str, str], dict[str, float]]) -> dict[str, Any]:
        """Each predictor's values on all parts, end to end, with undefined ones filled in."""
        joined = {}
        for name in (name for name in parts[0][0] if all(name in files for files, _ in parts)):
            read = [read_predicted(files[name], queries) for files, queries in parts]
            row = np.concatenate([predicted for _, predicted in read])[None]
            joined[name] = read[0][0], complete(row, Protocol(undefined=plan["undefined"]))[0]
        return joined

    own = cell["predictions"], truth
    verdict = robustness.variance(values, delta["variance"], alpha, plan["seed"])
    verdict |= {"measure": "variance"}
    yield "variance", (verdict, robustness.worst_quarter(values), signals(own))

    if cell["collection"] != plan["reference"]:
        pair = plan["reference"], cell["retriever"]
        home = next(c for c in plan["cells"] if (c["collection"], c["retriever"]) == pair)
        home_truth = read_truth(home["files"]["effectiveness"])
        usual = np.array(list(home_truth.values()))
        verdict = robustness.shift(usual, values, delta["shift"], alpha) | _means(usual, values)
        # Both collections take part, so that merely telling them apart earns little.
        hurt = robustness.fell_below(np.append(usual, values), usual.mean(), delta["shift"])
        yield "shift", (verdict, hurt, signals((home["predictions"], home_truth), own))

    if "after" in cell["files"]:
        later = read_truth(cell["files"]["after"])
        after = np.array([later[query_id] for query_id in truth])
        verdict = robustness.change(values, after, delta["added"], alpha) | _means(values, after)
        changes = {
            name: (setting, both[len(values) :] - both[: len(values)])
            for name, (setting, both) in signals(own, (cell["later"], truth)).items()
        }
        yield "added", (verdict, robustness.fell_below(after, values, delta["added"]), changes)


def _means(before: np.ndarray, after: np.ndarray) -> dict[str, Any]:
    return {"measure": "difference", "before": before.mean(), "after": after.mean()}
