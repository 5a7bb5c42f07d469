"""Short hashes of settings, files and code. They change when contents do, and only then."""

import ast
import hashlib
import importlib.util
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from pdqpp.errors import InputError
from pdqpp.storage import files_under, write_text

_REMEMBERED_FROM = 20_000_000  # bytes; smaller files are quicker to hash than to keep track of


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
        remembered = memory / digest(stamps)
        if remembered.exists():
            return remembered.read_text()
        found = digest([(file.relative_to(path), _file_digest(file)) for file in files])
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None
    if sum(stat.st_size for stat in files.values()) >= _REMEMBERED_FROM:
        write_text(remembered, found)
    return found


@cache
def code_digest(*modules: str) -> str:
    """Of the modules, and of all that they import from their own package or folder."""
    reached: set[Path] = set()
    for module in modules:
        spec = importlib.util.find_spec(module)
        if spec is None or spec.origin is None:
            raise InputError(f"cannot find the source of the module {module}")
        start = Path(spec.origin)
        root = start.parents[module.count(".") + (start.name == "__init__.py")]
        # Beside an installed package lie all the others.
        own = root / module.split(".")[0] if root.name.endswith("-packages") else root
        waiting = [start]
        while waiting:
            if (file := waiting.pop()) not in reached:
                reached.add(file)
                waiting += [found for found in _imports(file, root) if found.is_relative_to(own)]
    return digest(sorted(map(_file_digest, reached)))


@cache
def _imports(file: Path, root: Path) -> list[Path]:
    targets = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            targets += [root.joinpath(*alias.name.split(".")) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = file.parents[node.level - 1] if node.level else root
            parent = base.joinpath(*(node.module or "").split("."))
            members = [parent / alias.name for alias in node.names]
            targets += [m if m.with_suffix(".py").is_file() else parent for m in members]
    candidates = (c for t in set(targets) for c in (t.with_suffix(".py"), t / "__init__.py"))
    return [candidate for candidate in candidates if candidate.is_file()]


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
