"""ColBERT and DPR on tiny checkpoints of the real layouts, and encoding added documents alone."""

from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from sentence_transformers import MultiVectorEncoder, SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from support import WORDS, as_colbert, make, plan, write

from pdqpp.errors import InputError
from pdqpp.retrieval import shards
from pdqpp.retrieval.encoder import Encoder
from pdqpp.retrieval.settings import EncoderSettings
from pdqpp.retrieval.token_encoder import TokenEncoder

TOKENS = ["[PAD]", "[unused0]", "[unused1]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ",", *WORDS]
ID = {token: at for at, token in enumerate(TOKENS)}
SIZES = {
    "vocab_size": len(TOKENS),
    "hidden_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 32,
    "initializer_range": 0.5,
}
pytestmark = pytest.mark.usefixtures("elsewhere")


def saved(model, folder):
    model.eval().save_pretrained(folder)
    transformers.BertTokenizer(vocab=ID, model_max_length=512).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def colbert(tmp_path_factory):
    """The folder, and a function from tokens and a mask to their unit vectors."""
    torch.manual_seed(0)
    bert = transformers.BertModel(transformers.BertConfig(**SIZES))
    folder = saved(bert, tmp_path_factory.mktemp("colbert"))
    head = as_colbert(folder)

    def vectors(tokens):
        ids = torch.tensor([[ID[token] for token in tokens]])
        with torch.no_grad():
            states = bert(ids, attention_mask=ids != ID["[MASK]"]).last_hidden_state[0]
        return torch.nn.functional.normalize(states @ head.T).numpy()

    return folder, vectors


@pytest.mark.parametrize("length", [None, 8, 40])
def test_colbert_marks_queries_and_pads_them_with_masks(colbert, length):
    folder, vectors = colbert
    tokens = ["[CLS]", "[unused0]", "bab", "doc", "[SEP]", *["[MASK]"] * ((length or 32) - 5)]
    found = TokenEncoder(str(folder), EncoderSettings("query", length=length)).encode(["bab doc"])
    np.testing.assert_allclose(found.vectors, vectors(tokens), atol=1e-5)


def test_colbert_marks_and_cuts_documents_and_skips_punctuation(colbert):
    folder, vectors = colbert
    encoder = TokenEncoder(str(folder), EncoderSettings(length=7))
    long, empty = encoder.encode(["bab, doc kif lug mok", ""]).texts()
    expected = vectors(["[CLS]", "[unused1]", "bab", ",", "doc", "kif", "[SEP]"])
    np.testing.assert_allclose(long, np.delete(expected, 3, axis=0), atol=1e-5)
    np.testing.assert_allclose(empty, vectors(["[CLS]", "[unused1]", "[SEP]"]), atol=1e-5)


@pytest.mark.parametrize("task", ["query", "document"])
@pytest.mark.parametrize("padded", [False, True])
def test_colbert_batches_agree_with_sentence_transformers(colbert, task, padded):
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice([",", *WORDS[:9]], size)) for size in rng.integers(0, 40, 30)]
    encoder = TokenEncoder(str(colbert[0]), EncoderSettings(task), batch_tokens=100)
    encoder.on_cpu = not padded
    expected = getattr(MultiVectorEncoder(str(colbert[0])), f"encode_{task}")(texts)
    for ours, theirs in zip(encoder.encode(texts).texts(), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_a_model_of_the_wrong_kind_is_refused(colbert, tiny_model):
    with pytest.raises(InputError, match="not a ColBERT"):
        TokenEncoder(str(tiny_model), EncoderSettings())
    with pytest.raises(InputError, match="scoring: maxsim"):
        Encoder(str(colbert[0]), EncoderSettings())


def test_dpr_reads_the_first_token_of_title_and_text(tmp_path):
    torch.manual_seed(0)
    theirs = transformers.DPRContextEncoder(transformers.DPRConfig(**SIZES)).eval()
    bert = transformers.BertModel(transformers.BertConfig(**SIZES))
    bert.load_state_dict(theirs.ctx_encoder.bert_model.state_dict(), strict=False)
    stack = [modules.Transformer(str(saved(bert, tmp_path / "bert"))), modules.Pooling(16, "cls")]
    SentenceTransformer(modules=stack).save(str(tmp_path / "dpr"))
    write(tmp_path / "docs.tsv", "id\ttitle\ttext\na\tbab\tdoc kif\nb\t\tlug\n")
    study = planned("dpr", {"model": "./dpr"}, 1)
    (shard,) = make(study, study.cells[0].retrieval.index).parts()
    inputs = ["[CLS] bab [SEP] doc kif [SEP]", "[CLS] lug [SEP]"]
    for text, found in zip(inputs, np.load(shard.path), strict=True):
        expected = theirs(torch.tensor([[ID[token] for token in text.split()]])).pooler_output
        np.testing.assert_allclose(found, expected[0].detach(), atol=1e-4)
    # In transformers' own layout the context encoder would load with random weights.
    with pytest.raises(InputError, match="lacks"):
        Encoder(str(saved(theirs, tmp_path / "raw")), EncoderSettings())


def planned(name, entry, shards):
    """A study of docs.tsv in the working folder, to which added.tsv can be added."""
    files = {"docs": "docs.tsv", "shards": shards, "qrels": write(Path("qrels"), "q 0 d0 1\n")}
    files["queries"] = write(Path("queries.tsv"), "q\tbab\n")
    files["added"] = write(Path("added.tsv"), "d10x\tlug lug\nz\tmok\na\trab raz\n")
    experiment = {"collections": ["toy"], "retrievers": [name], "predictors": ["SD"]}
    return plan(
        {"experiment": experiment, "collections": {"toy": files}, "retrievers": {name: entry}}
    )


def extended(name, model, kind, monkeypatch):
    """The index of a corpus with added documents, and the texts that were encoded for them."""
    rows = (f"d{at}\t{WORDS[at + 1] * (at % 2)}\t{WORDS[at]} doc\n" for at in range(11))
    write(Path("docs.tsv"), "id\ttitle\ttext\n" + "".join(rows))
    study = planned(name, {"model": model}, 2)
    make(study, study.cells[0].retrieval.index)
    seen, encode = [], kind.encode
    with monkeypatch.context() as patch:
        patch.setattr(
            kind, "encode", lambda own, texts, *_: seen.extend(texts) or encode(own, texts)
        )
        pool = study.jobs_for(["robustness"])[f"pool/toy+after/{name}"]
        return make(study, pool.retrieval.index), seen


def test_only_added_documents_are_encoded(tiny_model, monkeypatch):
    monkeypatch.setattr(shards, "BLOCK_ROWS", 4)
    job, seen = extended("tiny", tiny_model, Encoder, monkeypatch)
    assert sorted(seen) == ["lug lug", "mok", "rab raz"]
    index = job.open()
    afresh = Encoder(str(tiny_model), EncoderSettings()).encode(
        index.corpus.texts_of(np.arange(14))
    )
    np.testing.assert_allclose(index.vectors_of(np.arange(14)), afresh, atol=1e-5)
    np.testing.assert_allclose(index.centroid, afresh.mean(axis=0), atol=1e-5)


def test_colbert_encodes_only_added_documents(colbert, monkeypatch):
    job, seen = extended("colbert", colbert[0], TokenEncoder, monkeypatch)
    assert seen == ["lug lug", "mok", "rab raz"]
    corpus = job.corpus.open()
    afresh = TokenEncoder(str(colbert[0]), EncoderSettings()).encode(
        corpus.texts_of(corpus.numbers())
    )
    np.testing.assert_allclose(job.load().vectors, afresh.vectors, atol=1e-5)
