"""A run that was made elsewhere."""

from pathlib import Path
from typing import ClassVar

from pdqpp.digests import UserFile
from pdqpp.errors import within
from pdqpp.formats.release import read_released_predictions
from pdqpp.formats.runs import read_run, without_self_hits
from pdqpp.pipeline.retriever import Request, RetrieverKind
from pdqpp.pipeline.settings import Text, key
from pdqpp.pipeline.stages.runs import Retrieval
from pdqpp.retrieval.pool import Pool


class GivenRun(RetrieverKind):
    tag: ClassVar[str] = "run"

    run: Text = key(..., "a run file")
    distances: bool = key(False, "its smaller values are better")

    def plan(self, request: Request) -> "RunFile":
        file = request.site.user_file(self.run)
        return RunFile(
            topics=request.topics, depth=request.depth, run=file, distances=self.distances
        )


class RunFile(Retrieval):
    is_ours: ClassVar[bool] = False
    run: UserFile
    distances: bool = False
    order: UserFile | None = None  # released predictions, whose queries the authors' splits follow

    def pool(self) -> Pool:
        from pdqpp.evaluation.effectiveness import judged_queries

        topics = self.topics.load()
        run = without_self_hits(read_run(Path(self.run), self.distances), topics.self_hits)
        with within(str(self.run.path)):
            query_ids = judged_queries(run, topics.qrels)
        if self.order:
            first = read_released_predictions(Path(self.order), "SD").query_ids
            query_ids = list(dict.fromkeys([*filter(topics.qrels.__contains__, first), *query_ids]))
        return Pool.of({q: ranking.top(self.depth) for q, ranking in run.items()}, query_ids)
