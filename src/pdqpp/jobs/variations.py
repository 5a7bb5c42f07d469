"""variations.csv: how well predictors order, and choose among, the wordings of each topic."""

from pathlib import Path
from typing import Any

import numpy as np

from pdqpp.evaluation.tuning import Protocol
from pdqpp.formats.tidy import write_csv
from pdqpp.jobs.outcomes import read_predicted, read_truth
from pdqpp.storage import read_json
from pdqpp.studies.reductions import topic_and_number
from pdqpp.studies.selection import Wordings
from pdqpp.text.words import content_words

_COLUMNS = "collection retriever predictor baseline setting task measure metric value sd p topics"
_WORDING_COLUMNS = "collection retriever query_id variation text terms metric value"


def gather(plan: dict[str, Any], out: list[Path]) -> None:
    """The second file has each wording with its effectiveness."""
    rows, each = [], []
    protocol = Protocol(undefined=plan["undefined"])
    for cell in plan["cells"]:
        names = {key: cell[key] for key in ("collection", "retriever")} | {"metric": plan["metric"]}
        files = cell["files"]
        truth, texts = read_truth(files["effectiveness"]), _queries(files["topics"])
        truth = {name: truth[name] for name in texts}  # each topic's seed, then its variations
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
        left_out = len(_queries(files["original"])) - len(places)
        rows.append(names | {"task": "count", "measure": "topics-left-out", "value": left_out})
        rows += [names | row for row in wordings.baselines()]
        for predictor, file in cell["predictions"].items():
            setting, values = read_predicted(file, truth)
            undefined = {"task": "count", "measure": "undefined", "value": np.isnan(values).sum()}
            found = [*wordings.correlations(values, protocol), *wordings.selection(values)]
            own = names | {"predictor": predictor, "setting": setting}
            rows += [own | row for row in (*found, undefined)]
    write_csv(out[0], _COLUMNS.split(), rows)
    write_csv(out[1], _WORDING_COLUMNS.split(), each)


def _queries(topics: str) -> dict[str, str]:
    return read_json(Path(topics))["queries"]
