"""The table of predictors that were tuned on one collection and tested on another."""

import math

from pdqpp.reporting.exhibits import table
from pdqpp.reporting.results import MEASURE_NAMES, Results
from pdqpp.reporting.table import Entry, Table, number

_KEYS = ["retriever", "collection", "tuned_on"]


@table("transfer", place=5, when=lambda outline: len(outline.collections) > 1)
def transfer_table(results: Results) -> Table:
    numbers, predictors = results["transfer"], results.outline.deciders
    rows = []
    for names, group in sorted(numbers.groupby(_KEYS), key=lambda pair: pair[0]):
        values = dict(zip(group["predictor"], group["value"], strict=True))
        shown = [values.get(name, math.nan) for name in predictors]
        best = group["value"].max()
        rows.append([*map(Entry, names), *(Entry(number(v), bold=v == best) for v in shown)])
    caption = (
        f"{MEASURE_NAMES[results.measures[0]]} on all queries of one collection, with settings and "
        "weights from another. Queries that both ask are left out of tuning. Bold is best, and "
        "has not been tested."
    )
    header = ["Retriever", "Tested on", "Tuned on", *map(results.label, predictors)]
    return Table(caption, header, rows, numbers, text_columns=(0, 1, 2))
