# How rules get their files and resources from the plan. Nothing here is about retrieval.

from contextlib import contextmanager
from functools import cache
from pathlib import Path
from string import Formatter

from pdqpp.errors import InputError, describe
from pdqpp.pipeline.bundle import BUNDLE
from pdqpp.pipeline.companion import companions
from pdqpp.pipeline.job import CachedJob, job_id
from pdqpp.pipeline.session import Invocation, Session, begin_study, python_of_jobs
from pdqpp.pipeline.spec import Spec, log_path, spec_path
from snakemake.settings.types import DeploymentMethod


@contextmanager
def plain_errors():
    try:
        yield
    except (InputError, OSError) as error:
        raise SystemExit(f"pdqpp: {describe(error)}") from None


WITH_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
RUN_JOB = "{params.python} -m pdqpp.pipeline {log:q}.json"
ENV = str(BUNDLE / "envs" / ("gpu.yaml" if config.get("device") == "cuda" else "cpu.yaml"))
RESULTS = Path("results", str(config.get("name", "demo")))
# A cluster's node plans nothing. It reads the specs that the submitting host wrote.
study = None
if not workflow.remote_exec:
    with plain_errors():
        study = begin_study(
            config, Path(ENV) if WITH_CONDA else None, workflow.output_settings.dryrun
        )


wildcard_constraints:
    collection=r"[^/]+",
    retriever=r"[^/]+",
    predictor=r"[^/]+",
    name=r"[^/]+",


@cache
def session():
    """It begins as the DAG is built, when the targets and the executor are known."""
    on_cluster = workflow.non_local_exec or (workflow.dryrun and (workflow.nodes or 1) > 1)
    invocation = Invocation(
        targets=workflow.dag_settings.targets,
        is_real=bool(workflow.executor_plugin) and not workflow.dryrun and not workflow.touch,
        on_cluster=on_cluster,
        with_conda=WITH_CONDA,
        cores=workflow.resource_settings.cores or 1,
    )
    # Snakemake's records of code and parameters can be lost, so the plan says what is outdated.
    workflow.dag_settings.rerun_triggers = frozenset()
    with plain_errors():
        begun = Session(study, invocation)
    if not on_cluster and "gpu" not in workflow.global_resources:
        workflow.register_resource("gpu", max(1, len(begun.cards)))
    return begun


def spec(job):
    return session().spec(job) if study else Spec.load(spec_path(RESULTS, job))


def reads(kind, **fixed):
    def inputs(wildcards):
        job = job_id(kind.rule, dict(wildcards, **fixed))
        if not study:
            return spec(job).after
        with plain_errors():
            files = session().prepare(job)
            workflow.dag.forcefiles.update(map(str, session().outdated(job)))
        return files

    return inputs


def writes(kind, **fixed):
    if issubclass(kind, CachedJob):
        return temp(f"{RESULTS}/.state/{kind.rule}/{{name}}.ticket")
    return [f"{RESULTS}/{name.format(**fixed) if fixed else name}" for name in kind.makes]


def log_of(kind, **fixed):
    pattern = "{name}" if issubclass(kind, CachedJob) else kind.makes[0]
    wildcards = {name: f"{{{name}}}" for _, name, _, _ in Formatter().parse(pattern) if name}
    return log_path(RESULTS, job_id(kind.rule, wildcards | fixed))


def shown(files, category):
    """For Snakemake's own report."""
    for file in files:
        caption = f"../report/{file.parent.name}.rst"
        labels = {"name": file.stem, "format": file.suffix[1:]}
        yield report(str(file), caption=caption, category=category, labels=labels)


def python(wildcards):
    return python_of_jobs(WITH_CONDA)


def granted(wildcards, rulename):
    return spec(job_id(rulename, dict(wildcards))).granted
