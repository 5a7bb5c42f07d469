"""Which decisions a study's report weighs."""

from collections.abc import Mapping, Sequence
from typing import Any

from pdqpp.errors import InputError, unknown
from pdqpp.plan.predictors import canonical_names

_OTHERWISE = 4  # predictors, where the study has none of those named


def plan_decisions(config: Mapping[str, Any], selected: Sequence[str]) -> dict[str, Any]:
    plan = config["decisions"]
    for key in ("cheap", "dear"):
        if plan[key] not in config["retrievers"]:
            raise unknown("retriever", plan[key], config["retrievers"], f"decisions.{key}")
    if plan["cheap"] == plan["dear"]:
        raise InputError(f"decisions.cheap and decisions.dear are both {plan['dear']!r}")
    named = canonical_names(plan["predictors"], config, "decisions.predictors")
    predictors = [name for name in dict.fromkeys(named) if name in selected]
    predictors = predictors or list(selected[:_OTHERWISE])
    for name in {"random", "oracle"}.intersection(predictors):
        raise InputError(f"a reference line is called {name!r}; give the predictor another name")
    routes = {plan["cheap"], plan["dear"]} <= set(config["experiment"]["retrievers"])
    return plan | {"predictors": predictors, "routing": routes}
