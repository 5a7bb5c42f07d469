localrules:
    start_history,
    export_topics,
    export_corpus,
    check_collection,


rule start_history:
    output:
        touch(HISTORY),
    # The checks wait for this, and encoding must not overtake them.
    priority: 40


rule export_topics:
    input:
        unpack(planned_inputs),
    output:
        f"{CACHE}/topics/{{key}}.json",
    log:
        f"{LOGS}/topics/{{key}}.log",
    priority: 30
    conda:
        ENV
    params:
        spec=unwatched(lambda w: planned(w).settings),
    shell:
        "python -m pdqpp.jobs collections.export_topics --log {log:q} --spec {params.spec:q}"
        " --without {input:q} --out {output:q}"


rule export_corpus:
    output:
        f"{CACHE}/corpora/{{key}}/corpus.json",
    log:
        f"{LOGS}/corpora/{{key}}.log",
    priority: 20
    conda:
        ENV
    params:
        spec=unwatched(lambda w: planned(w).settings),
        shards=lambda w: planned(w).shards,
    shell:
        "python -m pdqpp.jobs collections.export_corpus --log {log:q} --spec {params.spec:q}"
        " --shards {params.shards} --out {output:q}"


rule check_collection:
    input:
        unpack(lambda w: reads.check(w.collection)),
        models=lambda w: list(reads.unsettled_models(w.collection).values()),
        history=HISTORY,
    output:
        f"{study.work}/{{collection}}/checked.json",
    log:
        f"{LOGS}/{{collection}}/check.log",
    priority: 20
    conda:
        ENV
    params:
        files=as_json(lambda w: reads.check(w.collection)),
        models=as_json(lambda w: reads.unsettled_models(w.collection)),
        code=code("collections"),
    shell:
        "python -m pdqpp.jobs collections.check --log {log:q} --name {wildcards.collection:q}"
        " --files {params.files:q} --models {params.models:q} --out {output:q}"
