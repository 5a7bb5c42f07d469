"""Runs, and what is stored with them so that predictors never open the corpus."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from pdqpp.formats.runs import write_run
from pdqpp.pipeline.job import CELL, StudyJob
from pdqpp.pipeline.records import Record
from pdqpp.pipeline.stages.collections import CorpusJob, TopicsJob
from pdqpp.retrieval.pool import Pool

if TYPE_CHECKING:
    from pdqpp.pipeline.stages.encoding import BuildIndex


class Retrieval(Record):
    """How one retriever's run on one collection comes about."""

    is_ours: ClassVar[bool] = True  # and so is written as a run file
    topics: TopicsJob
    depth: int

    def pool(self) -> Pool:
        """The results of every judged query."""
        raise NotImplementedError

    def vector_index(self) -> "BuildIndex | None":
        return None

    def timed(self) -> dict[str, Any]:
        """The jobs whose `answerer`s together answer a new query, by stage. Empty if it cannot."""
        return {}

    def searches(self, corpus: CorpusJob | None) -> bool:
        """Whether it comes from that corpus's texts, and so would find documents added to it."""
        return False


class PoolRun(StudyJob):
    rule, makes = "pool", (f"{CELL}/pool.npz",)
    retrieval: Retrieval
    checks: list[Path]

    def run(self) -> None:
        self.retrieval.pool().save(self.path)


class WriteRun(StudyJob):
    rule, makes = "write_run", ("runs/{collection}/{retriever}.trec",)
    pool: Path

    def run(self) -> None:
        write_run(self.path, Pool.load(self.pool).as_run(), self.where["retriever"])


class RetrievedVectors(StudyJob):
    rule, makes = "retrieved_vectors", (f"{CELL}/docs.npy",)
    pool: Path
    index: "BuildIndex"

    def run(self) -> None:
        self.index.open().save_vectors_of(Pool.load(self.pool).doc_ids, self.path)
