"""Documents and queries: JSON lines, an id and a text on each line, or TREC's markup."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from pdqpp import limits
from pdqpp.errors import InputError, unknown
from pdqpp.formats import clef, trec
from pdqpp.formats.layout import heading
from pdqpp.formats.lines import plain_suffix, read_json_lines, read_lines
from pdqpp.storage import files_under

_DOCUMENT_IDS = ["docno", "doc_id", "docid", "pid"]
_ESCAPED = re.compile(r'\t"[^"\t]*(""[^"\t]*)+"(\t|$)')  # a field with quotes, as pandas saves it
_QUERY_IDS = ["query_id", "qid", "q_id"]


class Text(NamedTuple):
    id: str
    text: str
    title: str = ""
    place: str = ""  # file and line, for messages

    @property
    def whole(self) -> str:
        return f"{self.title} {self.text}".strip()

    def repeats(self, query: str) -> bool:
        """Whether the document is that query, with or without its title."""
        return query.split() in (self.text.split(), self.whole.split())


def read_texts(
    path: Path, encoding: str = "utf-8-sig", of_queries: bool = False, field: str | None = None
) -> Iterator[Text]:
    """Read one file, or every file under a folder in name order. `field` names a query's text."""
    if path.is_dir():
        for file in files_under(path):
            yield from read_texts(file, encoding, of_queries, field)
        return
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is read more than once, so it must be a file and not a pipe")
    opening = next(read_lines(path, encoding=encoding), (0, ""))[1].lstrip()
    if opening.startswith("{") or plain_suffix(path) in (".jsonl", ".json"):
        yield from _json_texts(path, of_queries, field)
    elif re.match(r"<(?![^\s<>]*>\t[^\s<])", opening) or plain_suffix(path) == ".trec":
        yield from (Text(*fields) for fields in trec.read_marked_up(path, encoding, field))
    elif clef.opens_topic(opening):
        if field and field.lower() != "title":
            raise unknown("query_field", field, ["title"], str(path))
        yield from (Text(*fields) for fields in clef.read_topics(path, encoding))
    else:
        yield from _delimited_texts(path, encoding, of_queries, field)


def read_queries(
    path: Path, encoding: str = "utf-8-sig", field: str | None = None
) -> dict[str, str]:
    queries: dict[str, str] = {}
    for query in read_texts(path, encoding, of_queries=True, field=field):
        check_id(query)
        if queries.setdefault(query.id, text := encodable(query.text)) != text:
            raise InputError(f"{query.place}: query {query.id!r} occurs twice")
    if not queries:
        raise InputError(f"{path} has no queries")
    return queries


def read_variants(path: Path) -> dict[str, list[str]]:
    """Other wordings by query id: a queries file in which ids may repeat."""
    variants: dict[str, list[str]] = {}
    for variant in read_texts(path, of_queries=True):
        variants.setdefault(variant.id, []).append(encodable(variant.text))
    return variants


def read_variants_of(path: Path, query_ids: Collection[str]) -> dict[str, list[str]]:
    variants = read_variants(path)
    # The authors of PDQPP number the variants of query 7 as 7_0, 7_1, ...
    for name in [name for name in variants if name not in query_ids]:
        variants.setdefault(name.rpartition("_")[0], []).extend(variants[name])
    if variants.keys().isdisjoint(query_ids):
        raise InputError(f"{path} has no variant of any query, such as {next(iter(query_ids))!r}")
    return variants


def read_ids(path: Path) -> Iterator[Text]:
    """One id a line, as texts that are empty."""
    for index, (line, text) in enumerate(read_lines(path, limits.ROW_LENGTH)):
        if index > 0 or _column([text.strip()], _keys([], of_queries=False)[0]) is None:
            yield Text(text.strip(), "", "", f"{path}, line {line}")


