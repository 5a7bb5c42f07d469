"""One retriever on one collection: its run, what predictors can see of it, and their jobs."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdqpp.errors import InputError, within
from pdqpp.pipeline.collection_kinds import CollectionKind
from pdqpp.pipeline.evidence import Evidence
from pdqpp.pipeline.graph import SomeJob
from pdqpp.pipeline.job import CachedJob, StudyJob
from pdqpp.pipeline.predictors import Selected
from pdqpp.pipeline.retriever import Request, RetrieverKind
from pdqpp.pipeline.retrievers.given import GivenRun
from pdqpp.pipeline.stages import prediction, reranking, runs, terms, training, variants
from pdqpp.pipeline.stages.collections import CorpusJob, TopicsJob
from pdqpp.pipeline.stages.evaluation import MeasureEffectiveness
from pdqpp.pipeline.stages.models import model_named

if TYPE_CHECKING:
    from pdqpp.pipeline.study import Study

TRAINED = {"bi_encoder", "cross_encoder"}
_OF_BOTH_TEXTS = {"terms", "scope", "bm25", "reranked"}


@dataclass(frozen=True)
class Collection:
    """One that a companion study derives is named `<collection>+<what>`, as no other can be."""

    name: str
    settings: CollectionKind
    topics: TopicsJob
    corpus: CorpusJob | None
    metric: str

    @property
    def configured_name(self) -> str:
        return self.name.partition("+")[0]


class Cell:
    """Each job is planned when something first asks for it."""

    def __init__(
        self, study: "Study", collection: Collection, name: str, wanted: Mapping[str, Selected]
    ) -> None:
        self.study, self.collection, self.retriever = study, collection, name
        self.pair = collection.name, name
        self.where = {"collection": collection.name, "retriever": name}
        self.checks: list[StudyJob] = []
        with within(f"retriever {name!r} on collection {collection.name!r}"):
            self.predictors, self.retrieval = self._plan(wanted)
        self.needs = {need for one in self.predictors.values() for need in one.needs}

    def job(self, kind: type[SomeJob], **fields: Any) -> SomeJob:
        where = self.where | fields.pop("where", {})
        return self.study.graph.add(kind(site=self.study.site, where=where, **fields))

    @property
    def reads_corpus(self) -> bool:
        searches = self.retrieval.searches(self.collection.corpus)
        return searches or bool(self.needs & {"doc_texts", *_OF_BOTH_TEXTS})

    @cached_property
    def pool(self) -> Path:
        checks = [self.study.check_of(self.collection), *map(self.study.graph.add, self.checks)]
        checked = [check.path for check in checks]
        return self.job(runs.PoolRun, retrieval=self.retrieval, checks=checked).path

    def run_file(self) -> Path | None:
        return self.job(runs.WriteRun, pool=self.pool).path if self.retrieval.is_ours else None

    @cached_property
    def effectiveness(self) -> StudyJob:
        return self.job(
            MeasureEffectiveness,
            pool=self.pool,
            topics=self.collection.topics,
            metric=self.collection.metric,
            relevant_from=self.collection.settings.relevant_from,
        )

    @cached_property
    def predictions(self) -> dict[str, Path]:
        return {name: self._predict(one).path for name, one in self.predictors.items()}

    def evidence(self, needs: Set[str]) -> Evidence:
        site, topics, corpus = self.study.site, self.collection.topics, self.collection.corpus
        held: dict[str, Any] = {"trained": {k: self._trained(k) for k in sorted(needs & TRAINED)}}
        if "text" in needs:
            held["topics"] = topics
        if "doc_texts" in needs:
            held["corpus"] = corpus
        if needs & {"query", "centroid", "perturbed", "variants"}:
            held |= {"search": self.retrieval, "with_noisy_copies": "perturbed" in needs}
        if "docs" in needs:
            index = self.retrieval.vector_index()
            held["docs"] = self.job(runs.RetrievedVectors, pool=self.pool, index=index).path
        if corpus and needs & {"terms", "bm25"}:
            counted = {"corpus": corpus, "statistics": terms.MergeTerms(site=site, corpus=corpus)}
            job = self.job(terms.CountRetrievedTerms, pool=self.pool, topics=topics, **counted)
            held["terms"] = job.path
        if corpus and "scope" in needs:
            held["scope"] = terms.CountMatches(site=site, topics=topics, corpus=corpus)
        if "reranked" in needs:
            reranker = self.study.config.reranker
            held["reranked"] = reranking.Rerank(
                site=site,
                evidence=self.evidence(set(reranking.NEEDS)),
                model=model_named(site, reranker.model),
                max_length=reranker.max_length,
            )
        return Evidence(pool=self.pool, **held)

    def _plan(self, wanted: Mapping[str, Selected]) -> tuple[dict[str, Selected], runs.Retrieval]:
        """The predictors whose needs are met, and the retrieval that meets them."""
        retriever = self._kind(self.retriever)
        offered = self._offered(retriever)
        usable = {name: one for name, one in wanted.items() if one.needs <= offered}
        noisy = [one for one in usable.values() if "perturbed" in one.needs]
        sigmas = {s for one in noisy for s in one.scored_grid(self.retriever).get("sigma", [])}
        varied = any("variants" in one.needs for one in usable.values())
        request = self._request(
            variants=self._variants() if varied else None,
            sigmas=sorted(sigmas),
            seed=self.study.config.seed,
        )
        return usable, retriever.plan(request)

    def _request(self, **more: Any) -> Request:
        collection, settings = self.collection, self.collection.settings
        return Request(
            site=self.study.site,
            name=self.retriever,
            topics=collection.topics,
            corpus=collection.corpus,
            has_query_texts=settings.has_query_texts,
            depth=settings.depth or self.study.config.depth,
            shards=settings.shards,
            retriever=self._kind,
            checks=self.checks,
            **more,
        )

    def _kind(self, name: str) -> RetrieverKind:
        return self.study.entry("retrievers", name).on(self.collection.configured_name)

    def _offered(self, retriever: RetrieverKind) -> set[str]:
        settings, has_docs = self.collection.settings, self.collection.corpus is not None
        offered = {"scores", *retriever.offers()}
        if settings.has_query_texts:
            offered |= {"text"}
        if has_docs:
            offered |= {"doc_texts"}
        if settings.has_query_texts and has_docs:
            offered |= _OF_BOTH_TEXTS
        if settings.train and not isinstance(retriever, GivenRun):
            offered |= TRAINED
        if not has_docs and not settings.variants:
            offered -= {"variants"}
        return offered

    def _variants(self) -> variants.Variants:
        collection, config = self.collection, self.study.config
        if collection.settings.variants:
            given = self.study.site.user_file(collection.settings.variants)
            return variants.ImportVariants(
                site=self.study.site, topics=collection.topics, given=given
            )
        assert collection.corpus
        return variants.MakeVariants(
            site=self.study.site,
            topics=collection.topics,
            corpus=collection.corpus,
            count=config.variants,
            seed=config.seed,
        )

    def _predict(self, one: Selected) -> StudyJob:
        where = {"predictor": one.key}
        if one.file:
            name = one.file.replace("{collection}", self.collection.name)
            with within(f"predictor {one.name!r}"):
                given = self.study.site.user_file(name.replace("{retriever}", self.retriever))
            return self.job(prediction.ReadPredictions, where=where, pool=self.pool, given=given)
        return self.job(
            prediction.Predict,
            where=where,
            evidence=self.evidence(one.needs),
            function=one.function,
            form=one.form,
            grid=one.scored_grid(self.retriever),
            seed=self.study.config.seed,
        )

    def _trained(self, kind: str) -> CachedJob:
        config, site = self.study.config, self.study.site
        source = self.study.cell(str(self.collection.settings.train), self.retriever)
        if not source.collection.corpus or not source.collection.settings.has_query_texts:
            raise InputError(
                f"training on {source.collection.name!r} needs its `docs` and `queries`"
            )
        examples = source.job(
            training.ListExamples,
            pool=source.pool,
            effectiveness=source.effectiveness.path,
            topics=source.collection.topics,
            corpus=source.collection.corpus,
        )
        settings: Any = dict(config.training) | {"model": model_named(site, config.training.model)}
        return training.Train(
            site=site, kind=kind, examples=examples.path, seed=config.seed, **settings
        )
