"""ColBERT and DPR on tiny checkpoints of the real layouts, and encoding added documents alone."""

import json
from dataclasses import asdict

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from sentence_transformers import MultiVectorEncoder, SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from support import WORDS, write

from pdqpp.collections.corpus import Corpus, export_corpus
from pdqpp.errors import InputError
from pdqpp.formats.texts import Text
from pdqpp.jobs import derived, encoding, rankers
from pdqpp.plan.config import complete_config
from pdqpp.retrieval import shards
from pdqpp.retrieval.encoder import Encoder
from pdqpp.retrieval.index import Index
from pdqpp.retrieval.maxsim import TokenVectors
from pdqpp.retrieval.models import fetch_model
from pdqpp.retrieval.settings import EncoderSettings
from pdqpp.retrieval.token_encoder import TokenEncoder
from pdqpp.storage import write_json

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
CPU = {"device": "cpu"}


def saved(model, folder):
    model.eval().save_pretrained(folder)
    transformers.BertTokenizer(vocab=ID, model_max_length=512).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def colbert(tmp_path_factory):
    """The folder, and a function from tokens and a mask to their unit vectors."""
    torch.manual_seed(0)
    bert, head = transformers.BertModel(transformers.BertConfig(**SIZES)), torch.randn(8, 16)
    folder = saved(bert, tmp_path_factory.mktemp("colbert"))
    weights = {f"bert.{k}": v for k, v in load_file(folder / "model.safetensors").items()}
    save_file(weights | {"linear.weight": head}, folder / "model.safetensors", {"format": "pt"})
    config = json.loads((folder / "config.json").read_text()) | {"architectures": ["HF_ColBERT"]}
    write(folder / "config.json", json.dumps(config))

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


def stored(folder, documents, model, shards=1):
    export_corpus(lambda: iter(documents), folder / "base" / "corpus.json", shards)
    write_json(folder / "model.json", asdict(fetch_model(str(model))))
    return folder / "base" / "corpus.json", folder / "model.json"


def test_dpr_reads_the_first_token_of_title_and_text(tmp_path):
    torch.manual_seed(0)
    theirs = transformers.DPRContextEncoder(transformers.DPRConfig(**SIZES)).eval()
    bert = transformers.BertModel(transformers.BertConfig(**SIZES))
    bert.load_state_dict(theirs.ctx_encoder.bert_model.state_dict(), strict=False)
    stack = [modules.Transformer(str(saved(bert, tmp_path / "bert"))), modules.Pooling(16, "cls")]
    SentenceTransformer(modules=stack).save(str(tmp_path / "dpr"))
    documents = [Text("a", "doc kif", "bab"), Text("b", "lug")]
    corpus, model = stored(tmp_path, documents, tmp_path / "dpr")
    entry = complete_config({"retrievers": {"dpr": {"model": "./dpr"}}})["retrievers"]["dpr"]
    settings = EncoderSettings.of(entry, "document").described()
    encoding.documents(corpus, 0, model, settings, CPU, tmp_path / "shard.npy")
    inputs = ["[CLS] bab [SEP] doc kif [SEP]", "[CLS] lug [SEP]"]
    for text, found in zip(inputs, np.load(tmp_path / "shard.npy"), strict=True):
        expected = theirs(torch.tensor([[ID[token] for token in text.split()]])).pooler_output
        np.testing.assert_allclose(found, expected[0].detach(), atol=1e-4)
    # In transformers' own layout the context encoder would load with random weights.
    with pytest.raises(InputError, match="lacks"):
        Encoder(str(saved(theirs, tmp_path / "raw")), EncoderSettings())


def extended(folder, model, shards):
    documents = [Text(f"d{at}", f"{WORDS[at]} doc", WORDS[at + 1] * (at % 2)) for at in range(11)]
    base, model_file = stored(folder, documents, model, shards)
    file = write(folder / "added.tsv", "d10x\tlug lug\nz\tmok\na\trab raz\n")
    corpus = folder / "more" / "corpus.json"
    derived.extend_corpus({"base": base, "file": file}, {"encoding": "utf-8"}, corpus)
    return base, corpus, model_file


def spy(monkeypatch, kind):
    seen, encode = [], kind.encode
    monkeypatch.setattr(kind, "encode", lambda own, texts: seen.extend(texts) or encode(own, texts))
    return seen


def test_only_added_documents_are_encoded(tmp_path, tiny_model, monkeypatch):
    monkeypatch.setattr(shards, "BLOCK_ROWS", 4)
    base, corpus, model = extended(tmp_path, tiny_model, 2)
    settings = EncoderSettings().described()
    old, new = ([tmp_path / name / f"shard-{at}.npy" for at in (0, 1)] for name in ("old", "new"))
    for at in (0, 1):
        encoding.documents(base, at, model, settings, CPU, old[at])
    encoding.index(base, old, settings, tmp_path / "old" / "index.json")
    seen = spy(monkeypatch, Encoder)
    files = {"corpus": corpus, "model": model, "base": tmp_path / "old" / "index.json"}
    for at in (0, 1):
        derived.extend_vectors(files, at, settings, CPU, new[at])
    assert sorted(seen) == ["lug lug", "mok", "rab raz"]

    encoding.index(corpus, new, settings, tmp_path / "new" / "index.json")
    index = Index(tmp_path / "new" / "index.json", Corpus(corpus))
    afresh = Encoder(str(tiny_model), EncoderSettings()).encode(
        index.corpus.texts_of(np.arange(14))
    )
    np.testing.assert_allclose(index.vectors_of(np.arange(14)), afresh, atol=1e-5)
    np.testing.assert_allclose(index.centroid, afresh.mean(axis=0), atol=1e-5)


def test_colbert_encodes_only_added_documents(tmp_path, colbert, monkeypatch):
    base, corpus, model = extended(tmp_path, colbert[0], 2)
    settings = {"scoring": "maxsim", "max_documents": 99, "encoder": {}}
    old, new, afresh = (tmp_path / f"{name}.npz" for name in ("old", "new", "afresh"))
    rankers.index({"corpus": base, "model": model}, settings, CPU, old)
    rankers.index({"corpus": corpus, "model": model}, settings, CPU, afresh)
    seen = spy(monkeypatch, TokenEncoder)
    rankers.index({"corpus": corpus, "model": model, "base": old}, settings, CPU, new)
    assert seen == ["lug lug", "mok", "rab raz"]
    np.testing.assert_allclose(*(TokenVectors.load(f).vectors for f in (new, afresh)), atol=1e-5)
