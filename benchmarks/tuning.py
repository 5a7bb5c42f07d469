"""30 × 2-fold tuning on all three measures, against a loop that calls SciPy."""

from functools import partial

import literal
import numpy as np

from benchmarks.timing import measure, show
from pdqpp.evaluation.comparison import run_trial
from pdqpp.evaluation.tuning import Protocol
from pdqpp.formats.predictions import Predictions

MEASURES = list(literal.MEASURES)


def tuned(rows, truth):
    ids = list(map(str, range(len(truth))))
    predictions = {"p": Predictions(list(map(str, range(len(rows)))), ids, rows)}
    trial = run_trial(predictions, dict(zip(ids, truth, strict=True)), MEASURES, Protocol())
    return [trial.tuned("p", name).value for name in MEASURES]


rng = np.random.default_rng(0)
for queries, settings in ((43, 49), (43, 800), (249, 800), (7000, 20)):
    truth = rng.random(queries)
    rows = truth + rng.normal(size=(settings, queries))
    ours = measure(partial(tuned, rows, truth))
    peer = measure(lambda r=rows, t=truth: [literal.tuned(name, r, t) for name in MEASURES])
    show(f"{queries} queries, {settings} settings", ours, peer)
