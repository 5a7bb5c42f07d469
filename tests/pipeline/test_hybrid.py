import pytest
from support import Workflow, make_vectors, plan, write

from pdqpp import InputError
from pdqpp.formats.runs import read_run


def configured(toy, **retrievers):
    experiment = {"collections": ["toy"], "retrievers": list(retrievers), "predictors": ["SD"]}
    return {
        "experiment": experiment,
        "collections": {"toy": {"path": toy}},
        "retrievers": retrievers,
    }


def test_a_hybrid_sums_the_reciprocal_ranks_of_any_kinds_of_retriever(tmp_path, toy):
    given = write(tmp_path / "given", "q0 Q0 d79 1 2 t\nq0 Q0 d78 2 1 t\n")
    hybrid = {"fuse": ["bm25", "dense", "given"]}
    config = configured(toy, bm25={}, dense=make_vectors(toy), given={"run": given}, hybrid=hybrid)
    study = Workflow(tmp_path, config | {"depth": 12})
    study.run("runs")
    runs = {
        name: read_run(study.results / f"runs/toy/{name}.trec")
        for name in ("bm25", "dense", "hybrid")
    }
    fused, members = runs.pop("hybrid"), [*runs.values(), read_run(given)]
    assert len(fused) == 16
    for query_id, ranking in fused.items():
        lists = [run[query_id].doc_ids for run in members if query_id in run]
        docs = {doc for ids in lists for doc in ids}
        scores = {d: sum(1 / (61 + ids.index(d)) for ids in lists if d in ids) for d in docs}
        expected = sorted(docs, key=lambda doc: (round(scores[doc], 9), doc), reverse=True)[:12]
        assert ranking.doc_ids == expected
        assert ranking.scores.tolist() == pytest.approx([scores[doc] for doc in expected])


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (["bm25"], "at least 2"),
        (["bm25", "bm52"], "Did you mean 'bm25'"),
        (["bm25", "hybrid"], "fused itself"),
        (["bm25", "bm25"], "named twice"),
    ],
)
def test_bad_members_are_named(toy, elsewhere, members, message):
    with pytest.raises(InputError, match=message):
        plan(configured(toy, hybrid={"fuse": members}))
