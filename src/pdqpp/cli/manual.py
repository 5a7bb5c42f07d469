"""The generated files of the manual and the schema. Run this module in a checkout to renew them."""

import json
from collections.abc import Iterator
from typing import Literal, get_args, get_origin

import yaml

from pdqpp.pipeline.bundle import BUNDLE
from pdqpp.pipeline.collection_kinds import CollectionKind
from pdqpp.pipeline.config import config_type
from pdqpp.pipeline.predictors import PredictorKind
from pdqpp.pipeline.retriever import RetrieverKind
from pdqpp.pipeline.settings import Kind, Settings
from pdqpp.predictors.declaration import DEPTHS, NEEDS, Parameter
from pdqpp.predictors.registry import built_in


def predictor_tables() -> str:
    known = sorted(built_in().values(), key=lambda one: (one.module, one.name.lower()))
    lines = ["| Name | What it is | Needs | Parameters | After |", "|---|---|---|---|---|"]
    for one in known:
        needs = ", ".join(need for need in one.needs if need != "rng")
        parameters = "; ".join(_shown(*item) for item in one.parameters.items())
        summary = one.summary.partition("\n")[0]
        lines.append(f"| {one.name} | {summary} | {needs} | {parameters} | {one.citation} |")
    lines += ["", "| Need | Meaning |", "|---|---|"]
    lines += [f"| {need} | {meaning} |" for need, meaning in NEEDS.items()]
    lines += ["", "## Released forms", ""]
    lines += ["`form: released` selects what the PDQPP authors' code computes, where it departs"]
    lines += ["from their text. Those forms made the published tables.", ""]
    lines += ["| Name | The released form |", "|---|---|"]
    lines += [f"| {one.name} | {one.forms['released'].summary} |" for one in known if one.forms]
    return "\n".join(lines)


def _shown(name: str, parameter: Parameter) -> str:
    grid = "" if parameter.grid == DEPTHS else f" [{', '.join(map(str, parameter.grid))}]"
    return f"{name} = {parameter.default}{grid}"


def key_tables() -> str:
    parts = [
        "# Config keys",
        "This page is generated from the code. [The guide](README.md) shows how the keys are used.",
        "## General keys",
        _table(_rows(config_type())),
    ]
    for family in (CollectionKind, RetrieverKind, PredictorKind):
        parts += _kind_tables(family)
    return "\n\n".join(parts) + "\n"


def schema() -> str:
    """For editors. A user's config is laid over the presets, so no key is required of it."""
    described = config_type().model_json_schema()
    for section in (described, *described["$defs"].values()):
        section.pop("required", None)
        for key in section["properties"].values():
            key.pop("title", None)
    text = yaml.safe_dump(described, allow_unicode=True, width=100, default_flow_style=None)
    return f"# Generated from the code.\n{text}"


def generated_files() -> dict[str, str]:
    """By their path in a checkout."""
    page = (BUNDLE / "docs" / "predictors.md").read_text(encoding="utf-8")
    start, tables = page.index("| Name | What it is |"), predictor_tables()
    end = page.find("\n\n", page.index("| Name | The released form |"))
    return {
        "docs/predictors.md": page[:start] + tables + (page[end:] if end > 0 else "\n"),
        "config/keys.md": key_tables(),
        "workflow/schemas/config.schema.yaml": schema(),
    }


def _kind_tables(family: type[Kind]) -> Iterator[str]:
    if shared := list(_rows(family)):
        yield from (f"## Every {family.noun}", _table(iter(shared)))
    for kind in family.kinds():
        title = kind.described()
        yield f"## {title[0].upper()}{title[1:]}"
        yield _table(row for row in _rows(kind) if row not in shared)


def _rows(section: type[Settings], prefix: str = "") -> Iterator[str]:
    for name, key in section.model_fields.items():
        if isinstance(key.annotation, type) and issubclass(key.annotation, Settings):
            yield from _rows(key.annotation, f"{prefix}{name}.")
            continue
        has_default = not key.is_required() and key.default not in (None, [], {})
        default = json.dumps(key.default) if has_default else ""
        default = f"`{default}`" if default == '" "' else default.replace('"', "").strip("[]")
        choices = get_args(key.annotation) if get_origin(key.annotation) is Literal else ()
        listed = f" ({', '.join(f'`{one}`' for one in choices)})" if len(choices) > 1 else ""
        yield f"| `{prefix}{name}` | {default} | {key.description}{listed} |"


def _table(rows: Iterator[str]) -> str:
    return "\n".join(["| Key | Default | Meaning |", "|---|---|---|", *rows])


if __name__ == "__main__":
    for name, text in generated_files().items():
        (BUNDLE / name).write_text(text, encoding="utf-8")
