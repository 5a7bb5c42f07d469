import shutil
import tarfile

import numpy as np
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st
from support import write

from pdqpp import InputError
from pdqpp.evaluation.effectiveness import effectiveness, judged_queries, parse_metric
from pdqpp.formats.qrels import read_qrels
from pdqpp.formats.runs import rank, read_run, without_self_hits


def as_run(scores):
    return {"q": rank(list(scores), np.array(list(scores.values()), float))}


def value(qrels, scores, metric="nDCG@10", relevant_from=1):
    return effectiveness(as_run(scores), {"q": qrels}, parse_metric(metric, relevant_from), ["q"])[
        "q"
    ]


@pytest.mark.parametrize(
    ("qrels", "scores", "metric", "relevant_from", "expected"),
    [
        ({"a": 1}, {"a": 2, "b": 1}, "nDCG@10", 1, 1),
        ({"a": 1, "gone": 1}, {"a": 2, "b": 1}, "nDCG@10", 1, 0.6131),
        ({"10": 1}, {"10": 1, "9": 1}, "nDCG@10", 1, 0.6309),
        ({"10": 1}, {"10": 1, "9": 1}, "RR@10", 1, 0.5),
        ({"a": 1, "b": 3}, {"a": 2, "b": 1}, "AP", 2, 0.5),
        ({"a": 1, "b": 3}, {"a": 2, "b": 1}, "AP(rel=1)", 2, 1),
        ({"a": 1, "b": 3}, {"a": 2, "b": 1}, "ndcg_cut_10", 2, 0.7967),
        ({"a": -1, "b": 1}, {"a": 2, "b": 1}, "NDCG@10", 1, 0.6309),
        ({"a": -1, "b": 2, "c": 0}, {"a": 2, "b": 1}, "Bpref", 1, 1),
        ({"a": -1, "b": 2, "c": 0}, {"a": 2, "b": 1}, "infAP", 1, 0.75),
        ({"a": -1, "b": 2, "c": 0}, {"a": 2, "b": 1}, "NumRet", 2, 2),
        ({"a": -2}, {"a": 2, "b": 1}, "nDCG@10", 1, 0),
    ],
)
def test_known_values(qrels, scores, metric, relevant_from, expected):
    assert value(qrels, scores, metric, relevant_from) == pytest.approx(expected, abs=1e-4)


IDS = st.sampled_from(
    ["1", "2", "9", "10", "007", "a", "B", "NA", "é", *(f"d{n}" for n in range(9))]
)


@given(
    st.dictionaries(IDS, st.integers(0, 3), min_size=1),
    st.dictionaries(IDS, st.integers(-2, 2).map(float), min_size=1),
    st.sampled_from(
        [("nDCG@10", "ndcg_cut_10"), ("AP", "map"), ("RR", "recip_rank"), ("P@5", "P_5")]
    ),
)
def test_equals_trec_eval_with_ties(qrels, scores, names):
    expected = pytrec_eval.RelevanceEvaluator({"q": qrels}, {names[1]}).evaluate({"q": scores})
    assert value(qrels, scores, names[0]) == pytest.approx(expected["q"][names[1]], abs=1e-12)


@pytest.mark.skipif(not shutil.which("perl"), reason="ir_measures computes these with Perl")
@pytest.mark.parametrize("ids", [("set-1", "set-2"), ("q1", "q2")])
@pytest.mark.parametrize(
    ("name", "expected"), [("ERR@10", [0.2676, 0.1875]), ('nDCG(dcg="exp-log2")@10', [0.7098, 1])]
)
def test_any_query_id_suits_every_provider(ids, name, expected):
    run = dict(zip(ids, (as_run(s)["q"] for s in ({"a": 2, "b": 1}, {"a": 2})), strict=True))
    qrels = dict(zip(ids, ({"a": 1, "b": 3}, {"a": 2}), strict=True))
    values = effectiveness(run, qrels, parse_metric(name), ids)
    assert values == pytest.approx(dict(zip(ids, expected, strict=True)), abs=1e-4)


