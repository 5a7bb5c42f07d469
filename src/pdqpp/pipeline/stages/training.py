"""Training a supervised predictor on a retriever's run for the training queries."""

from pathlib import Path

from pdqpp.evaluation.outcome import Effectiveness
from pdqpp.pipeline.job import CELL, CachedJob, Resources, StudyJob
from pdqpp.pipeline.stages.collections import CorpusJob, TopicsJob
from pdqpp.pipeline.stages.encoding import MODEL_MB
from pdqpp.pipeline.stages.models import Model
from pdqpp.retrieval.pool import Pool
from pdqpp.storage import read_json, write_json


class ListExamples(StudyJob):
    """A job of its own, so that days of training are repeated only if the examples change."""

    rule, makes = "list_examples", (f"{CELL}/examples.json",)
    pool: Path
    effectiveness: Path
    topics: TopicsJob
    corpus: CorpusJob

    def run(self) -> None:
        first, corpus = Pool.load(self.pool).first_results(), self.corpus.open()
        queries, truth = self.topics.queries(), Effectiveness.load(self.effectiveness).values
        texts = corpus.texts_of(corpus.require(list(first.values())))
        write_json(
            self.path, [(queries[q], t, truth[q]) for q, t in zip(first, texts, strict=True)]
        )


class Train(CachedJob):
    rule, shelf, file = "train", "trained", "model"
    modules = ("pdqpp.training.bertqpp",)
    kind: str  # bi_encoder or cross_encoder
    examples: Path
    model: Model
    max_length: int
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int

    @property
    def label(self) -> str:
        return self.kind

    def resources(self) -> Resources:
        # One thread: sums over threads round differently, and training magnifies that.
        return Resources(mem_mb=2 * MODEL_MB, minutes=1440, gpu="torch", gpu_minutes=1440)

    def run(self) -> None:
        import torch

        from pdqpp.training.bertqpp import PairScorer

        torch.manual_seed(self.seed)  # the new head, dropout and the order of examples
        start = self.model.files().present()
        scorer = PairScorer(self.kind, start, self.max_length, self.site.device)
        scorer.fit(read_json(self.examples), self.epochs, self.batch_size, self.learning_rate)
        scorer.save(self.path)
