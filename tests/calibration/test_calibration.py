"""Intervals that cover, files that come back the same, and refusing another system's results."""

import csv
import io
import json
import math
from pathlib import Path

import numpy as np
import pytest
from support import write

from pdqpp import Calibrator, InputError, predict
from pdqpp.calibration.curve import Curve
from pdqpp.cli.main import main


def searches(count, seed=0):
    """The wider the scores spread, the better the query went."""
    rng = np.random.default_rng(seed)
    spreads = rng.uniform(0.5, 2, count)
    truth = np.clip(spreads / 2 - 0.15 + rng.normal(0, 0.2, count), 0, 1)
    return [{"scores": 10 + spread * np.linspace(1, 0, 20)} for spread in spreads], truth


@pytest.fixture(scope="module")
def calibrator():
    return Calibrator.fit("SD", *searches(300), retriever="mine", k=10)


@pytest.mark.parametrize(("count", "coverage"), [(40, 0.9), (300, 0.9), (300, 0.6)])
def test_intervals_cover_new_queries(count, coverage):
    rng, covered = np.random.default_rng(0), []
    for _ in range(30):
        x = rng.normal(size=count + 300)
        y = np.clip(0.6 + 0.25 * x + rng.normal(0, 0.25, len(x)), 0, 1)  # a fifth are exactly 1
        curve = Curve.fit(lambda _, known=x[:count]: known, y[:count], coverage, 0)
        _, low, high = np.array([curve(value) for value in x[count:]]).T
        covered.append(np.mean((low <= y[count:]) & (y[count:] <= high)))
    assert np.mean(covered) == pytest.approx(coverage, abs=0.03)


def test_expected_effectiveness_follows_the_truth(calibrator):
    for spread in (0.8, 1.25, 1.7):
        scores = 10 + spread * np.linspace(1, 0, 20)
        estimate = calibrator.estimate(retriever="mine", scores=scores)
        assert estimate.prediction == predict("SD", scores=scores, k=10)
        assert estimate.expected == pytest.approx(spread / 2 - 0.15, abs=0.06)
        assert 0 <= estimate.low < estimate.expected < estimate.high <= 1


def test_without_labels_there_is_only_a_percentile():
    log = [{"scores": [top, 0]} for top in range(1, 21)]
    unlabelled = Calibrator.fit("top-score", log, retriever="mine")
    found = [unlabelled.estimate(retriever="mine", scores=[top, 0]) for top in (0.5, 5, 5.5, 30)]
    assert [one.percentile for one in found] == [0, 22.5, 25, 100]
    assert {(one.expected, one.low, one.high) for one in found} == {(None, None, None)}


def test_an_undefined_prediction_gets_no_interval(calibrator):
    assert all(map(math.isnan, vars(calibrator.estimate(retriever="mine", scores=[])).values()))


def test_fusion_is_refitted_and_survives_its_file(tmp_path):
    rng = np.random.default_rng(0)
    log = [
        {
            "query": rng.normal(1, 1, 8),
            "docs": rng.normal(1, 1, (20, 8)),
            "bm25": rng.gamma(2, 1, 20),
            "text": "a query",
        }
        for _ in range(200)
    ]
    wanted = [predict("Fusion", **one, signal="spread-10") for one in log]
    fitted = Calibrator.fit("Fusion", log, 1 / (1 + np.exp(np.negative(wanted))), retriever="mine")
    fitted.save(tmp_path / "c.json")
    loaded = Calibrator.load(tmp_path / "c.json")
    assert loaded == fitted
    assert json.loads((tmp_path / "c.json").read_text())["format_version"] == 1
    found = [loaded.estimate(retriever="mine", **one).prediction for one in log]
    unfitted = [predict("Fusion", **one) for one in log]
    assert np.corrcoef(found, wanted)[0, 1] > 0.9 > np.corrcoef(unfitted, wanted)[0, 1]
    narrow = log[0] | {"query": log[0]["query"][:7], "docs": log[0]["docs"][:, :7]}
    with pytest.raises(InputError, match="8 dimensions, not 7"):
        loaded.estimate(retriever="mine", **narrow)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"retriever": "other"}, "for the retriever 'mine', not 'other'"),
        ({"scores": np.linspace(11, 10, 10)}, "20 results a query, not 10"),
        ({"scores": np.linspace(11, 10, 30)}, "20 results a query, not 30"),
        ({"scores": np.linspace(0.7, 0.5, 20)}, "really from 'mine'"),
        ({"k": 5}, "unknown argument 'k'"),
    ],
)
def test_another_system_is_refused(calibrator, change, message):
    with pytest.raises(InputError, match=message):
        calibrator.estimate(**{"retriever": "mine", **searches(1)[0][0]} | change)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("labelled", [0.4171044263056898, 100, 6 / 11, 0, 1]),
        ("unlabelled", [0.8500943064945073, 250 / 3, None, None, None]),
    ],
)
def test_calibrators_of_format_1_give_what_they_gave(name, expected):
    """Release 0.1.0 wrote these files from random searches, and gave these estimates."""
    rng = np.random.default_rng(99)
    search = {"query": rng.normal(size=8), "docs": rng.normal(size=(20, 8)), "text": "two words"}
    stored = Calibrator.load(Path(__file__).with_name("stored") / f"{name}.json")
    estimate = stored.estimate(retriever="mine", bm25=rng.gamma(2, size=20), **search)
    assert list(vars(estimate).values()) == pytest.approx(expected)


