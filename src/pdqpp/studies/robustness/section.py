"""The three definitions of robustness, and what the predictors notice."""

import math
from typing import Any

from pdqpp.reporting.exhibits import table
from pdqpp.reporting.section import Findings, keyed
from pdqpp.reporting.table import Entry, Table, number
from pdqpp.studies.robustness.figure import DEFINITION_LABELS
from pdqpp.studies.robustness.plan import Setup

TITLE = "How robust is each retriever?"
_LEADING = ["Collection", "Retriever", "Definition"]
_KEYS = ["collection", "retriever", "definition"]


def notes(findings: Findings[Setup]) -> list[str]:
    setup, stuffing = findings.setup, findings.setup.stuffing
    attack = (
        f"{stuffing.documents} keyword-stuffed documents for each of a seeded "
        f"{stuffing.share:.0%} of the queries"
    )
    notes = [
        f"The out-of-distribution gap is measured from {setup.reference}. It includes the "
        "collections' differences in difficulty and in depth of judging."
        if len(setup.added) > 1
        else "The out-of-distribution gap needs a second collection in experiment.collections."
    ]
    notes += [f"Added to {name}: {file or attack}." for name, file in setup.added.items()]
    return notes + [
        f"Documents cannot be added for {retriever} on {collection}, whose "
        "results or vectors were given."
        for collection, retriever in setup.unchanged
    ]


@table("robustness-definitions")
def definitions(findings: Findings[Setup]) -> Table:
    setup, rows = findings.setup, findings.data["robustness"].query("predictor == ''")
    found, body = keyed(rows, _KEYS), []
    for pair in setup.pairs:
        for definition, label in DEFINITION_LABELS.items():
            texts = ["n/a"] * 6
            if row := found.get((*pair, definition)):
                means = [number(row[key]) for key in ("before", "after")]
                verdict = ("yes" if row["robust"] else "no") + " (unsure)" * (not row["settled"])
                interval = f"{number(row['low'])} to {number(row['high'])}"
                texts = [*means, number(row["value"]), interval, f"{row['delta']:g}", verdict]
            body.append(list(map(Entry, [*pair, label, *texts])))
    caption = (
        f"A retriever is robust in {setup.metric} if the value is within δ of zero. A value is "
        "the variance over queries, or the mean after a change less the mean before it. Unsure: "
        f"the {1 - setup.alpha:.0%} interval allows the other answer."
    )
    header = [*_LEADING, "Before", "After", "Value", "Interval", "δ", "Robust"]
    return Table(caption, header, body, rows, text_columns=(0, 1, 2, 8))


@table("robustness-detection")
def detection(findings: Findings[Setup]) -> Table:
    setup, data = findings.setup, findings.data["robustness"]
    verdicts, rows = data[data["predictor"] == ""], data[data["predictor"] != ""]
    found = keyed(rows, [*_KEYS, "predictor"])

    def entry(row: dict[str, Any] | None) -> Entry:
        if row is None:
            return Entry("n/a")
        telling = not math.isnan(row["value"]) and row["p"] < setup.alpha
        return Entry(number(row["value"], 2), marks="*" * telling)

    body = [
        [
            *map(
                Entry, [*key[:2], DEFINITION_LABELS[key[2]], f"{row['hurt']} of {row['queries']}"]
            ),
            *(entry(found.get((*key, name))) for name in setup.labels),
        ]
        for key, row in keyed(verdicts, _KEYS).items()
    ]
    caption = (
        "The chance that a hurt query is predicted lower than another (AUC): 0.5 is a guess, and "
        "less means that the harm raises the prediction. Hurt are the worst quarter (variance); "
        "the queries of either collection more than δ below the reference's mean (out of "
        "distribution); and those that lose more than δ (added documents, where the change in the "
        f"prediction is judged). * differs from 0.5 at α = {setup.alpha:g}, uncorrected. A dash "
        "means constant predictions, or no or only hurt queries. n/a: the run lacks what the "
        "predictor needs."
    )
    header = [*_LEADING, "Hurt", *setup.labels.values()]
    return Table(caption, header, body, rows, text_columns=(0, 1, 2))
