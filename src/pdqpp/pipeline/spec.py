"""The one file that a job's process is given. It lies beside the job's log."""

import os
from pathlib import Path
from typing import Self

from pdqpp.digests import package_digest
from pdqpp.errors import InputError
from pdqpp.pipeline.gpus import one_card_of
from pdqpp.pipeline.job import Job, Resources
from pdqpp.pipeline.records import Record, from_json, to_json
from pdqpp.storage import write_text


def log_path(results: Path, job_id: str) -> Path:
    return results / "logs" / f"{job_id}.log"


def spec_path(results: Path, job_id: str) -> Path:
    return results / "logs" / f"{job_id}.log.json"


class Spec(Record):
    job: Job
    source: str  # the digest of the pdqpp that planned it
    after: list[Path]  # the study's files that Snakemake waits for
    granted: Resources
    cards: list[str] | None  # the GPUs of which it may take one. None leaves them as they are

    @classmethod
    def load(cls, path: Path) -> Self:
        return from_json(path.read_text(encoding="utf-8"))

    def save(self) -> None:
        write_text(spec_path(self.job.site.results, self.job.id), to_json(self))

    def run(self) -> None:
        if package_digest() != self.source:
            raise InputError("pdqpp itself changed while the study ran. Run it again")
        if self.cards is None:
            self.job.make()
            return
        with one_card_of(self.cards) as card:
            os.environ["CUDA_VISIBLE_DEVICES"] = card  # torch and faiss both heed it
            self.job.make()
