"""How well a run did on each query."""

import re
from collections.abc import Sequence

import ir_measures
from ir_measures import Measure

from pdqpp.errors import InputError, first_line, unknown
from pdqpp.formats.qrels import Qrels
from pdqpp.formats.runs import Run

_QUERIES_AT_ONCE = 250
_TREC_EVAL_NAMES = {"ndcg_cut": "nDCG", "map_cut": "AP", "recip_rank": "RR"}


def parse_metric(name: str, relevant_from: int = 1) -> Measure:
    """A metric in ir_measures' notation, in any letter case, or in trec_eval's (ndcg_cut_10).

    A binary metric counts grades from `relevant_from` on, unless its name says `(rel=…)`.
    """
    if relevant_from < 1:
        raise InputError(f"the lowest relevant grade must be 1 or more, not {relevant_from}")
    known = {key.lower(): key for key in ir_measures.measures.registry} | _TREC_EVAL_NAMES
    text = re.sub(r"(?<=[A-Za-z])[_.](\d+)$", r"@\1", name.strip())
    family = re.split(r"[(@]", text)[0]
    if family.lower() not in known:
        raise unknown("metric", name, ["nDCG@10", "AP", "RR@10", "P@10", "R@1000", "Success@1"])
    try:
        metric = ir_measures.parse_measure(known[family.lower()] + text[len(family) :])
        # With a threshold, NumRet would count only the relevant results.
        is_binary = "rel" in metric.SUPPORTED_PARAMS and metric.NAME != "NumRet"
        if relevant_from != 1 and is_binary and "rel" not in metric.params:
            metric = metric(rel=relevant_from)
        metric.validate_params()
        supported = any(
            provider.supports(metric) and provider.is_available()
            for provider in ir_measures.DefaultPipeline.providers
        )
    except (ValueError, NameError, AssertionError, SyntaxError) as error:
        raise InputError(f"cannot read the metric {name!r}: {first_line(error)}") from None
    if not supported or metric.params.get("cutoff", 1) < 1:
        raise InputError(f"no installed provider of ir_measures computes {name!r}")
    return metric


def judged_queries(run: Run, qrels: Qrels) -> list[str]:
    """The queries to evaluate: those of the run that are judged, then judged ones that it lacks."""
    answered = [query_id for query_id in run if query_id in qrels]
    if not answered:
        raise InputError(
            f"the run and the qrels share no query: the run's ids look like "
            f"{next(iter(run), None)!r}, and the qrels' like {next(iter(qrels))!r}"
        )
    return answered + [query_id for query_id in qrels if query_id not in run]


def effectiveness(
    run: Run, qrels: Qrels, metric: Measure, query_ids: Sequence[str]
) -> dict[str, float]:
    """The metric for each of `query_ids`. A query without results scores 0."""
    values = dict.fromkeys(query_ids, 0.0)
    answered = [query_id for query_id in query_ids if query_id in run and run[query_id].doc_ids]
    deepest = None if metric.params.get("judged_only") else metric.params.get("cutoff")
    for start in range(0, len(answered), _QUERIES_AT_ONCE):
        batch = answered[start : start + _QUERIES_AT_ONCE]
        # One provider reads a query id as a number, so they all get each query's place instead.
        places = {str(at): query_id for at, query_id in enumerate(batch, 1)}
        grades = {at: _gradable(qrels[q]) for at, q in places.items()}
        # Providers break ties differently, so they get our order as scores without ties.
        ranked = {
            at: {doc: float(-rank) for rank, doc in enumerate(run[q].doc_ids[:deepest])}
            for at, q in places.items()
        }
        for result in ir_measures.iter_calc([metric], grades, ranked):
            values[places[result.query_id]] = float(result.value)
    return values


def _gradable(grades: dict[str, int]) -> dict[str, int]:
    """To trec_eval, a negative grade means pooled but not judged. It needs one that is not."""
    floor = -1 if max(grades.values(), default=0) >= 0 else 0
    return {doc: max(grade, floor) for doc, grade in grades.items()}
