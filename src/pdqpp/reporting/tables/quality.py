"""The layout of the paper's Tables 2 to 7: predictors down, collections and measures across."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pdqpp.reporting.exhibits import table
from pdqpp.reporting.outline import Outline
from pdqpp.reporting.results import MEASURE_LABELS, Results
from pdqpp.reporting.table import BOLD_AND_UNDERLINED, Entry, Table, number

if TYPE_CHECKING:
    import pandas as pd

_MARKS = {"top_group": "*", "split_top_group": "†"}


@table("quality", place=3, each=lambda outline: outline.retrievers)
def main_table(results: Results, subject: str) -> Table:
    title = f"Quality of predicting the {results.metric} of {subject}"
    return _tested(results, "main", title, [subject])


@table("side", place=4, each=lambda outline: list(outline.tables)[1:])
def side_table(results: Results, subject: str) -> Table:
    names = ", ".join(map(results.label, results.outline.tables[subject]))
    return _tested(results, subject, f"{names}, tested among themselves", results.retrievers)


def _tested(results: Results, name: str, title: str, retrievers: list[str]) -> Table:
    rows = results["comparisons"]
    rows = rows[(rows["table"] == name) & rows["retriever"].isin(retrievers)].drop(columns="table")
    return quality_table(rows, title, results.outline, retrievers, results.outline.tables[name])


def quality_table(
    rows: pd.DataFrame,
    subject: str,
    outline: Outline,
    retrievers: Sequence[str],
    predictors: Sequence[str],
) -> Table:
    """`rows` are those of quality.csv that were tested together."""
    marks = {column: mark for column, mark in _MARKS.items() if column in rows}
    columns = [(c, m) for c in outline.collections for m in outline.measures]
    keys = ["retriever", "predictor", "collection", "measure"]
    found = {tuple(row[key] for key in keys): row for row in rows.to_dict("records")}
    shown = (
        rows["value"].map(_rounded).groupby([rows[k] for k in keys if k != "predictor"]).unique()
    )
    podium = {key: sorted(filter(math.isfinite, v), reverse=True)[:2] for key, v in shown.items()}
    several = len(retrievers) > 1

    def entry(retriever: str, predictor: str, collection: str, measure: str) -> Entry:
        row = found.get((retriever, predictor, collection, measure))
        if row is None:
            return Entry("no run" if (collection, retriever) in outline.gaps else "n/a")
        value, best = _rounded(row["value"]), podium[retriever, collection, measure]
        earned = "".join(mark for column, mark in marks.items() if row[column])
        return Entry(number(value), value in best[:1], value in best[1:], earned)

    body = []
    for retriever in retrievers:
        for predictor in predictors:
            entries = [entry(retriever, predictor, *column) for column in columns]
            index = [Entry(str(sum(mark in e.marks for e in entries))) for mark in marks.values()]
            names = [retriever] * several + [outline.labels.get(predictor, predictor)]
            body.append([*map(Entry, names), *entries, *index])

    leading = ["Retriever"] * several + ["Predictor"]
    indexes = ["EI" + mark.strip("*") for mark in marks.values()]
    header = [*leading, *(MEASURE_LABELS[measure] for _, measure in columns), *indexes]
    spans = [(collection, len(outline.measures)) for collection in outline.collections]
    groups = [("", len(leading)), *spans, ("", len(indexes))] if spans[0][0] else []
    absent = [f"{r} on {c}" for c, r in outline.gaps if r in retrievers]
    caption = _caption(
        subject, outline, {e.text for row in body for e in row[len(leading) :]}, absent
    )
    return Table(caption, header, body, rows, groups, tuple(range(len(leading))))


def _rounded(value: float) -> float:
    """Values that print alike share their place."""
    return round(value, 3)


def _caption(subject: str, outline: Outline, texts: set[str], absent: list[str]) -> str:
    sentences = [
        f"{subject}, tuned by {outline.protocol.repetitions} × 2-fold cross-validation.",
        BOLD_AND_UNDERLINED,
        f"* marks predictors that Tukey's test at α = {outline.alpha:g} cannot tell from the "
        "best, with queries as the sample. EI counts a row's marks.",
    ]
    if outline.split_level:
        sentences.append(
            "† marks the same by the published split-level test, which is invalid for new queries."
        )
    if "–" in texts:
        sentences.append("A dash means undefined: the predictions or the truth are constant.")
    if "n/a" in texts:
        sentences.append("n/a: the run lacks what the predictor needs.")
    if absent:
        sentences.append(f"No run was available for {', '.join(absent)}.")
    return " ".join(sentences)
