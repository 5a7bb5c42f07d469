"""The three targets, through the workflow."""

import numpy as np
import pytest
from support import Workflow, make_collection, make_vectors, write

from pdqpp.collections.corpus import Corpus, export_corpus
from pdqpp.collections.topics import Topics
from pdqpp.errors import InputError
from pdqpp.formats.texts import Text
from pdqpp.jobs import derived, rankers, runs
from pdqpp.plan.companions import Companions
from pdqpp.plan.study import Study
from pdqpp.retrieval.pool import Pool
from pdqpp.studies.stuffing import stuffed_documents

TARGETS = ("variations", "comparison", "robustness")
BM25 = {"scoring": "bm25", "k1": 0.9, "b": 0.4}


def configured(folder, retrievers=("bm25",), **collections):
    few = {"predictors": ["WIG", "PDQPP"]}
    return {
        "cache": str(folder / "cache"),
        "experiment": {"collections": list(collections), "retrievers": list(retrievers), **few},
        "collections": collections,
        "variations": few | {"shortest": 1},
        "robustness": few,
    }


@pytest.fixture(scope="module")
def fruit(tmp_path_factory):
    """Query i asks for its own word, which only its one relevant document has."""
    folder, words = tmp_path_factory.mktemp("fruit"), ["fig", "kiwi", "lime", "pear"]
    parts = {
        "docs": [f"d{at}\t{word} grows on a {'tall ' * at}tree" for at, word in enumerate(words)],
        "queries": [f"00{at}\t{word}" for at, word in enumerate(words)],
        "qrels": [f"00{at} 0 d{at} 1" for at in range(4)],
        "added": ["spam\tfig fig"],
        "variants": ["000\tfig tree", "000\tkiwi", "000\tfig", "001\tkiwi tree", "001\tkiwi tree"],
    }
    files = {key: write(folder / f"{key}.tsv", "\n".join(lines)) for key, lines in parts.items()}
    workflow = Workflow(folder, configured(folder, fruit=files))
    workflow.run(*TARGETS)
    return workflow


def value(rows, column="value", **where):
    (found,) = (row[column] for row in rows if where.items() <= row.items())
    return float(found)


def test_variations_from_a_file(fruit):
    wordings = [(r["query_id"], r["text"], r["value"]) for r in fruit.rows("wordings")]
    assert wordings == [
        ("000", "fig", "1.0"), ("000", "fig tree", "1.0"), ("000", "kiwi", "0.0"),
        ("001", "kiwi", "1.0"), ("001", "kiwi tree", "1.0"),
    ]  # fmt: skip
    rows = fruit.rows("variations")
    assert value(rows, baseline="random", measure="effectiveness") == 0.75
    assert value(rows, measure="topics-left-out") == 2
    assert {row["predictor"] for row in rows} == {"", "WIG"}


def test_comparison(fruit):
    rows = fruit.rows("comparison")
    assert value(rows, measure="strict-1") == 1
    assert value(rows, subject="passages", measure="length") == 6.5
    assert value(rows, measure="ms-per-query") > 0


def test_robustness_to_a_users_documents(fruit):
    rows, loss = fruit.rows("robustness"), 1 - 1 / np.log2(3)  # one answer falls to rank 2
    assert value(rows, definition="added", predictor="") == pytest.approx(-loss / 4)
    assert value(rows, "hurt", definition="added", predictor="") == 1
    assert value(rows, definition="variance", predictor="") == 0


def test_the_report_has_each_section_and_nothing_is_left_to_do(fruit):
    page = (fruit.results / "report.html").read_text(encoding="utf-8")
    assert all(f'<section id="{name}">' in page for name in TARGETS)
    selection = (fruit.results / "tables" / "variations-selection.md").read_text(encoding="utf-8")
    assert [line.count("n/a") for line in selection.splitlines() if "PDQPP" in line] == [5]
    assert fruit.planned() == {}