def encodable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which Arrow and tokenisers refuse."""
    return text.encode(errors="replace").decode()


def check_id(text: Text) -> None:
    if len(text.id.split()) != 1:
        raise InputError(
            f"{text.place}: the id {text.id[:60]!r} is empty or holds a space, "
            "which a TREC run cannot express"
        )


def _keys(
    fields: Iterable[str], of_queries: bool, field: str | None = None
) -> tuple[list[str], list[str]]:
    """The names of the id and of the text. Where a file has several, the earliest wins."""
    texts, asked = ["text", "contents", "body", "passage"], ["query", "question"]
    wordings = ["variation", "variant"]
    if not of_queries:
        return ["_id", "id", *_DOCUMENT_IDS, *_QUERY_IDS], texts + asked + wordings
    # Beside a document's id, the text is the document's.
    rest = texts + asked if _column(fields, _DOCUMENT_IDS) is None else asked + texts
    return ["_id", "id", *_QUERY_IDS, *_DOCUMENT_IDS], [field.lower()] if field else wordings + rest


def _json_texts(path: Path, of_queries: bool, field: str | None) -> Iterator[Text]:
    for line, record in read_json_lines(path):
        place = f"{path}, line {line}"
        keys = _keys(record, of_queries, field)
        if field and field.lower() not in record:
            raise unknown("query_field", field, record, place)
        id_key, text_key = (next((key for key in own if key in record), None) for own in keys)
        if id_key is None or text_key is None:
            raise InputError(f"{place}: expected the keys '_id' and 'text', found {list(record)}")
        name, text, title = (record.get(key) or "" for key in (id_key, text_key, "title"))
        if not all(isinstance(value, str) for value in (name, text, title)):
            raise InputError(f"{place}: the id, title and text must be strings")
        yield Text(name.strip(), text, title, place)


def _delimited_texts(
    path: Path, encoding: str, of_queries: bool, field: str | None
) -> Iterator[Text]:
    lines = read_lines(path, encoding=encoding)
    lines = (item for item in lines if item[1].strip(" \t\n,;"))
    head = list(islice(lines, 3))
    if not head:
        return
    found = [re.match(r'\s*"?[^\s,;:|"]*"? *([\t,;:|]?)', line) for _, line in head]
    marks = [match[1] if match and match[1] else " " for match in found]
    mark = "\t" if "\t" in head[-1][1] else marks[-1]
    if mark == " " and marks[0] != " " and _names_an_id(head[0][1].split(marks[0])):
        mark = marks[0]  # the rows start with their text
    is_title = re.match(r"#(?!\w+\t)", head[0][1]) or mark not in head[0][1]
    headers = [mark != " " and _names_an_id(line.split(mark)[:1]) for _, line in head[:2]]
    if len(head) > 1 and (is_title or headers == [False, True]):
        head = head[1:]
    rows = _split_rows(path, chain(head, lines), mark)
    first = next(rows)
    keys = _keys(first[1], of_queries, field)
    id_at, text_at, title_at = (_column(first[1], own) for own in (*keys, ["title"]))
    if text_at is None and not field and _names_an_id(first[1]) and mark != " ":
        text_at, title_at = title_at, None
        if text_at is None and len(first[1]) == 2 and id_at == 0:
            text_at = 1
        if text_at is None:
            raise InputError(f"{path}: no heading of {first[1]} names the text. Call it 'text'")
    has_header = id_at is not None and text_at is not None
    if field and not has_header:
        raise InputError(f"{path} has no header that names an id and the query_field {field!r}")
    if mark == "\t" and not has_header and any(field.strip() for field in first[1][2:]):
        raise InputError(
            f"{path}, line {first[0]}: {len(first[1])} columns. Add a header that names 'id' and "
            "'text' (and 'title', if there is one)"
        )
    for line, fields in rows if has_header else chain([first], rows):
        place = f"{path}, line {line}"
        if len(fields) < 2 and mark != " ":
            raise InputError(f"{place}: expected an id and a text separated by {mark!r}")
        if id_at is None or text_at is None or len(first[1]) == 2:
            # With two columns, any further separator belongs to the text.
            name, text = (
                (fields[-1], fields[:-1]) if has_header and id_at else (fields[0], fields[1:])
            )
            yield Text(name.strip(), mark.join(text).strip(), "", place)
        elif len(fields) != len(first[1]):
            raise InputError(f"{place}: {len(fields)} columns, but the header has {len(first[1])}")
        else:
            title = "" if title_at is None else fields[title_at].strip()
            yield Text(fields[id_at].strip(), fields[text_at].strip(), title, place)


def _names_an_id(fields: list[str]) -> bool:
    """Whether a row is a header. An id such as id7 is no heading."""
    names = [field.strip(' "\n') for field in fields if not re.search(r"\d", field)]
    return _column(names, _keys([], of_queries=False)[0]) is not None


def _split_rows(
    path: Path, lines: Iterator[tuple[int, str]], mark: str
) -> Iterator[tuple[int, list[str]]]:
    """One line is one record. Quotes count only where a spreadsheet would have put them."""
    csv.field_size_limit(limits.LINE_LENGTH)
    for number, line in lines:
        if mark == " ":
            yield number, line.split(None, 1)
        elif mark in ",;" or line.startswith('"') or _ESCAPED.search(line):
            try:
                yield number, next(csv.reader([line], delimiter=mark, strict=True))
            except csv.Error:
                raise InputError(
                    f"{path}, line {number}: a quote is not closed; a record must be one line"
                ) from None
        else:
            yield number, line.rstrip("\n").split(mark)


def _column(fields: Iterable[str], keys: list[str]) -> int | None:
    headings = [heading(field) if len(field) < 20 else "" for field in fields]
    return next((headings.index(heading(key)) for key in keys if heading(key) in headings), None)
