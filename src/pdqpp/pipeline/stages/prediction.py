"""Scoring each query of a run, or reading the scores that someone else made."""

from pathlib import Path
from typing import Any

from pdqpp.digests import UserFile
from pdqpp.errors import InputError
from pdqpp.formats.predictions import Predictions, read_predictions
from pdqpp.formats.release import read_released_predictions
from pdqpp.pipeline.evidence import Evidence
from pdqpp.pipeline.job import CELL, StudyJob
from pdqpp.predictors.declaration import settings_of
from pdqpp.predictors.registry import find
from pdqpp.predictors.scoring import score_run
from pdqpp.retrieval.pool import Pool
from pdqpp.storage import write_json


class PredictionJob(StudyJob):
    rule, makes = "predict", (f"{CELL}/predictions/{{predictor}}.npz",)


class Predict(PredictionJob):
    evidence: Evidence
    function: str
    form: str
    grid: dict[str, list[Any]]
    seed: int

    def runs_users_code(self) -> bool:
        return ":" in self.function

    def run(self) -> None:
        (pool, evidence), predictor = self.evidence.open(), find(self.function).in_form(self.form)
        values = score_run(predictor, self.grid, pool.query_ids, evidence, self.seed)
        Predictions(settings_of(self.grid), pool.query_ids, values).save(self.path)


class ReadPredictions(PredictionJob):
    pool: Path
    given: UserFile

    def run(self) -> None:
        judged, given = Pool.load(self.pool).query_ids, read_predictions(Path(self.given))
        if set(judged).isdisjoint(given.query_ids):
            raise InputError(f"{self.given.path} predicts no judged query, such as {judged[0]!r}")
        given.save(self.path)


class ReadReleasedPredictions(StudyJob):
    """All of one run's in one job, since starting a job takes longer than reading a file."""

    rule, makes = "released_predictions", (f"{CELL}/released.json",)
    files: dict[str, UserFile]  # by predictor

    def more_outputs(self) -> list[str]:
        return [PredictionJob.makes[0].format(**self.where, predictor=name) for name in self.files]

    def predictions(self) -> dict[str, Path]:
        return dict(zip(self.files, self.outputs[1:], strict=True))

    def run(self) -> None:
        for name, path in self.predictions().items():
            read_released_predictions(Path(self.files[name]), name).save(path)
        write_json(self.path, list(self.files))
