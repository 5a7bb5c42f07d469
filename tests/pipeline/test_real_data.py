"""Real collections, real models, real ir_datasets and the authors' release."""

import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pandas as pd
import pytest
import yaml
from pins import pinned, sums_of
from support import ROOT, Workflow, plan, write

from pdqpp.formats.qrels import read_qrels
from pdqpp.formats.release import Release, read_released_predictions
from pdqpp.pipeline.spec import Spec


def shipped(name):
    return yaml.safe_load((ROOT / "config" / f"{name}.yaml").read_text())


def real_study(folder, test_data, collection, retriever, predictors=("SD",)):
    return Workflow(
        folder,
        {
            "experiment": {
                "collections": [collection],
                "retrievers": [retriever],
                "predictors": predictors,
            },
            "collections": {collection: {"path": test_data / "collections" / collection}},
        },
    )


def mean_effectiveness(study):
    return np.mean([float(row["value"]) for row in study.rows("effectiveness")])


def test_robust04_is_read_from_linked_disks(tmp_path, monkeypatch):
    """Made-up documents, in the layout and number of files that ir_datasets demands."""
    places = ["4/FR94/01/FR", "4/FT/FT911/FT", "5/FBIS/FB", "5/LATIMES/LA"]
    for at in range(2295):
        parts = f"<DOCNO> D-{at} </DOCNO>\n<HEADLINE>Tides</HEADLINE>\n<TEXT>Moon {at}</TEXT>"
        write(tmp_path / f"disk{places[at % 4]}{at}", f"<DOC>\n{parts}\n</DOC>\n")
    (corpus := tmp_path / "home" / "disks45" / "corpus").mkdir(parents=True)
    for disk in tmp_path.glob("disk?"):
        (corpus / disk.name).symlink_to(disk)
    config = {"experiment": {"collections": ["robust04"], "retrievers": ["bm25"]}}
    monkeypatch.chdir(tmp_path)
    job, workflow = plan(config).cells[0].collection.corpus, Workflow(tmp_path, config)
    workflow.environment = {"IR_DATASETS_HOME": str(tmp_path / "home")}
    packed = (tmp_path / "disk5/FBIS/FB2").rename(tmp_path / "disk5/FBIS/FB2.z")
    assert "1 of their files are still compressed" in workflow.error(str(job.ticket))
    packed.rename(packed.with_suffix(""))
    workflow.run(str(job.ticket))
    read = job.open()
    assert (read.size, read.texts_of(read.require(["D-7"]))[0].split()) == (
        2295,
        ["Tides", "Moon", "7"],
    )


