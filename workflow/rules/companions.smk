# The rules that the companion studies add. Their cells go through all the other rules.


ruleorder: extend_corpus > export_corpus


rule vary_topics:
    input:
        unpack(planned_inputs),
    output:
        f"{CACHE}/variations/{{key}}.json",
    log:
        f"{LOGS}/variations/{{key}}.log",
    priority: 20
    conda:
        ENV
    params:
        files=unwatched(lambda w: planned(w).inputs),
        settings=unwatched(lambda w: planned(w).settings),
    shell:
        "python -m pdqpp.jobs derived.vary_topics --log {log:q} --files {params.files:q}"
        " --settings {params.settings:q} --out {output:q}"


rule extend_corpus:
    input:
        unpack(planned_inputs),
    output:
        f"{CACHE}/corpora/{{key}}/corpus.json",
    log:
        f"{LOGS}/corpora/{{key}}.log",
    wildcard_constraints:
        key="[^/]+_added-[^/]+",
    priority: 20
    conda:
        ENV
    params:
        files=unwatched(lambda w: planned(w).inputs),
        settings=unwatched(lambda w: planned(w).settings),
    shell:
        "python -m pdqpp.jobs derived.extend_corpus --log {log:q} --files {params.files:q}"
        " --settings {params.settings:q} --out {output:q}"


rule encode_added_documents:
    input:
        unpack(planned_inputs),
    output:
        vectors=f"{CACHE}/vectors/{{key}}/shard-{{shard}}.npy",
        sidecar=f"{CACHE}/vectors/{{key}}/shard-{{shard}}.json",
    log:
        f"{LOGS}/vectors/{{key}}/{{shard}}.log",
    wildcard_constraints:
        key="extended-[^/]+",
    conda:
        ENV
    threads: 32
    resources:
        mem_mb=needs.MODEL_MB,
        runtime=lambda w, attempt: attempt * 60,
        gpu=study.gpus,
    params:
        files=unwatched(lambda w: planned(w).inputs),
        settings=unwatched(lambda w: planned(w).settings),
        hardware=hardware,
    shell:
        "python -m pdqpp.jobs derived.extend_vectors --log {log:q} --files {params.files:q}"
        " --shard {wildcards.shard} --settings {params.settings:q} --hardware {params.hardware:q}"
        " --out {output.vectors:q}"


rule time_queries:
    input:
        lambda w: timed(w)["files"].values(),
    output:
        f"{CELL}/time-{{stage}}.json",
    log:
        f"{CELL_LOGS}/time-{{stage}}.log",
    conda:
        ENV
    # All of a workstation's cores, so that no other job runs meanwhile.
    threads: 32
    resources:
        mem_mb=lambda w, attempt: attempt * 2 * needs.MODEL_MB,
        runtime=lambda w, attempt: attempt * 60,
        gpu=study.gpus,
    params:
        files=as_json(lambda w: timed(w)["files"]),
        settings=as_json(lambda w: timed(w)["settings"]),
        hardware=hardware,
    shell:
        "python -m pdqpp.jobs timing.{wildcards.stage} --log {log:q} --files {params.files:q}"
        " --settings {params.settings:q} --hardware {params.hardware:q} --out {output:q}"


for companion in companions.NAMES:

    rule:
        name:
            f"gather_{companion}"
        input:
            lambda w, name=companion: companion_files(name),
        output:
            companions.data(companion),
        log:
            f"{LOGS}/{companion}.log",
        conda:
            ENV
        params:
            name=companion,
            plan=as_json(lambda w, name=companion: companions.plan(name)),
            code=lambda w, name=companion: code(name),
        shell:
            "python -m pdqpp.jobs {params.name}.gather --log {log:q} --plan {params.plan:q}"
            " --out {output:q}"

    rule:
        name:
            f"render_{companion}"
        input:
            companions.data(companion),
        output:
            [
                report(path, category=companion.capitalize(), labels=labels(path))
                for path in companions.rendered(companion)
            ],
            section=companions.section(companion),
        log:
            f"{LOGS}/{companion}-section.log",
        conda:
            ENV
        params:
            name=companion,
            plan=as_json(lambda w, name=companion: companions.plan(name)),
            code=lambda w: code("sections"),
        shell:
            "python -m pdqpp.jobs sections.write --log {log:q} --name {params.name}"
            " --plan {params.plan:q} --data {input:q} --out {output.section:q}"
