from pdqpp.pipeline.stages.reporting import DrawFigures, WriteReport, WriteTables


# Write each table as LaTeX, Markdown and CSV.
use rule job as tables with:
    input:
        reads(WriteTables),
    output:
        list(shown(study.tables.outputs, "Tables")) if study else writes(WriteTables),
    log:
        log_of(WriteTables),
    group:
        "report"


# Draw each figure, and save its numbers beside it.
use rule job as figures with:
    input:
        reads(DrawFigures),
    output:
        list(shown(study.figures.outputs, "Figures")) if study else writes(DrawFigures),
    log:
        log_of(DrawFigures),
    group:
        "report"


# Put the finding, the tables and the figures on one page.
use rule job as report with:
    input:
        reads(WriteReport),
    output:
        report(
            f"{RESULTS}/report.html",
            caption="../report/report.rst",
            category="Report",
            labels={"page": "Findings"},
        ),
    log:
        log_of(WriteReport),
    group:
        "report"
