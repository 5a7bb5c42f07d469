from pdqpp.pipeline.stages.terms import CountMatches, CountRetrievedTerms, CountTerms, MergeTerms


# Count the terms of one shard.
use rule job as count_terms with:
    input:
        reads(CountTerms),
    output:
        writes(CountTerms),
    log:
        log_of(CountTerms),


# Sum the counts into the corpus's statistics.
use rule job as merge_terms with:
    input:
        reads(MergeTerms),
    output:
        writes(MergeTerms),
    log:
        log_of(MergeTerms),


# Count the terms of a run's queries and documents.
use rule job as retrieved_terms with:
    input:
        reads(CountRetrievedTerms),
    output:
        writes(CountRetrievedTerms),
    log:
        log_of(CountRetrievedTerms),


# Count the documents that have any of a query's terms.
use rule long_job as count_matches with:
    input:
        reads(CountMatches),
    output:
        writes(CountMatches),
    log:
        log_of(CountMatches),
