"""Everything that decides the vector of a text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

# Raise this when a code change moves vectors; a golden-vector test says when.
ENCODING_VERSION = 1
# The same for rankings. Searching is too slow to repeat after every edit, as cheaper steps are.
SEARCH_VERSION = 1


@dataclass(frozen=True)
class EncoderSettings:
    task: str = "document"  # or "query"
    prefix: str | None = None  # None: the model's own prompt
    length: int | None = None  # None: the model's own limit
    precision: str = "float32"
    normalize: bool = False
    trust_remote_code: bool = False
    version: int = ENCODING_VERSION

    @classmethod
    def of(cls, retriever: Mapping[str, Any], task: str) -> Self:
        """From one entry of the config's `retrievers`."""
        side = "query" if task == "query" else "doc"
        shared = ("precision", "normalize", "trust_remote_code")
        return cls(
            task,
            retriever.get(f"{side}_prefix"),
            retriever.get(f"{side}_length", retriever.get("max_length")),
            **{key: retriever[key] for key in shared if key in retriever},
        )
