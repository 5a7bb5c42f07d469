"""The paper's Table 1."""

from pdqpp.reporting.exhibits import table
from pdqpp.reporting.results import Results
from pdqpp.reporting.table import Entry, Table, number


@table("effectiveness", place=2)
def effectiveness_table(results: Results) -> Table:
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
    numbers = means.to_frame().assign(metric=results.metric, queries=sizes)[
        ["metric", "value", "queries"]
    ]
    caption = f"Mean {results.metric} of each retriever."
    return Table(caption, ["Collection", *results.retrievers], rows, numbers.reset_index())
