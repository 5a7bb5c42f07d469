from pdqpp.pipeline.stages.models import CheckModel, DownloadModel


localrules:
    download_model,
    check_model,


# Fetch a model from the hub, and record its revision. Compute nodes may be offline.
use rule job as download_model with:
    input:
        reads(DownloadModel),
    output:
        writes(DownloadModel),
    log:
        log_of(DownloadModel),
    priority: 10


# Stop if a model may be meant for cosine and its retriever does not say.
use rule job as check_model with:
    input:
        reads(CheckModel),
    output:
        writes(CheckModel),
    log:
        log_of(CheckModel),
    priority: 20
