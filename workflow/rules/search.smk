from pdqpp.pipeline.stages.search import MergeSearch, SearchIndex, SearchShard, SearchTexts


# Search one shard by inner product for the queries, their variants and their noisy copies.
use rule long_job as search_shard with:
    input:
        reads(SearchShard),
    output:
        writes(SearchShard),
    log:
        log_of(SearchShard),


# Merge the shards' results into the exact top of the corpus.
use rule long_job as merge_search with:
    input:
        reads(MergeSearch),
    output:
        writes(MergeSearch),
    log:
        log_of(MergeSearch),


# A retriever without one vector per text, such as BM25 or ColBERT, indexes the whole corpus.
use rule long_job as build_search_index with:
    input:
        reads(SearchIndex),
    output:
        writes(SearchIndex),
    log:
        log_of(SearchIndex),


# It then searches for the queries and their variants.
use rule long_job as search_texts with:
    input:
        reads(SearchTexts),
    output:
        writes(SearchTexts),
    log:
        log_of(SearchTexts),
