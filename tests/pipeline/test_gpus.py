"""What each job is given, on a machine whose cards are only named."""

import os
import re
import sys
from collections import defaultdict
from itertools import pairwise

import pytest
from support import Workflow, make_collection, plan, write

from pdqpp.pipeline import gpus, session
from pdqpp.pipeline.session import Invocation, Session

pytestmark = pytest.mark.usefixtures("elsewhere")
MODEL_RULES = {"encode_documents", "encode_queries", "rerank", "train"}
CONFIG = {
    "experiment": {"retrievers": ["tas-b", "bm25"], "predictors": ["Fusion-CE", "BERTQPP-ce"]},
    "collections": {"demo": {"train": "other"}, "other": {"scipy_api": {"queries": 9}}},
}


def specs(device, **invocation):
    begun = Session(plan(CONFIG | {"device": device}), Invocation(cores=16, **invocation))
    return list(map(begun.spec, begun.jobs))


def on_gpus(given):
    return {spec.job.rule for spec in given if spec.granted.gpu}


@pytest.mark.skipif(sys.platform == "darwin", reason="NVIDIA's cards are not looked for")
@pytest.mark.parametrize("device", ["auto", "cuda"])
def test_only_jobs_that_can_use_a_card_get_one(monkeypatch, device):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0,1,2,3")
    given = specs(device)
    assert on_gpus(given) == MODEL_RULES
    assert {(len(s.cards), s.granted.threads) for s in given if s.granted.gpu} == {(4, 4), (4, 1)}
    assert all(spec.cards == [] for spec in given if spec.job.rule.endswith(("_shard", "_search")))
    monkeypatch.setattr(session, "faiss_has_gpu_support", lambda: True)
    assert on_gpus(specs(device)) == MODEL_RULES | {"search_shard"}


def test_a_cluster_is_asked_for_cards_only_by_cuda_and_the_cpu_hides_them(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    assert on_gpus(specs("cuda", on_cluster=True)) == MODEL_RULES
    for given in (specs("auto", on_cluster=True), specs("cpu")):
        assert not on_gpus(given)
        assert all(spec.cards == [] for spec in given if spec.job.rule in MODEL_RULES)


@pytest.mark.skipif(sys.platform == "darwin", reason="NVIDIA's cards are not looked for")
def test_cards_are_found_by_nvidia_smi(tmp_path, monkeypatch):
    listing = "GPU 0: NVIDIA H100 (UUID: GPU-ab-1)\nGPU 1: NVIDIA H100 (UUID: GPU-cd-2)"
    write(tmp_path / "nvidia-smi", f"#!/bin/sh\necho '{listing}'").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), os.pathsep)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    assert gpus.visible_cards() == ["GPU-ab-1", "GPU-cd-2"]


@pytest.mark.skipif(sys.platform == "darwin", reason="NVIDIA's cards are not looked for")
def test_jobs_run_side_by_side_and_never_on_one_card(tmp_path, tiny_model):
    report = """
import os, sys, time
def hook(event, details):
    is_start = event == "import" and details[0] == "sentence_transformers"
    if is_start or (event == "os.rename" and str(details[1]).endswith("shard.npy")):
        print("CARD", os.environ["CUDA_VISIBLE_DEVICES"], os.getpid(), time.time(), flush=True)
sys.addaudithook(hook)
"""
    write(tmp_path / "hook" / "sitecustomize.py", report)
    config = {"experiment": {"collections": ["toy"], "retrievers": ["tiny"], "predictors": ["SD"]}}
    config["collections"] = {"toy": {"path": make_collection(tmp_path / "toy"), "shards": 3}}
    config["retrievers"] = {"tiny": {"model": tiny_model}}
    environment = {"PYTHONPATH": str(tmp_path / "hook"), "CUDA_VISIBLE_DEVICES": "70,71"}
    output = Workflow(tmp_path, config, **environment).run("runs", "--cores", "4")
    times = defaultdict(list)
    for card, process, at in re.findall(r"^CARD (\S*) (\d+) (\S+)", output, re.MULTILINE):
        times[card, process].append(float(at))
    assert len(times) == 4 and {card for card, _ in times} == {"70", "71"}
    for card in ("70", "71"):
        spans = sorted(at for (own, _), at in times.items() if own == card)
        assert all(earlier[-1] < later[0] for earlier, later in pairwise(spans))
    assert "going on with the CPU" in output
