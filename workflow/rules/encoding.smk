# A change to a shell line here makes every user encode again.


localrules:
    download_model,


rule download_model:
    output:
        f"{CACHE}/models/{{key}}.json",
    log:
        f"{LOGS}/models/{{key}}.log",
    priority: 10
    conda:
        ENV
    params:
        settings=unwatched(lambda w: planned(w).settings),
    shell:
        "python -m pdqpp.jobs encoding.download --log {log:q} --settings {params.settings:q}"
        " --out {output:q}"


rule encode_documents:
    input:
        unpack(planned_inputs),
    output:
        vectors=f"{CACHE}/vectors/{{key}}/shard-{{shard}}.npy",
        sidecar=f"{CACHE}/vectors/{{key}}/shard-{{shard}}.json",
    log:
        f"{LOGS}/vectors/{{key}}/{{shard}}.log",
    wildcard_constraints:
        key="encoded-[^/]+",
    conda:
        ENV
    threads: 32
    resources:
        mem_mb=needs.MODEL_MB,
        runtime=lambda w, attempt: attempt * needs.encoding_minutes(planned(w), study.gpus),
        gpu=study.gpus,
    params:
        settings=unwatched(lambda w: planned(w).settings),
        hardware=hardware,
    shell:
        "python -m pdqpp.jobs encoding.documents --log {log:q} --corpus {input.corpus:q}"
        " --shard {wildcards.shard} --model {input.model:q} --settings {params.settings:q}"
        " --hardware {params.hardware:q} --out {output.vectors:q}"


rule encode_queries:
    input:
        unpack(planned_inputs),
    output:
        vectors=f"{CACHE}/queries/{{key}}.npy",
        sidecar=f"{CACHE}/queries/{{key}}.json",
    log:
        f"{LOGS}/queries/{{key}}.log",
    wildcard_constraints:
        key="encoded-[^/]+",
    conda:
        ENV
    threads: 32
    resources:
        mem_mb=needs.MODEL_MB,
        runtime=lambda w, attempt: attempt * 60,
        gpu=study.gpus,
    params:
        settings=unwatched(lambda w: planned(w).settings),
        hardware=hardware,
    shell:
        "python -m pdqpp.jobs encoding.queries --log {log:q} --texts {input.texts:q}"
        " --model {input.model:q} --settings {params.settings:q} --hardware {params.hardware:q}"
        " --out {output.vectors:q}"


rule import_document_vectors:
    input:
        unpack(planned_inputs),
    output:
        vectors=f"{CACHE}/vectors/{{key}}/shard-{{shard}}.npy",
        sidecar=f"{CACHE}/vectors/{{key}}/shard-{{shard}}.json",
    log:
        f"{LOGS}/vectors/{{key}}/{{shard}}.log",
    wildcard_constraints:
        key="given-[^/]+",
    conda:
        ENV
    shell:
        "python -m pdqpp.jobs encoding.given_documents --log {log:q} --corpus {input.corpus:q}"
        " --shard {wildcards.shard} --vectors {input.vectors:q} --ids {input.ids:q}"
        " --out {output.vectors:q}"


rule import_query_vectors:
    input:
        unpack(planned_inputs),
    output:
        vectors=f"{CACHE}/queries/{{key}}.npy",
        sidecar=f"{CACHE}/queries/{{key}}.json",
    log:
        f"{LOGS}/queries/{{key}}.log",
    wildcard_constraints:
        key="given-[^/]+",
    conda:
        ENV
    shell:
        "python -m pdqpp.jobs encoding.given_queries --log {log:q} --topics {input.topics:q}"
        " --vectors {input.vectors:q} --ids {input.ids:q} --out {output.vectors:q}"


rule index:
    input:
        corpus=lambda w: ancient(planned(w).inputs["corpus"]),
        shards=each_shard(f"{CACHE}/vectors/{{key}}/shard-{{shard}}.npy"),
    output:
        f"{CACHE}/vectors/{{key}}/index.json",
    log:
        f"{LOGS}/vectors/{{key}}/index.log",
    conda:
        ENV
    params:
        settings=unwatched(lambda w: planned(w).settings),
    shell:
        "python -m pdqpp.jobs encoding.index --log {log:q} --corpus {input.corpus:q}"
        " --shards {input.shards:q} --settings {params.settings:q} --out {output:q}"
