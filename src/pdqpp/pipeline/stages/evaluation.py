"""How well each run did, and how well each predictor foresaw it."""

from pathlib import Path

from pdqpp.evaluation.outcome import Effectiveness, Outcome, Tuning, TuningPlan
from pdqpp.formats.predictions import Predictions
from pdqpp.pipeline.job import CELL, StudyJob
from pdqpp.pipeline.records import Record
from pdqpp.pipeline.stages.collections import TopicsJob
from pdqpp.retrieval.pool import Pool
from pdqpp.storage import read_json


class MeasureEffectiveness(StudyJob):
    rule, makes = "effectiveness", (f"{CELL}/effectiveness.json",)
    pool: Path
    topics: TopicsJob
    metric: str
    relevant_from: int

    def run(self) -> None:
        pool, qrels = Pool.load(self.pool), self.topics.load().qrels
        Effectiveness.of(pool, qrels, self.metric, self.relevant_from).save(self.path)


class Tune(StudyJob):
    rule, makes = "tune", (f"{CELL}/tuned.json", f"{CELL}/errors.npy")
    predictions: dict[str, Path]
    effectiveness: Path
    plan: TuningPlan

    def run(self) -> None:
        predictions = {name: Predictions.load(path) for name, path in self.predictions.items()}
        truth = Effectiveness.load(self.effectiveness).values
        Tuning.of(predictions, truth, self.plan).save(*self.outputs)


class OutcomeFiles(Record):
    """All that the jobs over a whole study read of one run."""

    collection: str
    retriever: str
    topics: TopicsJob
    checked: Path
    effectiveness: Path
    tuning: list[Path]
    predictions: dict[str, Path]

    def load(self) -> Outcome:
        return Outcome(
            self.collection,
            self.retriever,
            self.topics.queries(),
            read_json(self.checked),
            Effectiveness.load(self.effectiveness),
            Tuning.load(*self.tuning),
            self.predictions,
        )
