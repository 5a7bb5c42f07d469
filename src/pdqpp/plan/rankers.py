"""The cached files of retrievers that name a `scoring`: bm25, dirichlet or maxsim."""

from collections.abc import Mapping
from typing import Any

from pdqpp.errors import InputError
from pdqpp.plan.cache import Artefact, Cache
from pdqpp.plan.digests import digest
from pdqpp.retrieval.settings import EncoderSettings

Spec = Mapping[str, Any]

# Raise this when a code change alters their scores, a change to the analysis of text included.
RANKING_VERSION = 1
_PARAMETERS: dict[str, dict[str, float]] = {
    "bm25": {"k1": 0.9, "b": 0.4, "shortest_term": 2},  # bm25s drops single characters
    "dirichlet": {"mu": 1000},
    "maxsim": {"max_documents": 30_000},
}
_MODEL_KEYS = "model revision max_length query_length doc_length precision trust_remote_code"


def check_keys(spec: Spec) -> None:
    """A key that the retriever would ignore is a mistake."""
    scoring = spec.get("scoring")
    if scoring is None:
        strays = spec.keys() & {key for own in _PARAMETERS.values() for key in own}
    else:
        allowed = {"scoring", *_PARAMETERS[scoring], *_MODEL_KEYS.split() * (scoring == "maxsim")}
        strays = spec.keys() - allowed
    if strays:
        kind = f"`scoring: {scoring}`" if scoring else "a retriever without `scoring`"
        raise InputError(f"`{min(strays)}` means nothing to {kind}")
    if scoring == "maxsim" and "model" not in spec:
        raise InputError("`scoring: maxsim` needs a `model`")


def plan_index(corpus: Artefact, spec: Spec, cache: Cache) -> Artefact:
    scoring = spec["scoring"]
    settings = {key: spec.get(key, value) for key, value in _PARAMETERS[scoring].items()}
    inputs, decisive = {"corpus": corpus.path}, dict(settings)
    if scoring == "maxsim":
        model = cache.model(spec["model"], spec.get("revision"))
        settings["encoder"] = EncoderSettings.of(spec, "document").described()
        inputs["model"] = model.path
        decisive = {"model": model.identity, "encoder": settings["encoder"]}
        if base := cache.base_of(corpus):
            inputs["base"] = plan_index(base, spec, cache).path
    identity = digest(corpus.key, scoring, decisive, RANKING_VERSION)
    label = f"{scoring}-{corpus.label}"
    settings["scoring"] = scoring
    return cache.add("rankers/{}.npz", label, identity, settings, inputs, 1, corpus.documents)


def plan_search(
    index: Artefact, texts: Mapping[str, Artefact], spec: Spec, settings: Spec, cache: Cache
) -> Artefact:
    """`texts` are the topics, and perhaps their variants."""
    own = {key: settings[key] for key in ("depth", "drop_self_hits")} | {"scoring": spec["scoring"]}
    inputs = {name: part.path for name, part in texts.items()} | {"index": index.path}
    inputs |= {name: path for name, path in index.inputs.items() if name != "base"}
    if spec["scoring"] == "maxsim":
        own["encoder"] = EncoderSettings.of(spec, "query").described()
    identity = digest(index.identity, [part.identity for part in texts.values()], own)
    return cache.add("rankings/{}.npz", index.label, identity, own, inputs, 1, index.documents)


def memory_mb(artefact: Artefact) -> int:
    """A generous guess: the whole index is held, and twice while it is built."""
    if artefact.settings["scoring"] == "maxsim":
        return 6000 + min(artefact.documents, 100_000) // 6
    return 2000 + artefact.documents // 300
