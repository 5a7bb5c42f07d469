import json
from contextlib import contextmanager
from pathlib import Path

from pdqpp.errors import InputError, describe
from pdqpp.plan import resources as needs
from pdqpp.plan import session
from pdqpp.plan.bundle import BUNDLE
from pdqpp.plan.companions import Companions
from pdqpp.plan.digests import code_digest
from pdqpp.plan.outline import Outline
from pdqpp.plan.reads import Reads
from pdqpp.plan.study import Study
from pdqpp.reporting.catalogue import RESULT_TABLES, TEMPLATE
from pdqpp.retrieval.settings import SEARCH_VERSION


@contextmanager
def plain_errors():
    try:
        yield
    except (InputError, OSError) as error:
        raise SystemExit(f"pdqpp: {describe(error)}") from None


with plain_errors():
    study = Study(config)
    reads, outline = Reads(study), Outline(study)
    companions = Companions(study, workflow.remote_exec)
session.use_this_python()
if study.config["device"] == "cpu":
    session.hide_gpus()

cache = study.cache
CACHE = cache.folder.as_posix()
RESULTS = study.results
DATA = f"{RESULTS}/data"
LOGS = study.logs
CELL = f"{study.work}/{{collection}}/{{retriever}}"
CELL_LOGS = f"{LOGS}/{{collection}}/{{retriever}}"
ENV = str(BUNDLE / "envs" / ("gpu.yaml" if study.config["device"] == "cuda" else "cpu.yaml"))
# Snakemake's record of parameters lies beside this file. If both go, the cheap steps run again.
HISTORY = f".snakemake/pdqpp/{study.config['name']}.history"


wildcard_constraints:
    collection=r"[^/]+",
    retriever=r"[^/]+",
    predictor=r"[^/]+",
    key=r"[^/]+",
    shard=r"\d+",


def cells():
    """The cells to report. Of the authors' release, those whose run is there."""
    chosen = [study.cells[pair] for pair in study.pairs]
    if not study.release:
        return chosen
    if study.release.url:
        checkpoints.download_release.get()
    with plain_errors():
        return study.released_cells()


def run_files(wildcards):
    return [study.run_file(cell) for cell in cells()]


def code(job):
    """A parameter that changes when the code of a job does."""
    return code_digest(f"pdqpp.jobs.{job}")


def as_json(find):
    return lambda wildcards: json.dumps(find(wildcards))


def unwatched(find):
    """JSON whose change reruns nothing: Snakemake ignores parameters that take `input`."""
    return lambda wildcards, input: json.dumps(find(wildcards))


def planned(wildcards):
    return cache[wildcards.key]


def planned_inputs(wildcards):
    """The hash in the path stands for these files' contents, so their dates do not matter."""
    return {name: ancient(path) for name, path in planned(wildcards).inputs.items()}


def each_shard(pattern):
    return lambda wildcards: expand(
        pattern, key=wildcards.key, shard=range(planned(wildcards).shards)
    )


def hardware(wildcards, input, threads):
    return json.dumps(study.hardware() | {"threads": threads})


def companion_files(name):
    with plain_errors():
        return companions.inputs(name)


def timed(wildcards):
    return companions.timed(study.cell(wildcards))[wildcards.stage]


def neural(wildcards):
    return planned(wildcards).settings["scoring"] == "maxsim"


def labels(path):
    return {"name": Path(path).stem, "format": Path(path).suffix[1:]}