def test_self_hits_of_variations_are_their_topics(tmp_path):
    texts = {"t": "dog dog", "a": "dog cat", "b": "cat", "c": "dog"}
    export_corpus(lambda: (Text(*item) for item in texts.items()), tmp_path / "corpus.json", 1)
    asked = {"t~0": "dog cat", "t~1": "dog", "t~2": "unicorn", "u~0": "dog"}
    Topics(asked, {name: {"a": 1} for name in asked}).save(tmp_path / "topics.json")
    files = {name: tmp_path / f"{name}.json" for name in ("corpus", "topics")}
    files["index"], search, pool = (tmp_path / f"{name}.npz" for name in ("index", "hits", "pool"))
    rankers.index(files, BM25, {}, files["index"])
    rankers.search(files, BM25 | {"depth": 3, "drop_self_hits": False}, {}, search)
    settings = {"depth": 2, "drop_topic_hits": True}
    runs.pool({"search": search, "corpus": files["corpus"]}, settings, pool, tmp_path / "counts")
    found = {name: ranking.doc_ids for name, ranking in Pool.load(pool).as_run().items()}
    assert found == {"t~0": ["a", "b"], "t~1": ["c", "a"], "t~2": [], "u~0": ["t", "c"]}
    assert list(found)[-1] == "t~2"  # as from a run file, since the splits follow this order


def test_queries_too_short_to_reduce_are_an_error(tmp_path):
    Topics({"q": "the big red dog"}, {"q": {"a": 1}}).save(tmp_path / "topics.json")
    settings = {"count": 50, "shortest": 3, "seed": 0}
    with pytest.raises(InputError, match="no query has more than 3 terms"):
        derived.vary_topics({"topics": tmp_path / "topics.json"}, settings, tmp_path / "out.json")


def test_stuffing_is_seeded_and_targets_its_share(tmp_path):
    export_corpus(lambda: iter([Text("a", "x y"), Text("b", "z")]), tmp_path / "corpus.json", 1)
    corpus, queries = Corpus(tmp_path / "corpus.json"), {f"q{n}": f"the w{n} v" for n in range(8)}
    settings = {"share": 0.25, "documents": 3, "repeats": 2, "filler": 5, "seed": 1}
    made = list(stuffed_documents(queries, corpus, settings))
    assert len(made) == 6 and made == list(stuffed_documents(queries, corpus, settings))
    for document in made:
        words = document.text.split()
        assert words[:4] == [document.id.split("-")[1].replace("q", "w"), "v"] * 2
        assert len(words) == 9 and set(words[4:]) <= set("xyz")


def test_an_added_document_cannot_take_an_existing_id(tmp_path):
    base = tmp_path / "base" / "corpus.json"
    export_corpus(lambda: iter([Text("a", "x")]), base, 1)
    files = {"base": base, "file": write(tmp_path / "added.tsv", "b\ty\na\tz\n")}
    with pytest.raises(InputError, match="line 2: the document id 'a' occurs twice"):
        derived.extend_corpus(files, {"encoding": "utf-8"}, tmp_path / "more" / "corpus.json")


def test_given_vectors_take_part_where_they_can(tmp_path, toy):
    config = configured(tmp_path, ["given"], toy={"path": toy})
    companions = Companions(Study(config | {"retrievers": {"given": make_vectors(tmp_path)}}))
    (cell,) = companions.plan("robustness")["cells"]
    assert list(cell["predictions"]) == ["WIG", "PDQPP"] and "after" not in cell["files"]
    with pytest.raises(InputError, match="no retriever can search for a new wording"):
        companions.plan("variations")


@pytest.mark.slow
def test_dense_and_lexical_retrievers_on_two_collections(tmp_path, toy, tiny_model):
    other = {"path": make_collection(tmp_path / "other", seed=1), "shards": 2}
    config = configured(tmp_path, ["ql", "tiny"], toy={"path": toy}, other=other)
    workflow = Workflow(tmp_path, config | {"retrievers": {"tiny": {"model": tiny_model}}})
    assert workflow.planned(*TARGETS)["encode_documents"] == 3  # the shards of the two corpora
    workflow.run(*TARGETS)
    effectiveness, rows = workflow.rows("effectiveness"), workflow.rows("robustness")
    for retriever in ("ql", "tiny"):
        own = [row for row in effectiveness if row["retriever"] == retriever]
        home, away = (
            [float(row["value"]) for row in own if row["collection"] == name]
            for name in ("toy", "other")
        )
        where = {"retriever": retriever, "collection": "other", "predictor": ""}
        assert value(rows, definition="variance", **where) == pytest.approx(np.var(away))
        gap = np.mean(away) - np.mean(home)
        assert value(rows, definition="shift", **where) == pytest.approx(gap)
        assert value(rows, definition="added", **where) < 0
    rivals = {(row["retriever"], row["predictor"]) for row in workflow.rows("variations")}
    assert ("tiny", "PDQPP") in rivals and ("ql", "PDQPP") not in rivals
    assert all(row["value"] for row in workflow.rows("comparison") if row["subject"] == "run")
