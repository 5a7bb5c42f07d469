"""A file as people save it gives what the clean one gives, or a message that names the cause."""

import gzip
import json
import os

import numpy as np
import pytest
from support import write

from pdqpp import InputError, limits
from pdqpp.formats.predictions import read_predictions
from pdqpp.formats.qrels import read_qrels
from pdqpp.formats.runs import Ranking, read_run, write_run
from pdqpp.formats.texts import read_queries, read_texts, read_variants
from pdqpp.formats.tidy import read_frame, write_csv
from pdqpp.formats.vectors import GivenVectors

RUN = [
    ["007", "Q0", "NA", "1", "2.5", "t"],
    ["007", "Q0", "null", "2", "1", "t"],
    ["7", "Q0", "a", "1", "-3", "t"],
]
QRELS = [["007", "0", "NA", "1"], ["7", "0", "null", "0"], ["7", "0", "a", "2"]]
PREDICTIONS = [["007", "0.5"], ["7", "1e-3"], ["NA", "2"]]
QUERIES = [["007", "what is it"], ["7", "café culture"], ["NA", "one"]]


def listed(run):
    return {q: (ranking.doc_ids, ranking.scores.tolist()) for q, ranking in run.items()}


def predicted(path):
    found = read_predictions(path)
    return dict(zip(found.query_ids, found.values[0], strict=True))