def test_a_few_short_lists_do_not_let_a_shallower_run_in():
    log, truth = searches(100)
    log[0] = {"scores": log[0]["scores"][:5]}
    fitted = Calibrator.fit("SD", log, truth, retriever="mine")
    assert math.isfinite(fitted.estimate(retriever="mine", **log[0]).expected)
    shallow = [fitted.recipe.search({"scores": one["scores"][:10]}) for one in log]
    with pytest.raises(InputError, match="20 results a query, not 10"):
        fitted.estimates("mine", shallow)


@pytest.mark.parametrize(
    ("count", "change", "message"),
    [
        (5, {}, "needs 10 queries"),
        (20, {"coverage": 0.99}, "need 99 labelled queries"),
        (20, {"coverage": 90}, "between 0 and 1"),
        (20, {"effectiveness": [0.5] * 19}, "20 searches, but 19"),
        (20, {"effectiveness": [0.5] * 20}, "same effectiveness"),
        (20, {"effectiveness": [math.nan] * 20}, "between 0 and 1"),
        (20, {"predictor": "os:getcwd"}, "only built-in"),
    ],
)
def test_bad_training_input_is_named(count, change, message):
    log, truth = searches(count)
    given = {"predictor": "SD", "searches": log, "effectiveness": truth, "retriever": "mine"}
    with pytest.raises(InputError, match=message):
        Calibrator.fit(**given | change)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "as a calibrator"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "is 2, not 1"),
        (lambda text: text.replace('"radius": ', '"radius": -'), "out of order"),
        (lambda text: text.replace('"SD"', '"os:getcwd"'), "os:getcwd"),
        (lambda _: "{}", "lacks 'format_version'"),
    ],
)
def test_a_damaged_file_is_refused(calibrator, tmp_path, damage, message):
    calibrator.save(path := tmp_path / "c.json")
    with pytest.raises(InputError, match=message):
        Calibrator.load(write(path, damage(path.read_text())))


def test_the_command_agrees_with_python(tmp_path, capsys):
    log, _ = searches(30)
    lines = [
        f"q{q} Q0 d{rank} {rank + 1} {score!r} mine\n"
        for q, one in enumerate(log)
        for rank, score in enumerate(one["scores"].tolist())
    ]
    run, out = write(tmp_path / "run", "".join(lines)), tmp_path / "c.json"
    qrels = write(tmp_path / "qrels", "".join(f"q{q} 0 d{q % 5} 1\n" for q in range(30)))
    truth = [1 / math.log2(2 + q % 5) for q in range(30)]
    fit = f"calibrate --run {run} --predictor NQC --set k=10 --retriever mine --out {out}".split()
    apply = f"estimate --run {run} --calibrator {out} --retriever".split()
    for labels, effectiveness in ((["--qrels", str(qrels)], truth), ([], None)):
        assert main([*fit, *labels]) == main([*apply, "mine"]) == 0
        row = next(csv.DictReader(io.StringIO(capsys.readouterr().out)))
        own = Calibrator.fit("NQC", log, effectiveness, retriever="mine", k=10)
        expected = vars(own.estimate(retriever="mine", **log[0]))
        assert row.pop("query_id") == "q0"
        assert {name: float(value) for name, value in row.items()} == pytest.approx(
            {name: value for name, value in expected.items() if value is not None}
        )
    assert main([*apply, "other"]) == 1
    assert "not 'other'" in capsys.readouterr().err
