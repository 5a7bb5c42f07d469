"""Fetching and reading the authors' release."""

from pathlib import Path

from pdqpp.formats.release import download_release, read_released_predictions


def download(url: str, out: Path) -> None:
    download_release(url, out)


def predictions(names: list[str], files: list[Path], out: list[Path]) -> None:
    for name, file, target in zip(names, files, out, strict=True):
        read_released_predictions(file, name).save(target)
