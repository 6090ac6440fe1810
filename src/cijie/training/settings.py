"""Nested settings: reading them from TOML, changing them and checking them against a schema."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from cijie.errors import CijieError
from cijie.files import EncodingError, read_lines

RECIPE_VERSION = 1


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


Schema = TypeVar("Schema", bound=Section)


def find_recipe(name: str, folder: Path) -> Path:
    bundled = {path.stem: path for path in sorted(folder.glob("*.toml"))}
    path = bundled.get(name.lower(), Path(name))
    if not path.is_file():
        raise CijieError(f"no recipe {name!r}: give {', '.join(bundled)} or a TOML file")
    return path


def read_settings(path: Path, overrides: Sequence[str] = ()) -> dict[str, Any]:
    try:
        settings = {"name": path.stem, **tomllib.loads("\n".join(read_lines(path)))}
    except tomllib.TOMLDecodeError as error:
        raise CijieError(f"{path}: {error}") from None
    except EncodingError as error:
        raise CijieError(f"{error.fault}; save the recipe as UTF-8") from None
    for override in overrides:
        settings = merged(settings, _parse(override))
    version = settings.get("version")
    if isinstance(version, int) and version > RECIPE_VERSION:
        raise CijieError(f"{path} is a version {version} recipe: upgrade cijie to use it")
    return settings


def validate(schema: type[Schema], settings: dict[str, Any], name: str) -> Schema:
    try:
        return schema.model_validate(settings)
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, fault['loc']))}: "
            + ("no such setting" if fault["type"] == "extra_forbidden" else fault["msg"])
            for fault in error.errors()
        )
        raise CijieError(f"recipe {name}: {'; '.join(faults)}") from None


def merged(settings: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    result = dict(settings)
    for key, value in changes.items():
        are_sections = isinstance(value, dict) and isinstance(settings.get(key), dict)
        result[key] = merged(settings[key], value) if are_sections else value
    return result


def flatten(settings: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Each value under its dotted name, such as `optimizer.rate`."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        name = prefix + key
        flat |= flatten(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return flat


def _parse(override: str) -> dict[str, Any]:
    key, equals, text = override.partition("=")
    if not equals:
        raise CijieError(f"--set {override}: expected SECTION.KEY=VALUE")
    value: Any
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text  # The shell has taken the quotes off a string.
    outermost, *inner = key.strip().split(".")
    for name in reversed(inner):
        value = {name: value}
    return {outermost: value}
