"""Everything that decides the vector of a text."""

from dataclasses import asdict, dataclass
from typing import Any

# Raise this when a code change moves vectors; a golden-vector test says when.
ENCODING_VERSION = 1


@dataclass(frozen=True)
class EncoderSettings:
    task: str = "document"  # or "query"
    prefix: str | None = None  # None: the model's own prompt
    length: int | None = None  # None: the model's own limit
    precision: str = "float32"
    normalize: bool = False
    trust_remote_code: bool = False
    version: int = ENCODING_VERSION
    title_separator: str = " "  # between a document's title and its text

    def described(self) -> dict[str, Any]:
        """For cache keys and sidecars, which name the separator only if it is not a space."""
        return {k: v for k, v in asdict(self).items() if (k, v) != ("title_separator", " ")}
