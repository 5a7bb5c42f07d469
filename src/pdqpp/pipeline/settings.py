"""What the sections of a config are made of."""

import importlib
import pkgutil
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from pdqpp.errors import InputError, unknown

Item = TypeVar("Item")


def _whole(value: Any) -> Any:
    """`--config` makes strings of nested values, and YAML of 1e3."""
    if isinstance(value, bool):
        raise InputError("must be a whole number")
    return float(value) if isinstance(value, str) and value[:1].isdigit() else value


def _checked_name(name: str) -> str:
    is_plain = all(c.isascii() and (c.isalnum() or c in "._-") for c in name)
    if not (is_plain and name[:1].isalnum() and len(name) <= 80):
        raise InputError(
            f"{name!r} must be up to 80 letters, digits, dots, hyphens and underscores"
        )
    return name


Whole = Annotated[int, BeforeValidator(_whole)]
Count = Annotated[int, Field(ge=1), BeforeValidator(_whole)]
Text = Annotated[
    str, Field(min_length=1), BeforeValidator(lambda v: str(v) if type(v) is int else v)
]
Name = Annotated[Text, AfterValidator(_checked_name)]
_LISTED = BeforeValidator(lambda value: value if isinstance(value, list | None) else [value])
Several = Annotated[list[Item], _LISTED]
OneOrMore = Annotated[list[Item], Field(min_length=1), _LISTED]
Named = Annotated[dict[str, Item], BeforeValidator(lambda value: {} if value is None else value)]


def key(default: Any, meaning: str, **limits: Any) -> Any:
    """One key of the config. `...` means that it must be given."""
    return Field(default, description=meaning, **limits)


class Settings(BaseModel):
    """A mapping of the config, which has no keys but its fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, validate_default=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for name in given if isinstance(given, dict) else ():
            if name not in cls.model_fields:
                raise unknown("key", name, cls.model_fields)
        return {} if given is None else given


class Kind(Settings):
    """An entry that can be of several kinds, which the keys that it has tell apart."""

    noun: ClassVar[str]
    tag: ClassVar[str] = ""  # such as "run" or "scoring: bm25". The kind without one is the rest

    @classmethod
    def kinds(cls) -> Sequence[type[Self]]:
        """The subclasses that have none of their own."""
        return [kind for child in cls.__subclasses__() for kind in child.kinds() or [child]]

    @classmethod
    def idle_keys(cls, entry: Mapping[str, Any]) -> dict[str, str]:
        """Keys of this kind that would have no effect in this entry, and why."""
        return {}

    @classmethod
    def kind_of(cls, entry: Mapping[str, Any]) -> type[Self]:
        by_tag = {kind.tag: kind for kind in cls.kinds()}
        for name, value in entry.items():
            values = [tag.partition(": ")[2] for tag in by_tag if tag.startswith(f"{name}: ")]
            if values and value not in values:
                raise unknown(name, value, values)
            if (tag := f"{name}: {value}" if values else name) in by_tag:
                return by_tag[tag]
        return by_tag[""]

    @classmethod
    def of(cls, entry: Any) -> Self:
        if not isinstance(entry := entry or {}, dict):
            raise InputError(f"must be a mapping of keys to values, not {entry!r}")
        entry = without_nulls(entry)
        kind = cls.kind_of(entry)
        for name in entry:
            if name not in kind.model_fields and any(name in k.model_fields for k in cls.kinds()):
                raise InputError(f"`{name}` means nothing to {kind.described()}")
            if cause := kind.idle_keys(entry).get(name):
                raise InputError(f"`{name}` means nothing {cause}")
        return kind.model_validate(entry)

    @classmethod
    def described(cls) -> str:
        return f"a {cls.noun} with `{cls.tag}`" if cls.tag else str(cls.__doc__).rstrip(".").lower()

    @classmethod
    def any_kind(cls) -> Any:
        """The type of an entry, for pydantic."""
        return Annotated[reduce(or_, cls.kinds()), BeforeValidator(cls.of)]


def without_nulls(entry: Mapping[str, Any]) -> dict[str, Any]:
    """A key without a value is left out."""
    return {k: value for k, value in entry.items() if value is not None}


def import_all(package: str, member: str = "") -> None:
    """Import a package's modules, or one `member` of each, so that their declarations count."""
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}."):
        importlib.import_module(f"{module.name}.{member}" if member else module.name)