KINDS = {
    "run": (RUN, "qid Q0 DocNo Rank Score tag", lambda path: listed(read_run(path)),
            {"007": (["NA", "null"], [2.5, 1]), "7": (["a"], [-3])}),
    "qrels": (QRELS, "query-id iter doc_id Relevance", read_qrels,
              {"007": {"NA": 1}, "7": {"null": 0, "a": 2}}),
    "predictions": (PREDICTIONS, "query_id prediction", predicted,
                    {"007": 0.5, "7": 0.001, "NA": 2}),
    "queries": (QUERIES, "QID Query", read_queries, dict(QUERIES)),
}  # fmt: skip
SAVED = {
    "clean": lambda text, header, mark: text,
    "bom": lambda text, header, mark: "\ufeff" + text,
    "crlf": lambda text, header, mark: text.replace("\n", "\r\n"),
    "cr": lambda text, header, mark: text.replace("\n", "\r"),
    "no last line end": lambda text, header, mark: text.rstrip(),
    "blank lines": lambda text, header, mark: "\n" + text.replace("\n", "\n \n"),
    "empty rows": lambda text, header, mark: text + (mark * 3 + "\n") * 9,
    "header": lambda text, header, mark: f"\ufeff{header}\n{text}",
    "comment": lambda text, header, mark: f"# made 1 May\n{text}",
    "title and header": lambda text, header, mark: f"Results\n\n{header}\n{text}",
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("mark", ["\t", " ", ",", ";", ", "])
@pytest.mark.parametrize("kind", KINDS)
def test_however_a_file_was_saved(tmp_path, kind, mark, saved):
    rows, header, read, expected = KINDS[kind]
    text = "".join(mark.join(row) + "\n" for row in rows)
    content = SAVED[saved](text, header.replace(" ", mark), mark).encode()
    assert read(write(tmp_path / "file", content)) == expected
    assert read(write(tmp_path / "file.gz", gzip.compress(content))) == expected


def test_a_header_may_name_the_predictor(tmp_path):
    assert predicted(write(tmp_path / "p", "qid\tMy NQC\nq\t1\n")) == {"q": 1}


def test_a_header_orders_the_columns(tmp_path):
    run = write(tmp_path / "run.csv", ',"score","docno","qid"\n0,1.5,"a","q"\n1,0.5,"b","q"\n')
    assert listed(read_run(run)) == {"q": (["a", "b"], [1.5, 0.5])}


def test_the_right_one_of_several_ids_is_read(tmp_path):
    run = write(tmp_path / "run.csv", "qid,docid,docno,rank,score,query\nq,0,17,0,1.5,tides\n")
    assert listed(read_run(run)) == {"q": (["17"], [1.5])}
    pair = {"query_id": "q", "query": "tides", "docid": 0, "docno": "17", "text": "moon"}
    pairs = write(tmp_path / "pairs.jsonl", json.dumps(pair))
    assert read_queries(pairs) == {"q": "tides"}
    assert [text[:2] for text in read_texts(pairs)] == [("17", "moon")]
    both = write(tmp_path / "both.csv", "_id,query,text\nq,tides,why tides\n")
    assert (read_queries(both), read_variants(both)) == ({"q": "why tides"}, {"q": ["why tides"]})


def test_quotes_around_a_whole_column_go_and_others_stay(tmp_path):
    from_r = write(tmp_path / "r", '"q" "Q0" "a" 1 2 "t"\n"q" "Q0" "b" 2 1 "t"\n')
    assert listed(read_run(from_r)) == {"q": (["a", "b"], [2, 1])}
    assert read_run(write(tmp_path / "r", 'q "a" 2\nq b 1\n'))["q"].doc_ids == ['"a"', "b"]


def test_an_empty_prediction_after_a_tab_is_undefined(tmp_path):
    found = predicted(write(tmp_path / "p", "qid\tNQC\nq1\t\nq2\t2\t\nq3\t3\n"))
    np.testing.assert_equal(found, {"q1": np.nan, "q2": 2, "q3": 3})


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (
            read_run,
            "q Q0 a 1 2 t\nq Q0 b 2 1 t\nq Q0 a 3 0 t\n",
            "line 3: document 'a' occurs twice",
        ),
        (read_run, "q Q0 a 1 2 t\nq Q0 b 2 t\n", "line 2: 5 columns"),
        (read_run, "q Q0 a 1 high t\nq Q0 b 2 1 t\n", "line 1: the score 'high'"),
        (read_run, "x Q0\nq Q0 b 2 1 t\n", "line 1: 2 columns"),
        (read_run, "q Q0 a 1 nan t\n", "not a finite number"),
        (read_run, "q Q0 a 1 0.1 t\nq Q0 b 2 0.7 t\n", "look like distances"),
        (read_run, "q\ta\t1\nq\tb\t2\n", "distances or ranks"),
        (read_run, "qid,docno,bm25,rank\nq,a,9.5,1\nq,b,4.2,2\n", "no heading .* names the score"),
        (read_run, "qid\tpid\trank\nq\tb\t2\nq\ta\t1\nq\tc\t3\n", "no heading .* names the score"),
        (read_run, "q,a,9.5,1\nq,b,4.2,2\n", "line 1: the rank 9.5 is not whole"),
        (read_run, "qid,docno,distance\nq,b,0.5\nq,a,0.1\nq,c,0.9\n", "--distances"),
        (read_run, "q a 1 1\nq b 2 5\nq c 3 9\nr a 1 1\nr b 2 5.1\nr c 3 5\n", "like distances"),
        (read_qrels, "1\ta\t1\t0\n2\tb\t1\t0\n", "the grade must be the last column"),
        (read_predictions, "qid,scores,value\n1,1.5,1.0\n", "'scores' and 'value' both hold"),
        (read_queries, "id,abstract,url\nd1,wing flutter,x\n", "no heading .* names the text"),
        (read_run, "", "has no rows"),
        (read_run, "q Q0 a 1 2 t\n".encode("utf-16"), "is not UTF-8"),
        (read_run, gzip.compress(b"q Q0 a 1 2 t\n", mtime=0), "end its name in .gz"),
        (read_run, "x" * (limits.ROW_LENGTH + 1), "line 1: longer than"),
        (read_qrels, "q 0 a 1\nq 0 a 2\n", "line 2: document 'a' has two grades"),
        (read_qrels, "q 0 a 0.5\n", "line 1: the grade '0.5'"),
        (read_qrels, "q\ta\tyes\nr\tb\tno\n", "line 1: the grade 'yes'"),
        (read_qrels, "q Q0 a 1 2 t\n", "6 columns"),
        (read_predictions, "q\t1\nq\t2\n", "line 2: query 'q' is predicted twice"),
        (read_predictions, "q;0,5\nr;1,5\n", "line 1: the prediction '0,5'"),
        (read_queries, "0\tq1\ta\n1\tq2\tb\n", "line 1: 3 columns. Add a header"),
        (read_queries, "1\ta\n1\tb\n", "line 2: query '1' occurs twice"),
        (read_queries, '{"_id": "1", "text": "a"}\n{"_id": "2", "te\n', "line 2: not valid JSON"),
        (read_queries, '{"_id": "1", "words": "a"}\n', "expected the keys"),
        (read_queries, '{"_id": "a b", "text": "a"}\n', "holds a space"),
        (read_queries, "<top><num>1</num><title>a</title>\n", "ends before this element is closed"),
    ],
)
def test_bad_input_is_named(tmp_path, read, content, message):
    path = write(tmp_path / "bad", content)
    with pytest.raises(InputError, match=message) as caught:
        read(path)
    assert str(path) in str(caught.value)


