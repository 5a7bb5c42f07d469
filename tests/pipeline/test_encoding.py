"""What is encoded again, and what never is."""

import copy
import os
import re
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import faiss
import numpy as np
import pytest
from support import ROOT, Workflow, as_colbert, make, make_collection, make_transformer, plan, write

from pdqpp.formats.texts import read_texts
from pdqpp.retrieval.settings import ENCODING_VERSION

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
    study.run("runs", "results/demo/data/quality.csv")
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
    for edited in ("retrieval/encoder.py", "predictors/prefixes.py"):
        with (tmp_path / "install/src/pdqpp" / edited).open("a") as source:
            source.write("EDITED = True\n")
        planned = study.planned("results/demo/data/quality.csv")
        assert planned["predict"] == 1 and not ENCODING & planned.keys()
    with (tmp_path / "install/src/pdqpp/retrieval/search.py").open("a") as source:
        source.write("EDITED = True\n")
    planned = study.planned("results/demo/data/quality.csv")
    assert "search_shard" in planned and not ENCODING & planned.keys()


def test_a_changed_reader_reads_again_and_keeps_the_vectors_of_unchanged_texts(study, tmp_path):
    shutil.copytree(ROOT / "src", tmp_path / "install" / "src")
    for name in ("workflow", "config", "envs", "profiles", "Snakefile"):
        (tmp_path / "install" / name).symlink_to(ROOT / name)
    reader = tmp_path / "install/src/pdqpp/formats/texts.py"
    other_ids = 'yield Text(name.strip().replace("d7", "D7"), text, title, place)'
    write(
        reader,
        reader.read_text().replace("yield Text(name.strip(), text, title, place)", other_ids),
    )
    study.environment, before = {"PYTHONPATH": str(tmp_path / "install" / "src")}, study.shards()
    study.run("runs")
    assert " D7 " in (study.results / "runs/toy/tiny.trec").read_text()
    assert study.shards() == before


def test_moving_or_renaming_files_runs_nothing_long(study):
    (study.folder / "toy").rename(study.folder / "data-v1 {x}")
    (study.folder / "tiny").rename(study.folder / "best")
    study.config["retrievers"]["tiny"]["model"] = "best"
    names = {"docs": "corpus.jsonl", "queries": "queries.jsonl", "qrels": "qrels/test.tsv"}
    for entry in ({"path": "data-v1 {x}"}, {k: f"data-v1 {{x}}/{n}" for k, n in names.items()}):
        study.config["collections"]["toy"] = entry
        assert study.planned("results/demo/data/quality.csv") == {}


def small_search(folder, retriever):
    texts = {"docs": "id\ttitle\ttext\na\tdof\tbab É\nb\t\tkik lub\n", "queries": "q\tbab\n"}
    config = toy_study(folder, "model").config
    config["collections"]["toy"] = {
        key: write(folder / key, text) for key, text in (texts | {"qrels": "q 0 a 1\n"}).items()
    }
    study = plan(config | {"retrievers": {"tiny": {"model": "model", **retriever}}})
    return study, study.cells[0].retrieval


def test_the_keys_of_stored_vectors_never_move(tmp_path, elsewhere):
    """If this fails, every user would encode again: write a migration."""
    write(tmp_path / "model" / "config.json", "{}")
    (study, dense), (_, late) = (small_search(tmp_path, r) for r in ({}, {"scoring": "maxsim"}))
    make(study, dense.topics)
    paths = [job.path.as_posix() for job in (*dense.index.parts(), dense.queries, late.index)]
    assert paths == [
        "resources/vectors/5fad1cce62ae/shard.npy",
        "resources/queries/96df30f52583/shard.npy",
        "resources/tokens/8b63a2ac6b23/vectors.npz",
    ]


def test_golden_vectors(tmp_path, elsewhere):
    """If this fails, stored vectors no longer match new ones: raise ENCODING_VERSION."""
    make_transformer(tmp_path / "model")
    study, dense = small_search(tmp_path, {"normalize": True, "query_prefix": "dof "})
    found = [np.load(make(study, job).path)[0, :2] for job in (*dense.index.parts(), dense.queries)]
    as_colbert(tmp_path / "model")
    study, late = small_search(tmp_path, {"scoring": "maxsim"})
    found.append(make(study, late.index).load().vectors[2, :2])
    golden = [-0.423115, 0.404825, -0.451674, 0.366567, 0.53872, 0.329488]
    assert (ENCODING_VERSION, np.ravel(found).tolist()) == (1, pytest.approx(golden, abs=1e-5))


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
    # Until the changed corpus is read, nothing tells which texts it has.
    study.run("results/demo/work/toy/checked.json")
    planned = study.planned()
    assert ENCODING & planned.keys() == expected and "tune" in planned


def test_given_vectors_give_the_run_that_text_gives(study):
    (shard,), (queries,) = (
        list(study.folder.glob(f"resources/{p}")) for p in ("vectors/*/*.npy", "queries/*/*.npy")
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


@pytest.mark.parametrize(
    ("pattern", "rule"),
    [("vectors/*/shard.npy", "encode_documents"), ("corpora/*/texts-0.arrow", "export_corpus")],
)
def test_a_truncated_or_deleted_file_of_the_cache_is_made_again(study, pattern, rule):
    (file,) = study.folder.glob(f"resources/{pattern}")
    whole = file.read_bytes()
    study.config["depth"] = 10
    for harm in (lambda: write(file, whole[:-9]), file.unlink):
        harm()
        assert rule in study.planned("runs")
    study.run("runs")
    assert file.read_bytes() == whole


def test_deleted_vectors_are_not_made_for_results_that_stand(study):
    shutil.rmtree(study.folder / "resources" / "vectors")
    assert study.planned("results/demo/data/quality.csv") == {}


def test_two_studies_on_one_cache_make_each_shard_once(tmp_path, tiny_model):
    make_collection(tmp_path / "toy")
    counting = "import sys\nsys.addaudithook(lambda event, details: event == 'os.rename' and "
    counting += "str(details[1]).endswith('shard.npy') and print('MADE', details[1]))"
    write(tmp_path / "hook" / "sitecustomize.py", counting)
    config = toy_study(tmp_path, tiny_model, shards=6, path=tmp_path / "toy").config
    config["cache"] = tmp_path / "cache"
    studies = [Workflow(tmp_path / n, config, PYTHONPATH=str(tmp_path / "hook")) for n in "ab"]
    runs = [study.start("runs") for study in studies]
    with ThreadPoolExecutor(2) as readers:
        output = "".join(readers.map(lambda run: run.communicate()[0], runs))
    assert [run.returncode for run in runs] == [0, 0], output[-4000:]
    made = re.findall(r"^MADE (.*)", output, re.MULTILINE)
    assert len(made) == len(set(made)) == 6 + 1
    assert studies[0].files() == studies[1].files()


def test_a_killed_run_resumes(finished, tmp_path, tiny_model):
    make_collection(tmp_path / "toy")
    study = toy_study(tmp_path, tiny_model, shards=2)
    with study.start("runs") as run:
        started = (line for line in run.stdout if line.startswith("localrule encode_documents"))
        next(started), next(started)
        time.sleep(0.5)
        os.killpg(run.pid, signal.SIGKILL)
    (done,) = tmp_path.glob("resources/vectors/*/shard.npy")
    written = done.stat().st_mtime_ns
    study.run("runs")
    assert done.stat().st_mtime_ns == written
    ours, theirs = (
        np.loadtxt(s.results / "runs/toy/tiny.trec", usecols=4) for s in (study, finished)
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-4)
