"""From a study's config to what it tunes and reports."""

from typing import TYPE_CHECKING, Any

from pdqpp.errors import InputError, unknown
from pdqpp.evaluation.outcome import TuningPlan
from pdqpp.evaluation.tuning import Protocol
from pdqpp.pipeline.cells import Cell
from pdqpp.pipeline.predictors import canonical_names
from pdqpp.reporting.outline import Outline

if TYPE_CHECKING:
    from pdqpp.pipeline.study import Study

_DECIDERS = 4  # predictors, where the study has none of those that `decisions` names


def outline_of(study: "Study") -> Outline:
    config, evaluation = study.config, study.config.evaluation
    present = [cell.pair for cell in study.cells]
    swept = (
        name for cell in study.cells for one in cell.predictors.values() for name in one.sweeps
    )
    return Outline(
        name=config.name,
        collections=study.collections,
        retrievers=study.retrievers,
        gaps=[(c, r) for c in study.collections for r in study.retrievers if (c, r) not in present],
        labels={name: one.label for name, one in study.predictors.items()},
        tables=_tables(study),
        metric=study.metric,
        measures=list(evaluation.measures),
        protocol=Protocol(evaluation.repetitions, config.seed, evaluation.undefined),
        alpha=evaluation.alpha,
        split_level=evaluation.split_level,
        reproduction=config.report.reproduction,
        from_release=study.release is not None,
        swept=list(dict.fromkeys(swept)),
        has_vectors=any("docs" in cell.needs for cell in study.cells),
        deciders=_deciders(study),
        route=_route(study),
    )


def tuning_plan(cell: Cell, outline: Outline) -> TuningPlan:
    computed = {name: one for name, one in cell.predictors.items() if one.predictor}
    return TuningPlan(
        grids={name: one.tuning_grid(cell.retriever) for name, one in computed.items()},
        sweeps={name: one.swept(cell.retriever) for name, one in computed.items()},
        tables=outline.tables,
        measures=outline.measures,
        protocol=outline.protocol,
        alpha=outline.alpha,
        split_level=outline.split_level,
    )


def used_config(study: "Study") -> dict[str, Any]:
    """The config without the definitions that this study does not use, or its hardware."""
    config = study.config.model_dump(
        mode="json", exclude={"device", "batch_tokens"}, exclude_none=True
    )
    for section, used in study.used.items():
        config[section] = {
            name: entry.model_dump(mode="json", exclude_unset=True) for name, entry in used.items()
        }
    return config


def _tables(study: "Study") -> dict[str, list[str]]:
    """The predictors that each table compares. Each has a significance test of its own."""
    config, report = study.config, study.config.report
    defined = {
        table: canonical_names(names, config, "report.side_tables")
        for table, names in report.side_tables.items()
    }
    aside = canonical_names(report.side_only, config, "report.side_only")
    if strays := [n for n in aside if not any(n in members for members in defined.values())]:
        raise InputError(f"report.side_only names {strays[0]}, which is in no side table")
    tables = {t: m for t, m in defined.items() if m and set(m) <= study.predictors.keys()}
    shown = {name for members in tables.values() for name in members}
    return {"main": [n for n in study.predictors if n not in aside or n not in shown]} | tables


def _deciders(study: "Study") -> list[str]:
    named = canonical_names(study.config.decisions.predictors, study.config, "decisions.predictors")
    chosen = [name for name in dict.fromkeys(named) if name in study.predictors]
    chosen = chosen or list(study.predictors)[:_DECIDERS]
    if taken := {"random", "oracle"}.intersection(chosen):
        raise InputError(f"a reference line is called {min(taken)!r}; rename the predictor")
    return chosen


def _route(study: "Study") -> tuple[str, str] | None:
    route = study.config.decisions.cheap, study.config.decisions.dear
    for key, name in zip(("cheap", "dear"), route, strict=True):
        if name not in study.config.retrievers:
            raise unknown("retriever", name, study.config.retrievers, f"decisions.{key}")
    if route[0] == route[1]:
        raise InputError(f"decisions.cheap and decisions.dear are both {route[0]!r}")
    return route if set(route) <= set(study.retrievers) else None
