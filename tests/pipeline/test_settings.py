"""A key that is accepted takes effect."""

import json

import numpy as np
import pytest
from support import make, make_vectors, plan, write

from pdqpp import InputError
from pdqpp.retrieval.pool import Pool

pytestmark = pytest.mark.usefixtures("elsewhere")


def planned(collection, retriever, predictors=("SD",), **rest):
    experiment = {"collections": ["toy"], "retrievers": ["r"], "predictors": predictors}
    entries = {"collections": {"toy": collection}, "retrievers": {"r": retriever}}
    return plan({"experiment": experiment, **entries, **rest})


def run_of(collection, retriever, **rest):
    study = planned(collection, retriever, **rest)
    return Pool.load(make(study, study.graph.makers[study.cells[0].pool]).path).as_run()


def files(folder, **texts):
    return {key: write(folder / f"{key}.txt", text) for key, text in texts.items()}


def test_normalize_applies_to_given_vectors(toy):
    run = run_of({"path": toy}, make_vectors(toy) | {"normalize": True})
    queries, docs = (np.load(toy / f"{side}.npy") for side in ("query", "doc"))
    cosines = docs @ queries[3] / np.linalg.norm(docs, axis=1) / np.linalg.norm(queries[3])
    assert run["q3"].doc_ids == [f"d{at}" for at in np.argsort(-cosines)]
    np.testing.assert_allclose(run["q3"].scores, np.sort(cosines)[::-1], atol=1e-6)


@pytest.mark.parametrize(("general", "own"), [({"depth": 5}, {}), ({}, {"depth": 5})])
def test_depth_cuts_a_given_run_after_its_self_hit_is_gone(tmp_path, general, own):
    run = write(tmp_path / "run", "".join(f"d0 Q0 d{at} {at} {-at} t\n" for at in range(30)))
    collection = files(tmp_path, qrels="d0 0 d1 1\n") | own | {"drop_self_hits": True}
    found = run_of(collection, {"run": run}, **general)
    assert found["d0"].doc_ids == ["d1", "d2", "d3", "d4", "d5"]


def test_query_field_applies_to_a_topics_file(tmp_path):
    topics = "<top><num>1<title>kite<desc>owl</top>"
    collection = files(tmp_path, docs="a\tkite\nb\towl\n", queries=topics, qrels="1 0 a 1\n")
    assert run_of(collection, {"scoring": "bm25"})["1"].doc_ids == ["a"]
    collection["query_field"] = "description"
    assert run_of(collection, {"scoring": "bm25"})["1"].doc_ids == ["b"]


@pytest.mark.parametrize(
    ("switch", "expected"),
    [
        (None, [["9", "8"], ["8", "9"]]),
        (True, [["9", "8"], ["9", "10"]]),
        (False, [["q", "9"], ["8", "9"]]),
    ],
)
def test_a_query_that_is_a_document_does_not_find_itself(tmp_path, switch, expected):
    """Query 8 only shares its id with a document. Ties go by falling id."""
    docs = {"10": "dog cat", "9": "dog cat", "q": "dog dog", "8": "cat cat dog"}
    collection = files(
        tmp_path,
        docs="".join(json.dumps({"_id": name, "text": text}) + "\n" for name, text in docs.items()),
        queries="q\tdog dog\n8\tcat\n",
        qrels="q 0 9 1\n8 0 9 1\n",
    )
    collection |= {"drop_self_hits": switch}
    run = run_of(collection, {"scoring": "bm25", "b": 0}, depth=2)
    assert [ranking.doc_ids for ranking in run.values()] == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("beir/arguana", "all"), ("beir/quora/test", "all"), ("beir/scifact/test", "none")],
)
def test_beirs_sets_of_documents_as_queries_drop_self_hits(name, expected):
    study = planned({"ir_datasets": name}, {"scoring": "bm25"})
    assert study.cells[0].collection.topics.self_hits == expected


@pytest.mark.parametrize(
    "retriever",
    [{"scoring": "bm25"}, {"scoring": "dirichlet"}, {"scoring": "maxsim", "model": "a/b"}],
)
def test_predictors_that_need_vectors_are_not_planned(toy, retriever):
    study = planned({"path": toy}, retriever, ["SD", "QS", "WRIG", "PDQPP", "DCNQC", "DenseQPP"])
    assert list(study.cells[0].predictors) == ["SD", "QS", "WRIG"]


def test_bm25s_parameters_decide_its_scores(toy):
    entries = ({}, {"k1": 1.2}, {"b": 0.75})
    assert (
        len({run_of({"path": toy}, {"scoring": "bm25"} | e)["q0"].scores[0] for e in entries}) == 3
    )


def test_a_corpus_too_large_for_maxsim_is_refused_before_the_model_loads(toy):
    with pytest.raises(InputError, match=r"has 80 documents.*limited to 3.*max_documents"):
        run_of({"path": toy}, {"scoring": "maxsim", "model": toy, "max_documents": 3})


def test_a_revision_of_a_folder_is_refused(toy):
    with pytest.raises(InputError, match="a revision means nothing"):
        planned({"path": toy}, {"model": toy, "revision": "main"})


def test_each_collections_own_model_is_checked_for_its_similarity(toy):
    for name in "ab":
        write(toy / "models" / name / "modules.json", '[{"type": "Pooling"}]')
    write(toy / "models" / "a" / "README.md", "CosineSimilarityLoss")
    experiment = {"collections": ["a", "b"], "retrievers": ["r"], "predictors": ["SD"]}
    config = {"experiment": experiment, "collections": {name: {"path": toy} for name in "ab"}}
    study = plan(config | {"retrievers": {"r": {"model": f"{toy}/models/{{collection}}"}}})
    first, second = (study.graph.makers[cell.checks[0].path] for cell in study.cells)
    second.make()
    with pytest.raises(InputError, match="`normalize: true`"):
        first.make()


def test_training_needs_texts(toy):
    collections = {"toy": {"path": toy, "train": "t"}, "t": {"qrels": toy / "qrels/test.tsv"}}
    with pytest.raises(InputError, match="training on 't' needs"):
        planned({}, make_vectors(toy), ["BERTQPP-ce"], collections=collections)
