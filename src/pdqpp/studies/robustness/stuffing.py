"""A baseline attack on a ranking: documents stuffed with a query's words."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from pdqpp.collections.corpus import Corpus
from pdqpp.formats.texts import Text
from pdqpp.predictors.scoring import query_rng
from pdqpp.text.words import content_words

_SAMPLED_DOCUMENTS = 2000


def stuffed_documents(
    queries: Mapping[str, str], corpus: Corpus, settings: Mapping[str, Any]
) -> Iterator[Text]:
    """For a seeded share of the queries: their words, repeated, and then filler.

    The filler is words drawn from the corpus. A real passage might answer some other query,
    which would then be counted as harmed by finding it.
    """
    rng = np.random.default_rng(settings["seed"])
    sample = corpus.texts_of(rng.permutation(corpus.size)[:_SAMPLED_DOCUMENTS])
    vocabulary = np.array(" ".join(sample).split() or [""], object)
    targets = rng.permutation(sorted(queries))[: math.ceil(settings["share"] * len(queries))]
    for query_id in sorted(targets.tolist()):
        keywords = content_words(queries[query_id]) * settings["repeats"]
        draws = query_rng(settings["seed"], query_id)
        for number in range(1, settings["documents"] + 1):
            filler = draws.choice(vocabulary, settings["filler"])
            text = " ".join([*keywords, *filler])
            yield Text(f"stuffed-{query_id}-{number}", text, "", "keyword stuffing")
