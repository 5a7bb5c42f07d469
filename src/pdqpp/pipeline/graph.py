"""A study's jobs as a graph, and which of them are done."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from pdqpp.pipeline.job import CachedJob, Job, Reading, StudyJob

SomeJob = TypeVar("SomeJob", bound=StudyJob)


class Graph:
    def __init__(self) -> None:
        self.makers: dict[Path, StudyJob] = {}

    def add(self, job: SomeJob) -> SomeJob:
        self.makers.update(dict.fromkeys(job.outputs, job))
        return job

    def inputs(self, job: Job) -> list[Job]:
        """The jobs whose results are in its key."""
        held = (self.makers[one] if isinstance(one, Path) else one for one in job.held)
        return list({one.id: one for one in held if isinstance(one, Job)}.values())

    def before(self, job: Job) -> list[Job]:
        return [*self.inputs(job), *job.parts()]

    def leading_to(self, targets: Iterable[Job]) -> dict[str, Job]:
        """The targets and all that they need, by id."""
        found: dict[str, Job] = {}
        waiting = list(targets)
        while waiting:
            if (job := waiting.pop()).id not in found:
                found[job.id] = job
                waiting += self.before(job)
        return found


class Progress:
    """What was done when it was first asked. Dates and Snakemake's records play no part."""

    def __init__(self, graph: Graph, trusts_users_code: bool = False) -> None:
        self.graph, self.trusts_users_code = graph, trusts_users_code
        self._done: dict[str, bool] = {}

    def is_done(self, job: Job) -> bool:
        if job.id not in self._done:
            is_repeated = job.runs_users_code() and not self.trusts_users_code
            self._done[job.id] = not is_repeated and self._has_key(job) and job.is_done()
        return self._done[job.id]

    def _has_key(self, job: Job) -> bool:
        return all(map(self._is_settled, self.graph.inputs(job)))

    def _is_settled(self, job: Job) -> bool:
        """Whether its contents are known. Deleted vectors are not made for results that stand."""
        if isinstance(job, CachedJob) and not isinstance(job, Reading):
            return self._has_key(job)
        return self.is_done(job)
