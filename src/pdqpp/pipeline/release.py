"""A study of the runs and predictions that the authors of PDQPP released."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from pdqpp.formats.release import released_name
from pdqpp.pipeline.cells import Cell
from pdqpp.pipeline.predictors import Selected
from pdqpp.pipeline.retrievers.given import RunFile
from pdqpp.pipeline.stages.prediction import ReadReleasedPredictions


class ReleasedCell(Cell):
    def _plan(self, wanted: Mapping[str, Selected]) -> tuple[dict[str, Selected], RunFile]:
        release, request = self.study.release, self._request()
        assert release
        run = request.site.user_file(release.run(self.collection.name, self.retriever))
        order = request.site.user_file(self._predictions_of("SD"))
        for name in wanted:
            released_name(name)  # refuses one that they did not release
        as_files = {name: Selected(name) for name in wanted}
        return as_files, RunFile(topics=request.topics, depth=request.depth, run=run, order=order)

    @cached_property
    def predictions(self) -> dict[str, Path]:
        files = {n: self.study.site.user_file(self._predictions_of(n)) for n in self.predictors}
        return self.job(ReadReleasedPredictions, files=files).predictions()

    def _predictions_of(self, predictor: str) -> Path:
        assert self.study.release
        return self.study.release.predictions(self.collection.name, self.retriever, predictor)
