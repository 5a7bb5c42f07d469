"""Where torch runs a model."""

import os
import sys

import torch

from pdqpp.errors import InputError, first_line


def usable_device(wanted: str | None) -> str:
    """Without a wish, the machine's accelerator. A GPU that torch cannot use is never silent."""
    has_card = bool(os.environ.get("CUDA_VISIBLE_DEVICES")) or torch.cuda.is_available()
    if wanted is None and not has_card:
        return str(torch.accelerator.current_accelerator(check_available=True) or "cpu")
    if wanted not in (None, "cuda"):
        return str(wanted)
    try:
        # A build that has dropped an old card still lists it, and fails on its first kernel.
        (torch.ones(1, device="cuda") + 1).item()
    except (RuntimeError, AssertionError) as error:
        cause = (
            f"torch {torch.__version__} cannot use the GPU ({first_line(error)}). Install a build "
            "of torch that suits the card and its driver, or set `device: cpu`"
        )
        if wanted:
            raise InputError(cause) from None
        print(f"pdqpp: going on with the CPU, since {cause}", file=sys.stderr)
        return "cpu"
    return "cuda"


def is_out_of_memory(error: RuntimeError) -> bool:
    """On Apple's GPUs it is a plain RuntimeError."""
    return isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error)
