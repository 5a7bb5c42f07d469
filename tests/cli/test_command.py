import csv
import io
import json

import literal
import numpy as np
import pytest
from support import make_vectors, write

from pdqpp.cli.main import main
from pdqpp.formats.release import Release
from pdqpp.formats.runs import rank, write_run


@pytest.fixture
def pdqpp(capsys):
    def call(*arguments, code=0):
        assert main(list(map(str, arguments))) == code
        output = capsys.readouterr()
        return output.err if code else output.out

    return call


@pytest.fixture
def files(toy):
    """The options that name all inputs, for the top 30 of the toy collection."""
    vectors = make_vectors(toy)
    scores = np.load(vectors["query_vectors"]).astype(float) @ np.load(vectors["doc_vectors"]).T
    tops = np.argsort(-scores)[:, :30]
    run = {f"q{q}": rank([f"d{d}" for d in top], scores[q, top]) for q, top in enumerate(tops)}
    write_run(toy / "run", run, "t")
    named = vectors | {
        "run": toy / "run",
        "queries": toy / "queries.jsonl",
        "corpus": toy / "corpus.jsonl",
    }
    return [f"--{name.replace('_', '-')}={path}" for name, path in named.items()]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_predict_prints_each_query(pdqpp, tmp_path):
    run = write(tmp_path / "run", "007 Q0 a 1 3 t\n007 Q0 b 2 1 t\n007 Q0 c 3 0 t\n7 Q0 a 1 1 t\n")
    assert (
        pdqpp("predict", "--run", run, "--predictor", "sd", "--set", "k=2")
        == f"007\t{2**0.5}\n7\tnan\n"
    )


def test_predict_from_vectors_and_texts(pdqpp, files, toy):
    def first(name, *setting):
        return float(pdqpp("predict", *files, "--predictor", name, *setting).split()[1])

    query, corpus = (
        np.load(toy / "query.npy")[0].astype(float),
        np.load(toy / "doc.npy").astype(float),
    )
    order = np.argsort(-corpus @ query)[:30]
    docs, scores = corpus[order], corpus[order] @ query
    assert first("PDQPP", "--set", "h=10,l=20") == pytest.approx(
        literal.pdqpp(query, docs, docs[:5], 10, 20)
    )
    assert first("DCWIG") == pytest.approx(scores[:5].mean() - (corpus @ query).mean())
    texts = [json.loads(line)["text"] for line in (toy / "corpus.jsonl").read_text().splitlines()]
    expected = literal.Language(texts).clarity(scores, [texts[at] for at in order], 30)
    assert first("Clarity") == pytest.approx(expected)


def test_evaluate_runs_what_the_inputs_allow(pdqpp, files, toy):
    qrels = ["--qrels", toy / "qrels" / "test.tsv", "--format", "csv"]
    bare = {row["predictor"] for row in rows_of(pdqpp("evaluate", "--run", toy / "run", *qrels))}
    assert {"SD", "NQC", "SMV", "top-gap"} <= bare and not {"PDQPP", "WIG"} & bare
    full = {row["predictor"] for row in rows_of(pdqpp("evaluate", *files, *qrels))}
    assert bare | {"PDQPP", "WIG", "Clarity", "DCNQC"} <= full


def test_own_predictions_are_joined_on_id_and_named_by_stem(pdqpp, files, toy):
    base = ["evaluate", "--run", toy / "run", "--qrels", toy / "qrels" / "test.tsv"]
    truth = rows_of(pdqpp(*base, "--per-query"))
    assert list(truth[0]) == ["query_id", "metric", "value"]
    lines = [f"{row['query_id']}\t{row['value']}\n" for row in reversed(truth)]
    oracle = write(toy / "n(σ%)_v2.tsv", "".join([*lines, "unjudged\t9\n"]))
    rows = rows_of(pdqpp(*base, "--predictions", oracle, "--format", "csv"))
    assert list(rows[0])[:4] == ["predictor", "measure", "value", "top_group"]
    own = [row for row in rows if row["predictor"] == "n(σ%)_v2"]
    assert [float(row["value"]) for row in own] == pytest.approx([1, 1, 1])
    assert {row["top_group"] for row in own} == {"true"}
    for form, name in [
        ("table", "n(σ%)_v2"),
        ("markdown", r"n(σ%)\_v2"),
        ("latex", r"n($\sigma$\%)\_v2"),
    ]:
        assert name in pdqpp(*base, "--predictions", oracle, "--format", form)


