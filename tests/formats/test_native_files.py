"""Question-answering sets and CLEF TAR topics, as their makers publish them."""

import json

import pytest
from support import write

from pdqpp.collections.pooled import PooledQuestions
from pdqpp.errors import InputError
from pdqpp.formats.qrels import read_qrels
from pdqpp.formats.texts import read_queries, read_texts, read_variants

ANSWERED, NOT = [{"text": "x"}], []
SQUAD = [
    {"context": "Gold.", "qas": [{"id": "7", "question": "Who?", "answers": ANSWERED}]},
    {"context": "Other.", "qas": [{"id": "8", "question": "Why?", "answers": NOT}]},
]
HOTPOT = {"_id": "7", "question": "Who?", "supporting_facts": [["G", 0], ["G", 1]]}
HOTPOT["context"] = [["O", ["Other."]], ["G", ["Go", "ld."]]]
SELECTED = [
    {"passage_text": "Other.", "is_selected": 0},
    {"passage_text": "Gold.", "is_selected": 1},
]
LAYOUTS = {
    "squad": {"data": [{"title": "T", "paragraphs": SQUAD}]},
    "squad from the hub": [
        {"id": "7", "question": "Who?", "context": "Gold.", "answers": {"text": ["x"]}},
        {"id": "8", "question": "Why?", "context": "Other.", "answers": {"text": []}},
    ],
    "hotpotqa": [HOTPOT, HOTPOT | {"_id": "8", "supporting_facts": [["G", 0], ["Absent", 0]]}],
    "hotpotqa from the hub": [
        {
            "id": "7",
            "question": "Who?",
            "supporting_facts": {"title": ["G"], "sent_id": [0]},
            "context": {"title": ["O", "G"], "sentences": [["Other."], ["Gold."]]},
        }
    ],
    "ms marco": {"query": {"0": "Who?"}, "query_id": {"0": 7}, "passages": {"0": SELECTED}},
    "ms marco from the hub": [
        {
            "query_id": 7,
            "query": "Who?",
            "passages": {"is_selected": [0, 1], "passage_text": ["Other.", "Gold."]},
        }
    ],
}


def pooled(path, sample=None):
    """The corpus, and each judged query's text and relevant passages."""
    source = PooledQuestions(path, sample)
    texts = {document.id: document.text for document in source.documents()}
    asked = source.queries()
    judged = {q: (asked[q], sorted(texts[d] for d in docs)) for q, docs in source.qrels().items()}
    return sorted(texts.values()), judged


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_collection(tmp_path, layout):
    content = LAYOUTS[layout]
    lines = "\r\n".join(map(json.dumps, content if isinstance(content, list) else [content]))
    for text in (json.dumps(content, indent=1), f"\ufeff{lines}"):
        found = pooled(write(tmp_path / "set.json", text))
        assert found == (["Gold.", "Other."], {"7": ("Who?", ["Gold."])})


def test_coqa_asks_only_the_first_question(tmp_path):
    turns = [{"input_text": "And then?", "turn_id": 2}, {"input_text": "Who?", "turn_id": 1}]
    content = {"data": [{"id": "7", "story": "Gold.", "questions": turns}]}
    found = pooled(write(tmp_path / "coqa.json", json.dumps(content)))
    assert found == (["Gold."], {"7": ("Who?", ["Gold."])})


def obliqa(*passages):
    return [
        {"QuestionID": f"q{at}", "Question": "Who?", "Passages": [{"Passage": p} for p in own]}
        for at, own in enumerate(passages)
    ]


def test_identical_passages_are_one_document(tmp_path):
    path = write(tmp_path / "set.json", json.dumps(obliqa(["A b", "C"], ["A\n b ", ""], [" "])))
    assert pooled(path) == (["A b", "C"], {"q0": ("Who?", ["A b", "C"]), "q1": ("Who?", ["A b"])})


def test_a_sample_pools_only_its_own_passages(tmp_path):
    path = write(tmp_path / "set.json", json.dumps(obliqa(*([f"q{at}"] for at in range(30)))))
    texts, judged = pooled(path, 5)
    assert len(texts) == 5 and texts == sorted(judged)
    assert pooled(path, 5) == (texts, judged)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no question with a relevant passage"),
        ('[{"story": "x"', "not valid JSON"),
        ('[{"text": "x"}]', r"record 1: its keys \['text'\] are not those of SQuAD"),
        ('[{"Passages": []}]', "looks like ObliQA, but lacks the key 'QuestionID'"),
        (json.dumps(obliqa(["a"], [None])), "record 2: .*not a string"),
        (json.dumps(obliqa(["a"]) + obliqa(["b"])), "'q0' occurs twice"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        PooledQuestions(write(tmp_path / "set.json", text)).queries()


def test_clef_topics_give_their_titles(tmp_path):
    topic = "Topic: CD1 \n\nTitle: Tests for\n gout: a review \n\nQuery: \n1 or 2\n\nPids: \n  42\n"
    write(tmp_path / "topics" / "1", topic)
    write(tmp_path / "topics" / "2", "Topic: CD2\r\nTitle: Two\r\nTopic: CD3\r\nTitle: Three\r\n")
    expected = {"CD1": "Tests for gout: a review", "CD2": "Two", "CD3": "Three"}
    assert read_queries(tmp_path / "topics") == expected
    with pytest.raises(InputError, match="line 1: this topic has no Title"):
        read_queries(write(tmp_path / "bad", "Topic: CD1\nQuery: x\n"))


@pytest.mark.parametrize(
    ("name", "documents", "queries"),
    [
        ("squad2-dev-half.json.gz", 646, 2910),
        ("coqa-dev-1.json", 1, 1),
        ("hotpotqa-dev-100.json.gz", 994, 100),
        ("ObliQA_test.json.gz", 1841, 2786),
        ("msmarco-qna-200.json.gz", 1624, 189),
    ],
)
def test_the_real_question_sets_load(test_data, name, documents, queries):
    texts, judged = pooled(test_data / "native" / name)
    assert (len(texts), len(judged)) == (documents, queries)


def test_the_other_real_files_load(test_data):
    native = test_data / "native"
    assert read_queries(native / "clef-tar-topics")["CD008760"].endswith("portal vein thrombosis")
    topics = ("clef-tar-topics", "robust04-topics.trec", "vaswani-topics.trec")
    assert [len(read_queries(native / name)) for name in topics] == [4, 250, 93]
    judged = ("robust04-binary.qrels.gz", "vaswani.qrels")
    assert [len(read_qrels(native / name)) for name in judged] == [249, 93]
    assert sum(1 for _ in read_texts(native / "vaswani-docs.trec.gz")) == 11_429
    assert sum(map(len, read_variants(native / "dl19-query-variations.csv").values())) == 429
