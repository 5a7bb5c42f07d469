"""What tables, figures and the report need to know of a study besides its numbers."""

from dataclasses import dataclass, field

from pdqpp.evaluation.tuning import Protocol


@dataclass(frozen=True, kw_only=True)
class Outline:
    name: str = ""
    collections: list[str]
    retrievers: list[str]
    gaps: list[tuple[str, str]] = field(default_factory=list)  # pairs of them that have no run
    labels: dict[str, str]  # of the predictors
    tables: dict[str, list[str]]  # the predictors of "main" and of each side table
    metric: str
    measures: list[str]
    protocol: Protocol
    alpha: float
    split_level: bool = False
    reproduction: bool = False
    from_release: bool = False
    swept: list[str] = field(default_factory=list)  # parameters
    has_vectors: bool = False
    deciders: list[str] = field(default_factory=list)  # the predictors that abstain and route
    route: tuple[str, str] | None = None  # the cheap retriever and the dear one
