"""Writing a companion study's tables and figures, and its section of the report."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from pdqpp.formats.tidy import read_frame
from pdqpp.jobs.tables import write_table
from pdqpp.reporting.figures.drawing import styled
from pdqpp.reporting.sections import comparison, robustness, variations
from pdqpp.storage import write_json

_SECTIONS: dict[str, Any] = {
    "variations": variations.section,
    "comparison": comparison.section,
    "robustness": robustness.section,
}


def write(name: str, plan: dict[str, Any], data: list[Path], out: Path) -> None:
    results = data[0].parents[1]
    with styled():
        section = _SECTIONS[name](plan, *map(read_frame, data))
        for key, drawing in section.figures.items():
            drawing.save(results / "figures" / f"{name}-{key}")
    tables = {}
    for key, table in section.tables.items():
        write_table(results / "tables", f"{name}-{key}", table)
        shown = {field: value for field, value in vars(table).items() if field != "numbers"}
        tables[f"{name}-{key}"] = shown | {"rows": [list(map(asdict, row)) for row in table.rows]}
    pictures = [str(results / "figures" / f"{name}-{key}.png") for key in section.figures]
    text = {"name": name, "title": section.title, "notes": section.notes}
    write_json(out, text | {"tables": tables, "pictures": pictures})
