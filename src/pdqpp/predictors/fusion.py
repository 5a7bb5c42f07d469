"""Predictors that weigh several signals.

Their tuning grid lists the signals, which evaluation and calibration weigh from labelled queries.
Their default needs no labels: it is the mean of the signals' standard scores.
"""

import numpy as np

from pdqpp.predictors.declaration import Parameter, declare
from pdqpp.predictors.signals import Signals, plain_signals, reranker_signals

Array = np.ndarray

# Each signal's mean and deviation on the demo's queries, from benchmarks/fusion_scales.py.
# Calibrators store percentiles of the default, so a change here needs a new format version.
SCALES = {
    "spread-10": (-1.1, 0.483),
    "spread-100": (-0.93, 0.282),
    "pdqpp": (-0.241, 0.334),
    "bm25-first": (1.29, 0.515),
    "bm25-gain": (1.45, 0.585),
    "bm25-ndcg": (0.78, 0.26),
    "bm25-standard-ndcg": (0.801, 0.218),
    "cluster-ndcg": (0.731, 0.173),
    "consensus": (0.36, 0.159),
    "reranker-dcg": (0.447, 0.123),
    "reranker-gain": (4.02, 2.35),
    "reranker-consensus": (0.621, 0.197),
}
_PLAIN = [name for name in SCALES if not name.startswith("reranker-")]
_MEAN = "mean"


def _one_of(names: list[str]) -> Parameter:
    return Parameter(_MEAN, names, positive=False, choices=(_MEAN, *names))


@declare("Fusion", "", signal=_one_of(_PLAIN))
def fusion(
    scores: Array, query: Array, docs: Array, text: str, bm25: Array, signal: Array
) -> Array:
    """Weighs the spread of the scores, PDQPP, and how far BM25 and the results' likeness agree."""
    return _selected(plain_signals(scores, query, docs, text, bm25), signal)


@declare("Fusion-CE", "", signal=_one_of(list(SCALES)))
def fusion_ce(
    scores: Array, query: Array, docs: Array, text: str, bm25: Array, reranked: Array, signal: Array
) -> Array:
    """Fusion, and how far a cross-encoder agrees after reading 20 results."""
    signals = plain_signals(scores, query, docs, text, bm25)
    return _selected(signals and signals | reranker_signals(scores, bm25, reranked), signal)


def _selected(signals: Signals, wanted: Array) -> Array:
    if not signals:
        return np.array(np.nan)
    standard = np.array([(value - SCALES[n][0]) / SCALES[n][1] for n, value in signals.items()])
    mean = standard[np.isfinite(standard)].sum() / len(standard)  # undefined counts as average
    return np.array([mean if name == _MEAN else signals[name] for name in wanted])
