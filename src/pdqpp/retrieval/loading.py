"""Loading a model with sentence-transformers, and refusing one that would give random numbers."""

from typing import Any

import numpy as np
import torch
import transformers

from pdqpp.errors import InputError, first_line
from pdqpp.retrieval.devices import usable_device
from pdqpp.retrieval.settings import EncoderSettings


def load_model(
    kind: Any, folder: str, device: str | None, precision: str = "float32", **options: Any
) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    dtype, options["device"] = getattr(torch, precision), usable_device(device)
    try:
        model = kind(folder, local_files_only=True, model_kwargs={"dtype": dtype}, **options)
    except Exception as error:  # loaders fail with many unrelated types
        raise InputError(f"cannot load the model in {folder}: {first_line(error)}") from error
    return model.to(dtype).eval()


def random_weights(model: torch.nn.Module) -> list[str]:
    """transformers marks what it read from the checkpoint, and makes up the rest."""
    weights = model.named_parameters()
    return [name for name, weight in weights if not getattr(weight, "_is_hf_initialized", False)]


def load_encoder(kind: Any, folder: str, settings: EncoderSettings, device: str | None) -> Any:
    trusted = settings.trust_remote_code
    model = load_model(kind, folder, device, settings.precision, trust_remote_code=trusted)
    transformer = getattr(model[0], "auto_model", None)
    if transformer is None:
        raise InputError(f"the model in {folder} does not start with a transformer")
    if random := [name for name in random_weights(transformer) if not name.startswith("pooler.")]:
        raise InputError(f"the model in {folder} lacks {len(random)} weights, such as {random[0]}")
    if len(model.tokenizer) <= len(model.tokenizer.all_special_tokens):
        raise InputError(f"the model in {folder} has no vocabulary")
    if settings.length:
        padding = getattr(getattr(transformer, "embeddings", None), "padding_idx", -1)
        most = getattr(transformer.config, "max_position_embeddings", np.inf) - padding - 1
        if settings.length > most:
            raise InputError(f"the model in {folder} reads {most} tokens, not {settings.length}")
        model.max_seq_length = settings.length
        setattr(model[0], f"{settings.task}_length", settings.length)
    return model


def prefix_of(model: Any, settings: EncoderSettings) -> str:
    """The configured one, or else the model's own prompt for the task."""
    if settings.prefix is not None:
        return settings.prefix
    names = ["query"] if settings.task == "query" else ["document", "passage", "corpus"]
    return next(filter(None, map(model.prompts.get, [*names, model.default_prompt_name])), "")
