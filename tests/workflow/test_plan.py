"""Configs, without running a job."""

import pytest
import yaml
from support import ROOT, make_vectors, write

from pdqpp import InputError
from pdqpp.plan.config import complete_config
from pdqpp.plan.digests import code_digest, content_digest
from pdqpp.plan.outline import Outline
from pdqpp.plan.study import Study


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("experimnet: {}", "unknown key 'experimnet' in the config. Did you mean 'experiment'"),
        ("evaluation: {alpha: 5}", "evaluation.alpha: 5 is greater"),
        ("evaluation: {metric: ndgc}", "evaluation.metric: unknown metric"),
        ("name: ../up", "name: '../up' must be"),
        ("experiment: {retrievers: [tasb]}", "unknown retriever 'tasb'.*Did you mean 'tas-b'"),
        ("experiment: {collections: [dl91]}", "unknown collection 'dl91'"),
        ("experiment: {predictors: [PDQP]}", "Did you mean 'PDQPP'"),
        ("experiment: {predictors: []}", "experiment.predictors"),
        ("experiment: {predictors: [BERTQPP-ce]}", "must be trained"),
        ("predictors: {NCQ: {grid: {k: [1]}}}", "unknown predictor 'NCQ' in predictors"),
        ("predictors: {SD: {grid: {h: [1]}}}", "predictor 'SD': unknown parameter 'h'"),
        ("predictors: {SD: {grid: {k: [0]}}}", "whole number above 0"),
        ("collections: {demo: {path: nowhere}}", "collection 'demo': the folder nowhere does not"),
        ("collections: {demo: {path: .}}", "has no corpus.jsonl"),
        ("collections: {demo: {ir_datasets: cranfeld}}", "no dataset 'cranfeld'.*cranfield"),
        ("retrievers: {tas-b: {model: ./absent}}", "retriever 'tas-b'.*does not exist"),
        ("retrievers: {tas-b: {run: absent.trec}}", "cannot read absent.trec"),
        ("retrievers: {tas-b: {normalize: maybe}}", "retrievers.tas-b.normalize"),
        ("release: nowhere", "has no data/runs"),
    ],
)
def test_a_bad_config_is_named(config, message):
    with pytest.raises(InputError, match=message):
        Study(yaml.safe_load(config))


def test_strings_from_the_command_line_get_their_types():
    config = complete_config(
        {
            "evaluation": {"alpha": "1e-3", "split_level": "false"},
            "experiment": {"predictors": "SD"},
            "name": 2019,
        }
    )
    assert (config["evaluation"]["alpha"], config["evaluation"]["split_level"]) == (0.001, False)
    assert (config["experiment"]["predictors"], config["name"]) == (["SD"], "2019")


def test_a_preset_belongs_to_its_data():
    given = {
        "cranfield": {"path": "already-regraded"},
        "mine": {"ir_datasets": "cranfield"},
        "all-dl19": {"ir_datasets": "msmarco-passage/trec-dl-2019"},
        "dl20": {"shards": 2},
    }
    found = complete_config({"collections": given})["collections"]
    assert found["cranfield"] == {"path": "already-regraded"}
    assert found["mine"]["grades"]["1"] == 4
    assert found["all-dl19"]["relevant_from"] == found["dl20"]["relevant_from"] == 2


def test_needs_decide_what_applies(toy):
    run = write(toy / "run", "q0 Q0 d0 1 1 t\n")
    study = Study(
        {
            "experiment": {
                "collections": ["bare"],
                "retrievers": ["run", "vectors"],
                "predictors": ["sd", "WIG", "PDQPP"],
            },
            "collections": {"bare": {"qrels": str(toy / "qrels" / "test.tsv")}},
            "retrievers": {"run": {"run": str(run)}, "vectors": make_vectors(toy)},
        }
    )
    assert [cell.predictors for cell in study.cells.values()] == [["SD"], ["SD", "PDQPP"]]


def test_the_paper_keeps_the_released_forms_and_grids():
    study = Study(yaml.safe_load((ROOT / "config" / "paper.yaml").read_text()))
    assert "terms" in study.predictors["WIG"].needs
    assert study.predictors["DenseQPP"].tuning_grid("ance")["sigma"] == [0.25]
    assert len(study.predictors["DenseQPP"].tuning_grid("minilm-l12")["sigma"]) == 9
    assert len(Outline(study).described()["tables"]["main"]) == 20


def test_digests_follow_contents(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    write(tmp_path / "own_module.py", "import numpy\nfrom own_helper import x")
    digests = []
    for text in ("x = 1", "x = 1", "x = 2"):
        helper = write(tmp_path / "own_helper.py", text)
        digests.append((code_digest.__wrapped__("own_module"), content_digest(helper, tmp_path)))
    assert digests[0] == digests[1]
    assert all(old != new for old, new in zip(digests[0], digests[2], strict=True))
