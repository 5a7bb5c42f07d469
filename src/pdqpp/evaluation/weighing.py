"""The numbers on abstaining, on routing, and on tuning with another collection's labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np

from pdqpp.evaluation import decisions
from pdqpp.evaluation.fitting import fold_predictions, learn
from pdqpp.evaluation.measures import quality
from pdqpp.evaluation.outcome import Outcome
from pdqpp.evaluation.tuning import Protocol, split
from pdqpp.formats.predictions import Predictions
from pdqpp.formats.tidy import Tidy
from pdqpp.text.words import words

Row = dict[str, Any]


@dataclass(frozen=True)
class _Cell:
    names: Row
    truth: dict[str, float]
    predictions: dict[str, Predictions]
    asked: dict[str, tuple[str, ...]]  # what tells a query from those of other collections

    @classmethod
    def of(cls, outcome: Outcome, wanted: Sequence[str]) -> Self:
        return cls(
            outcome.names,
            outcome.effectiveness.values,
            {name: outcome.candidates(name) for name in wanted if name in outcome.predictions},
            {q: tuple(words(text)) or (q,) for q, text in outcome.queries.items()},
        )

    @property
    def actual(self) -> np.ndarray:
        return np.array(list(self.truth.values()))

    def values(self, predictor: str, settings: list[str]) -> np.ndarray:
        return self.predictions[predictor].select(settings).for_queries(list(self.truth))


def weigh(
    outcomes: Sequence[Outcome],
    predictors: Sequence[str],
    route: tuple[str, str] | None,
    measure: str,
    protocol: Protocol,
    alpha: float,
) -> list[Tidy]:
    """Abstention, routing and transfer. `route` names the cheap retriever and the dear one."""
    cells = {(one.collection, one.retriever): _Cell.of(one, predictors) for one in outcomes}

    def predicted(cell: _Cell, target: dict[str, float]) -> tuple[Row, np.ndarray]:
        folds = split(len(target), protocol)
        own = cell.predictions.items()
        return {name: fold_predictions(one, target, folds, measure) for name, one in own}, folds

    risks, routes = [], []
    for (collection, retriever), cell in cells.items():
        rows, folds = predicted(cell, cell.truth)
        risks += [cell.names | r for r in decisions.abstention(rows, cell.actual, folds, alpha)]
        if route and retriever == route[0] and (dear := cells.get((collection, route[1]))):
            # Tuning aims at the difference: a query that both retrievers fail is not worth sending.
            lead = {q: value - dear.truth[q] for q, value in cell.truth.items()}
            rows, folds = predicted(cell, lead)
            names = {"collection": collection, "cheap": retriever, "dear": route[1]}
            gains = -np.array(list(lead.values()))
            routes += [names | row for row in decisions.routing(rows, gains, folds, alpha)]
    moved = list(_transfers(list(cells.values()), measure))
    return [
        Tidy("collection retriever predictor target coverage risk low high", risks),
        Tidy("collection cheap dear predictor target cost gain low high", routes),
        Tidy("collection retriever tuned_on predictor measure value", moved),
    ]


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
