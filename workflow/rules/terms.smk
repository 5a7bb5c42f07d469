rule count_terms:
    input:
        ancient(f"{CACHE}/corpora/{{key}}/corpus.json"),
    output:
        temp(f"{CACHE}/terms/{{key}}/shard-{{shard}}.parquet"),
    log:
        f"{LOGS}/terms/{{key}}/{{shard}}.log",
    conda:
        ENV
    shell:
        "python -m pdqpp.jobs terms.count --log {log:q} --corpus {input:q}"
        " --shard {wildcards.shard} --out {output:q}"


rule merge_terms:
    input:
        each_shard(f"{CACHE}/terms/{{key}}/shard-{{shard}}.parquet"),
    output:
        f"{CACHE}/terms/{{key}}/statistics.parquet",
    log:
        f"{LOGS}/terms/{{key}}/merge.log",
    conda:
        ENV
    params:
        code=code_digest("pdqpp.text.counts"),
    shell:
        "python -m pdqpp.jobs terms.merge --log {log:q} --parts {input:q} --out {output:q}"


rule retrieved_terms:
    input:
        pool=f"{CELL}/pool.npz",
        topics=lambda w: study.cell(w).collection.topics.path,
        corpus=lambda w: ancient(study.cell(w).collection.corpus.path),
        statistics=lambda w: f"{CACHE}/terms/{study.cell(w).collection.corpus.key}/statistics.parquet",
    output:
        f"{CELL}/terms.npz",
    log:
        f"{CELL_LOGS}/terms.log",
    conda:
        ENV
    params:
        code=code("terms"),
    shell:
        "python -m pdqpp.jobs terms.retrieved --log {log:q} --pool {input.pool:q}"
        " --topics {input.topics:q} --corpus {input.corpus:q} --statistics {input.statistics:q}"
        " --out {output:q}"


rule make_variants:
    input:
        unpack(planned_inputs),
    output:
        f"{CACHE}/variants/{{key}}.json",
    log:
        f"{LOGS}/variants/{{key}}.log",
    wildcard_constraints:
        key="made-[^/]+",
    conda:
        ENV
    resources:
        mem_mb=lambda w, attempt: attempt * 8000,
        runtime=lambda w, attempt: attempt * 90,
    params:
        settings=unwatched(lambda w: planned(w).settings),
    shell:
        "python -m pdqpp.jobs variants.generate --log {log:q} --topics {input.topics:q}"
        " --corpus {input.corpus:q} --settings {params.settings:q} --out {output:q}"


rule import_variants:
    input:
        unpack(planned_inputs),
    output:
        f"{CACHE}/variants/{{key}}.json",
    log:
        f"{LOGS}/variants/{{key}}.log",
    wildcard_constraints:
        key="given-[^/]+",
    priority: 20
    conda:
        ENV
    shell:
        "python -m pdqpp.jobs variants.given --log {log:q} --topics {input.topics:q}"
        " --file {input.file:q} --out {output:q}"
