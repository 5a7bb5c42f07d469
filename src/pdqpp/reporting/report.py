"""The study as one self-contained page."""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import yaml

from pdqpp.reporting.exhibits import of_study
from pdqpp.reporting.finding import finding
from pdqpp.reporting.results import Results
from pdqpp.reporting.table import Entry, Table, number
from pdqpp.reporting.tables.reproduction import verdict

TEMPLATE = Path(__file__).with_name("report.html.jinja")
_WORST = 15  # queries


def report_page(
    results: Results,
    provenance: dict[str, Any],
    pictures: Sequence[Path],
    sections: Sequence[dict[str, Any]],
) -> str:
    """`sections` are those of the companion studies, whose pictures are among `pictures`."""
    tables = {one.name: one.make(results) for one in of_study("tables", results.outline)}
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    return environment.from_string(TEMPLATE.read_text(encoding="utf-8")).render(
        name=results.outline.name,
        finding=finding(results),
        verdict=verdict(tables["reproduction"].numbers) if "reproduction" in tables else "",
        gaps=results.outline.gaps,
        tables=tables,
        pictures={path.stem: base64.b64encode(path.read_bytes()).decode() for path in pictures},
        figures=[one.name for one in of_study("figures", results.outline)],
        sections=sections,
        worst=_worst_queries(results),
        counts=_counts(results),
        provenance=provenance,
        config=yaml.safe_dump(provenance["config"], sort_keys=False, default_flow_style=None),
    )


def _worst_queries(results: Results) -> Table:
    leader = results.leaders()[0]
    rows = results["outcomes"][results["outcomes"]["predictor"] == leader].dropna(
        subset="rank_error"
    )
    rows = rows.sort_values("rank_error", ascending=False, kind="stable").head(_WORST)
    rows = rows.merge(results["queries"], on=["collection", "query_id"])
    texts = ["collection", "retriever", "query_id", "text"]
    body = [
        [
            *(Entry(row[c]) for c in texts),
            *(Entry(number(row[c], 2)) for c in ("actual", "rank_error")),
        ]
        for row in rows.to_dict("records")
    ]
    caption = (
        f"The queries that {results.label(leader)} misplaces most. A rank error of 0.9 means that "
        "the predicted place among the queries is nine tenths of the list from the true one."
    )
    header = ["Collection", "Retriever", "Query", "Text", results.metric, "Rank error"]
    return Table(caption, header, body, rows, text_columns=(0, 1, 2, 3))


def _counts(results: Results) -> Table:
    rows = results["counts"][results["counts"]["count"] > 0]
    columns = ["collection", "retriever", "what", "predictor", "count"]
    body = [[Entry(str(row[column])) for column in columns] for row in rows.to_dict("records")]
    rule = {
        "lowest": "rank below all others, so every predictor is judged on the same queries",
        "drop": "are left out for that predictor, as in the published protocol",
    }[results.outline.protocol.undefined]
    caption = (
        f"Counts of zero are not listed. Undefined predictions {rule}; they are counted at the "
        "setting chosen most often."
    )
    return Table(caption, [c.capitalize() for c in columns], body, rows, text_columns=(0, 1, 2, 3))
