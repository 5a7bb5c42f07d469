"""A study's config: its keys, and how a user's is laid over the presets."""

import json
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, Self

import yaml
from pydantic import ValidationError, create_model, model_validator

from pdqpp import limits
from pdqpp.errors import InputError, within
from pdqpp.pipeline.bundle import BUNDLE
from pdqpp.pipeline.collection_kinds import CollectionKind
from pdqpp.pipeline.companion import companions
from pdqpp.pipeline.predictors import PredictorKind
from pdqpp.pipeline.retriever import RetrieverKind
from pdqpp.pipeline.settings import (
    Count,
    Kind,
    Name,
    Named,
    OneOrMore,
    Settings,
    Several,
    Text,
    Whole,
    key,
    without_nulls,
)

Measure = Literal["kendall", "pearson", "1-smare", "tau-ap"]
if TYPE_CHECKING:
    AnyCollection = CollectionKind
    AnyRetriever = RetrieverKind
    AnyPredictor = PredictorKind
else:
    AnyCollection = CollectionKind.any_kind()
    AnyRetriever = RetrieverKind.any_kind()
    AnyPredictor = PredictorKind.any_kind()

# Besides the tags of the kinds, the keys that say where an entry's data comes from.
_SOURCES = {"path", "docs", "model", "doc_vectors"}


class Experiment(Settings):
    collections: OneOrMore[Text] = key(..., "the collections to search")
    retrievers: OneOrMore[Text] = key(..., "the retrievers that search each of them")
    predictors: OneOrMore[Text] = key(..., "the predictors that score each run")


class Evaluation(Settings):
    metric: Text = key("nDCG@10", "what is predicted, in ir_measures' notation")
    measures: OneOrMore[Measure] = key(
        ["kendall", "pearson", "1-smare"], "of a predictor's quality; there is also `tau-ap`"
    )
    repetitions: Whole = key(30, "of the two-fold split", ge=2, le=10_000)
    alpha: float = key(0.05, "of all tests and intervals", gt=0, lt=1)
    undefined: Literal["lowest", "drop"] = key(
        "lowest", "ranks undefined predictions last, or leaves their queries out"
    )
    split_level: bool = key(False, "adds the published significance test beside the valid one")


class Report(Settings):
    side_tables: dict[Name, Several[Text]] = key(
        {}, "name → predictors to test among themselves; the presets are Tables 6 and 7"
    )
    side_only: Several[Text] = key([], "predictors of a side table to keep out of the main tables")
    reproduction: bool = key(False, "sets each value beside the published one")


class Decisions(Settings):
    predictors: Several[Text] = key(
        ["Fusion-CE", "Fusion", "PDQPP", "SD"], "those of them that are selected abstain and route"
    )
    cheap: Text = key("minilm-l12", "the retriever that routing sends queries from")
    dear: Text = key("tas-b", "the one that it sends them to; both must be selected")


class Reranker(Settings):
    model: Text = key("cross-encoder/ms-marco-MiniLM-L6-v2", "the cross-encoder of Fusion-CE")
    max_length: Whole = key(256, "tokens of the query and a result together", ge=4)


class Training(Settings):
    model: Text = key("google-bert/bert-base-uncased", "the model that BERTQPP starts from")
    epochs: Count = key(1, "passes over the training queries")
    batch_size: Count = key(8, "queries in each step")
    learning_rate: float = key(2e-5, "of AdamW", gt=0)
    max_length: Whole = key(512, "tokens read", ge=4)


