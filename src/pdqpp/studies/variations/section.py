"""Tables 1 and 2 of Scells et al. 2018."""

import math

from pdqpp.reporting.exhibits import table
from pdqpp.reporting.results import MEASURE_LABELS
from pdqpp.reporting.section import Findings, keyed
from pdqpp.reporting.table import Entry, Table, number
from pdqpp.studies.variations.plan import Setup

TITLE = "Which wording of a query should be used?"
_LEADING = ["Collection", "Retriever", "Predictor"]
_MEASURES = ("pearson", "kendall", "tau-ap")
_COUNTS = {"better-than-seed": "> seed", "better-than-median": "> median", "best": "Best"}
_NOT_APPLICABLE = "n/a: the run lacks what the predictor needs."


def notes(findings: Findings[Setup]) -> list[str]:
    setup, rows, wordings = findings.setup, findings.data["variations"], findings.data["wordings"]
    counts, notes = rows[rows["task"] == "count"], []
    for collection, own in wordings.drop_duplicates(
        ["collection", "query_id", "variation"]
    ).groupby("collection", sort=False):
        left = counts[(counts["collection"] == collection) & (counts["predictor"] == "")]
        notes.append(
            f"{collection}: {own['query_id'].nunique():,} topics with "
            f"{(own['variation'] > 0).sum():,} variations; {left['value'].iloc[0]:,.0f} topics "
            "have none and are left out."
        )
    notes += [
        f"Not applicable to {retriever} on {collection}, which cannot search for a new wording."
        for collection, retriever in setup.skipped
    ]
    notes += [
        f"{row['predictor']} is undefined for {row['value']:,.0f} wordings with "
        f"{row['retriever']} on {row['collection']}."
        for row in counts.query("measure == 'undefined' and value > 0").to_dict("records")
    ]
    return notes


@table("variations-correlation")
def correlation(findings: Findings[Setup]) -> Table:
    setup, rows = findings.setup, findings.data["variations"]
    rows = rows[rows["task"].isin(["across", "within"])]
    found = keyed(rows, ["collection", "retriever", "predictor", "task", "measure"])
    body = []
    for pair in setup.pairs:
        for name, label in setup.labels.items():
            texts = ["n/a"] * (2 * len(_MEASURES) + 1)
            if (*pair, name, "within", "kendall") in found:
                within = [found[*pair, name, "within", measure] for measure in _MEASURES]
                texts = [number(found[*pair, name, "across", m]["value"]) for m in _MEASURES]
                texts += [
                    number(row["value"]) + f" ({number(row['sd'])})" * (row["topics"] > 1)
                    for row in within
                ]
                texts.append(f"{within[0]['topics']:.0f}")
            body.append(list(map(Entry, [*pair, label, *texts])))
    labels = [MEASURE_LABELS[measure] for measure in _MEASURES]
    caption = (
        f"Correlation with {setup.metric}: across the topics' own queries, and within a topic's "
        "variations (mean and standard deviation over the topics where it is defined). No "
        f"predictor is tuned. A dash means constant predictions or truth. {_NOT_APPLICABLE}"
    )
    groups = [("", 3), ("Across topics", 3), ("Within topics", 4)]
    return Table(caption, [*_LEADING, *labels, *labels, "Topics"], body, rows, groups, (0, 1, 2))


@table("variations-selection")
def selection(findings: Findings[Setup]) -> Table:
    setup, rows = findings.setup, findings.data["variations"]
    rows = rows[rows["task"] == "selection"].fillna({"baseline": ""})
    found = keyed(rows, ["collection", "retriever", "baseline", "predictor", "measure"])
    choosers = {(name, ""): f"({name})" for name in rows["baseline"].unique() if name}
    choosers |= {("", name): label for name, label in setup.labels.items()}
    body = []
    for pair in setup.pairs:
        for chooser, label in choosers.items():
            texts = ["n/a"] * (len(_COUNTS) + 2)
            if mean := found.get((*pair, *chooser, "effectiveness")):
                texts = [number(found[*pair, *chooser, count]["value"], 1) for count in _COUNTS]
                texts += [
                    number(mean["value"]),
                    "–" if math.isnan(mean["p"]) else f"{mean['p']:.2g}",
                ]
            body.append(list(map(Entry, [*pair, label, *texts])))
    mean_label = "MAP" if setup.metric == "AP" else f"Mean {setup.metric}"
    caption = (
        "Using the variation predicted to be best: the topics on which it beats the topic's own "
        f"query (the seed), beats the median variation and is the best one; its {mean_label}; and "
        "p of a two-sided paired t-test against the seed, not corrected for the number of tests. "
        f"Ties and the random row are averaged over all choices. {_NOT_APPLICABLE}"
    )
    header = [*_LEADING, *_COUNTS.values(), mean_label, "p"]
    return Table(caption, header, body, rows, text_columns=(0, 1, 2))
