"""Abstaining, routing and transfer: right on cases worked by hand, and blind to test labels."""

import numpy as np
import pytest
from support import read_rows

from pdqpp.collections.topics import Topics
from pdqpp.errors import InputError
from pdqpp.evaluation.decisions import abstention, routing
from pdqpp.evaluation.fitting import fold_predictions
from pdqpp.evaluation.tuning import Protocol, split
from pdqpp.formats.predictions import Predictions
from pdqpp.jobs.decisions import decide
from pdqpp.plan.config import default_config
from pdqpp.plan.decisions import plan_decisions
from pdqpp.storage import write_json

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


def cell(folder, collection, retriever, truth, texts):
    """Its setting k=1 predicts TRUTH, and k=2 the opposite. Ids are listed in another order."""
    folder = folder / collection / retriever
    Predictions(["k=1", "k=2"], IDS, np.array([TRUTH, -TRUTH])).save(folder / "x.npz")
    Topics(dict(zip(IDS, texts, strict=True)), {}).save(folder / "topics.json")
    labels = sorted(zip(IDS, truth.tolist(), strict=True), reverse=retriever == "dear")
    write_json(folder / "effectiveness.json", {"nDCG@10": dict(labels)})
    write_json(folder / "tuned.json", {"settings": {"x": ["k=1", "k=2"]}})
    files = {name: str(folder / f"{name}.json") for name in ("topics", "effectiveness", "tuned")}
    names = {"collection": collection, "retriever": retriever}
    return names | files | {"predictions": [str(folder / "x.npz")]}


def test_the_job_joins_on_ids_and_never_tunes_on_a_tested_query(tmp_path):
    others = [f"other {q}" for q in IDS]
    cells = [
        cell(tmp_path, "a", "cheap", TRUTH, IDS),
        cell(tmp_path, "a", "dear", 1 - TRUTH, IDS),
        cell(tmp_path, "b", "cheap", 1 - TRUTH, others),
        cell(tmp_path, "twin", "cheap", TRUTH, IDS),
    ]
    plan = {"predictors": ["x"], "cheap": "cheap", "dear": "dear"}
    outline = {"decisions": plan, "measures": ["kendall"], "alpha": 0.05, "repetitions": 2}
    write_json(tmp_path / "study.json", {"cells": cells, "outline": outline})
    decide(tmp_path / "study.json", 0, *(tmp_path / name for name in ("risk", "route", "moved")))
    moved = {(r["tuned_on"], r["collection"]): r["value"] for r in read_rows(tmp_path / "moved")}
    assert moved == dict.fromkeys([("a", "b"), ("b", "a"), ("b", "twin"), ("twin", "b")], "-1.0")
    half = at(read_rows(tmp_path / "route"), "0.5")
    assert float(half["x"]["gain"]) == pytest.approx(0.25, abs=0.01)


def test_the_plan():
    config = default_config()
    assert plan_decisions(config, ["NQC", "SD", "Fusion"])["predictors"] == ["Fusion", "SD"]
    assert plan_decisions(config, ["NQC"])["predictors"] == ["NQC"]
    config["decisions"]["dear"] = "tasb"
    with pytest.raises(InputError, match="Did you mean 'tas-b'"):
        plan_decisions(config, ["SD"])