class Config(Settings):
    name: Name = key("demo", "the folder under `results/`")
    experiment: Experiment
    depth: Count = key(1000, "results per query; a given run is cut to it", le=limits.DEPTH)
    seed: Whole = key(12345, "of the splits and of every random draw", ge=0, lt=2**32)
    form: Literal["paper", "released"] = key("paper", "`released` follows the PDQPP authors' code")
    variants: Count = key(10, "wordings generated for each query, for WRIG", le=1000)
    device: Literal["auto", "cpu", "cuda"] = key("auto", "`cuda` also asks a cluster for GPUs")
    batch_tokens: Count | None = key(None, "by default 1,024 on a CPU and 65,536 on a GPU")
    cache: Text = key("resources", "the folder of corpora, vectors and searches; studies share it")
    release: Text | None = key(
        None, "a folder or archive address of the authors' release, read in place of retrieving"
    )
    evaluation: Evaluation = Evaluation()
    sweeps: Named[Named[Several[Any]]] = key(
        {}, "predictor → parameter → values to draw; `[]` means the tuning grid's"
    )
    report: Report = Report()
    decisions: Decisions = Decisions()
    reranker: Reranker = Reranker()
    training: Training = Training()
    collections: dict[Name, AnyCollection] = key({}, "name → collection")
    retrievers: dict[Name, AnyRetriever] = key({}, "name → retriever")
    predictors: Named[AnyPredictor] = key({}, "name → predictor")

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if len(set(self.evaluation.measures)) < len(self.evaluation.measures):
            raise InputError("evaluation.measures names a measure twice")
        if "main" in self.report.side_tables:
            raise InputError("report.side_tables: `main` is the name of the main table")
        return self


@cache
def config_type() -> type[Config]:
    """`Config`, with a section for each companion study."""
    sections: Any = {name: (kind, kind()) for name, kind in companions().items()}
    return create_model("Config", __base__=Config, **sections)


def load_config(given: Mapping[str, Any]) -> Config:
    # Through JSON, so that a name such as 2019 is a string like any other.
    chosen, defaults = json.loads(json.dumps(given, default=str)), presets()
    for name in ("form", "sweeps", "predictors", "retrievers") if chosen.get("release") else ():
        if name in chosen:
            raise InputError(f"`{name}` means nothing with `release`, whose files are read as such")
    merged = _merged(defaults, chosen)
    for section, kind in (("collections", CollectionKind), ("retrievers", RetrieverKind)):
        entries = chosen.get(section)
        for name, entry in entries.items() if isinstance(entries, dict) else ():
            if isinstance(entry, dict):
                own = without_nulls(entry)
                merged[section][name] = _with_preset(kind, defaults[section], name, own)
    try:
        return config_type().model_validate(merged)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"] if part != "[key]") or "the config"
        cause = first["msg"].removeprefix("Value error, ")
        if first["type"] not in ("value_error", "missing"):
            cause = f"{cause.replace('Input should', 'must')}, not {first['input']!r}"
        raise InputError(f"{place}: {cause}") from None


def presets() -> dict[str, Any]:
    text = (BUNDLE / "config" / "config.yaml").read_bytes()
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def _with_preset(
    kind: type[Kind], known: dict[str, Any], name: str, entry: dict[str, Any]
) -> dict[str, Any]:
    """The entry over what it inherits, less the inherited keys that have no effect in it."""
    merged = _merged(_preset(kind, known, name, entry), entry)
    with within(f"{kind.noun}s.{name}"):
        own = kind.kind_of(entry if kind.kind_of(entry).tag else merged)
    applies = own.model_fields.keys() - own.idle_keys(merged).keys()
    return {key: value for key, value in merged.items() if key in entry or key in applies}


def _preset(
    kind: type[Kind], known: dict[str, Any], name: str, entry: dict[str, Any]
) -> dict[str, Any]:
    """A preset's grades and limits belong to its data, not to its name."""
    named, sources = known.get(name, {}), _SOURCES | {one.tag for one in kind.kinds()}
    given = {key: str(entry[key]).removesuffix("/judged") for key in entry if key in sources}
    if not given or (list(given) == ["scipy_api"] and "scipy_api" in named):
        return named
    for preset in (named, *known.values()):
        if any(str(preset.get(key)).removesuffix("/judged") == given[key] for key in given):
            return preset
    if list(given) == ["doc_vectors"] and "query_vectors" not in entry:
        return named  # its model still encodes the queries
    kept = ("scoring", "title_separator") if "model" in given else ("relevant_from",)
    return {key: named[key] for key in kept if key in named}


def _merged(base: Any, overlay: Any) -> Any:
    if isinstance(base, dict) and isinstance(overlay, dict | None):
        return base | {key: _merged(base.get(key), value) for key, value in (overlay or {}).items()}
    return overlay
