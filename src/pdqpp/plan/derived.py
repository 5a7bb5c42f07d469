"""What the companion studies derive from a collection, and the cells that it adds to a study.

A derived collection is named `<collection>+<what>`, which no configured one can be.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pdqpp.errors import InputError
from pdqpp.plan.cache import Artefact
from pdqpp.plan.cells import Cell, Collection, plan_cell
from pdqpp.plan.digests import digest
from pdqpp.plan.predictors import Selected, canonical_names, select_predictors
from pdqpp.plan.study import Study

# Raise this when a code change alters the reductions or the stuffed documents.
DERIVING_VERSION = 1


def fixed_predictors(config: dict[str, Any], name: str) -> dict[str, Selected]:
    """Each at one setting, which no label helped to choose."""
    options = config[name]
    experiment = {"predictors": options["predictors"]}
    selected = select_predictors(config | {"experiment": experiment, "sweeps": {}})
    names = canonical_names(list(options["settings"]), config, f"{name}.settings")
    settings = dict(zip(names, options["settings"].values(), strict=True))
    for key, one in selected.items():
        if one.predictor is None:
            raise InputError(f"the file of {key} has no predictions for derived queries")
        grid = one.predictor.setting(settings.get(key, {}))
        selected[key] = replace(one, entry={**one.entry, "grid": grid, "by_retriever": {}})
    return selected


def derive_cell(
    study: Study,
    base: Cell,
    collection: Collection,
    what: str,
    changes: Mapping[str, Any],
    predictors: dict[str, Selected],
) -> Cell:
    # Nothing is trained for a derived collection, and a file's wordings fit its base alone.
    dropped = {"train", *["variants"] * (what == "variations")}
    spec = {key: value for key, value in collection.spec.items() if key not in dropped}
    derived = replace(collection, name=f"{collection.name}+{what}", spec={**spec, **changes})
    config = study.config | {"retrievers": {base.retriever: base.spec}}
    cell = plan_cell(derived, base.retriever, predictors, config, study.cache)
    study.derived[derived.name] = predictors
    study.cells[derived.name, base.retriever] = cell
    return cell


def varied_topics(study: Study, collection: Collection) -> Artefact:
    source, inputs = [collection.topics], {"topics": collection.topics.path}
    settings = {key: study.config["variations"][key] for key in ("count", "shortest")}
    settings["seed"] = study.config["seed"]
    if file := collection.spec.get("variants"):
        source.append(study.cache.variants(collection.topics, Path(file).expanduser(), 0, 0))
        inputs["variants"], settings = source[-1].path, {}
    identity = digest([one.identity for one in source], settings, DERIVING_VERSION)
    label = collection.topics.label
    return study.cache.add("variations/{}.json", label, identity, settings, inputs)


def extended_corpus(study: Study, collection: Collection) -> Artefact:
    base = collection.corpus
    assert base is not None
    if file := collection.spec.get("added"):
        path = Path(file).expanduser()
        inputs, content = {"file": str(path)}, [study.cache.content(path), path.suffixes]
        settings = {"encoding": collection.spec.get("encoding", "utf-8-sig")}
    else:
        inputs, content = {"topics": collection.topics.path}, [collection.topics.identity]
        settings = study.config["robustness"]["stuffing"] | {"seed": study.config["seed"]}
    identity = digest(base.key, content, settings, DERIVING_VERSION)
    key = f"{base.label}_added-{identity}"  # no other corpus has an underscore
    path, inputs["base"] = study.cache.folder / "corpora" / key / "corpus.json", base.path
    sizes = base.shards, base.documents
    return study.cache.keep(Artefact(key, str(path), identity, settings, inputs, *sizes))
