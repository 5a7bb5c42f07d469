"""The three targets, through the workflow."""

import shutil

import numpy as np
import pytest
from support import Workflow, make, make_collection, make_vectors, plan, write

from pdqpp.collections.corpus import Corpus, export_corpus
from pdqpp.collections.topics import Topics
from pdqpp.errors import InputError
from pdqpp.formats.texts import Text
from pdqpp.retrieval.pool import Pool
from pdqpp.studies.robustness.stuffing import stuffed_documents
from pdqpp.studies.variations.reductions import with_reductions

TARGETS = ("variations", "comparison", "robustness")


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


def test_a_study_stays_current_until_its_data_file_is_deleted(fruit, tmp_path):
    folder = shutil.copytree(fruit.folder, tmp_path / "copy")
    study = Workflow(folder, fruit.config | {"evaluation": {"metric": "RR"}})
    study.run("runs")
    assert study.files()["data/robustness.csv"] == b"" and "report.html" not in study.files()
    (study.results / "data" / "variations.csv").unlink()
    study.run()
    assert value(study.rows("robustness"), definition="added", predictor="") == -0.125
    assert not [name for name in study.files() if "variations" in name or "wordings" in name]
    assert '<section id="variations">' not in study.files()["report.html"].decode()


def test_a_study_that_cannot_run_is_named_and_comes_back(fruit, tmp_path):
    folder = shutil.copytree(fruit.folder, tmp_path / "copy")
    study = Workflow(folder, fruit.config | {"robustness": {"reference": "typo"}})
    assert "leaving out robustness: the reference 'typo'" in study.run("runs")
    assert [data for name, data in study.files().items() if "robustness" in name] == [b""]
    assert "gather_robustness" in Workflow(folder, fruit.config).planned()


def fruit_files(folder, **texts):
    texts = {"queries": "t\tdog cat\n", "qrels": "t 0 a 1\n", "docs": "a\tx\n"} | texts
    return {key: write(folder / f"{key}.tsv", text) for key, text in texts.items()}


def test_self_hits_of_variations_are_their_topics(tmp_path, elsewhere):
    files = fruit_files(
        tmp_path,
        docs="t\tdog dog\na\tdog cat\nb\tcat\nc\tdog\n",
        queries="t\tdog cat\nu\tdog\n",
        qrels="t 0 a 1\nu 0 a 1\n",
        variants="t\tdog\nt\tunicorn\nu\tcat\n",
    )
    study = plan(configured(tmp_path, toy=files | {"depth": 2, "drop_self_hits": True}))
    pool = make(study, study.jobs_for(["variations"])["pool/toy+variations/bm25"])
    found = {name: ranking.doc_ids for name, ranking in Pool.load(pool.path).as_run().items()}
    expected = {"t~0": ["a", "b"], "t~1": ["c", "a"], "t~2": [], "u~0": ["t", "c"]}
    assert found == expected | {"u~1": ["b", "a"]}
    assert list(found)[-1] == "t~2"  # as from a run file, since the splits follow this order


def test_queries_too_short_to_reduce_are_an_error():
    with pytest.raises(InputError, match="no query has more than 3 terms"):
        with_reductions(Topics({"q": "the big red dog"}, {"q": {"a": 1}}), 50, 3, 0)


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


def test_an_added_document_cannot_take_an_existing_id(tmp_path, elsewhere):
    study = plan(configured(tmp_path, toy=fruit_files(tmp_path, added="b\ty\na\tz\n")))
    with pytest.raises(InputError, match="line 2: the document id 'a' occurs twice"):
        make(study, study.jobs_for(["robustness"])["pool/toy+after/bm25"])


def test_given_vectors_take_part_where_they_can(tmp_path, toy, elsewhere):
    config = configured(tmp_path, ["given"], toy={"path": toy})
    study = plan(config | {"retrievers": {"given": make_vectors(tmp_path)}})
    gather = study.jobs_for(["robustness"])["gather/robustness"]
    assert list(gather.before["toy", "given"].predictions) == ["WIG", "PDQPP"] and not gather.after
    with pytest.raises(InputError, match="no retriever can search for a new wording"):
        study.jobs_for(["variations"])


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
