"""Abstaining, routing and transfer: right on cases worked by hand, and blind to test labels."""

import numpy as np
import pytest

from pdqpp.evaluation.decisions import abstention, routing
from pdqpp.evaluation.fitting import fold_predictions
from pdqpp.evaluation.outcome import Effectiveness, Outcome, Tuning
from pdqpp.evaluation.tuning import Protocol, split
from pdqpp.evaluation.weighing import weigh
from pdqpp.formats.predictions import Predictions

IDS = [f"q{at}" for at in range(200)]
FOLDS = split(len(IDS), Protocol(5))
TRUTH = np.linspace(0, 1, len(IDS))


def at(rows, target):
    return {row["predictor"]: row for row in rows if row["target"] == target}


def rows_of(values):
    return np.tile(values, (len(FOLDS), 1))


def test_abstaining():
    predicted = {"perfect": rows_of(TRUTH), "reversed": rows_of(-TRUTH)}
    rows = list(abstention(predicted, TRUTH, FOLDS, 0.05))
    half = {name: row["risk"] for name, row in at(rows, 0.5).items()}
    expected = {"perfect": 0.25, "oracle": 0.25, "random": 0.5, "reversed": 0.75}
    assert half == pytest.approx(expected, abs=0.01)
    assert [row["risk"] for row in at(rows, 1).values()] == pytest.approx([0.5] * 4)
    assert at(rows, 0.2)["perfect"]["coverage"] == pytest.approx(0.2, abs=0.02)


def test_routing():
    gains = TRUTH - 0.4
    rows = list(routing({"perfect": rows_of(-gains)}, gains, FOLDS, 0.05))
    best = {name: row["gain"] for name, row in at(rows, 0.6).items()}
    assert best == pytest.approx({"perfect": 0.18, "oracle": 0.18, "random": 0.06}, abs=0.003)
    assert {(row["cost"], row["gain"]) for row in at(rows, 0).values()} == {(0, 0)}
    assert [row["gain"] for row in at(rows, 1).values()] == pytest.approx([0.1] * 3)


def test_thresholds_come_from_the_other_half():
    # Each fold lies wholly above its other half, so it passes any threshold that was set there.
    rows = abstention({"x": TRUTH + 2 * FOLDS}, TRUTH, FOLDS, 0.05)
    assert at(rows, 0.1)["x"]["coverage"] == 1


def test_choosing_among_many_useless_settings_gains_nothing():
    rng, risks = np.random.default_rng(0), []
    for _ in range(8):
        noise = Predictions([f"k={k}" for k in range(100)], IDS, rng.random((100, len(IDS))))
        rows = fold_predictions(noise, dict(zip(IDS, TRUTH, strict=True)), FOLDS, "pearson")
        risks.append(at(abstention({"x": rows}, TRUTH, FOLDS, 0.05), 0.5)["x"]["risk"])
    assert np.mean(risks) == pytest.approx(0.5, abs=0.015)


def outcome(folder, collection, retriever, truth, texts):
    """Its setting k=1 predicts TRUTH, and k=2 the opposite. Ids are listed in another order."""
    path = folder / collection / f"{retriever}.npz"
    Predictions(["k=1", "k=2"], IDS, np.array([TRUTH, -TRUTH])).save(path)
    labels = sorted(zip(IDS, truth.tolist(), strict=True), reverse=retriever == "dear")
    tuning = Tuning({"x": ["k=1", "k=2"]}, [], [], [], {}, {}, np.empty(0))
    queries, effectiveness = dict(zip(IDS, texts, strict=True)), Effectiveness(dict(labels), {}, {})
    return Outcome(collection, retriever, queries, {}, effectiveness, tuning, {"x": path})


def test_weighing_joins_on_ids_and_never_tunes_on_a_tested_query(tmp_path):
    others = [f"other {q}" for q in IDS]
    outcomes = [
        outcome(tmp_path, "a", "cheap", TRUTH, IDS),
        outcome(tmp_path, "a", "dear", 1 - TRUTH, IDS),
        outcome(tmp_path, "b", "cheap", 1 - TRUTH, others),
        outcome(tmp_path, "twin", "cheap", TRUTH, IDS),
    ]
    _, routes, transfers = weigh(
        outcomes, ["x"], ("cheap", "dear"), "kendall", Protocol(2, 0), 0.05
    )
    moved = {(r["tuned_on"], r["collection"]): r["value"] for r in transfers.rows}
    assert moved == dict.fromkeys([("a", "b"), ("b", "a"), ("b", "twin"), ("twin", "b")], -1.0)
    assert at(routes.rows, 0.5)["x"]["gain"] == pytest.approx(0.25, abs=0.01)
