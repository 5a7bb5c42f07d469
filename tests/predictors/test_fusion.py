"""Fusion's signals, and that its weights never see the labels they are tested on."""

import math

import bm25s
import numpy as np
import pytest

import pdqpp
from pdqpp.evaluation.blend import Blend
from pdqpp.evaluation.comparison import quality_rows, run_trial
from pdqpp.evaluation.fitting import held_out
from pdqpp.evaluation.measures import kendall
from pdqpp.evaluation.tuning import Protocol, split
from pdqpp.formats.predictions import Predictions
from pdqpp.predictors.declaration import settings_of
from pdqpp.predictors.fusion import SCALES
from pdqpp.predictors.given import evidence_from
from pdqpp.predictors.opinions import bm25_scores, shortlist
from pdqpp.predictors.registry import find
from pdqpp.predictors.scoring import score_query
from pdqpp.text.retrieved import RetrievedTerms

RESULTS = 40


def search(seed):
    """One query with one relevant result, which three noisy judges look for. And its nDCG."""
    rng = np.random.default_rng(seed)
    query, docs = rng.normal(1, 1, 16), rng.normal(1, 1, (RESULTS, 16))
    docs[0] += rng.uniform(0, 0.8) * query
    order = np.argsort(-docs @ query)
    relevant = order == 0
    logits = 6 * relevant + rng.normal(0, 2, RESULTS)
    arguments = {
        "query": query,
        "docs": docs[order],
        "text": "the two words",
        "doc_texts": [str(at) for at in range(RESULTS)],
        "bm25": 3 * relevant + rng.gamma(2, 1, RESULTS),
        "reranker": lambda pairs: [logits[int(text)] for _, text in pairs],
    }
    return arguments, 1 / math.log2(2 + relevant.argmax())


def signals_of(name, arguments):
    predictor = find(name)
    return score_query(predictor, predictor.grid(), *evidence_from(predictor, arguments, False))


@pytest.fixture(scope="module", params=["Fusion", "Fusion-CE"])
def signals(request):
    searches, truth = zip(*map(search, range(120)), strict=True)
    values = np.column_stack([signals_of(request.param, one) for one in searches])
    ids = [f"q{at}" for at in range(len(truth))]
    return Predictions(settings_of(find(request.param).grid()), ids, values), np.array(truth)


def tau(signals, truth):
    labels = dict(zip(signals.query_ids, truth, strict=True))
    return run_trial({"x": signals}, labels, ["kendall"], Protocol(3)).tuned("x", "kendall").value


def test_true_labels_score_well_and_shuffled_ones_about_zero(signals):
    values, truth = signals
    rng = np.random.default_rng(0)
    assert tau(values, truth) > 0.4
    # One shuffle's τ has a deviation of about 0.06, so the mean of 30 has one of 0.011.
    assert abs(np.mean([tau(values, rng.permutation(truth)) for _ in range(30)])) < 0.035


def test_many_signals_of_noise_score_about_zero():
    """Fitted on all labels, these would reach 0.4."""
    rng, ids = np.random.default_rng(0), [str(at) for at in range(60)]
    names = [f"signal={at}" for at in range(60)]
    taus = [tau(Predictions(names, ids, rng.random((60, 60))), rng.random(60)) for _ in range(30)]
    assert abs(np.mean(taus)) < 0.05


def test_a_prediction_ignores_the_labels_and_the_other_queries_of_its_fold(signals):
    values, truth = signals
    folds = split(len(truth), Protocol(1))
    own = np.flatnonzero(folds[0])
    changed = Predictions(values.settings, values.query_ids, values.values.copy())
    changed.values[:, own[1:]] *= 3
    before, after = (
        held_out(x, dict(zip(x.query_ids, y, strict=True)), folds).values[0]
        for x, y in ((values, truth), (changed, np.where(folds[0], 1 - truth, truth)))
    )
    assert after[own[0]] == pytest.approx(before[own[0]], abs=1e-12)
    assert not np.allclose(after[~folds[0]], before[~folds[0]])


