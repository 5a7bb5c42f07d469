"""The runs and predictions that the authors of PDQPP released."""

import csv
import shutil
import tarfile
import tempfile
import urllib.request
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Self

from pdqpp.errors import InputError, first_line, unknown
from pdqpp.formats.lines import read_lines
from pdqpp.formats.predictions import Predictions

_COLLECTIONS = {
    "dl19": "trec-dl-2019",
    "dl20": "trec-dl-2020",
    "dl-hard": "trec-dl-hard",
    "robust04": "trec-robust-2004",
}
_RETRIEVERS = {
    "ance": "ance",
    "contriever": "contriever",
    "tas-b": "tasb",
    "minilm-l12": "minilml12",
}
_SAME_NAME = "Clarity RSD WIG UEFClarity UEFNQC UEFSMV UEFWIG WRIG DCNQC DCSMV DCWIG"
# Our name → theirs, and the parameters that their `params` column joins with underscores.
_PREDICTORS = {name: (name, "k") for name in _SAME_NAME.split()} | {
    "SD": ("Std", "k"),
    "n-sigma": ("Nsigma", "k x"),
    "NQC": ("NQCscores", "k"),
    "SMV": ("SMVscores", "k"),
    "RV": ("Hypervolume", "k"),
    "DenseQPP": ("DenseQPP", "k sigma draws"),
    "BERTQPP-bi": ("bertqppbi", ""),
    "BERTQPP-ce": ("bertqppce", ""),
    "PDQPP": ("PDQPP", "k l h"),
    "PDD": ("PDQPP_noden", "k h"),
    "R-PDQPP": ("RPDQPP", "k l h sigma"),
    "Q-PDQPP": ("QPDQPP", "k l h sigma"),
    "D-PDQPP": ("DPDQPP", "k l h"),
}
_OUR_ORDER = ("k", "h", "l", "x", "sigma")


@dataclass(frozen=True)
class Release:
    folder: Path  # holds data/
    url: str | None  # None if the folder is the user's

    @classmethod
    def of(cls, place: str, cache: Path) -> Self:
        """`place` is a folder, or the address of a tar archive."""
        if place.startswith(("http://", "https://")):
            name = PurePosixPath(place).name.split(".")[0]
            return cls(cache / "releases" / name, place)
        folder = Path(place).expanduser()
        if not (folder / "data" / "runs").is_dir():
            raise InputError(
                f"release: {folder} has no data/runs; give the folder that holds data/"
            )
        return cls(folder, None)

    def run(self, collection: str, retriever: str) -> Path:
        return self.folder / "data" / "runs" / f"{_stem(collection, retriever)}.tsv"

    def predictions(self, collection: str, retriever: str, predictor: str) -> Path:
        name = f"{_stem(collection, retriever)}_{released_name(predictor)}.csv"
        return self.folder / "data" / "predictions" / name


def released_name(predictor: str) -> str:
    if predictor not in _PREDICTORS:
        raise unknown("predictor", predictor, _PREDICTORS, "the authors' release")
    return _PREDICTORS[predictor][0]


def download_release(url: str, folder: Path) -> None:
    """Unpack the runs and predictions of the archive, and none of its code."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch) / "release"
        try:
            with (
                urllib.request.urlopen(url, timeout=60) as response,
                tarfile.open(fileobj=response, mode="r|*") as archive,
            ):
                for member in archive:
                    parts = PurePosixPath(member.name).parts[-3:]
                    if member.isfile() and parts[:2] in (("data", "runs"), ("data", "predictions")):
                        _copy(archive.extractfile(member), draft.joinpath(*parts))
        except (OSError, EOFError, tarfile.TarError) as error:
            raise InputError(
                f"could not download {url}: {first_line(error)}. With a copy on disk, add "
                "--config release=FOLDER"
            ) from error
        if not (draft / "data" / "runs").is_dir():
            raise InputError(f"the archive at {url} has no data/runs")
        if not folder.exists():  # another study may have fetched it meanwhile
            draft.replace(folder)


def _copy(source: Any, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as file:
        shutil.copyfileobj(source, file)


def read_released_predictions(path: Path, predictor: str) -> Predictions:
    parameters = _PREDICTORS[predictor][1].split()
    lines = read_lines(path)
    next(lines, None)
    by_params: dict[str, dict[str, list[float]]] = {}
    for number, line in lines:
        try:
            query_id, value, _, params = next(csv.reader([line]))
            by_params.setdefault(params, {}).setdefault(query_id, []).append(float(value or "nan"))
        except ValueError:
            raise InputError(
                f"{path}, line {number}: not query_id,prediction,predictor,params"
            ) from None
    cells: dict[str, dict[str, float]] = {}
    # Ties go to the first setting, and the authors' code ordered several parameters as text.
    for params in sorted(by_params, key=float if len(parameters) == 1 else str):
        for query_id, values in by_params[params].items():
            # The R- and Q- files repeat each label once per σ, which they leave out of it.
            for step, prediction in enumerate(values, 1):
                setting = dict(zip(parameters, [*params.split("_"), step / 10], strict=False))
                label = ",".join(
                    f"{name}={setting[name]}" for name in _OUR_ORDER if name in setting
                )
                cells.setdefault(label, {})[query_id] = prediction
    if not cells:
        raise InputError(f"{path} has no rows")
    return Predictions.from_cells(cells)


def _stem(collection: str, retriever: str) -> str:
    if collection not in _COLLECTIONS:
        raise unknown("collection", collection, _COLLECTIONS, "the authors' release")
    if retriever not in _RETRIEVERS:
        raise unknown("retriever", retriever, _RETRIEVERS, "the authors' release")
    return f"{_COLLECTIONS[collection]}_{_RETRIEVERS[retriever]}"
