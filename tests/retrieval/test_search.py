import json
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import indexed, write

from pdqpp import InputError, TermStatistics
from pdqpp.collections.corpus import export_corpus
from pdqpp.formats.texts import read_texts
from pdqpp.predictors.scoring import query_rng
from pdqpp.predictors.stability import perturb
from pdqpp.retrieval import hits, probes, shards
from pdqpp.retrieval.index import build_index
from pdqpp.retrieval.search import search


def found(index, queries, depth):
    return [
        list(
            zip(
                hits.scores_of(row).tolist(), index.corpus.ids_of(hits.numbers_of(row)), strict=True
            )
        )
        for row in search(index, queries, depth)
    ]


def brute_force(vectors, queries, depth):
    scores = (queries.astype(float) @ vectors.astype(float).T).astype(np.float32).tolist()
    return [
        sorted(((s, str(at)) for at, s in enumerate(row)), reverse=True)[:depth] for row in scores
    ]


@pytest.mark.parametrize("count", [1, 2, 7])
@pytest.mark.parametrize("kind", ["plain", "like ance", "many copies", "best in one shard"])
def test_one_run_however_it_is_split(tmp_path, kind, count):
    rng = np.random.default_rng(0)
    centre, spread = (0.96, 0.002) if kind == "like ance" else (0, 1)
    vectors, queries = (rng.normal(centre, spread, (n, 96)).astype(np.float32) for n in (9000, 25))
    if kind == "many copies":
        vectors[rng.choice(9000, 400)] = queries[0]
    if kind == "best in one shard":
        vectors[::14] *= 9
    index = indexed(tmp_path, vectors, count)
    expected = brute_force(vectors, queries, 100)
    assert found(index, queries, 100) == expected
    assert found(index, queries[:1], 100) == expected[:1]
    np.testing.assert_allclose(index.centroid, vectors.mean(axis=0, dtype=float), atol=1e-12)


def test_fewer_documents_than_the_depth_or_the_shards(tmp_path):
    vectors = np.array([[1], [-2], [0]], np.float32)
    assert found(indexed(tmp_path, vectors, 4), vectors[:1], 5) == [[(1, "0"), (0, "2"), (-2, "1")]]


@given(
    st.lists(st.tuples(st.floats(width=32, allow_nan=False), st.integers(0, 2**32 - 1)), min_size=1)
)
def test_packed_hits_sort_like_their_pairs(pairs):
    packed = np.sort(hits.pack(*map(np.array, zip(*pairs, strict=True))))
    assert list(zip(hits.scores_of(packed), hits.numbers_of(packed), strict=True)) == sorted(pairs)


def test_a_corpus_finds_its_documents(tmp_path):
    corpus = indexed(tmp_path, np.ones((25, 1), np.float32), 3).corpus
    numbers = corpus.numbers_of(["24", "3", "gone", "3"])
    assert numbers[2] == -1
    assert corpus.texts_of(numbers[[0, 1, 3]]) == ["t24", "t3", "t3"]


def test_a_duplicate_corpus_id_is_named(tmp_path):
    path = write(tmp_path / "docs.tsv", "007\ta\n7\tb\n007\tc\n")
    with pytest.raises(InputError, match=r"docs.tsv, line 3: the document id '007' occurs twice"):
        export_corpus(lambda: read_texts(path), tmp_path / "out" / "corpus.json", 2)
    assert not (tmp_path / "out" / "corpus.json").exists()


def test_a_shard_resumes_after_its_last_whole_block(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "BLOCK_ROWS", 4)
    vectors, path, asked = np.arange(20, dtype=np.float32).reshape(10, 2), tmp_path / "s.npy", []

    def between(start, stop):
        asked.append(start)
        if asked == [0, 4]:
            with path.with_suffix(".partial").open("ab") as draft:
                draft.write(b"half a block")
            raise KeyboardInterrupt
        return vectors[start:stop]

    with pytest.raises(KeyboardInterrupt):
        shards.write_shard(path, vectors.shape, {}, between)
    assert not path.exists()
    shards.write_shard(path, vectors.shape, {}, between)
    assert asked == [0, 4, 4, 8]
    np.testing.assert_equal(shards.open_shard(path, verify=True), vectors)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: write(path, path.read_bytes()[:-4]), "truncated"),
        (lambda path: write(path, path.read_bytes()[:-4] + b"\0\0\0\0"), "contents are not"),
        (lambda path: path.with_suffix(".json").unlink(), "sidecar is missing"),
        (
            lambda path: write(
                path.with_suffix(".json"), path.with_name("shard-0.json").read_text()
            ),
            "its key is 0",
        ),
        (lambda path: write(path.with_suffix(".json"), '{"format_version": 2}'), "upgrade pdqpp"),
    ],
)
def test_a_bad_shard_is_named(tmp_path, harm, message):
    index = indexed(tmp_path, np.ones((6, 2), np.float32), 2)
    harm(index.shards[1])
    with pytest.raises(InputError, match=f"shard-1.npy.*{message}"):
        build_index(
            tmp_path / "again.json", index.corpus, list(zip(index.shards, "01", strict=True))
        )


def test_shards_of_format_1_stay_readable(tmp_path):
    np.save(tmp_path / "s.npy", np.array([[3, 4]], "<f4"))
    sidecar = {"format_version": 1, "origin": {}, "rows": 1, "dimension": 2}
    sidecar |= {"checksum": zlib.crc32(b"\0\0@@\0\0\x80@"), "total": [3, 4], "longest": 5}
    write(tmp_path / "s.json", json.dumps(sidecar))
    assert shards.open_shard(tmp_path / "s.npy", verify=True).tolist() == [[3, 4]]


def test_space_is_checked_before_encoding(tmp_path):
    with pytest.raises(OSError, match=r"the vectors need 4000000\.0 GB"):
        shards.require_space(tmp_path, 10**12, 1000)


def test_term_statistics_merge_and_survive_saving(tmp_path):
    texts = ["The Fishing-boats, fished!", "boat", "", "of the", "Ünï 42"]
    parts = [TermStatistics.count(texts[at::3]) for at in range(3)]
    TermStatistics.merge(parts).save(tmp_path / "terms.parquet")
    merged = TermStatistics.load(tmp_path / "terms.parquet")
    df, cf = merged.frequencies(["fish", "boat", "the", "ünï", "42"])
    assert (df.tolist(), cf.tolist()) == ([1, 2, 0, 1, 1], [2, 2, 0, 1, 1])
    assert (merged.documents, merged.tokens) == (5, 6)


def test_blocks_of_probes_change_nothing(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    docs, queries, variants = (rng.normal(size=(n, 4)).astype(np.float32) for n in (50, 5, 4))
    index = indexed(tmp_path, docs, 2)
    asked = probes.Probes(list("abcde"), queries, variants, np.array([0, 3, 3, 4]), [0.1, 1], 0)
    results = []
    for size in (100, 10_000):
        monkeypatch.setattr(probes, "BLOCK_VECTORS", size)
        results.append(probes.Found.of(asked, lambda b: search(index, b.vectors(), 9), 9, docs[0]))
    np.testing.assert_equal(*map(vars, results))
    noisy = perturb(queries[3], 1, query_rng(0, "d"))
    first, *others = np.argsort(-np.vstack([queries[3], noisy]) @ docs.T)[:, :9].tolist()
    places = [[first.index(doc) if doc in first else 9 for doc in other] for other in others]
    assert results[0].perturbed_of("d", 1).tolist() == places
    assert [len(results[0].variants_of(q)) for q in "abcde"] == [1, 0, 0, 2, 1]
