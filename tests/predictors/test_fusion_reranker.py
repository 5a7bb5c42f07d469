"""Fusion-CE with a real model: in Python, on the command line and in the workflow."""

import json

import numpy as np
import pyarrow.parquet as pq
import pytest
import torch
import transformers
from support import Workflow, command, make_collection, make_vectors

import pdqpp
from pdqpp.evaluation.measures import kendall
from pdqpp.evaluation.tuning import Protocol, split
from pdqpp.formats.predictions import Predictions


@pytest.fixture(scope="module")
def cross_encoder(tiny_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cross-encoder")
    torch.manual_seed(0)
    classifier = transformers.AutoModelForSequenceClassification
    model = classifier.from_pretrained(tiny_model, num_labels=1, initializer_range=2.0)
    model.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(tiny_model).save_pretrained(folder)
    return str(folder)


def test_logits_equal_the_models_own_one_pair_at_a_time(cross_encoder):
    pairs = [("bab dob", " ".join(["kib", "luc"] * size)) for size in (3, 0, 40, 1, 7)]
    tokenizer = transformers.AutoTokenizer.from_pretrained(cross_encoder)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(cross_encoder)
    options = {"truncation": True, "max_length": 20, "return_tensors": "pt"}
    expected = [model(**tokenizer([q], [d], **options)).logits.item() for q, d in pairs]
    found = pdqpp.Reranker(cross_encoder, max_length=20).of_each([pairs[:2], [], pairs[2:]])
    assert [len(logits) for logits in found] == [2, 0, 3]
    assert np.concatenate(found) == pytest.approx(expected, abs=1e-3)


def test_a_model_without_a_trained_head_is_refused(tiny_model):
    with pytest.raises(pdqpp.InputError, match="not a cross-encoder"):
        pdqpp.Reranker(str(tiny_model))


@pytest.mark.slow
def test_the_workflow_the_command_and_python_agree(cross_encoder, tmp_path):
    toy, vectors = make_collection(tmp_path / "toy"), make_vectors(tmp_path)
    config = {
        "experiment": {
            "collections": ["toy"],
            "retrievers": ["own"],
            "predictors": ["SD", "Fusion", "Fusion-CE"],
        },
        "collections": {"toy": {"path": toy}},
        "retrievers": {"own": vectors},
        "reranker": {"model": cross_encoder},
    }
    workflow = Workflow(tmp_path, config)
    workflow.run()
    rows = workflow.rows("quality")
    (reported,) = (r for r in rows if (r["predictor"], r["measure"]) == ("Fusion-CE", "kendall"))

    truth = {row["query_id"]: float(row["value"]) for row in workflow.rows("effectiveness")}
    table = pq.read_table(workflow.results / "data" / "predictions.parquet").to_pandas()
    held_out = table[table["predictor"] == "Fusion-CE"].set_index(["setting", "query_id"])
    ids, actual = np.array(list(truth)), np.array(list(truth.values()))
    taus = [
        kendall(
            held_out["prediction"][f"repetition={at // 2 + 1}"][ids[fold]].to_numpy()[None],
            actual[fold],
        )
        for at, fold in enumerate(split(len(truth), Protocol()))
    ]
    assert np.mean(taus) == pytest.approx(float(reported["value"]))

    files = {"run": workflow.results / "runs/toy/own.trec", "qrels": toy / "qrels/test.tsv"}
    files |= {"queries": toy / "queries.jsonl", "corpus": toy / "corpus.jsonl", **vectors}
    flags = [f"--{name.replace('_', '-')}={path}" for name, path in files.items()]
    done = command(
        "evaluate", *flags, "--reranker", cross_encoder, "--format=csv", "--predictors=Fusion-CE"
    )
    printed = done.stdout.splitlines()[1].split(",")
    assert float(printed[2]) == pytest.approx(float(reported["value"]), abs=1e-3)

    texts, queries = (
        [json.loads(line)["text"] for line in files[name].read_text().splitlines()]
        for name in ("corpus", "queries")
    )
    served = pdqpp.predict(
        "Fusion-CE",
        query=np.load(vectors["query_vectors"])[0],
        docs=np.load(vectors["doc_vectors"]),
        text=queries[0],
        doc_texts=texts,
        statistics=pdqpp.TermStatistics.count(texts),
        reranker=pdqpp.Reranker(cross_encoder),
        signal="reranker-consensus",
    )
    signals = Predictions.load(workflow.results / "work/toy/own/predictions/Fusion-CE.npz")
    assert served == pytest.approx(signals.for_queries(["q0"])[-1, 0], abs=1e-4)
