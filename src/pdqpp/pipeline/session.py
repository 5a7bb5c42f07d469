"""One run of the workflow: what its rules ask, and what happens as it begins and ends."""

import shlex
import sys
import time
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pdqpp.digests import PACKAGE, digest
from pdqpp.errors import InputError
from pdqpp.formats.release import Release, download_release
from pdqpp.pipeline.config import load_config
from pdqpp.pipeline.gpus import faiss_has_gpu_support, visible_cards
from pdqpp.pipeline.graph import Progress
from pdqpp.pipeline.job import CachedJob, Job, Resources, StudyJob
from pdqpp.pipeline.records import Record
from pdqpp.pipeline.results_folder import ResultsFolder
from pdqpp.pipeline.spec import Spec
from pdqpp.pipeline.stages.companions import Gather
from pdqpp.pipeline.study import Study


class Invocation(Record):
    """How Snakemake was called."""

    targets: Collection[str] = ()
    is_real: bool = False  # a dry run takes no lock, writes nothing and needs no licensed data
    on_cluster: bool = False
    with_conda: bool = False
    cores: int = 1


class Session:
    def __init__(self, study: Study, invocation: Invocation) -> None:
        self.study, self.invocation, self.started = study, invocation, time.time()
        self.cards = [] if invocation.on_cluster or study.site.device == "cpu" else visible_cards()
        self.folder = ResultsFolder(study.site) if invocation.is_real else None
        self.jobs = study.jobs_for(invocation.targets)
        self.progress = Progress(study.graph)
        if self.folder:
            self.folder.keep_only(self.jobs.values())
            self.folder.leave_empty(study.impossible)
        for path, cause in study.impossible.items():
            print(
                f"pdqpp: leaving out {cause}. To drop it for good, delete {path}", file=sys.stderr
            )

    def spec(self, job_id: str) -> Spec:
        if job_id not in self.jobs:
            raise InputError(f"a target asks for {job_id}, which is no job of this config")
        job = self.jobs[job_id]
        after = [one.path for one in self.study.graph.before(job) if isinstance(one, StudyJob)]
        granted = self._granted(job.resources())
        cards = self._cards_for(job, granted)
        return Spec(job=job, source=self.study.source, after=after, granted=granted, cards=cards)

    def prepare(self, job_id: str) -> list[Path]:
        """Hand a job of the DAG its spec, and say which files it waits for."""
        spec = self.spec(job_id)
        if self.invocation.is_real:
            spec.save()
            if not self.progress.is_done(spec.job):
                spec.job.check_prerequisites()
        # What the cache already holds is no part of the DAG.
        cached = (one for one in self.study.graph.before(spec.job) if isinstance(one, CachedJob))
        return [*spec.after, *(one.ticket for one in cached if not self.progress.is_done(one))]

    def outdated(self, job_id: str) -> list[Path]:
        """The files that Snakemake must not take for finished."""
        job = self.jobs[job_id]
        if isinstance(job, CachedJob):
            return [job.ticket] if job.ticket.exists() else []  # left by a killed run
        assert isinstance(job, StudyJob)
        return [] if self.progress.is_done(job) else [job.path]

    def finish(self) -> None:
        """After a partial target, what lies beyond it may no longer follow from it."""
        if not self.folder:
            return
        study, results = self.study, self.study.site.results
        # A report that only lacks a section holds nothing stale.
        study.plan_report([section for section in study.sections if section.path.exists()])
        now = Progress(study.graph, trusts_users_code=True)
        made = {job.id: job for path, job in study.graph.makers.items() if path.exists()}
        if outdated := [job for job in made.values() if not now.is_done(job)]:
            self.folder.remove_outputs(outdated)
            self.folder.leave_empty(job.path for job in outdated if isinstance(job, Gather))
            print("Results that are now out of date were removed.", file=sys.stderr)
        summary = results / "tables" / "summary.md"
        if summary.exists() and summary.stat().st_mtime >= self.started:
            print(f"\n{summary.read_text(encoding='utf-8')}", file=sys.stderr)
        for name in ("report.html", "tables", "figures", "data", "runs"):
            if (results / name).exists():
                print(f"{name.removesuffix('.html'):8}{results / name}", file=sys.stderr)

    def repeat_errors(self) -> None:
        """End with the causes, which Snakemake's account of the failure pushes off the screen."""
        logs = (self.study.site.results / "logs").rglob("*.log")
        recent = (log for log in logs if log.stat().st_mtime >= self.started)
        for text in dict.fromkeys(log.read_text(encoding="utf-8") for log in recent):
            if text.startswith("pdqpp: "):
                print(f"\n{text}", file=sys.stderr)

    def _granted(self, wanted: Resources) -> Resources:
        insists = self.study.site.device == "cuda"
        can_use = wanted.gpu == "torch" or (insists and self.invocation.with_conda)
        if (
            not wanted.gpu
            or not (insists or self.cards)
            or not (can_use or faiss_has_gpu_support())
        ):
            return replace(wanted, gpu="")
        # A job that took every core would leave the other cards idle.
        share = max(1, self.invocation.cores // max(1, len(self.cards)))
        return replace(wanted, threads=min(wanted.threads, share), minutes=wanted.gpu_minutes)

    def _cards_for(self, job: Job, granted: Resources) -> list[str] | None:
        if self.study.site.device == "cpu":
            return []
        if granted.gpu:
            return self.cards or None  # a cluster chooses for us
        is_shared_out = self.cards or self.invocation.on_cluster
        return [] if is_shared_out and isinstance(job, CachedJob) else None


def begin_study(given: Mapping[str, Any], conda_file: Path | None, is_dry_run: bool) -> Study:
    """The jobs of the authors' release depend on what it holds, so it is fetched first."""
    config = load_config(given)
    release = (
        Release.of(config.release, Path(config.cache).expanduser()) if config.release else None
    )
    if release and release.url and not release.folder.exists():
        if is_dry_run:
            print(f"A real run downloads {release.url}, and then plans its jobs.")
            raise SystemExit
        download_release(release.url, release.folder)
    return Study(config, conda_file.read_text() if conda_file else "")


def python_of_jobs(with_conda: bool) -> str:
    """This interpreter, activated or not. A conda environment's own runs this very source."""
    if not with_conda:
        return shlex.quote(sys.executable)
    # Beside an installed package lie all the others, so the path holds a link to this one alone.
    folder = Path(".snakemake", "pdqpp", digest(PACKAGE)).absolute()
    if not (folder / "pdqpp").is_symlink():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "pdqpp").symlink_to(PACKAGE)
    return f'PYTHONPATH={shlex.quote(str(folder))} "$CONDA_PREFIX/bin/python"'
