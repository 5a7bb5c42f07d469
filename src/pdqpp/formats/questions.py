"""Question-answering sets, in their makers' JSON or as exported from the Hugging Face hub.

Each is read as Jobert's thesis describes. The keys of a record say which set it is from.
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pdqpp import limits
from pdqpp.errors import InputError
from pdqpp.formats.lines import read_lines

Record = dict[str, Any]


class Question(NamedTuple):
    id: str
    text: str
    relevant: list[str]  # passages; none if it cannot be answered
    others: list[str]  # passages that came with it and do not answer it


def read_questions(path: Path) -> Iterator[Question]:
    for number, record in enumerate(_records(path), 1):
        place = f"{path}, record {number}"
        keys = record if isinstance(record, dict) else {}
        key = next((key for key in _LAYOUTS if key in keys), None)
        if key is None:
            names = ", ".join(dict.fromkeys(name for name, _ in _LAYOUTS.values()))
            raise InputError(f"{place}: its keys {list(keys)[:8]} are not those of {names}")
        name, read = _LAYOUTS[key]
        try:
            for question in read({"id": f"record-{number}"} | record):
                yield _checked(question)
        except KeyError as error:
            raise InputError(f"{place}: it looks like {name}, but lacks the key {error}") from None
        except (TypeError, ValueError, AttributeError, IndexError) as error:
            raise InputError(f"{place}: not laid out as {name} is ({error})") from None


def _records(path: Path) -> Iterator[Any]:
    """Of one JSON document, or of one document on each line."""
    text = "".join(line for _, line in read_lines(path, limits.JSON_LENGTH))
    decoder, at = json.JSONDecoder(strict=False), 0
    while (at := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not valid JSON: {error}") from None
        if isinstance(value, dict) and isinstance(value.get("query"), dict):
            # MS MARCO's own release has a mapping from row to value for each column.
            columns = {key: own for key, own in value.items() if isinstance(own, dict)}
            value = [{k: c[row] for k, c in columns.items() if row in c} for row in value["query"]]
        elif isinstance(value, dict):
            value = value.get("data", value)
        yield from value if isinstance(value, list) else [value]


def _checked(question: Question) -> Question:
    if type(question.id) not in (str, int) or len(str(question.id).split()) != 1:
        raise ValueError(f"the id {question.id!r} is not one word or a whole number")
    if not all(isinstance(t, str) for t in (question.text, *question.relevant, *question.others)):
        raise ValueError("a question or a passage is not a string")
    return question._replace(id=str(question.id).strip())


def _squad_article(article: Record) -> Iterator[Question]:
    for paragraph in article["paragraphs"]:
        for asked in paragraph["qas"]:
            yield from _squad(asked | {"context": paragraph["context"]})


def _squad(row: Record) -> Iterator[Question]:
    answers = row["answers"]["text"] if isinstance(row["answers"], dict) else row["answers"]
    answered = bool(answers) and not _flag(row.get("is_impossible") or False)
    yield Question(row["id"], row["question"], [row["context"]] * answered, [row["context"]])


def _coqa(story: Record) -> Iterator[Question]:
    """Later questions lean on the conversation, so only the first is asked."""
    first = story["questions"][0]
    if isinstance(first, dict):
        first = min(story["questions"], key=lambda turn: int(turn["turn_id"]))["input_text"]
    yield Question(story["id"], first, [story["story"]], [])


def _hotpotqa(row: Record) -> Iterator[Question]:
    context, facts = row["context"], row["supporting_facts"]
    if isinstance(context, dict):
        context = zip(context["title"], context["sentences"], strict=True)
    titles = facts["title"] if isinstance(facts, dict) else [title for title, _ in facts]
    passages = {title: "".join(sentences) for title, sentences in context}
    # With part of its support missing, a question would be too easy to get strictly right.
    complete = passages.keys() >= set(titles)
    relevant = [passages[title] for title in titles] if complete else []
    yield Question(
        row["_id" if "_id" in row else "id"], row["question"], relevant, list(passages.values())
    )


def _obliqa(row: Record) -> Iterator[Question]:
    passages = [passage["Passage"] for passage in row["Passages"]]
    yield Question(row["QuestionID"], row["Question"], passages, [])


def _ms_marco(row: Record) -> Iterator[Question]:
    given = row["passages"]
    if isinstance(given, dict):
        pairs = list(zip(given["passage_text"], given["is_selected"], strict=True))
    else:
        pairs = [(passage["passage_text"], passage["is_selected"]) for passage in given]
    relevant = [text for text, selected in pairs if _flag(selected)]
    yield Question(row["query_id"], row["query"], relevant, [text for text, _ in pairs])


def _flag(value: Any) -> bool:
    if str(value).lower() not in ("0", "1", "0.0", "1.0", "true", "false"):
        raise ValueError(f"{value!r} is neither true nor false")
    return str(value).lower() in ("1", "1.0", "true")


# By the key that gives a set away. HotpotQA has a `context` too, so the order matters.
_LAYOUTS: dict[str, tuple[str, Callable[[Record], Iterator[Question]]]] = {
    "paragraphs": ("SQuAD", _squad_article),
    "story": ("CoQA", _coqa),
    "supporting_facts": ("HotpotQA", _hotpotqa),
    "Passages": ("ObliQA", _obliqa),
    "passages": ("MS MARCO QnA", _ms_marco),
    "context": ("SQuAD", _squad),
}
