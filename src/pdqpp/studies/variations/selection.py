"""Ordering and choosing among the wordings of a topic: Tables 1 and 2 of Scells et al. 2018."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from pdqpp.evaluation.measures import quality
from pdqpp.evaluation.tuning import Protocol, complete

Row = dict[str, Any]
MEASURES = ("pearson", "kendall", "tau-ap")
_ROUNDING = 1e-12  # values closer than this are equal


@dataclass(frozen=True)
class Wordings:
    truth: np.ndarray  # the effectiveness of every query
    seeds: np.ndarray  # the place of each topic's own query
    variations: Sequence[np.ndarray]  # the places of its other wordings; at least one

    def correlations(self, predictions: np.ndarray, protocol: Protocol) -> Iterator[Row]:
        """Across the seed queries, and within each topic's variations."""

        def over(places: np.ndarray, measure: str) -> float:
            row = complete(predictions[None, places], protocol)
            return quality(measure, row, self.truth[places])[0]

        for measure in MEASURES:
            across = {"value": over(self.seeds, measure), "topics": len(self.seeds)}
            yield {"task": "across", "measure": measure} | across
            within = np.array([over(places, measure) for places in self.variations])
            within = within[~np.isnan(within)]
            yield {
                "task": "within",
                "measure": measure,
                "value": within.mean() if len(within) else np.nan,
                "sd": within.std(ddof=1) if len(within) > 1 else np.nan,
                "topics": len(within),
            }

    def selection(self, predictions: np.ndarray) -> Iterator[Row]:
        """Use the variation predicted to be best. A tie is settled by lot, in expectation."""
        filled = np.where(np.isnan(predictions), -np.inf, predictions)
        return self._outcomes([self.truth[own[_leads(filled[own])]] for own in self.variations])

    def baselines(self) -> Iterator[Row]:
        each = [self.truth[own] for own in self.variations]
        choices = {
            "seed": list(self.truth[self.seeds, None]),
            "random": each,
            "median": [np.median(values, keepdims=True) for values in each],
            "oracle": [values.max(keepdims=True) for values in each],
        }
        for name, chosen in choices.items():
            yield from ({"baseline": name} | row for row in self._outcomes(chosen))

    def _outcomes(self, chosen: Sequence[np.ndarray]) -> Iterator[Row]:
        """`chosen` has, for each topic, the effectiveness of some equally likely choices."""
        seeds, each = self.truth[self.seeds], [self.truth[own] for own in self.variations]
        bars = {
            "better-than-seed": seeds + _ROUNDING,
            "better-than-median": [np.median(values) + _ROUNDING for values in each],
            "best": [values.max() - _ROUNDING for values in each],
        }
        facts = {"task": "selection", "topics": len(seeds)}
        for measure, heights in bars.items():
            topics = sum(np.mean(c > bar) for c, bar in zip(chosen, heights, strict=True))
            yield facts | {"measure": measure, "value": topics}
        means = np.array([values.mean() for values in chosen])
        testable = np.ptp(means - seeds) > _ROUNDING
        p = stats.ttest_rel(means, seeds).pvalue if testable else np.nan
        yield facts | {"measure": "effectiveness", "value": means.mean(), "p": p}


def _leads(values: np.ndarray) -> np.ndarray:
    return np.isclose(values, values.max(), rtol=_ROUNDING, atol=0)
