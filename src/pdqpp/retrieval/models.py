"""Finding a model's files, on disk or on the Hugging Face hub."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pdqpp.errors import InputError, first_line
from pdqpp.storage import read_json

_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*", "*.onnx", "*.h5", "*.msgpack", "*.ot"]


@dataclass(frozen=True)
class ModelFiles:
    name: str
    revision: str  # the hub's commit; empty for a local folder
    folder: str

    def present(self) -> str:
        """The folder, fetched again at the same commit if the hub's cache was cleared."""
        if Path(self.folder).is_dir():
            return self.folder
        return fetch_model(self.name, self.revision).folder


def local_folder(name: str) -> Path | None:
    """The folder that `name` stands for, or None for a name on the hub."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    if name.startswith((".", "/", "~")) or name.count("/") > 1:
        raise InputError(f"the model folder {name} does not exist")
    return None


def is_late_interaction(folder: Path) -> bool:
    """Whether it holds a ColBERT, as its authors, PyLate or sentence-transformers save it."""
    files = (folder / name for name in ("config.json", "config_sentence_transformers.json"))
    marker = rb'"HF_ColBERT"|"model_type":\s*"(ColBERT|MultiVectorEncoder)"'
    return any(file.is_file() and re.search(marker, file.read_bytes()) for file in files)


def may_want_cosine(model: ModelFiles) -> bool:
    """Whether sentence-transformers would rank its vectors by anything but their inner product.

    It assumes cosine where a model does not say, which is wrong for some, such as TAS-B. It also
    writes "cosine" into every folder that it saves, so there only a record of training counts.
    """
    folder = Path(model.present())
    modules, settings = folder / "modules.json", folder / "config_sentence_transformers.json"
    if not modules.is_file() or read_json(modules)[-1]["type"].endswith("Normalize"):
        return False
    said = read_json(settings).get("similarity_fn_name") if settings.is_file() else None
    card = (folder / "README.md").read_bytes() if (folder / "README.md").is_file() else b""
    trained = re.search(rb"similarity_fct\W+\w*cos|CosineSimilarityLoss", card)
    return said not in ("dot", "dot_product") and bool(model.revision or trained)


def fetch_model(name: str, revision: str | None = None) -> ModelFiles:
    if folder := local_folder(name):
        return ModelFiles(name, "", str(folder))
    from huggingface_hub import snapshot_download

    fetch = partial(snapshot_download, name, revision=revision)
    try:
        # Offline, a cached model counts as whole only if the same files are left out again.
        path = fetch(ignore_patterns=[*_OTHER_RUNTIMES, "*pytorch_model*.bin"])
        # Pickled weights are fetched only for the modules that have no others.
        twins = [
            str(file.relative_to(path).with_name("pytorch_model*.bin"))
            for file in Path(path).rglob("model*.safetensors")
        ]
        fetch(revision=Path(path).name, ignore_patterns=_OTHER_RUNTIMES + twins)
    except Exception as error:
        raise InputError(
            f"the model {name!r} is not a folder, and could not be downloaded from the hub: "
            f"{first_line(error.__context__ or error)}"
        ) from error
    return ModelFiles(name, Path(path).name, path)
