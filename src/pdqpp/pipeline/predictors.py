"""The predictors that a config selects, with their grids."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pdqpp.digests import digest, slug
from pdqpp.errors import InputError, within
from pdqpp.evaluation.blend import SIGNAL
from pdqpp.pipeline.settings import Kind, Named, OneOrMore, Text, key
from pdqpp.predictors.declaration import Predictor
from pdqpp.predictors.registry import find

if TYPE_CHECKING:
    from pdqpp.pipeline.config import Config

Grid = dict[str, list[Any]]


class PredictorKind(Kind):
    noun: ClassVar[str] = "predictor"


class ComputedPredictor(PredictorKind):
    """A computed predictor."""

    function: Text | None = key(None, "a built-in predictor or `module:function`, if not its name")
    form: Literal["paper", "released"] | None = key(None, "overrides the general `form`")
    grid: Named[OneOrMore[Any]] = key({}, "parameter → values; the others keep their grids")
    by_retriever: Named[Named[OneOrMore[Any]]] = key({}, "retriever → a grid for it alone")


class GivenPredictor(PredictorKind):
    tag: ClassVar[str] = "file"

    file: Text = key(..., "ready predictions; `{collection}` and `{retriever}` are filled in")


@dataclass(frozen=True)
class Selected:
    """A predictor under its name in the study. It has a `file`, or else a `predictor`."""

    name: str
    file: str = ""
    predictor: Predictor | None = None
    function: str = ""
    form: str = "paper"
    grid: Grid = field(default_factory=dict)
    by_retriever: Mapping[str, Grid] = field(default_factory=dict)
    sweeps: Grid = field(default_factory=dict)

    @property
    def key(self) -> str:
        """The name as it stands in paths."""
        plain = slug(self.name)
        return plain if plain == self.name else f"{plain}-{digest(self.name)}"

    @property
    def label(self) -> str:
        if self.predictor and self.predictor.name == self.name:
            return self.predictor.label or self.name
        return self.name

    @property
    def needs(self) -> set[str]:
        return set(self.predictor.needs) - {"rng"} if self.predictor else set()

    def tuning_grid(self, retriever: str) -> Grid:
        return self._completed(self.grid | self.by_retriever.get(retriever, {}))

    def swept(self, retriever: str) -> Grid:
        """The values along each sweep. An empty list in the config means the tuning grid's."""
        grid = self.tuning_grid(retriever)
        wanted = self._completed(grid | {k: v or grid.get(k, []) for k, v in self.sweeps.items()})
        return {name: sorted(wanted[name]) for name in self.sweeps}

    def scored_grid(self, retriever: str) -> Grid:
        """Every setting that tuning or a sweep reads."""
        tuned, swept = self.tuning_grid(retriever), self.swept(retriever)
        return self._completed({k: [*v, *swept.get(k, [])] for k, v in tuned.items()})

    def _completed(self, grid: Grid) -> Grid:
        return self.predictor.grid(grid) if self.predictor else {}


def select_predictors(config: "Config", names: Iterable[str], where: str) -> dict[str, Selected]:
    entries = by_canonical_name(config.predictors, config, "predictors")
    sweeps = by_canonical_name(config.sweeps, config, "sweeps")
    selected = {}
    for name in canonical_names(names, config, where):
        entry = entries.get(name, ComputedPredictor())
        if isinstance(entry, GivenPredictor):
            if name in sweeps:
                raise InputError(
                    f"sweeps: {name} comes from a file, so it has no parameter to sweep"
                )
            selected[name] = Selected(name, entry.file)
            continue
        function, form = entry.function or name, entry.form or config.form
        with within(f"predictor {name!r}"):
            predictor, swept = find(function).in_form(form), sweeps.get(name, {})
            one = Selected(
                name, "", predictor, function, form, entry.grid, entry.by_retriever, swept
            )
            if SIGNAL in swept:
                raise InputError(f"`{SIGNAL}` is weighed, not chosen, so it cannot be swept")
            for retriever in ("", *entry.by_retriever):
                if retriever and retriever not in config.retrievers:
                    raise InputError(f"by_retriever names {retriever!r}, which is not a retriever")
                one.scored_grid(retriever)  # refuses a bad grid before any job starts
        selected[name] = one
    return selected


def canonical_names(names: Iterable[str], config: "Config", where: str) -> list[str]:
    """A built-in predictor's own spelling; a user's name as it is."""

    def is_own(name: str) -> bool:
        entry = config.predictors.get(name)
        return (
            ":" in name or isinstance(entry, GivenPredictor) or bool(getattr(entry, "function", ""))
        )

    return [name if is_own(name) else find(name, where).name for name in names]


def by_canonical_name(entries: Mapping[str, Any], config: "Config", where: str) -> dict[str, Any]:
    return dict(zip(canonical_names(entries, config, where), entries.values(), strict=True))
