"""The keys of the study, and its jobs."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from pdqpp.digests import UserFile
from pdqpp.errors import InputError
from pdqpp.formats.texts import read_variants_of
from pdqpp.formats.tidy import Tidy
from pdqpp.pipeline.companion import Companion, UntunedPredictors
from pdqpp.pipeline.settings import Count, OneOrMore, Text, key
from pdqpp.pipeline.stages.collections import TopicsJob
from pdqpp.pipeline.stages.companions import Gather, UntunedFiles
from pdqpp.studies.variations import reductions

if TYPE_CHECKING:
    from pdqpp.pipeline.study import Study

_PREDICTORS = "QL TL CL AQL SIDF AIDF MIDF SDIDF AICTF SCS QS SSCQ ASCQ MSCQ WIG WEG NQC Clarity"


@dataclass(frozen=True)
class Setup:
    pairs: list[tuple[str, str]]  # of a collection and a retriever
    skipped: list[tuple[str, str]]
    labels: dict[str, str]
    metric: str
    undefined: str


class Variations(Companion, UntunedPredictors):
    name: ClassVar[str] = "variations"
    more_data: ClassVar[tuple[str, ...]] = ("data/wordings.csv",)

    predictors: OneOrMore[Text] = key(
        [*_PREDICTORS.split(), "PDQPP", "Fusion"], "the paper's CS is Clarity"
    )
    metric: Text = key("AP", "what is predicted")
    count: Count = key(50, "reductions of each query, shared equally among the lengths", le=1000)
    shortest: Count = key(3, "terms in the shortest reduction")

    def plan(self, study: "Study") -> Gather:
        from pdqpp.evaluation.effectiveness import parse_metric

        predictors, metric = self.selected(study), str(parse_metric(self.metric))
        bases = [cell for cell in study.cells if cell.retrieval.timed()]
        if not bases:
            raise InputError("no retriever can search for a new wording: each is given as files")
        runs = []
        for base in bases:
            file = base.collection.settings.variants
            topics = VaryTopics(
                site=study.site,
                topics=base.collection.topics,
                given=study.site.user_file(file) if file else None,
                count=self.count,
                shortest=self.shortest,
                seed=study.config.seed,
            )
            # A file's wordings fit the collection's own queries alone.
            settings = base.collection.settings.model_copy(update={"variants": None})
            changes = {"topics": topics, "metric": metric, "settings": settings}
            cell = study.derived_cell(base, "variations", predictors, **changes)
            runs.append((UntunedFiles.of(cell), topics, base.collection.topics))
        setup = Setup(
            [cell.pair for cell in bases],
            [cell.pair for cell in study.cells if cell not in bases],
            {name: one.label for name, one in predictors.items()},
            metric,
            study.config.evaluation.undefined,
        )
        return study.job(GatherVariations, where={"name": self.name}, setup=setup, runs=runs)


class VaryTopics(TopicsJob):
    rule = "vary_topics"
    topics: TopicsJob
    given: UserFile | None
    count: int
    shortest: int
    seed: int

    def write(self) -> None:
        topics = self.topics.load()
        if self.given:
            varied = reductions.with_wordings(
                topics, read_variants_of(Path(self.given), topics.queries)
            )
        else:
            varied = reductions.with_reductions(topics, self.count, self.shortest, self.seed)
        varied.save(self.path)


class GatherVariations(Gather):
    setup: Setup
    runs: list[tuple[UntunedFiles, TopicsJob, TopicsJob]]  # with the wordings, and the originals

    def more_outputs(self) -> tuple[str, ...]:
        return Variations.more_data

    def tables(self) -> list[Tidy]:
        from pdqpp.studies.variations.numbers import variation_tables

        runs = [
            (files.load(), own.queries(), len(base.queries())) for files, own, base in self.runs
        ]
        return variation_tables(self.setup, runs)
