"""The three definitions for each run, and what each predictor notices."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from pdqpp.evaluation.outcome import Untuned
from pdqpp.evaluation.tuning import Protocol, complete
from pdqpp.formats.tidy import Tidy
from pdqpp.studies.robustness import definitions
from pdqpp.studies.robustness.plan import Setup

Runs = Mapping[tuple[str, str], Untuned]  # by collection and retriever
# The verdict, the queries that were hurt, and each predictor's setting and signal.
Finding = tuple[dict[str, Any], np.ndarray, dict[str, tuple[str, np.ndarray]]]
_COLUMNS = (
    "collection retriever definition other predictor setting measure metric value low high "
    "delta robust settled before after queries hurt p"
)


def robustness_table(setup: Setup, before: Runs, after: Runs) -> Tidy:
    rows = []
    for (collection, retriever), run in before.items():
        home = before[setup.reference, retriever] if collection != setup.reference else None
        later = after.get((collection, retriever))
        for definition, (verdict, hurt, signals) in _findings(setup, run, home, later):
            names = {"collection": collection, "retriever": retriever}
            names |= {"definition": definition, "metric": setup.metric}
            names |= {"other": setup.reference} if definition == "shift" else {}
            rows.append(names | verdict | {"queries": len(hurt), "hurt": int(hurt.sum())})
            for predictor, (setting, signal) in signals.items():
                own = {"predictor": predictor, "setting": setting, "measure": "auc"}
                rows.append(names | own | definitions.detection(signal, hurt, setup.alpha))
    return Tidy(_COLUMNS, rows)


def _findings(
    setup: Setup, run: Untuned, home: Untuned | None, later: Untuned | None
) -> Iterator[tuple[str, Finding]]:
    """`home` is the run on the reference collection, and `later` that with added documents."""
    delta, alpha, values = setup.delta, setup.alpha, np.array(list(run.truth.values()))

    def signals(*parts: Untuned) -> dict[str, Any]:
        """Each predictor's values on all parts, end to end, with undefined ones filled in."""
        joined = {}
        for name, first in parts[0].predictions.items():
            if all(name in part.predictions for part in parts):
                row = np.hstack([p.predictions[name].for_queries(list(p.truth)) for p in parts])
                joined[name] = (
                    first.settings[0],
                    complete(row, Protocol(undefined=setup.undefined))[0],
                )
        return joined

    verdict = definitions.variance(values, delta.variance, alpha, setup.seed)
    verdict |= {"measure": "variance"}
    yield "variance", (verdict, definitions.worst_quarter(values), signals(run))

    if home:
        usual = np.array(list(home.truth.values()))
        verdict = definitions.shift(usual, values, delta.shift, alpha) | _means(usual, values)
        # Both collections take part, so that merely telling them apart earns little.
        hurt = definitions.fell_below(np.append(usual, values), usual.mean(), delta.shift)
        yield "shift", (verdict, hurt, signals(home, run))

    if later:
        after = np.array([later.truth[query_id] for query_id in run.truth])
        verdict = definitions.change(values, after, delta.added, alpha) | _means(values, after)
        changes = {
            name: (setting, both[len(values) :] - both[: len(values)])
            for name, (setting, both) in signals(run, Untuned(run.truth, later.predictions)).items()
        }
        yield "added", (verdict, definitions.fell_below(after, values, delta.added), changes)


def _means(before: np.ndarray, after: np.ndarray) -> dict[str, Any]:
    return {"measure": "difference", "before": before.mean(), "after": after.mean()}
