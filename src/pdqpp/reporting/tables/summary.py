"""Each predictor's means over the runs."""

from pdqpp.reporting.exhibits import table
from pdqpp.reporting.results import MEASURE_LABELS, Results
from pdqpp.reporting.table import Entry, Table, number


@table("summary", place=1)
def summary_table(results: Results) -> Table:
    rows = results["comparisons"][results["comparisons"]["table"] == "main"]
    means = rows.groupby(["predictor", "measure"])["value"].mean().unstack()
    numbers = means.reindex(columns=results.measures).assign(
        top_group=rows.groupby("predictor")["top_group"].sum(),
        tests=rows.groupby("predictor")["value"].count(),
        mean_rank=results.ranks().set_index("predictor")["mean_rank"],
    )
    order = ["mean_rank", results.measures[0]]
    numbers = numbers.sort_values(order, ascending=[True, False], kind="stable").reset_index()
    body = [
        [
            Entry(results.label(row["predictor"])),
            Entry(number(row["mean_rank"], 2)),
            *(Entry(number(row[measure])) for measure in results.measures),
            Entry(f"{row['top_group']} of {row['tests']}"),
        ]
        for row in numbers.to_dict("records")
    ]
    labels = [MEASURE_LABELS[measure] for measure in results.measures]
    runs = len(results.collections) * len(results.retrievers) - len(results.outline.gaps)
    caption = (
        f"Predicting {results.metric}, averaged over the runs on which a predictor is defined "
        f"({runs} in all). Mean rank is by each query's rank error (1 is best), for "
        "predictors defined on every run. Top group counts the tests that could not tell a "
        "predictor from the best."
    )
    return Table(caption, ["Predictor", "Mean rank", *labels, "Top group"], body, numbers)
