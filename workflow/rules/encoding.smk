from pdqpp.pipeline.stages.encoding import (
    BuildIndex,
    EncodeAddedDocuments,
    EncodeDocuments,
    EncodeQueries,
    ImportDocumentVectors,
    ImportQueryVectors,
)


# Encode one shard of a corpus, once per model.
use rule long_job as encode_documents with:
    input:
        reads(EncodeDocuments),
    output:
        writes(EncodeDocuments),
    log:
        log_of(EncodeDocuments),


# Where documents were added to a corpus, encode those and copy the other vectors.
use rule long_job as encode_added_documents with:
    input:
        reads(EncodeAddedDocuments),
    output:
        writes(EncodeAddedDocuments),
    log:
        log_of(EncodeAddedDocuments),


# Encode the queries, or their variants.
use rule long_job as encode_queries with:
    input:
        reads(EncodeQueries),
    output:
        writes(EncodeQueries),
    log:
        log_of(EncodeQueries),


# Vectors that were made elsewhere are copied into the same shards.
use rule job as import_document_vectors with:
    input:
        reads(ImportDocumentVectors),
    output:
        writes(ImportDocumentVectors),
    log:
        log_of(ImportDocumentVectors),


# The same for the queries.
use rule job as import_query_vectors with:
    input:
        reads(ImportQueryVectors),
    output:
        writes(ImportQueryVectors),
    log:
        log_of(ImportQueryVectors),


# Verify the shards, and take the mean of their vectors.
use rule job as index with:
    input:
        reads(BuildIndex),
    output:
        writes(BuildIndex),
    log:
        log_of(BuildIndex),
