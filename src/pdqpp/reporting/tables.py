"""All tables of a study."""

import pandas as pd

from pdqpp.reporting.catalogue import table_names
from pdqpp.reporting.quality import quality_table
from pdqpp.reporting.reproduction import reproduction_table
from pdqpp.reporting.results import MEASURE_LABELS, Results
from pdqpp.reporting.table import Entry, Table, number
from pdqpp.reporting.transfer import transfer_table


def all_tables(results: Results) -> dict[str, Table]:
    makers = {
        "summary": lambda _: summary_table(results),
        "effectiveness": lambda _: effectiveness_table(results),
        "quality": lambda retriever: _tested(results, "main", [retriever]),
        "side": lambda table: _tested(results, table, results.retrievers),
        "transfer": lambda _: transfer_table(results),
        "reproduction": lambda _: reproduction_table(results),
    }
    parts = {name: name.partition("-") for name in table_names(results.outline)}
    return {name: makers[kind](subject) for name, (kind, _, subject) in parts.items()}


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
    caption = (
        f"Predicting {results.metric}, averaged over the runs on which a predictor is defined "
        f"({len(results.pairs)} in all). Mean rank is by each query's rank error (1 is best), for "
        "predictors defined on every run. Top group counts the tests that could not tell a "
        "predictor from the best."
    )
    return Table(caption, ["Predictor", "Mean rank", *labels, "Top group"], body, numbers)


def effectiveness_table(results: Results) -> Table:
    """The paper's Table 1."""
    grouped = results["effectiveness"].groupby(["collection", "retriever"], sort=False)["value"]
    means, sizes = grouped.mean(), grouped.size()
    rows = [
        [
            Entry(c),
            *(
                Entry(number(means[c, r]) if (c, r) in means else "no run")
                for r in results.retrievers
            ),
        ]
        for c in results.collections
    ]
    numbers = pd.DataFrame({"metric": results.metric, "value": means, "queries": sizes})
    caption = f"Mean {results.metric} of each retriever."
    return Table(caption, ["Collection", *results.retrievers], rows, numbers.reset_index())


def _tested(results: Results, table: str, retrievers: list[str]) -> Table:
    rows = results["comparisons"]
    rows = rows[(rows["table"] == table) & rows["retriever"].isin(retrievers)].drop(columns="table")
    predictors = results.outline["tables"][table]
    if table == "main":
        subject = f"Quality of predicting the {results.metric} of {retrievers[0]}"
    else:
        subject = f"{', '.join(map(results.label, predictors))}, tested among themselves"
    return quality_table(rows, subject, results.outline, retrievers, predictors, results.gaps)
