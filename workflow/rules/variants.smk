from pdqpp.pipeline.stages.variants import ImportVariants, MakeVariants


# Reword each query by swapping a word for its neighbour in the corpus's skip-grams.
use rule long_job as make_variants with:
    input:
        reads(MakeVariants),
    output:
        writes(MakeVariants),
    log:
        log_of(MakeVariants),


# Or read the wordings from a file.
use rule job as import_variants with:
    input:
        reads(ImportVariants),
    output:
        writes(ImportVariants),
    log:
        log_of(ImportVariants),
    priority: 20