def test_a_run_past_the_depth_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DEPTH", 2)
    with pytest.raises(InputError, match=r"line 3: .* more than 2 results"):
        read_run(write(tmp_path / "run", "q a 3\nq b 2\nq c 1\n"))


@pytest.mark.parametrize("mark", [" ", "\t ", ",", '","'])
@pytest.mark.parametrize("size", [60, 500, 10**6])
def test_blocks_change_neither_a_run_nor_its_line_numbers(tmp_path, monkeypatch, mark, size):
    monkeypatch.setattr("pdqpp.formats.lines._PASSAGE", size)
    rng, quote = np.random.default_rng(size), '"' * ('"' in mark)
    rows = [(f"q{q}", f"dé{d}", int(rng.integers(5))) for q in range(7) for d in range(20)]
    rows = [rows[at] for at in rng.permutation(len(rows))]
    text = "".join(f"{quote}{mark.join(map(str, row))}{quote}\n\n" for row in rows)
    expected = {}
    for query, doc, score in sorted(rows, key=lambda row: row[::-1], reverse=True):
        for values, value in zip(expected.setdefault(query, ([], [])), (doc, score), strict=True):
            values.append(value)
    found = listed(read_run(write(tmp_path / "run", text)))
    assert found == expected and list(found) == list(dict.fromkeys(row[0] for row in rows))
    with pytest.raises(InputError, match=r"line 281: document .* occurs twice"):
        read_run(write(tmp_path / "run", text + text.partition("\n")[0]))


def test_comments_may_stand_anywhere_as_in_trec_eval(tmp_path):
    qrels = write(tmp_path / "qrels", "1 0 a 1\n#3 0 a 1\n# second assessor\n2 0 b 1\n")
    assert read_qrels(qrels) == {"1": {"a": 1}, "2": {"b": 1}}
    run = write(tmp_path / "run", "# note: none\n" * 7 + "1 Q0 a 1 2.5 t\n")
    assert listed(read_run(run)) == {"1": (["a"], [2.5])}


