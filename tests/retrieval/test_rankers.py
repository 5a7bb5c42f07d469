"""BM25, Dirichlet and MaxSim scores, against values worked out another way."""

import math

import bm25s
import numpy as np
import pytest
from support import WORDS

from pdqpp.collections.corpus import Corpus, export_corpus
from pdqpp.collections.files import DocumentFiles, QueryFiles, in_beir_folder
from pdqpp.collections.topics import Topics
from pdqpp.evaluation.effectiveness import effectiveness, parse_metric
from pdqpp.formats.runs import Ranking
from pdqpp.formats.texts import Text
from pdqpp.retrieval import hits, lexical, maxsim
from pdqpp.retrieval.lexical import LexicalIndex, corpus_counts
from pdqpp.retrieval.maxsim import TokenVectors

BM25 = {"scoring": "bm25", "k1": 0.9, "b": 0.4, "shortest_term": 2}
QL = {"scoring": "dirichlet", "mu": 1000}
PETS = {"c": "fish", "a": "cats cat dog", "b": "the dog bird", "empty": ""}


def corpus_of(folder, texts, shards=1):
    export_corpus(lambda: (Text(*item) for item in texts.items()), folder / "corpus.json", shards)
    return Corpus(folder / "corpus.json")


def searched(corpus, settings, queries, depth=1000):
    top = LexicalIndex.build(*corpus_counts(corpus), settings).search(queries, depth)
    rows = [row[row != hits.NO_HIT] for row in top]
    return [
        dict(zip(corpus.ids_of(hits.numbers_of(row)), hits.scores_of(row).tolist(), strict=True))
        for row in rows
    ]


def test_dirichlet_scores_are_the_log_likelihood_of_the_whole_query(tmp_path):
    # Six tokens: cat and dog twice each. The unseen word is dropped, and "fish" matches nothing.
    (found,) = searched(corpus_of(tmp_path, PETS, 2), QL, ["Cat dog dogs unicorn"])
    prior = 1000 * 2 / 6
    assert list(found) == ["a", "b"]
    assert found["a"] == pytest.approx(
        math.log((2 + prior) / 1003) + 2 * math.log((1 + prior) / 1003), rel=1e-7
    )
    assert found["b"] == pytest.approx(
        math.log(prior / 1002) + 2 * math.log((1 + prior) / 1002), rel=1e-7
    )


def test_bm25_is_lucenes(tmp_path):
    # A single character is no term, so it adds to no score and no length.
    (found,) = searched(corpus_of(tmp_path, PETS | {"c": "fish 7 x"}), BM25, ["cat x"])
    idf, length = math.log(1 + 3.5 / 1.5), 3 / 1.5
    assert found == {"a": pytest.approx(idf * 2 / (2 + 0.9 * (0.6 + 0.4 * length)))}


def test_bm25_agrees_with_bm25s_search_across_blocks_and_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(lexical, "_BLOCK", 7)
    monkeypatch.setattr(lexical, "_CELLS", 100)
    rng = np.random.default_rng(0)
    documents = [rng.choice(WORDS[:25], rng.integers(1, 15)).tolist() for _ in range(40)]
    queries = [rng.choice(WORDS[:25], 4).tolist() for _ in range(9)]
    corpus = corpus_of(tmp_path, {f"d{at}": " ".join(d) for at, d in enumerate(documents)}, 3)
    theirs = bm25s.BM25(k1=0.9, b=0.4)
    theirs.index(documents, show_progress=False)
    for query, found in zip(
        queries, searched(corpus, BM25, [*map(" ".join, queries)]), strict=True
    ):
        expected = {f"d{at}": s for at, s in enumerate(theirs.get_scores(query)) if s > 0}
        assert found == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("settings", [BM25, QL])
def test_a_query_that_matches_nothing_gets_no_results(tmp_path, settings):
    assert searched(corpus_of(tmp_path, PETS), settings, ["unicorn", "the", ""]) == [{}, {}, {}]


def test_scope_counts_documents_with_any_term(tmp_path):
    index = LexicalIndex.build(*corpus_counts(corpus_of(tmp_path, PETS)), QL)
    assert index.matches(["cat dog", "fish bird cat", "unicorn"]).tolist() == [2, 3, 0]


def test_maxsim_by_hand():
    queries = TokenVectors.of([np.array([[1, 0], [0, 1]]), np.array([[-1, 0]])])
    documents = TokenVectors.of([np.array([[0.6, 0.8], [1, 0]]), np.array([[0.5, -0.25]])])
    # Negative best matches count: padding with zeros would turn them into 0.
    expected = [[1 + 0.8, 0.5 - 0.25], [-0.6, -0.5]]
    np.testing.assert_allclose(maxsim.maxsim(queries, documents), expected, rtol=1e-6)


def test_maxsim_search_does_not_depend_on_its_blocks(monkeypatch):
    monkeypatch.setattr(maxsim, "_TOKENS_AT_ONCE", 7)
    monkeypatch.setattr(maxsim, "_QUERIES_AT_ONCE", 2)
    rng = np.random.default_rng(0)
    queries, docs = ([rng.normal(size=(rng.integers(1, 10), 6)) for _ in range(n)] for n in (5, 30))
    numbers = rng.permutation(30)
    top = maxsim.search(TokenVectors.of(queries), TokenVectors.of(docs), numbers, 4)
    for query, row in zip(queries, top, strict=True):
        scores = np.array([sum(max(q @ d for d in doc) for q in query) for doc in docs])
        assert hits.numbers_of(row).tolist() == numbers[np.argsort(-scores)[:4]].tolist()
        np.testing.assert_allclose(hits.scores_of(row), np.sort(scores)[:-5:-1], rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("cranfield", 0.353),
        ("vaswani", 0.441),
        pytest.param("scifact", 0.671, marks=pytest.mark.slow),
        pytest.param("clef-tar-subset", 0.361, marks=pytest.mark.slow),
        pytest.param("obliqa", 0.663, marks=pytest.mark.slow),
        pytest.param("squad2", 0.887, marks=pytest.mark.slow),
    ],
)
def test_bm25_reaches_the_reference_ndcg(test_data, tmp_path, name, reference):
    docs, queries, qrels = (
        in_beir_folder(test_data / "collections" / name, part)
        for part in ("docs", "queries", "qrels")
    )
    source = QueryFiles(qrels, queries)
    export_corpus(DocumentFiles(docs).documents, tmp_path / "corpus.json", 1)
    topics = Topics.join(source.queries(), source.qrels(), {})
    found = searched(Corpus(tmp_path / "corpus.json"), BM25, list(topics.queries.values()), 10)
    run = {
        query_id: Ranking(list(row), np.array(list(row.values())))
        for query_id, row in zip(topics.queries, found, strict=True)
    }
    values = effectiveness(run, topics.qrels, parse_metric("nDCG@10"), list(run))
    assert np.mean(list(values.values())) == pytest.approx(reference, abs=0.01)
