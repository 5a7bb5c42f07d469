rule predict:
    input:
        lambda w: reads.predictor(w).values(),
    output:
        f"{CELL}/predictions/{{predictor}}.npz",
    log:
        f"{CELL_LOGS}/predict-{{predictor}}.log",
    group:
        "prediction"
    conda:
        ENV
    params:
        files=as_json(reads.predictor),
        settings=as_json(reads.predictor_settings),
        code=lambda w: study.selected(w).code,
    shell:
        "python -m pdqpp.jobs predicting.predict --log {log:q} --files {params.files:q}"
        " --settings {params.settings:q} --out {output:q}"


rule train:
    input:
        lambda w: reads.training(study.cell(w)).values(),
    output:
        directory(f"{CELL}/{{kind}}"),
    log:
        f"{CELL_LOGS}/train-{{kind}}.log",
    wildcard_constraints:
        kind="bi_encoder|cross_encoder",
    conda:
        ENV
    # Sums over threads round differently, and training magnifies that.
    threads: 1
    resources:
        mem_mb=needs.MODEL_MB * 2,
        runtime=lambda w, attempt: attempt * 1440,
        gpu=study.gpus,
    params:
        files=as_json(lambda w: reads.training(study.cell(w))),
        settings=as_json(lambda w: study.config["training"] | {"seed": study.config["seed"]}),
        code=code_digest("pdqpp.training.bertqpp"),
    shell:
        "python -m pdqpp.jobs training.train --log {log:q} --files {params.files:q}"
        " --kind {wildcards.kind} --settings {params.settings:q} --out {output:q}"
