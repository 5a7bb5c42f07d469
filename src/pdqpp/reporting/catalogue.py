"""Which tables and figures a study has. The workflow imports this, so it stays light."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

Outline = Mapping[str, Any]  # from `plan.outline.Outline.described`

TEMPLATE = Path(__file__).with_name("report.html.jinja")
RESULT_TABLES = (
    "effectiveness",
    "quality",
    "comparisons",
    "sweeps",
    "outcomes",
    "judged",
    "counts",
    "queries",
)


def table_names(outline: Outline) -> list[str]:
    return [
        "summary",
        "effectiveness",
        *(f"quality-{retriever}" for retriever in outline["retrievers"]),
        *(f"side-{table}" for table in outline["tables"] if table != "main"),
        *["transfer"] * (len(outline["collections"]) > 1),
        *["reproduction"] * outline["reproduction"],
    ]


def figure_names(outline: Outline) -> list[str]:
    return [
        "critical-difference",
        *["critical-difference-as-published"] * outline["split_level"],
        *["geometry"] * outline["geometry"],
        "judged",
        *(f"sweep-{parameter}" for parameter in outline["swept"]),
        "predicted-against-actual",
        "abstention",
        *["routing"] * outline["decisions"]["routing"],
    ]
