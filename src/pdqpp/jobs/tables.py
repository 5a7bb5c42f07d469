"""Writing every table in every format."""

from pathlib import Path

from pdqpp.formats.tidy import write_frame
from pdqpp.reporting import markup
from pdqpp.reporting.results import Results
from pdqpp.reporting.table import Table
from pdqpp.reporting.tables import all_tables
from pdqpp.storage import write_text


def write(study: Path, quality: Path, document: Path) -> None:
    """The tables go beside `document`, which shows them all."""
    tables = all_tables(Results(study, quality.parent))
    for name, table in tables.items():
        write_table(document.parent, name, table)
    write_text(document, markup.latex_document(list(tables)))


def write_table(folder: Path, name: str, table: Table) -> None:
    write_text(folder / f"{name}.tex", markup.latex(table))
    write_text(folder / f"{name}.md", markup.markdown(table))
    write_frame(folder / f"{name}.csv", table.numbers)