@pytest.mark.slow
def test_a_hub_model_of_unknown_similarity_needs_normalize(tmp_path, toy):
    """TAS-B's files do not say that it wants inner products. Its preset does."""
    config = {"experiment": {"collections": ["toy"], "retrievers": ["x"], "predictors": ["SD"]}}
    config |= {"collections": {"toy": {"path": toy}}}
    config["retrievers"] = {"x": {"model": "sentence-transformers/msmarco-distilbert-base-tas-b"}}
    Workflow(tmp_path, config).run("--until", "check_model")
    config["retrievers"]["x"]["model"] = (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    )
    assert "`normalize: true`" in Workflow(tmp_path, config).error()
    assert not list(tmp_path.glob("resources/vectors/*/*.npy"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("collection", "expected"), [("cranfield", 0.379), ("scifact", 0.626), ("vaswani", 0.448)]
)
def test_minilm_gives_the_reference_ndcg(tmp_path, test_data, collection, expected):
    study = real_study(tmp_path, test_data, collection, "minilm-l12")
    study.run("results/demo/data/effectiveness.csv")
    assert mean_effectiveness(study) == pytest.approx(expected, abs=0.002)


@pytest.mark.slow
def test_tas_b_and_pdqpp_from_raw_text(tmp_path, test_data, authors_release):
    study = real_study(tmp_path, test_data, "dl19-pool", "tas-b", ["PDQPP"])
    study.run()
    assert mean_effectiveness(study) == pytest.approx(0.716, abs=0.005)
    path = Release(authors_release, None).predictions("dl19", "tas-b", "PDQPP")
    theirs = read_released_predictions(path, "PDQPP").select(["k=5,h=10,l=10"])
    ours = pd.read_parquet(study.results / "data/predictions.parquet").query(
        "setting == 'k=5,h=10,l=10'"
    )
    ratios = ours["prediction"] * np.sqrt(9 / 10) / theirs.for_queries(ours["query_id"])[0]
    assert (abs(ratios - 1) <= 0.001).sum() >= 36


def test_ir_datasets_for_cranfield_and_dl19(
    tmp_path, test_data, ir_datasets_home, tiny_model, monkeypatch
):
    config = {
        "experiment": {
            "collections": ["cranfield", "dl19"],
            "retrievers": ["tiny"],
            "predictors": ["SD"],
        },
        "collections": {"dl19": {"shards": 1}},
        "retrievers": {"tiny": {"model": tiny_model, "max_length": 8}},
    }
    study = Workflow(tmp_path, config, IR_DATASETS_HOME=str(ir_datasets_home))
    study.run("results/demo/data/quality.csv")
    counts = {(r["collection"], r["what"]): int(r["count"]) for r in study.rows("counts")}
    assert [counts[name, "queries evaluated"] for name in ("cranfield", "dl19")] == [225, 43]
    assert counts["cranfield", "empty documents"] == 2
    (topics,) = tmp_path.glob("results/demo/logs/export_topics/cranfield-*.json")
    monkeypatch.chdir(tmp_path)
    assert Spec.load(topics).job.load().qrels == read_qrels(
        test_data / "collections/cranfield/qrels/test.tsv"
    )


def test_the_paper_encodes_each_corpus_once_per_retriever_and_asks_for_the_disks(tmp_path):
    study = Workflow(tmp_path, shipped("paper"), IR_DATASETS_HOME=str(tmp_path / "empty"))
    planned = study.planned()
    assert planned["index"] == 2 * 4 and planned["encode_documents"] == (36 + 3) * 4
    assert planned["train"] == 2 * 4 and sum(planned.values()) < 2000
    message = study.error()
    assert "TREC disks 4 and 5" in message and str(tmp_path / "empty/disks45/corpus") in message
    assert not (tmp_path / "resources").exists()


def test_the_laptop_config_plans(tmp_path):
    study = Workflow(tmp_path, shipped("laptop"), IR_DATASETS_HOME=str(tmp_path / "empty"))
    assert study.planned()["tune"] == 6


def test_the_release_gives_the_published_tables(tmp_path, authors_release, ir_datasets_home):
    study = Workflow(tmp_path, shipped("released"), IR_DATASETS_HOME=str(ir_datasets_home))
    study.run("--config", f"release={authors_release}")
    both = pd.read_csv(study.results / "tables" / "reproduction.csv")
    cells = both[both["predictor"].notna() & ~both["predictor"].isin(["R-PDQPP", "Q-PDQPP"])]
    assert len(cells) == 492 and (cells["value"].round(3) == cells["published"]).sum() >= 485
    starred = cells[~cells["predictor"].isin(["PDD", "D-PDQPP"])]
    assert (
        len(starred) == 462
        and (starred["split_top_group"] == starred["published_star"]).sum() >= 450
    )
    quality = {tuple(row.values())[:4]: float(row["value"]) for row in study.rows("quality")}
    found = [quality["dl19", "ance", "PDQPP", m] for m in ("kendall", "pearson", "1-smare")]
    assert found == pytest.approx([0.3779497, 0.6028475, 0.7881446], abs=1e-7)
    assert quality["dl19", "ance", "Q-PDQPP", "pearson"] == pytest.approx(0.516, abs=5e-4)
    assert "tas-b on dl19" in (study.results / "report.html").read_text()
    assert (study.results / "figures" / "critical-difference-as-published.pdf").exists()
    assert sums_of(study.results) == pinned("released", 1e-9)


def test_the_release_downloads(tmp_path, authors_release, ir_datasets_home):
    with tarfile.open(tmp_path / "commit.tar.gz", "w:gz") as archive:
        for name in ("runs/trec-dl-2019_ance.tsv", "predictions/trec-dl-2019_ance_Std.csv"):
            archive.add(authors_release / "data" / name, f"repository-commit/data/{name}")
        archive.addfile(tarfile.TarInfo("repository-commit/code/main.py"), io.BytesIO())
    config = shipped("released")
    config["experiment"]["predictors"] = ["SD"]
    study = Workflow(tmp_path / "work", config, IR_DATASETS_HOME=str(ir_datasets_home))
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        config["release"] = f"http://127.0.0.1:{server.server_port}/absent.tar.gz"
        assert "could not download" in study.error()
        config["release"] = config["release"].replace("absent", "commit")
        study.run("results/released/tables/all.tex")
        server.shutdown()
    assert [round(float(row["value"]), 3) for row in study.rows("quality")] == [0.374, 0.539, 0.788]
    assert not list(study.folder.glob("resources/**/*.py"))
