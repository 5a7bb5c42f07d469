"""What a companion study declares. Each is a package under `pdqpp/studies/`."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from pdqpp.errors import InputError
from pdqpp.pipeline.predictors import Selected, by_canonical_name, select_predictors
from pdqpp.pipeline.settings import Named, OneOrMore, Settings, Text, import_all, key

if TYPE_CHECKING:
    from pdqpp.pipeline.stages.companions import Gather
    from pdqpp.pipeline.study import Study


class Companion(Settings):
    """Its fields are the keys of its section of the config."""

    name: ClassVar[str]  # of its package, its target and its section
    more_data: ClassVar[tuple[str, ...]] = ()  # the files that it writes besides data/<name>.csv

    def plan(self, study: "Study") -> "Gather":
        raise NotImplementedError


class UntunedPredictors(Settings):
    """The keys of a companion that scores each predictor at one setting, chosen by no label."""

    name: ClassVar[str]
    predictors: OneOrMore[Text]
    settings: Named[Named[Any]] = key({}, "predictor → parameter → value; nothing is tuned")

    def selected(self, study: "Study") -> dict[str, Selected]:
        selected = select_predictors(study.config, self.predictors, f"{self.name}.predictors")
        settings = by_canonical_name(self.settings, study.config, f"{self.name}.settings")
        if strays := [name for name in settings if name not in selected]:
            raise InputError(f"`settings` names {strays[0]}, which is not among its `predictors`")
        for name, one in selected.items():
            if one.predictor is None:
                raise InputError(f"the file of {name} has no predictions for derived queries")
            grid = one.predictor.setting(settings.get(name, {}))
            selected[name] = replace(one, grid=grid, by_retriever={}, sweeps={})
        return selected


@cache
def companions() -> dict[str, type[Companion]]:
    import_all("pdqpp.studies", "plan")
    return {kind.name: kind for kind in sorted(Companion.__subclasses__(), key=lambda k: k.name)}
