"""Tables, figures and the report. They read the CSV files, and compute nothing."""

from pathlib import Path

from pdqpp.pipeline.job import StudyJob
from pdqpp.reporting import exhibits
from pdqpp.reporting.outline import Outline
from pdqpp.reporting.results import Results
from pdqpp.storage import read_json, write_text


class Rendering(StudyJob):
    outline: Outline
    data: list[Path]

    def results(self) -> Results:
        return Results(self.outline, {path.stem: path for path in self.data})


class WriteTables(Rendering):
    rule, makes = "tables", ("tables/all.tex",)

    def more_outputs(self) -> list[str]:
        return exhibits.file_names(exhibits.of_study("tables", self.outline))

    def run(self) -> None:
        from pdqpp.reporting.markup import latex_document

        tables = exhibits.save(
            exhibits.of_study("tables", self.outline), self.results(), self.site.results
        )
        write_text(self.path, latex_document(list(tables)))


class DrawFigures(Rendering):
    rule, makes = "figures", ("figures/critical-difference.pdf",)

    def more_outputs(self) -> list[str]:
        return exhibits.file_names(exhibits.of_study("figures", self.outline))

    def run(self) -> None:
        exhibits.save(exhibits.of_study("figures", self.outline), self.results(), self.site.results)


class WriteReport(Rendering):
    rule, makes = "report", ("report.html",)
    provenance: Path
    tables: Path  # the page has them too, and points to their files
    pictures: list[Path]
    sections: list[Path]

    def run(self) -> None:
        from pdqpp.reporting.report import report_page

        sections = list(map(read_json, self.sections))
        page = report_page(self.results(), read_json(self.provenance), self.pictures, sections)
        write_text(self.path, page)
