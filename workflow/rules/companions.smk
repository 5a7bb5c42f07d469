# The rules that the companion studies add. Their cells go through all the other rules.

from pdqpp.pipeline.stages.companions import Gather, RenderSection, section_exhibits
from pdqpp.reporting.exhibits import file_names
from pdqpp.studies.comparison.plan import TimeQueries
from pdqpp.studies.robustness.plan import ExtendCorpus
from pdqpp.studies.variations.plan import VaryTopics


# Make each wording of a topic a query of its own.
use rule job as vary_topics with:
    input:
        reads(VaryTopics),
    output:
        writes(VaryTopics),
    log:
        log_of(VaryTopics),
    priority: 20


# Add a user's documents to a corpus, or documents stuffed with the queries' words.
use rule job as extend_corpus with:
    input:
        reads(ExtendCorpus),
    output:
        writes(ExtendCorpus),
    log:
        log_of(ExtendCorpus),
    priority: 20


# Time one stage of answering a batch of queries.
use rule long_job as time_queries with:
    input:
        reads(TimeQueries),
    output:
        writes(TimeQueries),
    log:
        log_of(TimeQueries),


for name, companion in companions().items():

    # Compute the study's numbers. Their file asks for the study, so a failure must leave it there.
    rule:
        name:
            f"gather_{name}"
        input:
            reads(Gather, name=name),
        output:
            update(f"{RESULTS}/data/{name}.csv"),
            [RESULTS / file for file in companion.more_data],
        log:
            log_of(Gather, name=name),
        conda:
            ENV
        params:
            python=python,
        shell:
            RUN_JOB

    # Make its tables and figures, and its section of the report.
    rule:
        name:
            f"render_{name}"
        input:
            reads(RenderSection, name=name),
        output:
            writes(RenderSection, name=name),
            *shown([RESULTS / f for f in file_names(section_exhibits(name))], name.capitalize()),
        log:
            log_of(RenderSection, name=name),
        conda:
            ENV
        params:
            python=python,
        shell:
            RUN_JOB
