import re
import shutil

import pytest
from support import Workflow, command, make_collection

QUICK = (
    "--workflow-profile profiles/slurm --slurm-no-account --slurm-status-command squeue "
    "--slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2 "
    "--set-threads encode_documents=1 encode_queries=1"
)


def test_no_job_asks_a_cluster_for_more_than_eight_cores(tmp_path):
    study = Workflow(tmp_path, {"experiment": {"retrievers": ["tas-b", "colbert"]}})
    options = "variations comparison robustness --dry-run --workflow-profile profiles/slurm"
    output = command(*study.arguments(*options.split())[:-2], cwd=tmp_path).stdout  # no --cores
    assert set(re.findall(r"threads: (\d+)", output)) == {"4", "8"}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("sbatch"), reason="needs a Slurm cluster that shares tmp_path")
def test_slurm_gives_the_workstations_numbers(tmp_path, tiny_model):
    config = {
        "experiment": {
            "collections": ["toy"],
            "retrievers": ["tiny"],
            "predictors": ["Clarity", "DenseQPP", "PDQPP"],
        },
        "collections": {"toy": {"path": make_collection(tmp_path / "toy"), "shards": 2}},
        "retrievers": {"tiny": {"model": tiny_model}},
    }
    workstation, cluster = (
        Workflow(tmp_path / name, config) for name in ("workstation", "cluster")
    )
    workstation.run()
    output = cluster.run(*QUICK.split())
    assert output.count("has been submitted with SLURM jobid") >= 10
    for name in ("runs/toy/tiny.trec", "data/quality.csv", "data/ranks.csv"):
        assert (cluster.results / name).read_text() == (workstation.results / name).read_text()
    assert (cluster.results / "report.html").exists()