def test_the_padding_of_faiss_is_not_a_result(tmp_path):
    padding = "1 Q0 -1 3 -3.4028234663852886e+38 t\n" * 2
    run = write(tmp_path / "run", f"1 Q0 4 1 0.9 t\n1 Q0 7 2 0.5 t\n{padding}")
    assert listed(read_run(run)) == {"1": (["4", "7"], [0.9, 0.5])}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("qid,title,description\nq1,wing flutter,what makes it\n", {"q1": "wing flutter"}),
        ("sep=,\nqid,title,description\nq1,wing flutter,why\n", {"q1": "wing flutter"}),
        ("text,qid\nwhat is a tide,q1\n", {"q1": "what is a tide"}),
        ("id,abstract\nq1,tides\n", {"q1": "tides"}),
        ('id\ttext\nq1\t"He said ""hi"""\n', {"q1": 'He said "hi"'}),
        ("#1\tfirst\n#2\tsecond\n", {"#1": "first", "#2": "second"}),
        ("<wiki:Oslo>\ta city\n", {"<wiki:Oslo>": "a city"}),
        ("id1\tfirst\nid2\tsecond\n", {"id1": "first", "id2": "second"}),
    ],
)
def test_no_text_is_lost_or_glued_to_another(tmp_path, text, expected):
    assert read_queries(write(tmp_path / "queries", text)) == expected


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_of_texts_is_refused_since_its_start_would_be_lost(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not a pipe"):
        read_queries(tmp_path / "pipe")


def test_distances_become_scores(tmp_path):
    path = write(tmp_path / "run", "q Q0 a 1 0.1 t\nq Q0 b 2 0.7 t\n")
    assert listed(read_run(path, distances=True)) == {"q": (["a", "b"], [-0.1, -0.7])}


def test_scores_near_710_are_written_without_loss(tmp_path):
    scores = np.linspace(712, 710, 1000, dtype=np.float32).astype(float)
    write_run(tmp_path / "run", {"q": Ranking(list(map(str, range(1000))), scores)}, "t")
    assert read_run(tmp_path / "run")["q"].scores.tolist() == scores.tolist()


def test_one_line_is_one_record(tmp_path):
    tabs = write(tmp_path / "a.tsv", '1\t"quoted start\n2\tend" here, too\n')
    assert read_queries(tabs) == {"1": '"quoted start', "2": 'end" here, too'}
    line = json.dumps({"_id": 1.0, "text": "a\u2028b"}, ensure_ascii=False)
    assert read_queries(write(tmp_path / "a.jsonl", line)) == {"1.0": "a\u2028b"}


def test_predictions_with_settings_and_gaps(tmp_path):
    lines = [f"q{q}\tk={k},h=1\t{'NA' if q == 0 else q * k}\n" for k in (5, 9) for q in range(3)]
    found = read_predictions(write(tmp_path / "p", "".join(lines)))
    assert found.settings == ["k=5,h=1", "k=9,h=1"]
    np.testing.assert_equal(
        found.for_queries(["q2", "q0", "other"]), [[10, np.nan, np.nan], [18, np.nan, np.nan]]
    )


def test_trec_markup(tmp_path):
    docs = "<DOC>\n<DOCNO> FT-1 </DOCNO><H3>Fish &amp; chips</H3>\n<TEXT>1 < 2</TEXT></DOC>"
    assert [(d.id, d.whole) for d in read_texts(write(tmp_path / "d", docs))] == [
        ("FT-1", "Fish & chips 1 < 2")
    ]
    topics = "<top>\n<num> Number: 301\n<title> Organised\ncrime\n<desc> Description:\nmore\n</top>"
    assert read_queries(write(tmp_path / "t", topics)) == {"301": "Organised crime"}


def test_native_files_agree_with_their_beir_copies(test_data):
    native, beir = test_data / "native", test_data / "collections" / "vaswani"
    for ours, theirs in [
        ("vaswani-docs.trec.gz", "corpus.jsonl.gz"),
        ("vaswani-topics.trec", "queries.jsonl"),
    ]:
        both = [
            {t.id: t.whole.split() for t in read_texts(p)} for p in (native / ours, beir / theirs)
        ]
        assert both[0] == both[1]
    assert read_qrels(native / "vaswani.qrels") == read_qrels(beir / "qrels" / "test.tsv")
    assert len(read_queries(native / "robust04-topics.trec")) == 250
    assert "who is robret gray" in read_variants(native / "dl19-query-variations.csv")["1037798"]


def test_our_csv_keeps_text_as_text(tmp_path):
    texts = ["=1+1", "@x", "-2+3", "'=1", "007", "NA", "-5", 'a,"b"\nc', ""]
    write_csv(tmp_path / "t.csv", ["text", "value"], [{"text": t, "value": 0.1} for t in texts])
    assert (tmp_path / "t.csv").read_text().splitlines()[1:4] == [
        "'=1+1,0.1",
        "'@x,0.1",
        "'-2+3,0.1",
    ]
    assert read_frame(tmp_path / "t.csv")["text"].tolist() == texts


def test_given_vectors_are_checked_and_never_unpickled(tmp_path):
    ids, path = write(tmp_path / "ids", "\ufeffa\r\nb\r\n\r\n"), tmp_path / "v.npy"
    np.save(path, np.array([[1, 2], [np.nan, 4]], np.float16))
    given = GivenVectors(path, ids)
    assert given.take(given.rows_of(["a"])).tolist() == [[1, 2]]
    with pytest.raises(InputError, match="vector 2 holds NaN"):
        given.mean()
    with pytest.raises(InputError, match="lacks 1 ids, such as 'c'"):
        given.rows_of(["c"])
    np.save(path, np.ones((3, 2)))
    with pytest.raises(InputError, match=r"3 vectors, but .* 2 ids"):
        GivenVectors(path, ids)
    np.save(path, np.array([[{}], [{}]], object))
    with pytest.raises(InputError, match=r"not a \.npy matrix"):
        GivenVectors(path, ids)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("topics.txt", "<top><num> Number: 1 <title> kite <desc> Description:\nred kites</top>"),
        ("topics.jsonl", '{"_id": "1", "text": "kite", "Description": "red kites"}'),
        ("topics.csv", "qid,title,description\n1,kite,red kites\n"),
    ],
)
def test_query_field_picks_the_text(tmp_path, name, text):
    path = write(tmp_path / name, text)
    assert read_queries(path, field="description") == {"1": "red kites"}
    with pytest.raises(InputError, match="query_field 'summary'"):
        read_queries(path, field="summary")
