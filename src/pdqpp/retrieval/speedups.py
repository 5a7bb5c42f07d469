"""Changes to a loaded model that save time and leave its vectors as they are."""

import platform
from functools import partial

import torch
from sentence_transformers import SentenceTransformer

# Where the last layer stops mixing tokens: everything from this module on works token by token.
_AFTER_LAST_ATTENTION = {
    "bert": lambda model: model.encoder.layer[-1].attention.output,
    "roberta": lambda model: model.encoder.layer[-1].attention.output,
    "distilbert": lambda model: model.transformer.layer[-1].sa_layer_norm,
}


def skip_unpooled_tokens(model: SentenceTransformer) -> None:
    """A model that pools its first token need not finish the last layer for the others."""
    if len(model) < 2 or getattr(model[1], "pooling_mode", None) != "cls":
        return
    transformer = model[0].auto_model
    locate = _AFTER_LAST_ATTENTION.get(transformer.config.model_type)
    if locate and model[1].include_prompt and model.tokenizer.padding_side == "right":
        locate(transformer).register_forward_pre_hook(
            lambda _, states: tuple(state[:, :1] for state in states)
        )


def multiply_with_onednn(model: torch.nn.Module) -> None:
    """Torch sends float32 products to MKL, which leaves AVX-512 unused on AMD processors."""
    if not torch.backends.mkldnn.is_available() or platform.machine() not in ("x86_64", "AMD64"):
        return
    for layer in model.modules():
        if type(layer) is torch.nn.Linear and layer.weight.dtype == torch.float32:
            packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), 1024)
            layer.forward = partial(_linear, weight=packed, bias=layer.bias)


def _linear(states: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor:
    return torch.ops.mkldnn._linear_pointwise(states, weight, bias, "none", [], "")
