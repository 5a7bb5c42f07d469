rule rerank:
    input:
        lambda w: reads.reranking(study.cell(w)).values(),
    output:
        f"{CELL}/reranked.npz",
    log:
        f"{CELL_LOGS}/rerank.log",
    conda:
        ENV
    threads: 8
    resources:
        mem_mb=needs.MODEL_MB,
        runtime=lambda w, attempt: attempt * 120,
        gpu=study.gpus,
    params:
        files=as_json(lambda w: reads.reranking(study.cell(w))),
        max_length=study.config["reranker"]["max_length"],
        hardware=hardware,
        code=code_digest("pdqpp.predictors.opinions", "pdqpp.retrieval.reranker"),
    shell:
        "python -m pdqpp.jobs reranking.rerank --log {log:q} --files {params.files:q}"
        " --max-length {params.max_length} --hardware {params.hardware:q} --out {output:q}"


rule weigh_decisions:
    input:
        rules.list_cells.output,
    output:
        abstention=f"{DATA}/abstention.csv",
        routing=f"{DATA}/routing.csv",
        transfer=f"{DATA}/transfer.csv",
    log:
        f"{LOGS}/decisions.log",
    conda:
        ENV
    params:
        seed=study.config["seed"],
        code=code("decisions"),
    shell:
        "python -m pdqpp.jobs decisions.decide --log {log:q} --study {input:q} --seed {params.seed}"
        " --abstention {output.abstention:q} --routing {output.routing:q}"
        " --transfer {output.transfer:q}"
