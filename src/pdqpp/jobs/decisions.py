"""The numbers on abstaining, on routing, and on tuning with another collection's labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, Self

import numpy as np

from pdqpp.collections.topics import Topics
from pdqpp.evaluation import decisions
from pdqpp.evaluation.fitting import fold_predictions, learn
from pdqpp.evaluation.measures import quality
from pdqpp.evaluation.tuning import Protocol, split
from pdqpp.formats.predictions import Predictions
from pdqpp.formats.tidy import write_csv
from pdqpp.jobs.outcomes import read_truth
from pdqpp.storage import read_json
from pdqpp.text.words import words

Row = dict[str, Any]


@dataclass(frozen=True)
class _Cell:
    names: Row
    truth: dict[str, float]
    predictions: dict[str, Predictions]
    asked: dict[str, tuple[str, ...]]  # what tells a query from those of other collections

    @classmethod
    def load(cls, cell: Row, wanted: list[str]) -> Self:
        among = read_json(Path(cell["tuned"]))["settings"]
        files = dict(zip(among, cell["predictions"], strict=True))
        texts = Topics.load(Path(cell["topics"])).queries
        return cls(
            {key: cell[key] for key in ("collection", "retriever")},
            read_truth(cell["effectiveness"]),
            {n: Predictions.load(Path(files[n])).select(among[n]) for n in wanted if n in among},
            {q: tuple(words(text)) or (q,) for q, text in texts.items()},
        )

    @property
    def actual(self) -> np.ndarray:
        return np.array(list(self.truth.values()))

    def values(self, predictor: str, settings: list[str]) -> np.ndarray:
        return self.predictions[predictor].select(settings).for_queries(list(self.truth))


def decide(study: Path, seed: int, abstention: Path, routing: Path, transfer: Path) -> None:
    listed = read_json(study)
    outline = listed["outline"]
    plan, measure, alpha = outline["decisions"], outline["measures"][0], outline["alpha"]
    protocol = Protocol(outline["repetitions"], seed)
    cells = {
        (cell["collection"], cell["retriever"]): _Cell.load(cell, plan["predictors"])
        for cell in listed["cells"]
    }

    def predicted(cell: _Cell, target: dict[str, float]) -> tuple[Row, np.ndarray]:
        folds = split(len(target), protocol)
        own = cell.predictions.items()
        return {name: fold_predictions(one, target, folds, measure) for name, one in own}, folds

    risks, routes = [], []
    for (collection, retriever), cell in cells.items():
        rows, folds = predicted(cell, cell.truth)
        risks += [cell.names | r for r in decisions.abstention(rows, cell.actual, folds, alpha)]
        if retriever == plan["cheap"] and (dear := cells.get((collection, plan["dear"]))):
            # Tuning aims at the difference: a query that both retrievers fail is not worth sending.
            lead = {q: value - dear.truth[q] for q, value in cell.truth.items()}
            rows, folds = predicted(cell, lead)
            names = {"collection": collection, "cheap": retriever, "dear": plan["dear"]}
            gains = -np.array(list(lead.values()))
            routes += [names | row for row in decisions.routing(rows, gains, folds, alpha)]
    _write(abstention, "collection retriever predictor target coverage risk low high", risks)
    _write(routing, "collection cheap dear predictor target cost gain low high", routes)
    moved = list(_transfers(list(cells.values()), measure))
    _write(transfer, "collection retriever tuned_on predictor measure value", moved)


def _transfers(cells: list[_Cell], measure: str) -> Iterator[Row]:
    for source, target in product(cells, cells):
        if source is target or source.names["retriever"] != target.names["retriever"]:
            continue
        # DL-Hard asks some of DL19's and DL20's queries, which must not be tuned on.
        tested = set(target.asked.values())
        fresh = np.array([source.asked[q] not in tested for q in source.truth])
        for name, given in source.predictions.items():
            if name not in target.predictions:
                continue
            # Files of predictions need not hold the same settings for each collection.
            shared = [s for s in given.settings if s in target.predictions[name].settings]
            if not shared or not fresh.any():
                continue
            known = source.values(name, shared)[:, fresh]
            rule = learn(shared, known, source.actual[fresh], measure)
            value = quality(measure, rule(target.values(name, shared))[None], target.actual)[0]
            tuned_on = source.names["collection"]
            row = {"tuned_on": tuned_on, "predictor": name, "measure": measure, "value": value}
            yield target.names | row


def _write(path: Path, columns: str, rows: list[Row]) -> None:
    write_csv(path, columns.split(), rows)
