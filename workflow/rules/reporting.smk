rule tables:
    input:
        rules.gather_results.output,
        rules.rank_predictors.output,
        rules.weigh_decisions.output,
        study=rules.list_cells.output,
        quality=f"{DATA}/quality.csv",
    output:
        [
            report(path, caption="../report/table.rst", category="Tables", labels=labels(path))
            for path in outline.table_files()
        ],
        document=f"{RESULTS}/tables/all.tex",
    log:
        f"{LOGS}/tables.log",
    group:
        "report"
    conda:
        ENV
    params:
        code=code("tables"),
    shell:
        "python -m pdqpp.jobs tables.write --log {log:q} --study {input.study:q}"
        " --quality {input.quality:q} --document {output.document:q}"


rule figures:
    input:
        rules.gather_results.output,
        rules.rank_predictors.output,
        rules.weigh_decisions.output,
        [f"{DATA}/geometry.csv"] if study.vector_cell() else [],
        study=rules.list_cells.output,
        quality=f"{DATA}/quality.csv",
    output:
        [
            report(path, caption="../report/figure.rst", category="Figures", labels=labels(path))
            for path in outline.figure_files()
        ],
    log:
        f"{LOGS}/figures.log",
    group:
        "report"
    conda:
        ENV
    params:
        code=code("figures"),
    shell:
        "python -m pdqpp.jobs figures.draw --log {log:q} --study {input.study:q}"
        " --quality {input.quality:q} --out {output:q}"


rule report:
    input:
        rules.tables.output,
        rules.record_provenance.output,
        figures=rules.figures.output,
        sections=lambda w: companions.sections(workflow.dag_settings.targets),
        study=rules.list_cells.output,
        quality=f"{DATA}/quality.csv",
    output:
        report(
            f"{RESULTS}/report.html",
            caption="../report/report.rst",
            category="Report",
            labels={"page": "Findings"},
        ),
    log:
        f"{LOGS}/report.log",
    group:
        "report"
    conda:
        ENV
    params:
        code=code("report"),
        template=cache.content(TEMPLATE),
    shell:
        "python -m pdqpp.jobs report.write --log {log:q} --study {input.study:q}"
        " --quality {input.quality:q} --figures {input.figures:q} --sections {input.sections:q}"
        " --out {output:q}"
