"""The demo collection, built from the installed SciPy's API reference.

A function's summary line is a query and the rest of its docstring is a document. The function
itself has grade 2 and its "See Also" entries grade 1. Nobody judged these pairs for relevance.
"""

import hashlib
import importlib
import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from typing import NamedTuple

from pdqpp.collections.source import Source
from pdqpp.formats.qrels import Qrels
from pdqpp.formats.texts import Text

_MODULES = (
    "cluster.hierarchy fft integrate interpolate linalg ndimage optimize signal sparse "
    "sparse.csgraph sparse.linalg spatial.distance special stats"
)
_SEE_ALSO = re.compile(r"^See Also\n-+\n(.*?)(?=^\S[^\n]*\n-{3,}$|\Z)", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"^\S[^\n]*\n-{3,}$", re.MULTILINE)
_WORDS_KEPT = 80  # the opening of a docstring describes it, and short texts encode quickly


class _Page(NamedTuple):
    summary: str
    body: str
    related: list[str]


@dataclass(frozen=True)
class ScipyReference(Source):
    """At most that many queries, and the documents they cite plus others up to their count."""

    document_count: int
    query_count: int
    scipy: str = field(default_factory=lambda: version("scipy"))

    @property
    def name(self) -> str:
        return "scipy-api"

    def estimated_documents(self) -> int:
        return self.document_count

    def documents(self) -> Iterator[Text]:
        cited = {name for grades in self.qrels().values() for name in grades}
        others = [name for name in self._pages if name not in cited]
        for name in sorted([*cited, *others[: max(0, self.document_count - len(cited))]]):
            yield Text(name, self._pages[name].body)

    def queries(self) -> dict[str, str]:
        return {f"q:{name}": self._pages[name].summary for name in self._asked}

    def qrels(self) -> Qrels:
        return {
            f"q:{name}": dict.fromkeys(self._cited(name), 1) | {name: 2} for name in self._asked
        }

    @cached_property
    def _asked(self) -> list[str]:
        by_summary = {
            page.summary: name
            for name, page in self._pages.items()
            if self._cited(name) and 4 <= len(page.summary.split()) <= 25
        }
        return list(by_summary.values())[: self.query_count]

    def _cited(self, name: str) -> list[str]:
        module = name.rpartition(".")[0]
        entries = self._pages[name].related
        names = (full for e in entries for full in (f"{module}.{e}", e.removeprefix("scipy.")))
        return [full for full in names if full in self._pages and full != name]

    @cached_property
    def _pages(self) -> dict[str, _Page]:
        """By dotted name, in an order that is arbitrary but the same on every machine."""
        pages = {}
        for module_name in _MODULES.split():
            module = importlib.import_module(f"scipy.{module_name}")
            for name in module.__all__:
                function = getattr(module, name)
                if callable(function) and (page := _parse(name, inspect.getdoc(function) or "")):
                    pages[f"{module_name}.{name}"] = page
        return dict(sorted(pages.items(), key=lambda item: hashlib.sha1(item[0].encode()).digest()))


def _parse(name: str, docstring: str) -> _Page | None:
    # Compiled functions open with their signature.
    paragraphs = [part for part in docstring.split("\n\n") if not re.match(rf"\s*{name}\(", part)]
    rest = "\n\n".join(paragraphs[1:])
    words = _HEADING.sub("", _SEE_ALSO.sub("", rest)).split()
    if len(words) < 20:
        return None
    see_also = _SEE_ALSO.search(rest)
    entries = re.sub(r":\w+:`~?|`| ?:.*|^ +.*", "", see_also[1], flags=re.M) if see_also else ""
    summary = " ".join(paragraphs[0].split())
    return _Page(summary, " ".join(words[:_WORDS_KEPT]), re.findall(r"[\w.]+", entries))
