"""What a calibrator remembers of the search system, so that it can refuse another's results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pdqpp.errors import InputError

_CUT_ALIKE = 3  # lists that share the greatest length, from which that is taken as the run's depth
_REACH = 3  # how many times their own range a new top score may lie from those seen


@dataclass(frozen=True)
class Search:
    """One query, as calibration sees it."""

    values: np.ndarray  # the prediction, or the signals of a fitted predictor
    results: int
    top_score: float | None
    dimensions: int | None

    @classmethod
    def of(cls, values: np.ndarray, evidence: Mapping[str, Any], results: int | None) -> Self:
        scores, query = evidence.get("scores", ()), evidence.get("query")
        top = float(scores[0]) if len(scores) else None
        return cls(values, results or 0, top, None if query is None else len(query))


@dataclass(frozen=True)
class System:
    retriever: str
    depths: list[int]  # the shortest list seen and the longest, empty ones apart
    top_scores: list[float]  # the lowest and the highest; empty where no scores were given
    dimensions: int | None

    @classmethod
    def of(cls, retriever: str, searches: Sequence[Search]) -> Self:
        depths = [search.results for search in searches if search.results] or [0]
        tops = [search.top_score for search in searches if search.top_score is not None]
        widths = {search.dimensions for search in searches} - {None}
        if len(widths) > 1:
            raise InputError(f"the queries' vectors differ in their dimensions: {widths}")
        span = [min(tops), max(tops)] if tops else []
        return cls(retriever, [min(depths), max(depths)], span, next(iter(widths), None))

    def check(self, retriever: str, searches: Sequence[Search]) -> None:
        """A run is judged by its deepest list and its median top score."""
        if retriever != self.retriever:
            raise InputError(
                f"the calibrator is for the retriever {self.retriever!r}, not {retriever!r}"
            )
        other, (shortest, longest) = self.of(retriever, searches), self.depths
        depth = other.depths[1]
        # BM25 leaves some lists short, but it does not cut several at one length.
        cut = depth < shortest or sum(s.results == depth for s in searches) >= _CUT_ALIKE
        if depth > longest or (0 < depth < longest and cut):
            raise InputError(f"the calibrator is for {longest} results a query, not {depth}")
        if self.dimensions and other.dimensions not in (None, self.dimensions):
            raise InputError(
                f"the calibrator is for vectors of {self.dimensions} dimensions, not "
                f"{other.dimensions}: are they really from {retriever!r}?"
            )
        if self.top_scores and other.top_scores:
            low, high = self.top_scores
            top = np.median([s.top_score for s in searches if s.top_score is not None])
            if not low - _REACH * (high - low) <= top <= high + _REACH * (high - low):
                raise InputError(
                    f"the calibrator saw top scores from {low:.4g} to {high:.4g}, far from "
                    f"{top:.4g}: are these results really from {retriever!r}?"
                )
