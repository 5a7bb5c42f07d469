"""Everything that one config asks for, as a graph of jobs."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from pdqpp.digests import digest, library_versions, package_digest
from pdqpp.errors import InputError, unknown, within
from pdqpp.evaluation.effectiveness import parse_metric
from pdqpp.formats.release import Release
from pdqpp.pipeline.cells import TRAINED, Cell, Collection
from pdqpp.pipeline.companion import companions
from pdqpp.pipeline.config import Config
from pdqpp.pipeline.graph import Graph, SomeJob
from pdqpp.pipeline.job import Job, Site, StudyJob
from pdqpp.pipeline.outline import outline_of, tuning_plan, used_config
from pdqpp.pipeline.predictors import Selected, select_predictors
from pdqpp.pipeline.release import ReleasedCell
from pdqpp.pipeline.stages import gathering, reporting
from pdqpp.pipeline.stages.collections import CheckCollection, ExportCorpus, ExportTopics
from pdqpp.pipeline.stages.companions import RenderSection, section_exhibits
from pdqpp.pipeline.stages.evaluation import OutcomeFiles, Tune
from pdqpp.pipeline.stages.models import Model
from pdqpp.reporting.exhibits import file_names


class Study:
    def __init__(self, config: Config, environment: str = "") -> None:
        """`environment` names the jobs' software, if that is not this interpreter's."""
        self.config, self.graph, self.source = config, Graph(), package_digest()
        self.site = Site(
            results=Path("results", config.name),
            cache=Path(config.cache).expanduser(),
            code=digest(self.source, library_versions(), environment),
            device=None if config.device == "auto" else config.device,
            batch_tokens=config.batch_tokens,
        )
        self.release = Release.of(config.release, self.site.cache) if config.release else None
        self.collections = list(dict.fromkeys(config.experiment.collections))
        self.retrievers = list(dict.fromkeys(config.experiment.retrievers))
        selected = config.experiment.predictors
        self.predictors = select_predictors(config, selected, "experiment.predictors")
        with within("evaluation.metric"):
            self.metric = str(parse_metric(config.evaluation.metric))
        self.used: dict[str, dict[str, Any]] = {"collections": {}, "retrievers": {}}
        self.sections: list[StudyJob] = []
        self.impossible: dict[Path, str] = {}  # companions' data files, and why they cannot be made
        self._collections: dict[str, Collection] = {}
        self._cells: dict[tuple[str, str], Cell] = {}
        self.cells = [self.cell(*pair) for pair in self._pairs()]
        self._check_predictors()
        self.outline = outline_of(self)
        self._plan_results()

    def entry(self, section: str, name: str) -> Any:
        """One of the config's `collections` or `retrievers`."""
        entries = getattr(self.config, section)
        if name not in entries:
            raise unknown(section.removesuffix("s"), name, entries, "the config")
        return self.used[section].setdefault(name, entries[name])

    def job(self, kind: type[SomeJob], **fields: Any) -> SomeJob:
        return self.graph.add(kind(site=self.site, **fields))

    def collection(self, name: str) -> Collection:
        if name not in self._collections:
            settings = self.entry("collections", name)
            with within(f"collection {name!r}"):
                if settings.train and settings.train not in self.config.collections:
                    raise unknown("collection", settings.train, self.config.collections, "`train`")
                source = settings.documents(self.site)
                corpus = ExportCorpus.of(self.site, source, settings.shards) if source else None
                topics = replace(
                    self._topics(name),
                    without=list(map(self._topics, settings.without)),
                    self_hits=settings.self_hits(),
                    corpus=corpus if settings.self_hits() == "copies" else None,
                )
            self._collections[name] = Collection(name, settings, topics, corpus, self.metric)
        return self._collections[name]

    def cell(self, collection: str, retriever: str) -> Cell:
        """A collection that is only trained on has no predictors."""
        if (collection, retriever) not in self._cells:
            kind = ReleasedCell if self.release else Cell
            predictors = self.predictors if collection in self.collections else {}
            planned = kind(self, self.collection(collection), retriever, predictors)
            self._cells[collection, retriever] = planned
        return self._cells[collection, retriever]

    def derived_cell(
        self, base: Cell, what: str, predictors: Mapping[str, Selected], **changes: Any
    ) -> Cell:
        """For a companion study: a retriever on a collection with `changes`. Nothing is trained."""
        settings = changes.pop("settings", base.collection.settings)
        changes["settings"] = settings.model_copy(update={"train": None})
        collection = replace(base.collection, name=f"{base.collection.name}+{what}", **changes)
        cell = Cell(self, collection, base.retriever, predictors)
        self._cells[cell.pair] = cell
        return cell

    def check_of(self, collection: Collection) -> StudyJob:
        cells = [cell for (name, _), cell in self._cells.items() if name == collection.name]
        is_read = collection.settings.self_hits() == "copies" or any(c.reads_corpus for c in cells)
        is_trained = any(cell.needs & TRAINED for cell in cells)
        return self.job(
            CheckCollection,
            where={"collection": collection.name},
            topics=collection.topics,
            corpus=collection.corpus if is_read else None,
            training=self.collection(str(collection.settings.train)).topics if is_trained else None,
        )

    def jobs_for(self, targets: Iterable[str]) -> dict[str, Job]:
        """All that may run, by id. A companion joins as a target, or while its data file exists."""
        named, self.sections = {Path(target).absolute() for target in targets}, []
        for name in companions():
            files = [self.site.results / file for file in companion_files(name)]
            if not named.isdisjoint(path.absolute() for path in (Path(name), *files)):
                self.sections.append(self._section(name))
            elif files[0].exists():
                try:
                    self.sections.append(self._section(name))
                except InputError as error:
                    self.impossible[files[0]] = str(error)
        self.plan_report(self.sections)
        return self.graph.leading_to(self.graph.makers.values())

    def plan_report(self, sections: list[StudyJob]) -> None:
        rendered = [file for job in (self.figures, *sections) for file in job.outputs]
        self.job(
            reporting.WriteReport,
            outline=self.outline,
            data=self.figures.data,
            provenance=self.provenance.path,
            tables=self.tables.path,
            pictures=[file for file in rendered if file.suffix == ".png"],
            sections=[section.path for section in sections],
        )

    def _pairs(self) -> list[tuple[str, str]]:
        """Of the authors' release, those whose run is there."""
        pairs = list(product(self.collections, self.retrievers))
        if not self.release:
            return pairs
        if present := [pair for pair in pairs if self.release.run(*pair).exists()]:
            return present
        first = self.release.run(*pairs[0])
        raise InputError(f"the release has none of the selected runs, such as {first}")

    def _topics(self, name: str) -> ExportTopics:
        settings = self.entry("collections", name)
        return ExportTopics(
            site=self.site,
            source=settings.judged_queries(self.site),
            grades=settings.grades,
            sample=settings.sample,
        )

    def _check_predictors(self) -> None:
        used = {name for cell in self.cells for name in cell.predictors}
        for name, one in self.predictors.items():
            if name not in used and one.needs & TRAINED:
                raise InputError(
                    f"{name} must be trained: give a collection `train: NAME`, where NAME is a "
                    "collection of other queries"
                )
        if not used:
            needs = {name: sorted(one.needs) for name, one in self.predictors.items()}
            raise InputError(f"no retriever meets the needs of any predictor: {needs}")

    def _plan_results(self) -> None:
        shared = {"runs": list(map(self._outcome, self.cells)), "outline": self.outline}
        self.job(gathering.GatherPredictions, **shared)
        self.results = self.job(gathering.GatherResults, **shared)
        others = (
            self.job(k, **shared) for k in (gathering.RankPredictors, gathering.WeighDecisions)
        )
        data = [path for job in (self.results, *others) for path in job.outputs]
        self.tables = self.job(reporting.WriteTables, outline=self.outline, data=data)
        if cell := next((cell for cell in self.cells if "docs" in cell.needs), None):
            geometry = self.job(
                gathering.ProjectQueries,
                run_names=cell.where,
                evidence=cell.evidence({"query", "docs", "text"}),
                effectiveness=cell.effectiveness.path,
            )
            data = [*data, geometry.path]
        self.figures = self.job(reporting.DrawFigures, outline=self.outline, data=data)
        self.run_files = [path for cell in self.cells if (path := cell.run_file())]
        for cell in self._cells.values():  # also one that is only trained on can be a target
            cell.run_file()
        jobs = self.graph.leading_to(self.graph.makers.values()).values()
        models = {one.name: one for job in jobs for one in job.held if isinstance(one, Model)}
        self.provenance = self.job(
            gathering.RecordProvenance,
            config=used_config(self),
            models=dict(sorted(models.items())),
            versions=library_versions(),
        )

    def _outcome(self, cell: Cell) -> OutcomeFiles:
        shared: Any = {"predictions": cell.predictions, "effectiveness": cell.effectiveness.path}
        return OutcomeFiles(
            collection=cell.collection.name,
            retriever=cell.retriever,
            **shared,
            topics=cell.collection.topics,
            checked=self.check_of(cell.collection).path,
            tuning=cell.job(Tune, **shared, plan=tuning_plan(cell, self.outline)).outputs,
        )

    def _section(self, name: str) -> StudyJob:
        with within(name):
            if self.release:
                raise InputError("it cannot run on the authors' `release`, which has no corpus")
            gather = getattr(self.config, name).plan(self)
        return self.job(RenderSection, where=gather.where, setup=gather.setup, data=gather.outputs)


def companion_files(name: str) -> list[str]:
    """What a companion study writes in the results folder. Its data file comes first."""
    data = [f"data/{name}.csv", *companions()[name].more_data]
    return [*data, *file_names(section_exhibits(name))]
