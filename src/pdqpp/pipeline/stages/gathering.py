"""From the runs' outcomes to the tidy numbers under `data/`."""

import platform
from pathlib import Path
from typing import Any

from pdqpp.digests import versions_of
from pdqpp.evaluation.outcome import Effectiveness, Outcome
from pdqpp.formats.tidy import Tidy, write_csv
from pdqpp.pipeline.evidence import Evidence
from pdqpp.pipeline.job import StudyJob
from pdqpp.pipeline.stages.evaluation import OutcomeFiles
from pdqpp.pipeline.stages.models import Model
from pdqpp.reporting import data
from pdqpp.reporting.outline import Outline
from pdqpp.storage import write_json


class Tabulating(StudyJob):
    def tables(self) -> list[Tidy]:
        """One for each output."""
        raise NotImplementedError

    def run(self) -> None:
        for path, table in zip(self.outputs, self.tables(), strict=True):
            table.save(path)


class Gathering(Tabulating):
    runs: list[OutcomeFiles]
    outline: Outline

    def outcomes(self) -> list[Outcome]:
        return [run.load() for run in self.runs]


class GatherResults(Gathering):
    rule, makes = "gather_results", ("data/effectiveness.csv",)

    def more_outputs(self) -> list[str]:
        return [f"data/{name}.csv" for name in data.result_tables([], self.outline)]

    def tables(self) -> list[Tidy]:
        return list(data.result_tables(self.outcomes(), self.outline).values())


class RankPredictors(Gathering):
    rule, makes = "rank_predictors", ("data/ranks.csv", "data/p_values.csv")

    def tables(self) -> list[Tidy]:
        from pdqpp.evaluation.blocks import mean_ranks

        return mean_ranks(self.outcomes(), self.outline.tables["main"], self.outline.split_level)


class WeighDecisions(Gathering):
    rule = "weigh_decisions"
    makes = ("data/abstention.csv", "data/routing.csv", "data/transfer.csv")

    def tables(self) -> list[Tidy]:
        from pdqpp.evaluation.weighing import weigh

        outline = self.outline
        return weigh(
            self.outcomes(),
            outline.deciders,
            outline.route,
            outline.measures[0],
            outline.protocol,
            outline.alpha,
        )


class GatherPredictions(Gathering):
    rule, makes = "gather_predictions", ("data/predictions.parquet",)

    def run(self) -> None:
        data.write_predictions(self.path, (run.load() for run in self.runs))


class ProjectQueries(StudyJob):
    rule, makes = "project_queries", ("data/geometry.csv",)
    run_names: dict[str, str]
    evidence: Evidence
    effectiveness: Path

    def run(self) -> None:
        from pdqpp.evaluation.plane import easy_and_hard

        _, evidence = self.evidence.open()
        points = easy_and_hard(evidence, Effectiveness.load(self.effectiveness).values)
        rows = [self.run_names | point for point in points]
        write_csv(self.path, list(rows[0]), rows)


class RecordProvenance(StudyJob):
    rule, makes = "record_provenance", ("data/provenance.json",)
    config: dict[str, Any]
    models: dict[str, Model]
    versions: dict[str, str]  # where the study was planned; a conda environment may have others

    def run(self) -> None:
        libraries = versions_of(list(self.versions)) | {"pdqpp": self.versions["pdqpp"]}
        versions = {"python": platform.python_version(), **libraries}
        revisions = {name: one.files().revision or "local" for name, one in self.models.items()}
        facts = {"versions": versions, "model revisions": revisions, "config": self.config}
        write_json(self.path, facts)
