"""The manifest: the format, the caller's fields, an entry for each array, and a checksum of all these."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_hexdigest

from ..errors import InputError

MANIFEST = "manifest.json"


def is_array_file(name: object) -> bool:
    return isinstance(name, str) and bool(re.fullmatch(r"[\w.]+-[0-9a-f]{16}\.npy", name))


def manifest_bytes(kind: str, fields: Mapping[str, Any], entries: Mapping[str, Any], version: int) -> bytes:
    manifest = {"format": f"pxml-ray {kind}", "format_version": version, **fields, "arrays": entries}
    return json.dumps(manifest | {"checksum": _checksum(manifest)}, indent=2).encode()


def read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    """One of this kind, of any version, and perhaps altered."""
    if not (folder / MANIFEST).is_file():
        raise InputError(f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except ValueError, RecursionError:
        raise InputError(f"{MANIFEST} is truncated or is not JSON") from None
    if not isinstance(manifest, dict) or manifest.get("format") != f"pxml-ray {kind}":
        raise InputError(f"{MANIFEST} is not a {kind}'s manifest")
    return manifest


def check_manifest(manifest: dict[str, Any], latest: int) -> None:
    if type(version := manifest.get("format_version")) is not int or not 1 <= version <= latest:
        raise InputError(
            f"it has format version {version!r:.20}, and this release reads up to {latest}; upgrade pxml-ray"
        )
    if manifest.get("checksum") != _checksum(manifest) or array_files(manifest) is None:
        raise InputError(f"{MANIFEST} has been altered")


def array_files(manifest: dict[str, Any]) -> list[str] | None:
    """The files that a manifest lists, or None if it does not list them properly."""
    if not isinstance(entries := manifest.get("arrays"), dict):
        return None
    files: list[Any] = [isinstance(entry, dict) and entry.get("file") for entry in entries.values()]
    return files if all(map(is_array_file, files)) else None


def _checksum(manifest: Mapping[str, Any]) -> str:
    covered = {name: value for name, value in manifest.items() if name != "checksum"}
    return xxh3_64_hexdigest(json.dumps(covered, sort_keys=True).encode())
