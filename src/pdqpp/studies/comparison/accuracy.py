"""Top-k accuracy, as in Jobert's comparison of retrievers."""

from collections.abc import Iterator
from typing import Any

from scipy import stats

from pdqpp.evaluation.effectiveness import effectiveness, parse_metric
from pdqpp.formats.qrels import Qrels
from pdqpp.formats.runs import Run

CUTOFFS = (1, 5, 10)


def accuracies(
    run: Run, qrels: Qrels, relevant_from: int, alpha: float
) -> Iterator[dict[str, Any]]:
    """The share of queries with any relevant document in the top k, and with all (`strict`)."""
    for k in CUTOFFS:
        recall = effectiveness(run, qrels, parse_metric(f"R@{k}", relevant_from), list(qrels))
        right = {
            f"top-{k}": sum(value > 0 for value in recall.values()),
            f"strict-{k}": sum(value == 1 for value in recall.values()),
        }
        for measure, count in right.items():
            low, high = stats.binomtest(count, len(qrels)).proportion_ci(1 - alpha, "wilson")
            value = count / len(qrels)
            yield {"measure": measure, "value": value, "low": low, "high": high, "n": len(qrels)}