def test_the_reported_value_is_that_of_the_held_out_rows_on_the_shared_splits(signals):
    values, truth = signals
    labels = dict(zip(values.query_ids, truth, strict=True))
    trial = run_trial({"x": values}, labels, ["kendall"], Protocol(4))
    rows = trial.fitted["x"].values
    each = [
        kendall(rows[[at // 2]][:, fold], truth[fold])[0]
        for at, fold in enumerate(split(len(truth), Protocol(4)))
    ]
    (row,) = quality_rows(trial, "kendall", {"x": trial.tuned("x", "kendall")}, 0.05)
    assert (row["value"], row["setting"]) == (pytest.approx(np.mean(each)), "fitted")


def test_weights_follow_the_labels_and_survive_gaps():
    rng = np.random.default_rng(0)
    truth = rng.random(2000)
    values = np.array([1000 * truth, -truth + rng.random(2000), np.full(2000, 0.1), truth * np.nan])
    values[:, 0] = np.nan
    blend = Blend.fit(values, truth)
    assert kendall(blend(values)[None, 1:], truth[1:]) > 0.97
    assert blend.weights[2:] == [0, 0]
    assert np.isnan(blend(values)).tolist() == [True] + [False] * 1999


def test_bm25_equals_bm25s():
    rng = np.random.default_rng(0)
    corpus = [rng.choice([f"w{n}" for n in range(30)], rng.integers(3, 30)) for _ in range(50)]
    texts, asked = [" ".join(doc) for doc in corpus], ["w1", "w2", "w2", "w7"]
    index = bm25s.BM25(k1=0.9, b=0.4, method="lucene")
    index.index([doc.tolist() for doc in corpus], show_progress=False)
    counted = RetrievedTerms.count([" ".join(asked)], texts[:9], pdqpp.TermStatistics.count(texts))
    ours = bm25_scores(counted.of(0, np.arange(9)))
    assert ours == pytest.approx(index.get_scores(asked)[:9], rel=1e-5)


def test_signals_against_their_formulas():
    arguments, _ = search(3)
    scores, bm25 = arguments["docs"] @ arguments["query"], arguments["bm25"]

    def dcg(gains):
        return sum(gain / math.log2(rank + 2) for rank, gain in enumerate(gains[:10]))

    logits = np.array(arguments["reranker"]([("", at) for at in shortlist(bm25)]))
    expected = {
        "spread-10": math.log(scores[:10].std()),
        "pdqpp": -math.log(-pdqpp.predict("PDQPP", **arguments)),
        "bm25-first": bm25[0] / 2,
        "bm25-ndcg": dcg(np.exp(bm25)) / dcg(sorted(np.exp(bm25), reverse=True)),
        "reranker-dcg": dcg(np.exp(logits / 4)) / np.exp(logits / 4).sum(),
    }
    found = {name: pdqpp.predict("Fusion-CE", **arguments, signal=name) for name in SCALES}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    standard = [(found[name] - mean) / deviation for name, (mean, deviation) in SCALES.items()]
    assert pdqpp.predict("Fusion-CE", **arguments) == pytest.approx(np.mean(standard))


def test_the_shortlist_is_the_top_ten_and_ten_challengers():
    bm25 = np.zeros(100)
    bm25[70] = 5
    assert shortlist(bm25).tolist() == [*range(10), 70, *range(10, 19)]
    assert shortlist(np.ones(3)).tolist() == [0, 1, 2]


def test_another_scale_of_scores_shifts_all_predictions_alike():
    shifts = [
        pdqpp.predict("Fusion", **one | {"query": 100 * one["query"]})
        - pdqpp.predict("Fusion", **one)
        for one, _ in map(search, range(5))
    ]
    assert np.ptp(shifts) < 1e-9


def test_each_way_of_giving_bm25_agrees():
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(["red", "green", "blue", "grey"], 5)) for _ in range(RESULTS)]
    statistics, full = pdqpp.TermStatistics.count(texts), search(0)[0]
    given = {"query": full["query"], "docs": full["docs"], "text": "red blue"}
    bm25 = bm25_scores(RetrievedTerms.count(["red blue"], texts, statistics).of(0, np.arange(40)))
    expected = pdqpp.predict("Fusion", **given, doc_texts=texts, statistics=statistics)
    listed = {"doc_ids": np.arange(RESULTS), "bm25": dict(enumerate(bm25))}
    order = rng.permutation(RESULTS)
    for way in ({"bm25": bm25}, listed, {"docs": given["docs"][order], "bm25": bm25[order]}):
        assert pdqpp.predict("Fusion", **given | way) == pytest.approx(expected)
    batch = {name: [value] * 2 for name, value in (given | listed).items()}
    assert pdqpp.predict("Fusion", **batch) == pytest.approx([expected] * 2)


@pytest.mark.parametrize("name", ["Fusion", "Fusion-CE"])
def test_short_lists_and_queries_that_match_nothing(name):
    arguments, _ = search(0)

    def cut(size):
        return arguments | {key: arguments[key][:size] for key in ("docs", "doc_texts", "bm25")}

    assert math.isnan(pdqpp.predict(name, **cut(0)))
    assert math.isnan(pdqpp.predict(name, **cut(1)))
    assert math.isfinite(pdqpp.predict(name, **cut(3)))
    unmatched = arguments | {"text": "the", "bm25": np.zeros(RESULTS)}
    assert math.isfinite(pdqpp.predict(name, **unmatched))
    assert math.isnan(pdqpp.predict(name, **unmatched, signal="bm25-ndcg"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"bm25": None}, "pass `bm25`, or `text`, `doc_texts` and `statistics`"),
        ({"bm25": [1.0, 2.0]}, "different numbers of results"),
        ({"bm25": {"a": 1.0}}, "needs `doc_ids`"),
        ({"bm25": {"0": 1.0}, "doc_ids": list(range(RESULTS))}, "`doc_ids` look like 0"),
        ({"reranker": None}, "pass `reranker`"),
        ({"reranker": lambda pairs: [1.0]}, "for each of 20 pairs"),
        ({"reranker": lambda pairs: np.linspace(0, 1, len(pairs))}, "look like probabilities"),
        ({"signal": "consensos"}, "Did you mean 'consensus'"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(pdqpp.InputError, match=message):
        pdqpp.predict("Fusion-CE", **search(0)[0] | change)


@pytest.mark.parametrize(("k", "end", "start"), [(40, 4, 20), (20, 16, 2), (10, 1, 9)])
def test_pair_ratios_against_whole_matrices(k, end, start):
    arguments, _ = search(1)
    docs, setting = arguments["docs"][:k], {"k": k, "upper": end / k, "lower": start / k}
    units, scores = docs / np.linalg.norm(docs, axis=1)[:, None], docs @ arguments["query"]
    cosines = units @ units.T
    for name, matrix in {
        "pairRatio": cosines,
        "A-pairRatio": cosines @ np.outer(scores, scores),
    }.items():
        expected = matrix[:end, :end].mean() / matrix[start:, start:].mean()
        at = settings_of(find(name).grid({"k": [10, 20, 40]})).index(
            settings_of(find(name).setting(setting))[0]
        )
        grid = find(name).grid({"k": [10, 20, 40]})
        whole = score_query(find(name), grid, *evidence_from(find(name), arguments, False))
        assert [pdqpp.predict(name, **arguments, **setting), whole[at]] == pytest.approx(
            [expected] * 2
        )
