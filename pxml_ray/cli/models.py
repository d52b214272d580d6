"""`pxml models`"""

import json
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument

from ..errors import InputError
from .options import AsJson, TrackingUri, Workdir

if TYPE_CHECKING:
    from ..tracking import Registry


def models(
    action: Annotated[Literal["list", "promote", "rollback", "release"], Argument(metavar="ACTION")] = "list",
    name: Annotated[str | None, Argument(metavar="NAME", help="A registered model.")] = None,
    version: Annotated[int | None, Argument(metavar="VERSION", min=1)] = None,
    workdir: Workdir = None,
    tracking_uri: TrackingUri = None,
    as_json: AsJson = False,
) -> None:
    """List the registered models, or choose a champion by hand.

    \b
    list [NAME]              each version, with its alias and the gate's verdict
    promote NAME [VERSION]   make VERSION, or the challenger, the champion
    rollback NAME [VERSION]  go back to VERSION, or the last champion, and hold it
    release NAME             let sweeps and retrains move the champion again
    """
    from .. import tracking

    if (name is None and action != "list") or (version and action in ("list", "release")):
        raise InputError(f"write `pxml models {action} NAME`")
    client = tracking.open_store(tracking.store_uri(tracking_uri, workdir))
    with tracking.explained(f"cannot {action} {name or 'the models'}"):
        entries = [client.get_registered_model(name)] if name else client.search_registered_models(max_results=1000)
        registries = [tracking.Registry(client, entry.name) for entry in entries]
        chosen = None if version is None else str(version)
        if action == "promote":
            registries[0].promote(chosen)
        elif action == "rollback":
            registries[0].roll_back(chosen)
        elif action == "release":
            registries[0].release()
        found = list(map(_describe, registries))
    print(json.dumps(found) if as_json else "\n\n".join(map(_table, found)) or "No model is registered.")


def _describe(registry: Registry) -> dict[str, Any]:
    from ..tracking.registry import REASON_TAG

    aliases = registry.aliases
    versions = [
        {
            "version": str(entry.version),
            "aliases": [alias for alias, version in aliases.items() if version == str(entry.version)],
            "created": datetime.fromtimestamp(entry.creation_timestamp / 1000, UTC).strftime("%Y-%m-%dT%H:%MZ"),
            "run_id": entry.run_id,
            "reason": entry.tags.get(REASON_TAG, ""),
        }
        for entry in registry.versions()
    ]
    return {"name": registry.name, "aliases": aliases, "held": registry.is_held, "versions": versions}


def _table(model: dict[str, Any]) -> str:
    from .outputs import aligned, printable

    held = f" (held by a rollback until `pxml models release {model['name']}`)" * model["held"]
    rows = ([each["version"], ",".join(each["aliases"]), each["created"], each["reason"]] for each in model["versions"])
    return f"{printable(model['name'] + held)}\n{aligned(rows, '><<<')}"
