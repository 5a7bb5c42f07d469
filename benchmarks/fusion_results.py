"""Print the tables of docs/fusion.md from studies that ran SD, PDQPP, Fusion and Fusion-CE.

python -m benchmarks.fusion_results results/NAME/work/*/*/
"""

import sys
from pathlib import Path

import numpy as np
from tabulate import tabulate

from pdqpp.calibration.calibrator import Calibrator, Recipe
from pdqpp.calibration.system import Search
from pdqpp.evaluation.comparison import run_trial
from pdqpp.evaluation.measures import kendall
from pdqpp.evaluation.outcome import Effectiveness
from pdqpp.evaluation.significance import margin
from pdqpp.evaluation.tuning import Protocol, complete
from pdqpp.formats.predictions import Predictions
from pdqpp.predictors.declaration import settings_of
from pdqpp.predictors.fusion import SCALES
from pdqpp.predictors.registry import find

FITTED = ("Fusion", "Fusion-CE")


def interval(folds, queries, sign=""):
    return f"{np.nanmean(folds):{sign}.3f} ± {margin(folds, queries, 0.05):.2f}"


def without_labels(name, signals):
    rows = dict(zip(find(name).grid()["signal"], signals, strict=True))
    standard = np.array([(rows[n] - at) / by for n, (at, by) in SCALES.items() if n in rows])
    mean = np.where(np.isnan(standard).all(axis=0), np.nan, np.nan_to_num(standard).mean(axis=0))
    return complete(mean[None], Protocol())


def coverage(name, signals, truth, folds):
    """Calibrate on one half, and see how many of the other the 90% intervals hold."""
    recipe = Recipe.of(name, "paper", 0, {}, labelled=True)
    searches = np.array([Search(column, 0, None, None) for column in signals.T])
    covered, widths = [], []
    for fold in folds:
        fitted = Calibrator.of(recipe, "", searches[~fold], truth[~fold], "", 0.9)
        low, high = np.array([(e.low, e.high) for e in fitted.estimates("", searches[fold])]).T
        covered.append(np.mean((low <= truth[fold]) & (truth[fold] <= high)))
        widths.append(np.nanmean(high - low))
    return {f"{name} covers": f"{np.mean(covered):.1%}", f"{name} width": f"{np.mean(widths):.2f}"}


tuned, unlabelled, covering = [], [], []
for cell in map(Path, sys.argv[1:]):
    truth = Effectiveness.load(cell / "effectiveness.json").values
    given = {
        name: Predictions.load(file).select(settings_of(find(name).grid()))
        for name in ("SD", "PDQPP", *FITTED)
        if (file := cell / "predictions" / f"{name}.npz").exists()
    }
    trial = run_trial(given, truth, ["kendall"], Protocol())
    folds = {name: trial.tuned(name, "kendall").folds for name in given}
    names = {"Collection": cell.parent.name, "Retriever": cell.name}
    tuned.append(names | {name: interval(one, len(truth)) for name, one in folds.items()})
    unlabelled.append(dict(names))
    covering.append(names | {"Queries": len(truth)})
    for name in filter(given.__contains__, FITTED):
        signals = given[name].for_queries(list(truth))
        tuned[-1][f"{name} − PDQPP"] = interval(folds[name] - folds["PDQPP"], len(truth), "+")
        unlabelled[-1][name] = f"{kendall(without_labels(name, signals), trial.truth)[0]:.3f}"
        covering[-1] |= coverage(name, signals, trial.truth, trial.folds)
for rows in (tuned, unlabelled, covering):
    print(tabulate(rows, "keys", "github", missingval="not run", disable_numparse=True), "\n")
