from pdqpp.plan import rankers


rule index_for_ranker:
    input:
        unpack(planned_inputs),
    output:
        f"{CACHE}/rankers/{{key}}.npz",
    log:
        f"{LOGS}/rankers/{{key}}.log",
    conda:
        ENV
    threads: lambda w: 32 if neural(w) else 1
    resources:
        mem_mb=lambda w, attempt: attempt * rankers.memory_mb(planned(w)),
        runtime=lambda w, attempt: attempt * 120,
        gpu=lambda w: study.gpus * neural(w),
    params:
        files=unwatched(lambda w: planned(w).inputs),
        settings=unwatched(lambda w: planned(w).settings),
        hardware=hardware,
    shell:
        "python -m pdqpp.jobs rankers.index --log {log:q} --files {params.files:q}"
        " --settings {params.settings:q} --hardware {params.hardware:q} --out {output:q}"


rule search_with_ranker:
    input:
        unpack(planned_inputs),
    output:
        f"{CACHE}/rankings/{{key}}.npz",
    log:
        f"{LOGS}/rankings/{{key}}.log",
    conda:
        ENV
    threads: lambda w: 32 if neural(w) else 1
    resources:
        mem_mb=lambda w, attempt: attempt * rankers.memory_mb(planned(w)),
        runtime=lambda w, attempt: attempt * 120,
        gpu=lambda w: study.gpus * neural(w),
    params:
        files=unwatched(lambda w: planned(w).inputs),
        settings=unwatched(lambda w: planned(w).settings),
        hardware=hardware,
    shell:
        "python -m pdqpp.jobs rankers.search --log {log:q} --files {params.files:q}"
        " --settings {params.settings:q} --hardware {params.hardware:q} --out {output:q}"


rule count_matches:
    input:
        topics=lambda w: study.collection(w).topics.path,
        corpus=lambda w: ancient(study.collection(w).corpus.path),
    output:
        f"{study.work}/{{collection}}/scope.json",
    log:
        f"{LOGS}/{{collection}}/scope.log",
    conda:
        ENV
    resources:
        mem_mb=lambda w, attempt: attempt * (2000 + study.collection(w).corpus.documents // 300),
    params:
        code=lambda w: code("scope"),
    shell:
        "python -m pdqpp.jobs scope.count --log {log:q} --topics {input.topics:q}"
        " --corpus {input.corpus:q} --out {output:q}"
