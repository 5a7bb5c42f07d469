"""What an earlier pdqpp stored, made by that very code from the repository's history."""

import subprocess

import pytest
from support import ROOT, Workflow, as_colbert, make_collection, make_transformer, write

pytestmark = pytest.mark.slow


def source_at(commit, folder):
    folder.mkdir()
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this copy of the repository has no commit {commit}")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return {"PYTHONPATH": str(folder / "src")}


def without_models(folder):
    """An environment in which nothing can be encoded."""
    write(folder / "sentence_transformers.py", "raise SystemExit('a model was loaded')")
    return {"PYTHONPATH": str(folder)}


def test_an_earlier_cache_gives_the_same_numbers_with_nothing_encoded(tmp_path, tiny_model):
    config = {
        "experiment": {
            "collections": ["toy"],
            "retrievers": ["tiny"],
            "predictors": ["PDQPP", "WRIG"],
        },
        "collections": {"toy": {"path": make_collection(tmp_path / "toy"), "shards": 2}},
        "retrievers": {"tiny": {"model": tiny_model, "doc_prefix": "bab "}},
        "variations": {"predictors": ["NQC"], "shortest": 1},
        "robustness": {"predictors": ["NQC"]},
    }
    study = Workflow(tmp_path, config, **source_at("3185d1f", tmp_path / "earlier"))
    study.run("variations", "robustness")
    before = study.files()
    study.environment = without_models(tmp_path / "blocked")
    study.run()
    changed = [name for name, data in study.files().items() if before.get(name) != data]
    assert {name for name in changed if not name.startswith("work/")} <= {
        "data/provenance.json",
        "report.html",
    }


def test_an_earlier_caches_token_vectors_are_taken_over(tmp_path, toy):
    as_colbert(make_transformer(tmp_path / "model"))
    config = {
        "experiment": {"collections": ["toy"], "retrievers": ["colbert"], "predictors": ["SD"]}
    }
    config |= {"collections": {"toy": {"path": toy}}, "retrievers": {"colbert": {"model": "model"}}}
    study = Workflow(tmp_path, config, **source_at("3185d1f", tmp_path / "earlier"))
    study.run("runs")
    (earlier,), before = tmp_path.glob("resources/rankers/*.npz"), study.files()
    study.environment = {}
    study.run("runs")
    assert [inode for inode, _ in study.shards().values()] == [earlier.stat().st_ino]
    assert study.files()["runs/toy/colbert.trec"] == before["runs/toy/colbert.trec"]


def test_earlier_results_that_the_config_no_longer_makes_are_removed(tmp_path, toy):
    config = {
        "experiment": {"collections": ["toy"], "retrievers": ["bm25", "ql"], "predictors": ["SD"]}
    }
    config |= {"collections": {"toy": {"path": toy}}}
    study = Workflow(tmp_path, config, **source_at("3185d1f", tmp_path / "earlier"))
    study.run("results/demo/tables/all.tex")
    assert "tables/quality-ql.tex" in study.files()
    study.environment, config["experiment"]["retrievers"] = {}, ["bm25"]
    study.run("runs")
    assert not [name for name in study.files() if "ql" in name]


def test_a_corpus_that_the_first_release_misread_is_read_again(tmp_path, tiny_model):
    """It took PyTerrier's row number for the id. The texts were right, so the vectors are kept."""
    toy = make_collection(tmp_path / "toy")
    rows = (toy / "corpus.jsonl").read_text().splitlines()
    docs = (row.replace('"_id"', f'"docid": "d{79 - at}", "docno"') for at, row in enumerate(rows))
    write(toy / "corpus.jsonl", "\n".join(docs))
    config = {"experiment": {"collections": ["toy"], "retrievers": ["tiny"], "predictors": ["SD"]}}
    config |= {"collections": {"toy": {"path": toy}}, "retrievers": {"tiny": {"model": tiny_model}}}
    study = Workflow(tmp_path, config, **source_at("f717e48", tmp_path / "earlier"))
    afresh = Workflow(tmp_path / "afresh", config)
    study.run("runs"), afresh.run("runs")
    assert study.files()["runs/toy/tiny.trec"] != afresh.files()["runs/toy/tiny.trec"]
    study.environment = without_models(tmp_path / "blocked")
    study.run("runs")
    assert study.files()["runs/toy/tiny.trec"] == afresh.files()["runs/toy/tiny.trec"]
