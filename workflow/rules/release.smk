ruleorder: released_predictions > predict


localrules:
    download_release,


if study.release.url:

    checkpoint download_release:
        output:
            directory(study.release.folder),
        log:
            f"{LOGS}/release.log",
        conda:
            ENV
        params:
            url=lambda w: study.release.url,
        shell:
            "python -m pdqpp.jobs release.download --log {log:q} --url {params.url:q}"
            " --out {output:q}"


rule released_predictions:
    input:
        reads.released,
    output:
        [f"{CELL}/predictions/{one.key}.npz" for one in study.predictors.values()],
    log:
        f"{CELL_LOGS}/release.log",
    conda:
        ENV
    params:
        names=json.dumps(list(study.predictors)),
        code=code("release"),
    shell:
        "python -m pdqpp.jobs release.predictions --log {log:q} --names {params.names:q}"
        " --files {input:q} --out {output:q}"
