"""Frozen records, and the JSON in which they travel from the plan to a job."""

import importlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, dataclass_transform


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Record:
    """A subclass is a frozen dataclass. A field with `compare=False` decides no result."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True, eq=False)(cls)


def members(value: Any, decisive_only: bool = False) -> dict[str, Any] | None:
    """The fields of a dataclass or of a section of the config. None for any other value."""
    if is_dataclass(value):
        kept = [one.name for one in fields(value) if one.compare or not decisive_only]
        return {name: getattr(value, name) for name in kept}
    if hasattr(value, "model_fields_set"):
        return dict(value)
    return None


def children(value: Any) -> Iterator[Any]:
    """The values that a record, a mapping or a list holds."""
    if isinstance(value, list | tuple):
        yield from value
    elif isinstance(value, dict):
        yield from value.values()
    else:
        yield from (members(value, decisive_only=True) or {}).values()


def to_json(value: Any) -> str:
    return json.dumps(_plain(value), indent=1)


def from_json(text: str) -> Any:
    return json.loads(text, object_hook=_typed)


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, tuple):
        return {"tuple": list(map(_plain, value))}
    if isinstance(value, dict):
        return {"dict": _plain(list(map(list, value.items())))}
    if isinstance(value, Path):
        return {"path": str(value)}
    if (held := members(value)) is not None:
        kind = f"{type(value).__module__}:{type(value).__name__}".removeprefix("pdqpp.")
        return {"type": kind} | {name: _plain(item) for name, item in held.items()}
    return value


def _typed(plain: dict[str, Any]) -> Any:
    if "type" in plain:
        module, name = plain.pop("type").split(":")
        return getattr(importlib.import_module(f"pdqpp.{module}"), name)(**plain)
    ((kind, value),) = plain.items()
    return {"tuple": tuple, "dict": dict, "path": Path}[kind](value)
