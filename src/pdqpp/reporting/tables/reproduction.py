"""Our numbers beside those printed in the PDQPP paper (Datta et al., Tables 1 to 7)."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from pdqpp.formats.tidy import read_frame
from pdqpp.reporting.exhibits import table
from pdqpp.reporting.results import MEASURE_LABELS, Results
from pdqpp.reporting.table import Entry, Table, number

if TYPE_CHECKING:
    import pandas as pd

_CELL = ["collection", "retriever", "predictor"]
_POOLED = "the paper pools ten σ; we tune"
_LEXICAL = "Clarity RSD WIG UEFClarity UEFNQC UEFSMV UEFWIG"
_FROM_RELEASE = {"R-PDQPP": _POOLED, "Q-PDQPP": _POOLED}
_FROM_TEXT = (
    _FROM_RELEASE
    | dict.fromkeys(_LEXICAL.split(), "another stop list and stemmer")
    | dict.fromkeys(["DenseQPP", "D-PDQPP"], "other random draws")
    | dict.fromkeys(["BERTQPP-bi", "BERTQPP-ce"], "trained anew")
    | {"WRIG": "other query variants"}
)


def compared(results: Results) -> pd.DataFrame:
    """Every value that both have. A run's own effectiveness has no predictor."""
    import pandas as pd

    published = read_frame(Path(__file__).with_name("published.csv"))
    published = published.rename(columns={"value": "published", "star": "published_star"})
    means = (
        results["effectiveness"].groupby(["collection", "retriever"], sort=False)["value"].mean()
    )
    runs = means.reset_index().assign(predictor="", measure=results.metric)
    ours = pd.concat([runs, results["quality"]] if results.metric == "nDCG@10" else [runs])
    wanted = [*_CELL, "measure", "value", "split_top_group"]
    both = ours[[c for c in wanted if c in ours]].merge(published, on=[*_CELL, "measure"])
    both["difference"] = both["value"] - both["published"]
    both["equal"] = both["difference"].abs() <= 0.0005 + 1e-12
    causes = _FROM_RELEASE if results.outline.from_release else _FROM_TEXT
    both["cause"] = (
        both["predictor"].map(lambda name: causes.get(name, "")).where(~both["equal"], "")
    )
    return both


def verdict(both: pd.DataFrame) -> str:
    checkable = both[~both["predictor"].isin(["", *_FROM_RELEASE])]
    text = (
        f"{checkable['equal'].sum()} of {len(checkable)} predictor values equal the published ones "
        "to three decimals."
    )
    if "split_top_group" in both:
        starred = checkable[~checkable["predictor"].isin(["PDD", "D-PDQPP"])]
        agreed = (starred["split_top_group"] == starred["published_star"]).sum()
        text += (
            f" The split-level stars agree in {agreed} of {len(starred)} cells of Tables 2 to 5."
        )
    return text + (
        " R- and Q-PDQPP are not counted: the published rows pool the predictions of ten values "
        "of σ into one correlation, where σ should be tuned."
    )


@table("reproduction", place=6, when=lambda outline: outline.reproduction)
def reproduction_table(results: Results) -> Table:
    both = compared(results)
    rows = []
    for (collection, retriever, predictor), own in both.groupby(_CELL, sort=False):
        by_measure = own.set_index("measure")
        label = results.label(predictor) or f"({results.metric})"
        row = [Entry(collection), Entry(retriever), Entry(label)]
        for measure in results.measures if predictor else [results.metric]:
            cell = by_measure.loc[measure]
            ours, theirs = number(cell["value"]), number(cell["published"])
            gap = number(0 if cell["equal"] else round(cell["value"], 3) - cell["published"])
            row += [Entry(ours), Entry(theirs), Entry(gap, bold=not cell["equal"])]
        row += [Entry("")] * (3 + 3 * len(results.measures) - len(row))
        rows.append([*row, Entry(max(own["cause"]))])
    header = [
        "Collection",
        "Retriever",
        "Predictor",
        *["ours", "paper", "diff."] * len(results.measures),
    ]
    groups = [("", 3), *((MEASURE_LABELS[m], 3) for m in results.measures), ("", 1)]
    caption = f"Our values beside the published ones. {verdict(both)}"
    return Table(caption, [*header, "Known cause"], rows, both, groups, (0, 1, 2, len(header)))