@pytest.mark.parametrize(
    ("qrels", "output", "relevant_from"),
    [("qrels.test", "aq", 1), ("qrels.test.with-comments", "aq", 1), ("qrels.rel_level", "aql", 2)],
)
def test_trec_evals_own_files(test_data, tmp_path, qrels, output, relevant_from):
    with tarfile.open(test_data / "trec_eval-tests.tar.xz") as archive:
        for name in ("results.test", qrels, f"out.test.{output}"):
            write(tmp_path / name, archive.extractfile(f"trec_eval/{name}").read())
    run, judged = read_run(tmp_path / "results.test"), read_qrels(tmp_path / qrels)
    rows = map(str.split, (tmp_path / f"out.test.{output}").read_text().splitlines())
    expected = {(row[0], row[1]): row[2] for row in rows}
    names = {"map": "AP", "Rprec": "Rprec", "bpref": "Bpref", "recip_rank": "RR", "infAP": "infAP"}
    names |= {"P_10": "P@10", "recall_100": "R@100", "ndcg": "nDCG", "ndcg_cut_10": "nDCG@10"}
    names |= {"map_cut_100": "AP@100", "success_5": "Success@5", "num_ret": "NumRet"}
    for theirs, ours in names.items():
        values = effectiveness(run, judged, parse_metric(ours, relevant_from), list(judged))
        assert values == pytest.approx({q: float(expected[theirs, q]) for q in judged}, abs=6e-5), (
            ours
        )


def test_unjudged_queries_are_dropped_and_unanswered_ones_score_zero():
    ranking = as_run({"a": 1})["q"]
    run, qrels = {"unjudged": ranking, "q": ranking}, {"missing": {"a": 1}, "q": {"a": 1}}
    values = effectiveness(run, qrels, parse_metric("nDCG@10"), judged_queries(run, qrels))
    assert list(values.items()) == [("q", 1), ("missing", 0)]
    with pytest.raises(InputError, match="share no query"):
        judged_queries(run, {"other": {"a": 1}})


def test_a_self_hit_can_be_dropped():
    run, metric = as_run({"q": 2, "a": 1}), parse_metric("nDCG@10")
    assert effectiveness(run, {"q": {"a": 1}}, metric, ["q"])["q"] == pytest.approx(
        0.6309, abs=1e-4
    )
    assert (
        effectiveness(without_self_hits(run, {"q": "q"}), {"q": {"a": 1}}, metric, ["q"])["q"] == 1
    )


def test_a_run_read_from_a_path_serves_twice(tmp_path):
    run = read_run(write(tmp_path / "run", "q Q0 a 1 2 t\n"))
    for metric in ("AP", "nDCG@10"):
        assert effectiveness(run, {"q": {"a": 1}}, parse_metric(metric), ["q"]) == {"q": 1}


@pytest.mark.parametrize("name", ["nDGC@10", "P", "nDCG@0", "nDCG@x", "AP(colour=1)", ""])
def test_a_bad_metric_is_named(name):
    with pytest.raises(InputError, match=r"metric|provider"):
        parse_metric(name)


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "ance": 0.6537, "bm25-pyserini": 0.5058, "bm25-terrier": 0.4795, "colbertv2": 0.7320,
        "openai-ada2": 0.7035, "splade-pp-ed": 0.7308, "tasb": 0.7210,
    }.items(),
)  # fmt: skip
def test_other_groups_runs(test_data, name, expected):
    run = read_run(test_data / "runs" / f"dl19-{name}.trec.gz")
    qrels = read_qrels(test_data / "trec-dl" / "dl19.qrels")
    values = effectiveness(run, qrels, parse_metric("nDCG@10"), judged_queries(run, qrels))
    assert np.mean(list(values.values())) == pytest.approx(expected, abs=5e-5)
