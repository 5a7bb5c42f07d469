rule effectiveness:
    input:
        pool=f"{CELL}/pool.npz",
        topics=lambda w: study.cell(w).collection.topics.path,
    output:
        f"{CELL}/effectiveness.json",
    log:
        f"{CELL_LOGS}/effectiveness.log",
    group:
        "run"
    conda:
        ENV
    params:
        metric=lambda w: study.cell(w).collection.spec.get("metric", study.metric),
        relevant_from=lambda w: study.cell(w).collection.spec.get("relevant_from", 1),
        code=code("runs"),
    shell:
        "python -m pdqpp.jobs runs.effectiveness --log {log:q} --pool {input.pool:q}"
        " --topics {input.topics:q} --metric {params.metric:q}"
        " --relevant-from {params.relevant_from} --out {output:q}"


rule tune:
    input:
        predictions=lambda w: study.prediction_files(study.cell(w)),
        effectiveness=f"{CELL}/effectiveness.json",
    output:
        tuned=f"{CELL}/tuned.json",
        errors=f"{CELL}/errors.npz",
    log:
        f"{CELL_LOGS}/tune.log",
    conda:
        ENV
    params:
        plan=as_json(lambda w: outline.tuning(study.cell(w))),
        code=code("tuning"),
    shell:
        "python -m pdqpp.jobs tuning.tune --log {log:q} --predictions {input.predictions:q}"
        " --effectiveness {input.effectiveness:q} --plan {params.plan:q} --out {output.tuned:q}"
        " --errors {output.errors:q}"


rule list_cells:
    input:
        lambda w: reads.cells(cells()),
        run_files,
    output:
        f"{study.work}/cells.json",
    log:
        f"{LOGS}/cells.log",
    localrule: True
    conda:
        ENV
    params:
        cells=as_json(lambda w: [reads.described(cell) for cell in cells()]),
        outline=as_json(lambda w: outline.described()),
    shell:
        "python -m pdqpp.jobs gathering.list_cells --log {log:q} --cells {params.cells:q}"
        " --outline {params.outline:q} --out {output:q}"


rule gather_results:
    input:
        rules.list_cells.output,
    output:
        **{name: f"{DATA}/{name}.csv" for name in RESULT_TABLES},
    log:
        f"{LOGS}/results.log",
    group:
        "report"
    conda:
        ENV
    params:
        code=code("gathering"),
    shell:
        "python -m pdqpp.jobs gathering.results --log {log:q} --study {input:q}"
        " --quality {output.quality:q}"


rule gather_predictions:
    input:
        rules.list_cells.output,
    output:
        f"{DATA}/predictions.parquet",
    log:
        f"{LOGS}/predictions.log",
    conda:
        ENV
    params:
        code=code("gathering"),
    shell:
        "python -m pdqpp.jobs gathering.predictions --log {log:q} --study {input:q}"
        " --out {output:q}"


rule rank_predictors:
    input:
        study=rules.list_cells.output,
        quality=f"{DATA}/quality.csv",
    output:
        ranks=f"{DATA}/ranks.csv",
        p_values=f"{DATA}/p_values.csv",
    log:
        f"{LOGS}/ranks.log",
    group:
        "report"
    conda:
        ENV
    params:
        code=code("ranking"),
    shell:
        "python -m pdqpp.jobs ranking.rank --log {log:q} --study {input.study:q}"
        " --quality {input.quality:q} --ranks {output.ranks:q} --p-values {output.p_values:q}"


rule project_queries:
    input:
        lambda w: reads.geometry().values(),
    output:
        f"{DATA}/geometry.csv",
    log:
        f"{LOGS}/geometry.log",
    conda:
        ENV
    params:
        files=as_json(lambda w: reads.geometry()),
        cell=as_json(lambda w: study.names(study.vector_cell())),
        code=code("geometry"),
    shell:
        "python -m pdqpp.jobs geometry.project --log {log:q} --files {params.files:q}"
        " --cell {params.cell:q} --out {output:q}"


rule record_provenance:
    input:
        study=rules.list_cells.output,
        models=lambda w: [model.path for model in cache.models()],
    output:
        f"{DATA}/provenance.json",
    log:
        f"{LOGS}/provenance.log",
    localrule: True
    conda:
        ENV
    params:
        config=as_json(lambda w: outline.used_config()),
    shell:
        "python -m pdqpp.jobs gathering.provenance --log {log:q} --config {params.config:q}"
        " --models {input.models:q} --out {output:q}"
