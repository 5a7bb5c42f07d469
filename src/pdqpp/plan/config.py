"""Laying a user's config over the defaults, and checking it."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from pdqpp.errors import InputError, unknown
from pdqpp.plan.bundle import BUNDLE

Config = dict[str, Any]

# The keys that say where an entry comes from.
_SOURCES = {
    "collections": ("ir_datasets", "scipy_api", "path", "docs", "qa_file"),
    "retrievers": ("model", "run", "doc_vectors"),
}


def complete_config(given: Mapping[str, Any]) -> Config:
    schema = _read_yaml(BUNDLE / "workflow" / "schemas" / "config.schema.yaml")
    defaults = default_config()
    # Through JSON, so that a name such as 2019 is a string like any other.
    chosen = _typed(json.loads(json.dumps(given, default=str)), schema)
    _validate(chosen, schema)
    config = _merged(defaults, chosen)
    for section, sources in _SOURCES.items():
        for name, entry in chosen.get(section, {}).items():
            config[section][name] = _merged(_preset(defaults[section], name, entry, sources), entry)
    _validate(config, schema)
    return config


def default_config() -> Config:
    return _read_yaml(BUNDLE / "config" / "config.yaml")


def _preset(presets: Config, name: str, entry: Config, sources: tuple[str, ...]) -> Config:
    """What an entry inherits. A preset's grades and limits belong to its data, not to its name."""
    named = presets.get(name, {})
    given = {key: str(entry[key]).removesuffix("/judged") for key in sources if key in entry}
    if not given or (list(given) == ["scipy_api"] and "scipy_api" in named):
        return named
    for preset in (named, *presets.values()):
        if any(str(preset.get(key)).removesuffix("/judged") == given[key] for key in given):
            return preset
    if list(given) == ["doc_vectors"] and "query_vectors" not in entry:
        return named  # its model still encodes the queries
    kept = ("scoring", "title_separator") if "model" in given else ("relevant_from",)
    return {key: named[key] for key in kept if key in named}


def _merged(base: Any, overlay: Any) -> Any:
    if not isinstance(base, dict) or not isinstance(overlay, dict):
        return overlay
    return base | {key: _merged(base.get(key), value) for key, value in overlay.items()}


def _typed(value: Any, schema: Any) -> Any:
    """`--config` makes strings of nested values, and YAML of 1e-3. The schema has their types."""
    if not isinstance(schema, dict):
        return value
    kind = schema.get("type")
    if isinstance(value, dict):
        known, others = schema.get("properties", {}), schema.get("additionalProperties")
        return {key: _typed(item, known.get(key, others)) for key, item in value.items()}
    if kind == "array" and value is not None:
        items = value if isinstance(value, list) else [value]
        return [_typed(item, schema.get("items")) for item in items]
    if value is None and kind == "object":
        return {}
    if kind == "string" and type(value) is int:
        return str(value)
    if kind == "boolean" and isinstance(value, str):
        return {"true": True, "false": False}.get(value.lower(), value)
    if kind in ("number", "integer") and re.fullmatch(r"-?(\d+\.?\d*|\.\d+)(e-?\d+)?", str(value)):
        return int(float(value)) if float(value).is_integer() else float(value)
    return value


def _validate(config: Config, schema: Config) -> None:
    error = next(jsonschema.Draft202012Validator(schema).iter_errors(config), None)
    if error is None:
        return
    place = ".".join(map(str, error.absolute_path)) or "the config"
    rule: Any = error.schema
    if error.validator == "additionalProperties":
        key = next(key for key in dict(error.instance) if key not in rule["properties"])
        raise unknown("key", key, rule["properties"], place)
    if error.validator == "pattern":
        raise InputError(f"{place}: {error.instance!r} must be {rule['description']}")
    raise InputError(f"{place}: {error.message}")


def _read_yaml(path: Path) -> Config:
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
