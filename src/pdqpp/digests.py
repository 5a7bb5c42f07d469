"""Short hashes of settings, files and code. They change when contents do, and only then."""

import ast
import hashlib
import json
import re
import time
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distributions, requires
from pathlib import Path
from typing import Any, Self

from pdqpp.errors import InputError
from pdqpp.storage import files_under, write_text

PACKAGE = Path(__file__).parent
_STORED_FROM = 20_000_000  # bytes; smaller files are quicker to hash than to keep track of
_CLOCK_TICK = 2 * 10**9  # ns; a file that is changed twice within it may keep its dates
_remembered: dict[str, str] = {}


@dataclass(frozen=True)
class UserFile:
    """A user's file or folder, with the digest that its contents had when the run began."""

    path: Path
    content: str

    @classmethod
    def of(cls, path: Path | str, memory: Path) -> Self:
        path = Path(path).expanduser()
        return cls(path, content_digest(path, memory))

    def __fspath__(self) -> str:
        return str(self.path)


def digest(*values: Any) -> str:
    text = json.dumps(values, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def slug(name: str) -> str:
    """A readable start for a file name."""
    return re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[-40:].lstrip("-") or "x"


def content_digest(path: Path, memory: Path) -> str:
    """Of a file or a folder. `memory` spares large ones being read while they stay untouched."""
    try:
        files = {file: file.stat() for file in files_under(path)}
        stamps = [(f.resolve(), s.st_size, s.st_mtime_ns, s.st_ctime_ns) for f, s in files.items()]
        state = digest(stamps, [file.relative_to(path) for file in files])
        if state in _remembered:
            return _remembered[state]
        if (memory / state).exists():
            return (memory / state).read_text()
        is_at_rest = all(time.time_ns() - s.st_ctime_ns > _CLOCK_TICK for s in files.values())
        found = digest([(file.relative_to(path), _file_digest(file)) for file in files])
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None
    if is_at_rest:
        _remembered[state] = found
        if sum(stat.st_size for stat in files.values()) >= _STORED_FROM:
            write_text(memory / state, found)
    return found


def package_digest() -> str:
    """Of all of pdqpp's source and the data beside it."""
    files = [file for kind in ("py", "csv", "json", "jinja") for file in PACKAGE.rglob(f"*.{kind}")]
    return digest(sorted(map(_file_digest, files)))


@cache
def code_digest(*modules: str) -> str:
    """Of the modules, the library code that they reach, and the versions of what that imports."""
    reached: set[Path] = set()
    outside: set[str] = set()
    waiting = list(filter(None, map(_source_of, modules)))
    while waiting:
        if (file := waiting.pop()) in reached:
            continue
        reached.add(file)
        for name in _imports(file):
            if not name.startswith("pdqpp."):
                outside.add(name.partition(".")[0].lower().replace("_", "-"))
            # Other jobs count by what they made, not by their code.
            elif not name.startswith("pdqpp.pipeline") and (source := _source_of(name)):
                waiting.append(source)
    # A distribution's name holds its module's: faiss-cpu, pystemmer.
    used = {name: v for name, v in library_versions().items() if any(m in name for m in outside)}
    return digest(sorted(map(_file_digest, reached)), used)


@cache
def library_versions() -> dict[str, str]:
    """Of pdqpp and the installed libraries that it stands on."""
    needed = [line for line in requires("pdqpp") or [] if "extra ==" not in line]
    return versions_of(["pdqpp", "faiss-gpu", *(re.split(r"[<>=]", line)[0] for line in needed)])


def versions_of(names: list[str]) -> dict[str, str]:
    found = {name: next(iter(distributions(name=name)), None) for name in sorted(names)}
    return {name: one.version for name, one in found.items() if one}


def _source_of(module: str) -> Path | None:
    package, *inner = module.split(".")
    file = PACKAGE.joinpath(*inner).with_suffix(".py")
    return file if package == "pdqpp" and file.is_file() else None


@cache
def _imports(file: Path) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
