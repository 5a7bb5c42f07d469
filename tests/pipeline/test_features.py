"""Switches of collections, and predictors that need jobs of their own."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import literal
import numpy as np
import pandas as pd
import pytest
from support import Workflow, make_collection, make_vectors, write

from pdqpp.formats.runs import read_run


def study_of(folder, retriever, predictors, collection=None, **rest):
    return Workflow(
        folder,
        {
            "experiment": {"collections": ["toy"], "retrievers": ["r"], "predictors": predictors},
            "collections": {"toy": {"path": "toy"} | (collection or {})},
            "retrievers": {"r": retriever},
            **rest,
        },
    )


def test_self_hits_and_trec_files(toy, tmp_path):
    vectors = make_vectors(toy)
    write(toy / "query.txt", "".join(f"d{at}\n" for at in range(16)))
    files = {
        "docs": write(
            toy / "docs" / "part", "".join(f"<DOC><DOCNO>d{at}</DOCNO>x</DOC>" for at in range(80))
        ).parent,
        "queries": write(
            toy / "topics", "".join(f"<top><num>d{at}<title>x</top>" for at in range(16))
        ),
        "qrels": write(toy / "judged", "".join(f"d{at} 0 d{at + 1} 1\n" for at in range(16))),
    }
    study = study_of(tmp_path, vectors, ["Clarity", "DenseQPP"], depth=5)
    study.config["collections"]["toy"] = files | {"drop_self_hits": True}
    study.run("results/demo/data/quality.csv", "runs")
    run = read_run(study.results / "runs/toy/r.trec")
    scores = np.load(toy / "query.npy") @ np.load(toy / "doc.npy").T
    for at, row in enumerate(scores):
        assert run[f"d{at}"].doc_ids == [f"d{doc}" for doc in np.argsort(-row) if doc != at][:5]


def test_qrels_of_another_corpus_stop_the_run_before_encoding(toy, tmp_path, tiny_model):
    write(toy / "qrels" / "test.tsv", "q0\tD-0\t1\n")
    assert "no judged document is in the corpus" in study_of(
        tmp_path, {"model": tiny_model}, ["SD"]
    ).error("--cores", "1")
    assert not list(tmp_path.glob("resources/vectors/*/*.npy"))


def test_a_failed_download_gets_one_message(toy, tmp_path):
    class Missing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Missing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        study = study_of(tmp_path, {"model": "nobody/nothing"}, ["SD"])
        study.environment = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        assert "'nobody/nothing' is not a folder, and could not be downloaded" in study.error()
        hub.shutdown()


def test_variants_and_training(toy, tmp_path, tiny_model):
    make_collection(tmp_path / "other", queries=30, seed=1)
    texts = [json.loads(line)["text"] for line in (toy / "queries.jsonl").read_text().splitlines()]
    # The variants of q0 are the texts of q1 and q2, whose runs are therefore known.
    variants = write(toy / "variants.csv", f"q0_0;{texts[1]}\nq0_1;{texts[2]}\n")
    collection = {"variants": variants, "train": "train"}
    study = study_of(tmp_path, {"model": tiny_model}, ["WRIG", "BERTQPP-ce"], collection)
    study.config["training"] = {"model": tiny_model}
    study.config["collections"]["train"] = {"path": "toy"}
    assert "16 of its queries are also training queries" in study.error()

    study.config["collections"]["train"] = {
        "path": "toy",
        "queries": "other/queries.jsonl",
        "without": ["toy"],
        "sample": 12,
    }
    study.run("runs", "results/demo/data/predictions.parquet", "results/demo/runs/train/r.trec")
    found = pd.read_parquet(study.results / "data/predictions.parquet").set_index(
        ["predictor", "setting", "query_id"]
    )
    run = read_run(study.results / "runs/toy/r.trec")
    others = [(run[q].doc_ids, run[q].scores) for q in ("q1", "q2")]
    expected = literal.wrig(run["q0"].doc_ids, run["q0"].scores, others, 50)
    assert found["prediction"]["WRIG", "k=50", "q0"] == pytest.approx(expected, abs=1e-4)
    assert found["prediction"]["BERTQPP-ce"].between(0, 1).sum() == 16
    assert len(read_run(study.results / "runs/train/r.trec")) == 12
