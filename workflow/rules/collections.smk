from pdqpp.pipeline.stages.collections import CheckCollection, ExportCorpus, ExportTopics


localrules:
    export_corpus,
    export_topics,
    check_collection,


# Read the documents of a collection, and deal them to shards in turn.
use rule job as export_corpus with:
    input:
        reads(ExportCorpus),
    output:
        writes(ExportCorpus),
    log:
        log_of(ExportCorpus),
    priority: 20


# Keep the queries that have judgments, and note those that are documents too.
use rule job as export_topics with:
    input:
        reads(ExportTopics),
    output:
        writes(ExportTopics),
    log:
        log_of(ExportTopics),
    priority: 30


# Stop before any encoding if the judgments belong to another corpus, or a test query is trained on.
use rule job as check_collection with:
    input:
        reads(CheckCollection),
    output:
        writes(CheckCollection),
    log:
        log_of(CheckCollection),
    priority: 20
