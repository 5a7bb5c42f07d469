"""Keeping a results folder to what the present config makes. Users' own files are left alone."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from pdqpp.digests import UserFile
from pdqpp.errors import InputError
from pdqpp.pipeline import migration
from pdqpp.pipeline.job import CachedJob, Job, Site, StudyJob
from pdqpp.pipeline.spec import log_path, spec_path
from pdqpp.storage import read_json, write_json, write_text


class ResultsFolder:
    """Held by one run at a time."""

    def __init__(self, site: Site) -> None:
        self.site = site
        site.state.mkdir(parents=True, exist_ok=True)
        # Unlike Snakemake's own lock, this one dies with its process, so a killed run can resume.
        self._lock = FileLock(site.state / "lock", thread_local=False)
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise InputError(f"another run is writing {site.results}") from None

    def keep_only(self, jobs: Collection[Job]) -> None:
        """Remove what earlier runs made and these jobs do not. Theirs are listed beforehand."""
        results = self.site.results
        # In two places, since people delete either to start afresh.
        lists = self.site.state / "files.json", Path(".snakemake", "pdqpp", f"{results.name}.json")
        earlier = {results / name for path in lists if path.exists() for name in read_json(path)}
        if not any(path.exists() for path in lists):
            earlier = migration.earlier_results(results)
        ours = {file for job in jobs for file in self._files_of(job)}
        # A run that this study once made may now be given to it, and so be the user's.
        read = {one.path.resolve() for job in jobs for one in job.held if isinstance(one, UserFile)}
        self._remove(file for file in earlier - ours if file.resolve() not in read)
        for folder in {file.parent for file in earlier}:
            drafts = folder.glob(".[0-9]*.*")  # of killed jobs
            self._remove(d for d in drafts if d.with_name(d.name.split(".", 2)[2]) in earlier)
        for path in lists:
            write_json(path, sorted(str(file.relative_to(results)) for file in ours))

    def remove_outputs(self, jobs: Iterable[StudyJob]) -> None:
        self._remove(file for job in jobs for file in job.outputs)

    def leave_empty(self, files: Iterable[Path]) -> None:
        """A companion's data file asks for its study. Empty, it holds no stale number."""
        for file in files:
            write_text(file, "")

    def _files_of(self, job: Job) -> list[Path]:
        notes = [log_path(self.site.results, job.id), spec_path(self.site.results, job.id)]
        if isinstance(job, StudyJob):
            return [*notes, job.receipt, *job.outputs]
        assert isinstance(job, CachedJob)
        return [*notes, job.ticket]

    def _remove(self, files: Iterable[Path]) -> None:
        for file in list(files):
            file.unlink(missing_ok=True)
            with suppress(OSError):  # which ends at the first folder that is not empty
                for folder in file.parents[: -len(self.site.results.parts) - 1]:
                    folder.rmdir()
