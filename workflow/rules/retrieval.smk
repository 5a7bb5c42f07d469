rule search_shard:
    input:
        lambda w: planned(w).inputs.values(),
        # Named so that a deleted shard is made again.
        vectors=lambda w: reads.shard(planned(w), w.shard),
    output:
        temp(f"{CACHE}/searches/{{key}}/shard-{{shard}}.hits"),
    log:
        f"{LOGS}/searches/{{key}}/{{shard}}.log",
    conda:
        ENV
    threads: lambda w: needs.search_threads(planned(w))
    resources:
        mem_mb=lambda w, attempt: attempt * needs.search_mb(planned(w)),
        runtime=lambda w, attempt: attempt * needs.search_minutes(planned(w)),
        gpu=study.gpus,
    params:
        files=as_json(lambda w: planned(w).inputs),
        settings=as_json(lambda w: planned(w).settings),
    shell:
        "python -m pdqpp.jobs searching.shard --log {log:q} --files {params.files:q}"
        " --settings {params.settings:q} --shard {wildcards.shard} --out {output:q}"


rule merge_search:
    input:
        lambda w: planned(w).inputs.values(),
        parts=each_shard(f"{CACHE}/searches/{{key}}/shard-{{shard}}.hits"),
    output:
        f"{CACHE}/searches/{{key}}/hits.npz",
    log:
        f"{LOGS}/searches/{{key}}/merge.log",
    conda:
        ENV
    resources:
        mem_mb=lambda w, input, attempt: attempt * (2000 + int(2 * input.size_mb)),
    params:
        files=as_json(lambda w: planned(w).inputs),
        settings=as_json(lambda w: planned(w).settings),
        version=SEARCH_VERSION,
    shell:
        "python -m pdqpp.jobs searching.merge --log {log:q} --files {params.files:q}"
        " --settings {params.settings:q} --parts {input.parts:q} --out {output:q}"


rule write_run:
    input:
        search=lambda w: study.cell(w).search.path,
        corpus=lambda w: ancient(study.cell(w).search.inputs["corpus"]),
        history=HISTORY,
    output:
        f"{RESULTS}/runs/{{collection}}/{{retriever}}.trec",
    log:
        f"{CELL_LOGS}/run.log",
    group:
        "run"
    conda:
        ENV
    params:
        code=code("runs"),
    shell:
        "python -m pdqpp.jobs runs.write --log {log:q} --search {input.search:q}"
        " --corpus {input.corpus:q} --tag {wildcards.retriever:q} --out {output:q}"


rule pool:
    input:
        lambda w: reads.pool(study.cell(w)).values(),
        checked=f"{study.work}/{{collection}}/checked.json",
    output:
        pool=f"{CELL}/pool.npz",
        counts=f"{CELL}/counts.json",
    log:
        f"{CELL_LOGS}/pool.log",
    group:
        "run"
    conda:
        ENV
    params:
        files=as_json(lambda w: reads.pool(study.cell(w))),
        settings=as_json(lambda w: reads.pool_settings(study.cell(w))),
        content=lambda w: study.cell(w).content,
        code=code("runs"),
    shell:
        "python -m pdqpp.jobs runs.pool --log {log:q} --files {params.files:q}"
        " --settings {params.settings:q} --out {output.pool:q} --counts {output.counts:q}"


rule retrieved_vectors:
    input:
        pool=f"{CELL}/pool.npz",
        vectors=lambda w: study.cell(w).index.path,
        corpus=lambda w: ancient(study.cell(w).index.inputs["corpus"]),
    output:
        f"{CELL}/docs.npy",
    log:
        f"{CELL_LOGS}/vectors.log",
    group:
        "run"
    conda:
        ENV
    shell:
        "python -m pdqpp.jobs runs.vectors --log {log:q} --pool {input.pool:q}"
        " --index {input.vectors:q} --corpus {input.corpus:q} --out {output:q}"
