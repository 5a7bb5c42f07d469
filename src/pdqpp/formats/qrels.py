"""Relevance judgments."""

from pathlib import Path

from pdqpp.errors import InputError
from pdqpp.formats.columns import read_columns

Qrels = dict[str, dict[str, int]]  # query id → document id → grade
_LARGEST_GRADE = 10_000  # trec_eval allocates memory in proportion to the grade


def read_qrels(path: Path) -> Qrels:
    """Read TREC's four columns or BEIR's three."""
    table = read_columns(path, ("query _ document grade", "query document grade"))
    query_at, doc_at, grade_at = (table.positions[n] for n in ("query", "document", "grade"))
    qrels: Qrels = {}
    for line, fields in table.rows:
        query_id, doc_id = fields[query_at], fields[doc_at]
        if not query_id or not doc_id:
            raise table.error(line, "an id is empty")
        try:
            grade = float(fields[grade_at])
        except ValueError:
            grade = float("nan")
        if not grade.is_integer() or abs(grade) > _LARGEST_GRADE:
            raise table.error(
                line, f"the grade {fields[grade_at]!r} is not a whole number up to {_LARGEST_GRADE}"
            )
        if qrels.setdefault(query_id, {}).setdefault(doc_id, int(grade)) != grade:
            raise table.error(line, f"document {doc_id!r} has two grades for query {query_id!r}")
    if not qrels:
        raise InputError(f"{path} has no rows")
    return qrels
