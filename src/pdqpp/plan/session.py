"""What happens as a run of the workflow begins and ends."""

import json
import os
import sys
import time
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path

from filelock import FileLock, Timeout

from pdqpp.errors import InputError, within
from pdqpp.plan.bundle import BUNDLE
from pdqpp.plan.study import Study

_started = time.time()
_held: list[FileLock] = []  # a lock that is collected is released


def use_this_python() -> None:
    """Make `python` in a job this interpreter, also when its environment is not activated."""
    # The conda environments install this package from wherever this copy came.
    origin = json.loads(distribution("pdqpp").read_text("direct_url.json") or "{}")
    source = origin.get("url", str(BUNDLE))
    if vcs := origin.get("vcs_info"):
        source = f"{vcs['vcs']}+{source}@{vcs['commit_id']}"
    os.environ.setdefault("PDQPP_SOURCE", source)
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def hide_gpus() -> None:
    """For `device: cpu`: torch and faiss both heed this, in every job."""
    os.environ["CUDA_VISIBLE_DEVICES"] = ""


def begin(study: Study, rules: Sequence[str]) -> None:
    """Called only for a real run: a dry run needs neither the lock nor licensed data."""
    # Unlike Snakemake's own lock, this one dies with its process, so a killed run can resume.
    Path(study.work).mkdir(parents=True, exist_ok=True)
    _held.append(FileLock(Path(study.work) / "lock", thread_local=False))
    try:
        _held[-1].acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is writing {study.results}") from None
    for cell in study.cells.values() if "export_corpus" in rules else ():
        corpus, spec = cell.collection.corpus, cell.collection.spec
        wanted = corpus and study.reads_corpus(cell) and not Path(corpus.path).exists()
        if wanted and "ir_datasets" in spec:
            from pdqpp.collections.irdatasets import IrDataset

            with within(f"collection {cell.collection.name!r}"):
                IrDataset(spec).check_licensed_files()


def point_to_results(study: Study) -> None:
    results = Path(study.results)
    summary = results / "tables" / "summary.md"
    if summary.exists() and summary.stat().st_mtime >= _started:
        print(f"\n{summary.read_text(encoding='utf-8')}", file=sys.stderr)
    for name in ("report.html", "tables", "figures", "data", "runs"):
        if (results / name).exists():
            print(f"{name.removesuffix('.html'):8}{results / name}", file=sys.stderr)


def repeat_errors(study: Study) -> None:
    """End with the causes, which Snakemake's account of the failure pushes off the screen."""
    logs = (log for log in Path(study.logs).rglob("*.log") if log.stat().st_mtime >= _started)
    for text in dict.fromkeys(log.read_text(encoding="utf-8") for log in logs):
        if text.startswith("pdqpp: "):
            print(f"\n{text}", file=sys.stderr)
