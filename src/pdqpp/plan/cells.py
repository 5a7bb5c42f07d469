"""One retriever on one collection: where its run comes from, and what predictors can see of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pdqpp.collections.files import has
from pdqpp.errors import InputError, unknown, within
from pdqpp.plan import rankers
from pdqpp.plan.cache import Artefact, Cache
from pdqpp.plan.predictors import Selected

Spec = Mapping[str, Any]


@dataclass(frozen=True)
class Collection:
    name: str
    spec: Spec
    topics: Artefact
    corpus: Artefact | None


@dataclass(frozen=True)
class Cell:
    collection: Collection
    retriever: str
    spec: Spec  # the retriever's, with {collection} filled in
    predictors: list[str]  # those whose needs are met
    needs: set[str]  # all of theirs
    index: Artefact | None = None
    search: Artefact | None = None
    content: str = ""  # the digest of a given run


def plan_collection(name: str, config: Spec, cache: Cache) -> Collection:
    spec = entry(config, "collections", name)
    with within(f"collection {name!r}"):
        sources = [key for key in ("ir_datasets", "scipy_api", "qa_file") if key in spec]
        files = [key for key in ("path", "docs", "queries", "qrels") if key in spec]
        if len(sources + files[:1]) > 1:
            raise InputError(f"give {' or '.join(sources + files[:1])}, not both")
        if "qa_sample" in spec and "qa_file" not in spec:
            raise InputError("`qa_sample` needs a `qa_file`; `sample` draws from any queries")
        without = [cache.topics(entry(config, "collections", n)) for n in spec.get("without", [])]
        corpus = cache.corpus(spec) if has(spec, "docs") else None
        return Collection(name, spec, cache.topics(spec, without), corpus)


def plan_cell(
    collection: Collection,
    retriever: str,
    predictors: Mapping[str, Selected],
    config: Spec,
    cache: Cache,
) -> Cell:
    spec = {
        key: value.replace("{collection}", collection.name) if isinstance(value, str) else value
        for key, value in entry(config, "retrievers", retriever).items()
    }
    with within(f"retriever {retriever!r} on collection {collection.name!r}"):
        if "run" in spec and spec.keys() & {"model", "doc_vectors"}:
            raise InputError("a `run` cannot have a `model` or vectors too")
        rankers.check_keys(spec)
        offered = _offered(collection, spec)
        usable = [one for one in predictors.values() if one.needs <= offered]
        names, needs = [one.name for one in usable], {n for one in usable for n in one.needs}
        if "run" in spec:
            content = cache.content(Path(spec["run"]))
            return Cell(collection, retriever, spec, names, needs, content=content)
        sigmas = {
            sigma
            for one in usable
            if "perturbed" in one.needs
            for sigma in one.scored_grid(retriever).get("sigma", [])
        }
        index = _index(collection, spec, cache)
        dense, parts = "scoring" not in spec, {"topics": collection.topics}
        if dense:
            parts["queries"] = cache.query_vectors(collection.topics, spec)
        if "variants" in needs:
            file = collection.spec.get("variants")
            source = Path(file).expanduser() if file else collection.corpus
            assert source is not None
            variants = cache.variants(collection.topics, source, config["variants"], config["seed"])
            parts["variants"] = variants
            if dense:
                parts["variant_vectors"] = cache.query_vectors(variants, spec)
        settings = {
            "depth": collection.spec.get("depth", config["depth"]),
            "drop_self_hits": collection.spec.get("drop_self_hits", False),
            "sigmas": sorted(sigmas),
            "seed": config["seed"] if sigmas else 0,
        }
        if dense:
            search = cache.search(index, parts, settings)
        else:
            search = rankers.plan_search(index, parts, spec, settings, cache)
        return Cell(collection, retriever, spec, names, needs, index, search)


def entry(config: Spec, section: str, name: str) -> Spec:
    if name not in config[section]:
        raise unknown(section.removesuffix("s"), name, config[section], "the config")
    return config[section][name]


def _offered(collection: Collection, retriever: Spec) -> set[str]:
    """The needs of predictors that can be met."""
    has_text, has_docs = has(collection.spec, "queries"), collection.corpus is not None
    offered = {"scores"}
    if has_text:
        offered |= {"text"}
    if has_docs:
        offered |= {"doc_texts"}
    if has_text and has_docs:
        offered |= {"terms", "scope", "bm25", "reranked"}
    if "train" in collection.spec and "run" not in retriever:
        offered |= {"bi_encoder", "cross_encoder"}
    if "run" not in retriever:
        if "scoring" not in retriever:
            offered |= {"query", "docs", "centroid", "perturbed"}
        if "query_vectors" not in retriever and (has_docs or "variants" in collection.spec):
            offered |= {"variants"}
    return offered


def _index(collection: Collection, spec: Spec, cache: Cache) -> Artefact:
    if "scoring" in spec:
        if collection.corpus is None or not has(collection.spec, "queries"):
            raise InputError("it needs the collection's `docs` and `queries`")
        return rankers.plan_index(collection.corpus, spec, cache)
    if "query_vectors" not in spec:
        if "model" not in spec:
            raise InputError("give a `model`, a `run`, or `doc_vectors` and `query_vectors`")
        if not has(collection.spec, "queries"):
            raise InputError("the collection has no `queries` to encode")
    if "doc_vectors" in spec:
        return cache.given_index(spec, collection.spec.get("shards"))
    if collection.corpus is None or "model" not in spec:
        raise InputError("without `doc_vectors`, it needs a `model` and the collection's `docs`")
    return cache.index(collection.corpus, spec)
