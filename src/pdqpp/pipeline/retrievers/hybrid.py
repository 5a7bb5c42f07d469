"""The runs of other retrievers, fused by their ranks."""

from dataclasses import replace
from typing import Any, ClassVar

from pdqpp.errors import InputError, within
from pdqpp.pipeline.retriever import Request, RetrieverKind
from pdqpp.pipeline.settings import Text, Whole, key
from pdqpp.pipeline.stages.collections import CorpusJob
from pdqpp.pipeline.stages.runs import Retrieval
from pdqpp.retrieval.pool import Pool
from pdqpp.retrieval.rank_fusion import fuse


class Hybrid(RetrieverKind):
    tag: ClassVar[str] = "fuse"

    fuse: list[Text] = key(..., "two or more retrievers, selected or not", min_length=2)
    rank_constant: Whole = key(60, "k in the sum of 1 / (k + rank)", ge=0)

    def plan(self, request: Request) -> "Fused":
        members = {}
        for name in self.fuse:
            retriever = request.retriever(name)
            if isinstance(retriever, Hybrid) or name in members:
                raise InputError(f"`fuse` names {name!r}, which is fused itself or named twice")
            with within(f"retriever {name!r}"):
                members[name] = retriever.plan(replace(request, name=name))
        return Fused(
            topics=request.topics, depth=request.depth, members=members, k=self.rank_constant
        )


class Fused(Retrieval):
    members: dict[str, Retrieval]
    k: int

    def pool(self) -> Pool:
        runs = [member.pool().as_run() for member in self.members.values()]
        fused = {
            query_id: fuse((run[query_id] for run in runs), self.k).top(self.depth)
            for query_id in self.topics.queries()
        }
        # As with a run file, the queries without results come last.
        return Pool.of(fused, sorted(fused, key=lambda query_id: not fused[query_id].doc_ids))

    def timed(self) -> dict[str, Any]:
        stages = {name: member.timed() for name, member in self.members.items()}
        if not all(stages.values()):
            return {}
        return {f"{name}-{stage}": job for name in stages for stage, job in stages[name].items()}

    def searches(self, corpus: CorpusJob | None) -> bool:
        return all(member.searches(corpus) for member in self.members.values())
