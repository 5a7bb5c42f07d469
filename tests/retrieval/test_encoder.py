import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from sentence_transformers.sentence_transformer.losses import MultipleNegativesRankingLoss
from sentence_transformers.sentence_transformer.modules import Normalize
from support import WORDS, make_transformer, write

from pdqpp import InputError
from pdqpp.retrieval.devices import usable_device
from pdqpp.retrieval.encoder import Encoder
from pdqpp.retrieval.models import fetch_model, may_want_cosine
from pdqpp.retrieval.settings import ENCODING_VERSION, EncoderSettings

GOLDEN = [-1.440882, 1.475312, 0.69844, 0.671939]
RNG = np.random.default_rng(0)
TEXTS = ["", " ", *(" ".join(RNG.choice(WORDS, RNG.integers(1, 70))) for _ in range(60))]


def encode(folder, texts=TEXTS, hardware=None, **settings):
    return Encoder(str(folder), EncoderSettings(**settings), **hardware or {}).encode(texts)


def stacked(folder, family, pooling, *heads):
    body = modules.Transformer(str(make_transformer(folder / "body", family)))
    SentenceTransformer(modules=[body, modules.Pooling(16, pooling), *heads]).save(
        str(folder / "whole")
    )
    return folder / "whole"


LAYOUTS = {
    "ance": lambda f: stacked(f, "roberta", "cls", modules.Dense(16, 12), modules.LayerNorm(12)),
    "contriever": make_transformer,
    "tas-b": lambda f: stacked(f, "distilbert", "cls"),
    "minilm": lambda f: stacked(f, "bert", "mean", modules.Normalize()),
    "bge": lambda f: stacked(f, "bert", "cls", modules.Normalize()),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_equals_sentence_transformers(tmp_path, layout):
    folder = LAYOUTS[layout](tmp_path)
    np.testing.assert_allclose(
        encode(folder), SentenceTransformer(str(folder)).encode(TEXTS), atol=1e-5
    )


@pytest.mark.parametrize("name", ["all-MiniLM-L12-v2", "msmarco-distilbert-base-tas-b"])
def test_real_models_equal_sentence_transformers(test_data, name):
    from pdqpp.formats.texts import read_texts

    texts = [d.whole for d in read_texts(test_data / "collections/cranfield/corpus.jsonl.gz")][
        465:475
    ]
    files = fetch_model(f"sentence-transformers/{name}")
    assert len(files.revision) == 40
    expected = SentenceTransformer(files.folder).encode(texts)
    np.testing.assert_allclose(encode(files.folder, texts), expected, atol=1e-4)


def test_golden_vector(tiny_model):
    """If this fails, stored vectors no longer match new ones: raise ENCODING_VERSION."""
    vector = encode(tiny_model, ["BAB dof unknown"], prefix="kik ")[0, :4]
    assert (ENCODING_VERSION, vector.tolist()) == (1, pytest.approx(GOLDEN, abs=1e-5))


def test_a_text_has_one_vector_alone_or_in_any_batch(tiny_model):
    together = encode(tiny_model)
    np.testing.assert_allclose(
        encode(tiny_model, hardware={"batch_tokens": 1}), together, atol=1e-5
    )
    np.testing.assert_equal(encode(tiny_model, hardware={"threads": 1}), together)


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError(), RuntimeError("MPS backend out of memory")]
)
def test_padded_batches_shrink_when_memory_runs_out(tiny_model, error):
    """A GPU's batching, on the CPU."""
    encoder = Encoder(str(tiny_model), EncoderSettings(), batch_tokens=4096)
    encoder.on_cpu = False

    def small_memory(_, arguments):
        if arguments[0]["input_ids"].numel() > 200:
            raise error

    encoder.model.register_forward_pre_hook(small_memory)
    np.testing.assert_allclose(encoder.encode(TEXTS), encode(tiny_model), atol=1e-5)
    assert encoder.batch_tokens <= 200


def test_prefix_length_and_normalisation(tiny_model):
    found = encode(tiny_model, ["dof kik lub"], prefix="bab ", length=4, normalize=True)
    expected = SentenceTransformer(str(tiny_model)).encode(["bab dof"], normalize_embeddings=True)
    np.testing.assert_allclose(found, expected, atol=1e-5)
    with pytest.raises(InputError, match="reads 64 tokens, not 65"):
        encode(tiny_model, length=65)


def test_a_models_own_prompts_apply_unless_overridden(tiny_model, tmp_path):
    model = SentenceTransformer(str(tiny_model), prompts={"query": "bab ", "passage": "dof "})
    model.save(str(tmp_path))
    for settings, text in [
        ({"task": "query"}, "bab kik"),
        ({}, "dof kik"),
        ({"prefix": ""}, "kik"),
    ]:
        np.testing.assert_allclose(
            encode(tmp_path, ["kik"], **settings), model.encode([text]), atol=1e-5
        )


def test_a_half_precision_checkpoint_runs_in_the_configured_precision(tiny_model, tmp_path):
    SentenceTransformer(str(tiny_model)).half().save(str(tmp_path))
    expected = SentenceTransformer(str(tmp_path)).float().encode(TEXTS)
    np.testing.assert_allclose(encode(tmp_path), expected, atol=1e-5)
    assert 1e-4 < np.abs(encode(tmp_path, precision="bfloat16") - expected).max() < 0.2


def test_a_folder_wants_cosine_if_it_was_trained_for_it_and_does_not_normalise(
    tiny_model, tmp_path
):
    model = SentenceTransformer(str(tiny_model))

    def saved(name):
        model.save(str(tmp_path / name))
        return fetch_model(str(tmp_path / name))

    assert not may_want_cosine(saved("untrained"))
    files = saved("trained")
    record = json.dumps(MultipleNegativesRankingLoss(model).get_config_dict())
    write(tmp_path / "trained" / "README.md", record)  # as the trainer puts it in the card
    assert may_want_cosine(files)
    model.append(Normalize())
    files = saved("normalising")
    write(tmp_path / "normalising" / "README.md", record)
    assert not may_want_cosine(files)


def test_broken_checkpoints_are_refused(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "weights")
    weights = load_file(folder / "model.safetensors")
    del weights["encoder.layer.1.output.dense.weight"]
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(InputError, match=r"lacks 1 weights, such as encoder\.layer\.1"):
        encode(folder)
    folder = shutil.copytree(
        tiny_model, tmp_path / "words", ignore=shutil.ignore_patterns("token*", "vocab*")
    )
    with pytest.raises(InputError, match=r"no vocabulary|cannot load"):
        encode(folder)
    with pytest.raises(InputError, match="does not exist"):
        fetch_model("./no/such/folder")


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a torch that cannot use a GPU")
def test_a_gpu_that_torch_cannot_use_is_named(monkeypatch, capsys):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    assert usable_device(None) == "cpu" and "cannot use the GPU" in capsys.readouterr().err
    with pytest.raises(InputError, match=r"cannot use the GPU.*Install a build"):
        usable_device("cuda")
    assert usable_device("cpu") == "cpu" and not capsys.readouterr().err


def test_a_downloaded_model_loads_offline():
    """Its repository also lists ONNX and `.bin` files, which are not fetched."""
    name = "sentence-transformers/all-MiniLM-L12-v2"
    code = f"from pdqpp.retrieval.models import fetch_model; print(fetch_model({name!r}).folder)"
    folder, offline = fetch_model(name).folder, os.environ | {"HF_HUB_OFFLINE": "1"}
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=offline, text=True)
        == f"{folder}\n"
    )
