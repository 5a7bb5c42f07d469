"""Relevance judgments."""

from pathlib import Path

from pdqpp.errors import InputError, at_line

Qrels = dict[str, dict[str, int]]  # query id → document id → grade
_LARGEST_GRADE = 10_000  # trec_eval allocates memory in proportion to the grade


def read_qrels(path: Path) -> Qrels:
    """Read TREC's four columns or BEIR's three."""
    from pdqpp.formats.columns import read_blocks  # late, since it loads Arrow

    qrels: Qrels = {}
    for block in read_blocks(path, ("query _ document grade", "query document grade")):
        texts, grades = map(block.texts, ("query", "document", "grade")), block.numbers("grade")
        rows = zip(block.lines.tolist(), *texts, grades.tolist(), strict=True)
        for line, query_id, doc_id, text, grade in rows:
            if not query_id or not doc_id:
                raise at_line(path, line, "an id is empty")
            if not grade.is_integer() or abs(grade) > _LARGEST_GRADE:
                cause = f"the grade {text!r} is not a whole number up to {_LARGEST_GRADE}"
                raise at_line(path, line, cause)
            if qrels.setdefault(query_id, {}).setdefault(doc_id, int(grade)) != grade:
                cause = f"document {doc_id!r} has two grades for query {query_id!r}"
                raise at_line(path, line, cause)
    if not block.headings and not any(any(grades.values()) for grades in qrels.values()):
        raise InputError(
            f"{path}: every grade is 0. Without a header, the grade must be the last column"
        )
    return qrels