def test_evaluate_gives_the_published_cell(pdqpp, authors_release, test_data):
    release = Release(authors_release, None)
    output = pdqpp(
        "evaluate",
        "--run",
        release.run("dl19", "ance"),
        "--qrels",
        test_data / "trec-dl/dl19.qrels",
        "--predictions",
        release.predictions("dl19", "ance", "SD"),
        "--format=csv",
    )
    values = [round(float(row["value"]), 3) for row in rows_of(output) if "Std" in row["predictor"]]
    assert values == [0.374, 0.539, 0.788]


def test_every_real_run_evaluates(pdqpp, test_data):
    runs = sorted((test_data / "runs").iterdir())
    assert len(runs) == 8
    for run in runs:
        qrels = "trec-dl/dl19.qrels" if "dl19" in run.name else "native/robust04-binary.qrels.gz"
        rows = rows_of(
            pdqpp("evaluate", "--run", run, "--qrels", test_data / qrels, "--format=csv")
        )
        assert all(row["value"] for row in rows if row["predictor"] in ("SD", "NQC"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("predict --predictor PDQPP", "needs the query's vector: give --query-vectors"),
        ("predict --predictor DenseQPP", "`pdqpp run` provides"),
        ("predict --predictor NCQ", "unknown predictor 'NCQ'"),
        ("predict --predictor NQC --set k", "NAME=VALUE"),
        ("predict --predictor NQC --set k=-1", "whole number above 0"),
        ("predict --predictor no_such:thing", "cannot import"),
        ("predict --predictor WIG --queries absent.tsv", "absent.tsv does not exist"),
        ("evaluate --qrels absent", "cannot read absent"),
        ("evaluate --qrels absent --metric nope", "unknown metric"),
    ],
)
def test_bad_options_get_one_line(pdqpp, files, toy, arguments, message):
    error = pdqpp(*arguments.split(), "--run", toy / "run", code=1)
    assert message in error and error.count("\n") == 1


def test_list(pdqpp):
    listing = pdqpp("list")
    assert all(word in listing for word in ("PDQPP", "query, docs", "tas-b", "robust04"))


def test_every_run_and_metric_that_is_named_is_evaluated(pdqpp, files, toy):
    other = write(toy / "other", "".join((toy / "run").read_text().splitlines(True)[::2]))
    base = ["evaluate", "--qrels", toy / "qrels" / "test.tsv", "--format=csv"]
    named = ["--run", toy / "run", "--run", other, "--metric", "AP", "--metric", "P@5"]
    together = rows_of(pdqpp(*base, *named))
    alone = [
        {"run": str(run), "metric": metric} | row
        for run in (toy / "run", other)
        for metric in ("AP", "P@5")
        for row in rows_of(pdqpp(*base, "--run", run, "--metric", metric))
    ]
    assert together == alone


def test_an_option_with_one_value_refuses_a_second(capsys):
    with pytest.raises(SystemExit):
        main(["predict", "--run", "a", "--run", "b", "--predictor", "SD"])
    assert "--run takes one value" in capsys.readouterr().err


def test_a_query_that_is_a_document_does_not_find_itself(pdqpp, tmp_path):
    texts = {"queries": "1\tred kite\n2\towl\n", "corpus": "1\tred  kite\n2\tbarn owl\n3\tx\n"}
    texts["run"] = "1 Q0 1 1 9 t\n1 Q0 3 2 1 t\n2 Q0 2 1 5 t\n2 Q0 3 2 1 t\n"
    named = [f"--{name}={write(tmp_path / name, text)}" for name, text in texts.items()]
    assert pdqpp("predict", *named, "--predictor=top-score") == "1\t1.0\n2\t5.0\n"
    kept = pdqpp("predict", *named, "--predictor=top-score", "--no-drop-self-hits")
    assert kept == "1\t9.0\n2\t5.0\n"
