import subprocess
import sys

import literal
import numpy as np
import pytest

import pdqpp
from pdqpp import InputError, predict
from pdqpp.predictors.scoring import score_query

RNG = np.random.default_rng(0)
QUERIES = RNG.normal(size=(3, 6))
DOCS = np.array(
    [
        docs[np.argsort(-docs @ q)]
        for q, docs in zip(QUERIES, RNG.normal(size=(3, 20, 6)), strict=True)
    ]
)


def test_import_loads_no_heavy_library():
    code = "import sys, pdqpp; pdqpp.predict('SD', scores=[2, 1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "faiss", "pandas", "matplotlib", "scipy", "pyarrow", "snakemake"} & set(
        loaded
    )


def test_lists_arrays_and_tensors_agree():
    import torch

    expected = literal.pdqpp(QUERIES[0], DOCS[0], DOCS[0][:5], 50, 50)
    for convert in (np.array, np.ndarray.tolist, lambda a: torch.tensor(a, requires_grad=True)):
        found = predict("pdqpp", query=convert(QUERIES[0]), docs=convert(DOCS[0]))
        assert type(found) is float and found == pytest.approx(expected)
    assert predict("PDQPP", query=QUERIES[:1], docs=DOCS[0]) == pytest.approx(expected)
    assert predict("SD", scores=torch.tensor([3, 1], dtype=torch.bfloat16)) == pytest.approx(2**0.5)


def test_a_batch_equals_its_queries_and_may_be_ragged():
    for name in ("PDQPP", "NQC", "Q-PDQPP"):
        each = [predict(name, query=q, docs=d) for q, d in zip(QUERIES, DOCS, strict=True)]
        assert predict(name, query=QUERIES, docs=DOCS).tolist() == each
    np.testing.assert_allclose(predict("SD", scores=[[], [3, 1], [3, 2, 1]]), [np.nan, 2**0.5, 1])


def test_scores_come_from_vectors_and_results_are_put_in_order():
    scores, shuffled = DOCS[0] @ QUERIES[0], RNG.permutation(20)
    expected = pytest.approx(literal.nqc(scores, 5))
    assert predict("NQC", query=QUERIES[0], docs=DOCS[0][shuffled], k=5) == expected
    assert predict("NQC", scores=scores[shuffled], k=5) == expected


def test_distances_must_be_declared():
    with pytest.raises(InputError, match="distances=True"):
        predict("top-gap", scores=[0.1, 0.4, 0.9])
    assert predict("top-gap", scores=[0.1, 0.4, 0.9], distances=True) == pytest.approx(0.3)
    with pytest.raises(InputError, match="not distances"):
        predict("top-gap", scores=[0.9, 0.4], distances=True)


def test_the_padding_of_faiss_is_not_a_result():
    padded = np.array([3, 2, 1, np.finfo(np.float32).min], np.float32)
    assert predict("SD", scores=padded) == 1


def test_the_callers_arrays_stay_as_they_were():
    scores = np.array([3.0, 1.0])
    predict(lambda scores: scores.fill(0) or 0.0, scores=scores)
    assert scores.tolist() == [3, 1]


def test_each_setting_sees_the_evidence_unchanged():
    @pdqpp.predictor(k=[1, 2, 3])
    def squares(scores, k):
        scores **= 2
        return scores[:k].sum()

    found = score_query(squares, squares.grid(), {"scores": np.array([3.0, 2, 1])}, 3)
    assert found.tolist() == [9, 13, 14]


def test_a_parameter_that_would_be_swallowed_or_blended_is_refused():
    for function in (lambda scores, seed=1: seed, lambda scores, signal=1: signal):
        with pytest.raises(InputError, match="cannot have a parameter called"):
            predict(function, scores=[1])


def test_a_series_of_bm25_scores_is_read_by_id():
    import pandas as pd

    given = {"scores": [2, 1], "doc_ids": ["a", "b"]}
    assert predict(lambda bm25: bm25[0], **given, bm25=pd.Series({"b": 9.0, "a": 3.0})) == 3
    assert predict(lambda bm25: bm25[0], **given, bm25=pd.Series([9.0, 3.0])) == 9


def test_own_predictor():
    @pdqpp.predictor(k=[1, 2])
    def mean(scores, k=2, squared=False):
        return scores[:k].mean() ** (1 + squared)

    assert predict(mean, scores=[4, 2, 0]) == 3
    assert predict(mean, scores=[4, 2, 0], k="1", squared="true") == 16
    assert mean.grid() == {"k": [1, 2], "squared": [False]}
    with pytest.raises(InputError, match=r"unknown need 'score'.*Did you mean 'scores'"):
        predict(lambda score: 0, scores=[1])


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("PDQQP", {}, "Did you mean 'PDQPP'"),
        ("PDQPP", {"scores": [1], "query": [1]}, "pass `docs`"),
        ("NQC", {}, "pass `scores`, or `query` and `docs`"),
        ("DCNQC", {"query": [1], "docs": [[1]]}, "pass `centroid`"),
        ("Clarity", {"scores": [1], "text": "a"}, "`doc_texts` and `statistics`"),
        ("NQC", {"scores": [1], "depth": 3}, "unknown parameter 'depth'"),
        ("NQC", {"scores": [1], "k": 0}, "k of NQC must be a whole number above 0"),
        ("NQC", {"scores": [1], "k": 2.5}, "whole number"),
        ("NQC", {"scores": [1, np.nan]}, "NaN"),
        ("NQC", {"scores": ["high"]}, "must be numbers"),
        ("NQC", {"scores": 3}, "must be a list of numbers"),
        ("NQC", {"scores": [[1], [1, np.inf]]}, "query 1 of the batch"),
        ("PDQPP", {"query": [1, 2], "docs": [[1, 2, 3]]}, "dimensions"),
        ("PDQPP", {"query": [1], "docs": [[1]], "scores": [2, 1]}, "numbers of results"),
        ("PDQPP", {"query": QUERIES, "docs": DOCS[:2]}, "numbers of queries"),
        ("PDQPP", {"query": QUERIES, "docs": DOCS[0]}, "`docs` is for one query"),
    ],
)
def test_bad_arguments_are_named(name, arguments, message):
    with pytest.raises(InputError, match=message):
        predict(name, **arguments)


def test_a_grid_past_the_limit_is_refused():
    from pdqpp.predictors.registry import find

    with pytest.raises(InputError, match="1,000,000 settings"):
        find("PDQPP").grid(dict.fromkeys("khl", range(1, 101)))
