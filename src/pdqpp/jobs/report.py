"""Writing report.html."""

from pathlib import Path

from pdqpp.reporting.report import report_page
from pdqpp.reporting.results import Results
from pdqpp.storage import read_json, write_text


def write(study: Path, quality: Path, figures: list[Path], sections: list[Path], out: Path) -> None:
    pictures = [path for path in figures if path.suffix == ".png"]
    write_text(
        out, report_page(Results(study, quality.parent), pictures, list(map(read_json, sections)))
    )
