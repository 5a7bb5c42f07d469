"""The keys of the study, and its jobs."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from pdqpp.digests import UserFile
from pdqpp.errors import InputError
from pdqpp.formats.texts import read_texts
from pdqpp.formats.tidy import Tidy
from pdqpp.pipeline.companion import Companion, UntunedPredictors
from pdqpp.pipeline.settings import Count, OneOrMore, Settings, Text, Whole, key
from pdqpp.pipeline.stages.collections import CorpusJob, TopicsJob
from pdqpp.pipeline.stages.companions import Gather, UntunedFiles

if TYPE_CHECKING:
    from pdqpp.pipeline.cells import Collection
    from pdqpp.pipeline.study import Study


class Delta(Settings):
    variance: float = key(0.05, "δ for the variance of per-query effectiveness", ge=0)
    shift: float = key(0.05, "δ for the gap between collections", ge=0)
    added: float = key(0.05, "δ for the loss to added documents", ge=0)


class Stuffing(Settings):
    share: float = key(0.5, "of the queries to attack, where no file is `added`", gt=0, le=1)
    documents: Count = key(3, "for each of those queries", le=1000)
    repeats: Count = key(3, "of the query's words in each document", le=1000)
    filler: Whole = key(40, "random words of the corpus that follow them", ge=0, le=10_000)


@dataclass(frozen=True)
class Setup:
    pairs: list[tuple[str, str]]  # of a collection and a retriever
    unchanged: list[tuple[str, str]]  # those to which no documents can be added
    reference: str
    added: dict[str, str | None]  # each collection's file
    delta: Delta
    stuffing: Stuffing
    labels: dict[str, str]
    metric: str
    alpha: float
    seed: int
    undefined: str


class Robustness(Companion, UntunedPredictors):
    name: ClassVar[str] = "robustness"

    predictors: OneOrMore[Text] = key(
        ["SD", "NQC", "WIG", "Clarity", "top-score", "top-gap", "PDQPP", "Fusion"],
        "those that may notice the harm",
    )
    reference: Text | None = key(None, "the collection to measure gaps from; by default the first")
    delta: Delta = Delta()
    stuffing: Stuffing = Stuffing()

    def plan(self, study: "Study") -> Gather:
        predictors, reference = self.selected(study), self.reference or study.collections[0]
        if reference not in study.collections:
            raise InputError(f"the reference {reference!r} is not in experiment.collections")
        before, after = {}, {}
        for base in study.cells:
            before[base.pair] = UntunedFiles.of(study.derived_cell(base, "before", predictors))
            if base.retrieval.searches(base.collection.corpus):
                corpus = self._extended(base.collection, study.config.seed)
                cell = study.derived_cell(base, "after", predictors, corpus=corpus)
                after[base.pair] = UntunedFiles.of(cell)
        setup = Setup(
            pairs=list(before),
            unchanged=[pair for pair in before if pair not in after],
            reference=reference,
            added={name: study.collection(name).settings.added for name in study.collections},
            delta=self.delta,
            stuffing=self.stuffing,
            labels={name: one.label for name, one in predictors.items()},
            metric=study.metric,
            alpha=study.config.evaluation.alpha,
            seed=study.config.seed,
            undefined=study.config.evaluation.undefined,
        )
        where = {"name": self.name}
        return study.job(GatherRobustness, where=where, setup=setup, before=before, after=after)

    def _extended(self, collection: "Collection", seed: int) -> CorpusJob:
        base, settings = collection.corpus, collection.settings
        assert base
        return ExtendCorpus(
            site=base.site,
            base=base,
            shards=base.shards,
            documents=base.documents,
            added=base.site.user_file(settings.added) if settings.added else None,
            encoding=settings.encoding,
            topics=collection.topics,
            stuffing=self.stuffing,
            seed=seed,
        )


class ExtendCorpus(CorpusJob):
    """The base's documents keep their shards and rows, so that their vectors can be copied."""

    rule = "extend_corpus"
    base: CorpusJob
    added: UserFile | None
    encoding: str
    topics: TopicsJob
    stuffing: Stuffing
    seed: int

    def export(self) -> None:
        from pdqpp.collections.corpus import export_corpus
        from pdqpp.studies.robustness.stuffing import stuffed_documents

        base = self.base.open()
        if self.added is None:
            settings = dict(self.stuffing, seed=self.seed)
            added = list(stuffed_documents(self.topics.queries(), base, settings))
        elif not (added := list(read_texts(Path(self.added), self.encoding))):
            raise InputError(f"{self.added.path} has no documents to add")
        export_corpus(lambda: chain(base.documents(), added), self.path, base.shards)


class GatherRobustness(Gather):
    setup: Setup
    before: dict[tuple[str, str], UntunedFiles]
    after: dict[tuple[str, str], UntunedFiles]

    def tables(self) -> list[Tidy]:
        from pdqpp.studies.robustness.numbers import robustness_table

        before, after = ({p: f.load() for p, f in own.items()} for own in (self.before, self.after))
        return [robustness_table(self.setup, before, after)]
