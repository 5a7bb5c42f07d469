"""The demo from a wheel, away from the checkout. It borrows this environment's dependencies."""

import os
import subprocess
import sys

import pytest
from pins import pinned, sums_of
from support import ROOT, Workflow


@pytest.mark.slow
def test_the_demo_from_a_wheel(tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    install = [
        *pip,
        "install",
        "--no-deps",
        "--upgrade",
        "--target",
        tmp_path / "site-packages",
        wheel,
    ]
    subprocess.run(install, check=True)
    study = Workflow(tmp_path / "work", {}, PYTHONPATH=os.fspath(tmp_path / "site-packages"))
    assert "site-packages/pdqpp/bundle/Snakefile" in study.run()
    rows = [row for row in study.rows("quality") if row["measure"] == "kendall"]
    assert len(rows) >= 50 and all(row["value"] for row in rows)
    assert all(float(row["value"]) > 0.1 for row in rows if row["predictor"] == "PDQPP")
    subprocess.run(install, check=True)
    assert "Nothing to be done" in study.run()
    # Another processor rounds the vectors differently, which can tip a close choice of setting.
    assert sums_of(study.results) == pinned("demo", 0.01)
