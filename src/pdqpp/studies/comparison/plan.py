"""The jobs of the study, which has no keys."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from pdqpp.errors import InputError
from pdqpp.formats.tidy import Tidy
from pdqpp.pipeline.companion import Companion
from pdqpp.pipeline.job import CELL, CachedJob, Resources, StudyJob
from pdqpp.pipeline.records import Record
from pdqpp.pipeline.stages.collections import CorpusJob, TopicsJob
from pdqpp.pipeline.stages.companions import Gather
from pdqpp.pipeline.stages.encoding import MODEL_MB
from pdqpp.retrieval.pool import Pool
from pdqpp.storage import read_json, write_json

if TYPE_CHECKING:
    from pdqpp.pipeline.cells import Cell
    from pdqpp.pipeline.study import Study

_DEEPEST_CUTOFF = 10
_TIMED_QUERIES = 64


@dataclass(frozen=True)
class Setup:
    pairs: list[tuple[str, str]]  # of a collection and a retriever
    alpha: float
    seed: int


class Comparison(Companion):
    name: ClassVar[str] = "comparison"

    def plan(self, study: "Study") -> Gather:
        pairs = [cell.pair for cell in study.cells]
        setup = Setup(pairs, study.config.evaluation.alpha, study.config.seed)
        runs = list(map(ComparedRun.of, study.cells))
        return study.job(GatherComparison, where={"name": self.name}, setup=setup, runs=runs)


class TimeQueries(StudyJob):
    """Seconds per query, in one batch, with the model and the index already loaded."""

    rule, makes = "time_queries", (f"{CELL}/time-{{name}}.json",)
    stage: Any  # a job with an `answerer`
    topics: TopicsJob
    hardware: tuple[str | None, int | None]

    def parts(self) -> list[CachedJob]:
        return [one for one in self.stage.held if isinstance(one, CachedJob)]

    def resources(self) -> Resources:
        # All of a workstation's cores, so that no other job runs meanwhile.
        gpu = next(
            filter(None, (job.resources().gpu for job in (self.stage, *self.stage.parts()))), ""
        )
        return Resources(threads=32, mem_mb=2 * MODEL_MB, minutes=60, gpu=gpu, gpu_minutes=60)

    def run(self) -> None:
        answer, texts = self.stage.answerer(), list(self.topics.queries().values())
        texts = texts[:: max(1, len(texts) // _TIMED_QUERIES)][:_TIMED_QUERIES]
        answer(texts[:4])  # the first call pays for reading files and choosing kernels
        started = time.perf_counter()
        answer(texts)
        seconds = (time.perf_counter() - started) / len(texts)
        write_json(self.path, {"seconds": seconds, "n": len(texts)})


class ComparedRun(Record):
    pool: Path
    topics: TopicsJob
    corpus: CorpusJob | None
    relevant_from: int
    timings: list[Path]

    @classmethod
    def of(cls, cell: "Cell") -> "ComparedRun":
        collection, site = cell.collection, cell.study.site
        if cell.retrieval.depth < _DEEPEST_CUTOFF:
            raise InputError(f"{collection.name!r} needs a `depth` of {_DEEPEST_CUTOFF}")
        shared = {"topics": collection.topics, "hardware": (site.device, site.batch_tokens)}
        timings = [
            cell.job(TimeQueries, where={"name": name}, stage=stage, **shared).path
            for name, stage in cell.retrieval.timed().items()
        ]
        return cls(
            pool=cell.pool,
            topics=collection.topics,
            corpus=collection.corpus,
            relevant_from=collection.settings.relevant_from,
            timings=timings,
        )


class GatherComparison(Gather):
    setup: Setup
    runs: list[ComparedRun]

    def tables(self) -> list[Tidy]:
        from pdqpp.studies.comparison.numbers import COLUMNS, profile_rows, run_rows

        rows, profiled = [], set()
        for (collection, retriever), one in zip(self.setup.pairs, self.runs, strict=True):
            topics, run = one.topics.load(), Pool.load(one.pool).as_run()
            timings = list(map(read_json, one.timings))
            found = run_rows(run, topics.qrels, one.relevant_from, timings, self.setup.alpha)
            rows += [{"collection": collection, "retriever": retriever} | row for row in found]
            if collection not in profiled:
                profiled.add(collection)
                found = profile_rows(
                    topics, one.corpus.open() if one.corpus else None, self.setup.seed
                )
                rows += [{"collection": collection} | row for row in found]
        return [Tidy(COLUMNS, rows)]
