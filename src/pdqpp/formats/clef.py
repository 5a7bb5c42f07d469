"""Topics of the CLEF TAR tracks. The query is the review's title, as in Scells et al. 2018."""

import re
from collections.abc import Iterator
from pathlib import Path

from pdqpp.errors import at_line
from pdqpp.formats.lines import read_lines

_FIELD = re.compile(r"\s*(topic|title|query|pids|objectives?)\s*:(.*)", re.IGNORECASE | re.DOTALL)


def opens_topic(line: str) -> bool:
    return re.fullmatch(r"\s*topic\s*:\s*\S+\s*", line, re.IGNORECASE) is not None


def read_topics(path: Path, encoding: str) -> Iterator[tuple[str, str, str, str]]:
    """Yield id, text, title and place, as `trec.read_marked_up` does."""
    topics: list[tuple[int, dict[str, str]]] = []
    field = ""
    for number, line in read_lines(path, encoding=encoding):
        if labelled := _FIELD.match(line):
            field, line = labelled[1].lower(), labelled[2]
            if field == "topic":
                topics.append((number, {"topic": "", "title": ""}))
        if field in ("topic", "title"):  # a title may go on over several lines
            topics[-1][1][field] += f" {line}"
    for number, fields in topics:
        if not fields["title"].strip():
            raise at_line(path, number, "this topic has no Title")
        yield (
            fields["topic"].strip(),
            " ".join(fields["title"].split()),
            "",
            f"{path}, line {number}",
        )
