"""Fresh machines, large studies and full disks."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from mirror import mirror
from support import ROOT, Workflow, make_collection, plan, write

from pdqpp.pipeline.session import Invocation, Session
from pdqpp.pipeline.spec import log_path, spec_path


def laptop(**changes):
    config = yaml.safe_load((ROOT / "config" / "laptop.yaml").read_text())
    return config | changes


@pytest.mark.slow
def test_the_laptop_config_downloads_each_archive_once(tmp_path, test_data, tiny_model):
    tiny = {"model": tiny_model, "max_length": 16}
    config = laptop(retrievers={"minilm-l12": tiny, "tas-b": tiny | {"normalize": True}})
    with mirror(test_data / "collections", tmp_path / "mirror") as (environment, fetched):
        study = Workflow(tmp_path, config, **environment)
        study.run()
    assert sorted(fetched) == ["cranfield", "scifact", "vaswani"]
    assert len(study.rows("effectiveness")) == 2 * (225 + 300 + 93)


@pytest.mark.slow
def test_minilm_gives_the_reference_ndcg_on_the_laptops_downloads(tmp_path, test_data):
    config = laptop()
    config["experiment"] |= {"retrievers": ["minilm-l12"], "predictors": ["SD"]}
    with mirror(test_data / "collections", tmp_path / "mirror") as (environment, _):
        study = Workflow(tmp_path, config, **environment)
        study.run("results/laptop/tables/all.tex")
    rows = (study.results / "tables" / "effectiveness.csv").read_text().splitlines()[1:]
    means = [float(row.split(",")[3]) for row in rows]
    assert means == pytest.approx([0.379, 0.626, 0.448], abs=0.002)


def large_study(folder, **experiment):
    collections = {
        f"collection-{at}": {"path": make_collection(folder / str(at), seed=at)} for at in range(20)
    }
    retrievers = {f"retriever-{at}": {"scoring": "bm25", "k1": 0.5 + at / 4} for at in range(6)}
    experiment |= {"collections": list(collections), "retrievers": list(retrievers)}
    config = {"experiment": experiment, "collections": collections, "retrievers": retrievers}
    return Workflow(folder, config)


def test_no_command_grows_with_the_study(tmp_path):
    output = large_study(tmp_path, predictors=["SD"]).run("--dry-run", "--printshellcmds")
    commands = [line for line in output.splitlines() if "-m pdqpp.pipeline" in line]
    assert len(commands) > 500 and max(map(len, commands)) < 200 + len(sys.executable)


@pytest.mark.slow
def test_twenty_collections_by_six_retrievers(tmp_path):
    study = large_study(tmp_path)
    study.run()
    assert len({(row["collection"], row["retriever"]) for row in study.rows("quality")}) == 120


def test_braces_in_the_path_of_the_cache(tmp_path, toy):
    config = {"experiment": {"collections": ["toy"], "retrievers": ["bm25"], "predictors": ["SD"]}}
    study = Workflow(
        tmp_path / "{a} b", config | {"collections": {"toy": {"path": toy}}, "cache": "{}"}
    )
    study.run("runs")
    assert "runs/toy/bm25.trec" in study.files()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_the_log_gets_one_line(elsewhere):
    study = plan({})
    job = study.cells[0].collection.corpus
    Session(study, Invocation()).spec(job.id).save()
    log_path(study.site.results, job.id).symlink_to("/dev/full")
    arguments = [sys.executable, "-m", "pdqpp.pipeline", spec_path(study.site.results, job.id)]
    done = subprocess.run(arguments, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and line.startswith("pdqpp: the disk is full")


@pytest.mark.slow
@pytest.mark.skipif("CONDA_EXE" not in os.environ, reason="needs conda, with its base activated")
def test_jobs_run_in_the_conda_environment(tmp_path, toy, tiny_model):
    own = "import sys\n\ndef place(scores):\n    return len(scores) * ('.snakemake' in sys.prefix)"
    write(tmp_path / "own.py", own)
    experiment = {
        "collections": ["toy"],
        "retrievers": ["tiny"],
        "predictors": ["PDQPP", "own:place"],
    }
    config = {"experiment": experiment, "collections": {"toy": {"path": toy}}}
    study = Workflow(tmp_path, config | {"retrievers": {"tiny": {"model": tiny_model}}})
    study.run("--software-deployment-method", "conda")
    assert {r["prediction"] for r in study.rows("outcomes") if r["predictor"] == "own:place"} == {
        "80.0"
    }
