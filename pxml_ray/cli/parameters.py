"""Training parameters as --config and --set give them."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import InputError


def given_parameters(config: Path | None, settings: list[str]) -> dict[str, Any]:
    given = (_read_config(config) if config else {}) | dict(map(_parse_setting, settings))
    return {name: _as_number(value) for name, value in given.items()}


def _read_config(path: Path) -> dict[str, Any]:
    import yaml

    try:
        config = yaml.safe_load(path.read_bytes()) or {}
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{path}: line {error.problem_mark.line + 1}: {error.problem}") from None  # type: ignore[union-attr]
    except yaml.YAMLError:
        raise InputError(f"{path}: not UTF-8 text") from None
    if not isinstance(config, dict):
        raise InputError(f"{path}: expected one parameter a line, such as `n_trees: 20`")
    return {str(name): value for name, value in config.items()}


def _parse_setting(setting: str) -> tuple[str, str]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise InputError(f"--set takes NAME=VALUE, such as n_trees=20, not {setting!r}")
    return name.strip().replace("-", "_"), value.strip()


def _as_number(value: object) -> Any:
    """A value of --set is a string, and so is YAML's reading of 1e-3."""
    if isinstance(value, str):
        for kind in (int, float):
            with suppress(ValueError):
                return kind(value)
    return value
