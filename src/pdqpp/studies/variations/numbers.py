"""How well predictors order, and choose among, the wordings of each topic."""

from collections.abc import Sequence

import numpy as np

from pdqpp.evaluation.outcome import Untuned
from pdqpp.evaluation.tuning import Protocol
from pdqpp.formats.tidy import Tidy
from pdqpp.studies.variations.plan import Setup
from pdqpp.studies.variations.reductions import topic_and_number
from pdqpp.studies.variations.selection import Wordings
from pdqpp.text.words import content_words

_COLUMNS = "collection retriever predictor baseline setting task measure metric value sd p topics"
_WORDING_COLUMNS = "collection retriever query_id variation text terms metric value"


def variation_tables(
    setup: Setup, runs: Sequence[tuple[Untuned, dict[str, str], int]]
) -> list[Tidy]:
    """A run comes with its wordings and its collection's number of topics.

    The second table has each wording with its effectiveness.
    """
    rows, each = [], []
    protocol = Protocol(undefined=setup.undefined)
    for (collection, retriever), (run, texts, topics) in zip(setup.pairs, runs, strict=True):
        names = {"collection": collection, "retriever": retriever, "metric": setup.metric}
        truth = {name: run.truth[name] for name in texts}  # each topic's seed, then its variations
        places: dict[str, list[int]] = {}
        for at, (name, value) in enumerate(truth.items()):
            topic, number = topic_and_number(name)
            places.setdefault(topic, []).append(at)
            wording = {"text": texts[name], "terms": len(content_words(texts[name]))}
            each.append(names | {"query_id": topic, "variation": number, "value": value} | wording)
        wordings = Wordings(
            np.array(list(truth.values())),
            np.array([own[0] for own in places.values()]),
            [np.array(own[1:]) for own in places.values()],
        )
        left_out = topics - len(places)
        rows.append(names | {"task": "count", "measure": "topics-left-out", "value": left_out})
        rows += [names | row for row in wordings.baselines()]
        for predictor, predictions in run.predictions.items():
            (setting,), (values,) = predictions.settings, predictions.for_queries(list(truth))
            undefined = {"task": "count", "measure": "undefined", "value": np.isnan(values).sum()}
            found = [*wordings.correlations(values, protocol), *wordings.selection(values)]
            own = names | {"predictor": predictor, "setting": setting}
            rows += [own | row for row in (*found, undefined)]
    return [Tidy(_COLUMNS, rows), Tidy(_WORDING_COLUMNS, each)]
