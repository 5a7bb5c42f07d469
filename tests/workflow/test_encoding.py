"""What is encoded again, and what never is."""

import copy
import os
import shutil
import signal
import subprocess
import sys
import time

import faiss
import numpy as np
import pytest
from support import ROOT, Workflow, make_collection, make_transformer, write

from pdqpp.formats.texts import read_texts

ENCODING = {"encode_documents", "encode_queries"}


def toy_study(folder, model, **collection):
    return Workflow(
        folder,
        {
            "experiment": {"collections": ["toy"], "retrievers": ["tiny"], "predictors": ["SD"]},
            "collections": {"toy": {"path": "toy", **collection}},
            "retrievers": {"tiny": {"model": model}},
        },
    )


@pytest.fixture(scope="module")
def finished(tmp_path_factory, tiny_model):
    folder = tmp_path_factory.mktemp("finished")
    make_collection(folder / "toy")
    shutil.copytree(tiny_model, folder / "tiny")
    study = toy_study(folder, "tiny")
    study.run("results/demo/data/quality.csv")
    return study


@pytest.fixture
def study(finished, tmp_path):
    return Workflow(
        shutil.copytree(finished.folder, tmp_path / "copy"), copy.deepcopy(finished.config)
    )


def test_cheap_changes_never_encode(study):
    study.config |= {
        "evaluation": {"alpha": 0.01, "metric": "AP"},
        "batch_tokens": 7,
        "device": "cpu",
        "depth": 20,
        "predictors": {"SD": {"grid": {"k": [3]}}},
    }
    study.config["experiment"]["predictors"] += ["PDQPP", "DenseQPP", "Clarity"]
    planned = study.planned()
    assert planned["predict"] == 4 and not ENCODING & planned.keys()


def test_touching_files_or_reinstalling_never_encodes_but_editing_rescores(study, tmp_path):
    # Copies have new dates and a new place, as after an install.
    for name in ("src", "workflow", "config", "envs", "profiles"):
        shutil.copytree(ROOT / name, tmp_path / "install" / name, copy_function=shutil.copy)
    shutil.copy(ROOT / "Snakefile", tmp_path / "install")
    for path in [*study.folder.glob("toy/**/*"), *study.folder.glob("tiny/*")]:
        path.touch()
    study.environment = {"PYTHONPATH": str(tmp_path / "install" / "src")}
    assert study.planned("results/demo/data/quality.csv") == {}
    with (tmp_path / "install/src/pdqpp/retrieval/encoder.py").open("a") as source:
        source.write("# a comment\n")
    assert study.planned("results/demo/data/quality.csv") == {}
    with (tmp_path / "install/src/pdqpp/predictors/prefixes.py").open("a") as source:
        source.write("EDITED = True\n")
    planned = study.planned("results/demo/data/quality.csv")
    assert planned["predict"] == 1 and not {*ENCODING, "search_shard"} & planned.keys()


def edit_corpus(study):
    path = study.folder / "toy" / "corpus.jsonl"
    before = path.stat()
    write(path, path.read_text().replace("bab", "dof", 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda s: make_transformer(s.folder / "tiny", seed=1), ENCODING),
        (lambda s: s.config["retrievers"]["tiny"].update(max_length=8), ENCODING),
        (lambda s: s.config["retrievers"]["tiny"].update(doc_prefix="bab "), {"encode_documents"}),
        (lambda s: s.config["retrievers"]["tiny"].update(query_prefix="bab "), {"encode_queries"}),
        (edit_corpus, {"encode_documents"}),
    ],
)
def test_real_changes_always_encode_even_without_snakemakes_records(study, change, expected):
    change(study)
    shutil.rmtree(study.folder / ".snakemake")
    planned = study.planned()
    assert ENCODING & planned.keys() == expected and "tune" in planned


def test_given_vectors_give_the_run_that_text_gives(study):
    (shard,), (queries,) = (
        list(study.folder.glob(f"resources/{p}")) for p in ("vectors/*/*.npy", "queries/*.npy")
    )
    index = faiss.IndexFlatIP(16)
    index.add(np.load(shard))
    write(
        study.folder / "pyserini/docid",
        "\n".join(d.id for d in read_texts(study.folder / "toy/corpus.jsonl")),
    )
    faiss.write_index(index, str(study.folder / "pyserini" / "index"))
    np.save(study.folder / "q.npy", np.load(queries)[::-1])
    write(study.folder / "q.txt", "\n".join(f"q{at}" for at in reversed(range(16))))
    study.config["retrievers"]["given"] = {
        "doc_vectors": "pyserini",
        "query_vectors": "q.npy",
        "query_ids": "q.txt",
    }
    study.config["experiment"]["retrievers"].append("given")
    study.run("runs")
    text, given = (
        (study.results / f"runs/toy/{name}.trec").read_text() for name in ("tiny", "given")
    )
    assert text.count("\n") == 16 * 80 and given.replace("given", "tiny") == text


def test_a_broken_line_gets_one_message_and_loses_nothing(study):
    path = study.folder / "toy" / "corpus.jsonl"
    whole = path.read_text()
    write(path, whole + "{broken\n")
    assert "corpus.jsonl, line 81: not valid JSON" in study.error()
    write(path, whole)
    assert study.planned("results/demo/data/quality.csv") == {}


def test_a_config_typo_gets_one_message(study):
    assert "Did you mean 'depth'" in study.error("--config", "deepth=5")


def test_a_truncated_shard_is_named_and_deleting_it_mends_it(study):
    (shard,) = study.folder.glob("resources/vectors/*/*.npy")
    write(shard, shard.read_bytes()[:-9])
    study.config["depth"] = 10
    assert f"{shard.relative_to(study.folder)} cannot be used" in study.error("runs")
    shard.unlink()
    assert "encode_documents" in study.planned("runs")


def test_a_killed_run_resumes(finished, tmp_path, tiny_model):
    make_collection(tmp_path / "toy")
    study = toy_study(tmp_path, tiny_model, shards=2)
    arguments = [sys.executable, "-m", "pdqpp", *study.arguments("runs")]
    with subprocess.Popen(
        arguments, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        started = (line for line in run.stderr if line.startswith("localrule encode_documents"))
        next(started), next(started)
        time.sleep(0.5)
        os.killpg(run.pid, signal.SIGKILL)
    (done,) = tmp_path.glob("resources/vectors/*/shard-?.npy")
    written = done.stat().st_mtime_ns
    study.run("runs")
    assert done.stat().st_mtime_ns == written
    ours, theirs = (
        np.loadtxt(s.results / "runs/toy/tiny.trec", usecols=4) for s in (study, finished)
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-4)
