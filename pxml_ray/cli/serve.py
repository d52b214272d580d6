"""`pxml serve`"""

import logging
import time
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from .options import Deny, ModelSource, TrackingUri, Workdir

logger = logging.getLogger("pxml_ray")


def serve(
    source: ModelSource,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, Option(help="Beyond loopback, it needs a token or --behind-gateway.")] = "127.0.0.1",
    token_file: Annotated[Path | None, Option(help="Holds the bearer token.", show_default="$PXML_TOKEN")] = None,
    behind_gateway: Annotated[bool, Option("--behind-gateway", help="A gateway in front checks callers.")] = False,
    allow_origin: Annotated[list[str] | None, Option(help="A site whose pages may ask (CORS). Repeatable.")] = None,
    deny: Deny = None,
    replicas: Annotated[int, Option(min=1, help="Each takes a core.")] = 1,
    max_replicas: Annotated[int | None, Option(min=1, help="Add replicas under load, up to this many.")] = None,
    haproxy: Annotated[bool, Option(help="Use Serve's HAProxy ingress, which is faster for small requests.")] = False,
    poll_seconds: Annotated[float, Option(help="How often to look for a new version or deny list.")] = 2,
    project: Annotated[str | None, Option(help="The project id in Annif's API.", show_default="MODEL's name")] = None,
    language: Annotated[str, Option(help="The project's language in Annif's API.")] = "und",
    feedback: Annotated[Path | None, Option(help="Accept corrections, and append them to this .jsonl file.")] = None,
    feedback_limit_mb: Annotated[float, Option(help="The size at which that file takes no more.")] = 100,
    tracking_uri: TrackingUri = None,
    workdir: Workdir = None,
    address: Annotated[str | None, Option(help="A Ray cluster to join.", show_default="a private Ray")] = None,
) -> None:
    """Answer POST /v1/predict with MODEL, and follow its new versions, until Ctrl-C."""
    options = dict(locals())
    options |= {"model": options.pop("source"), "allow_origins": options.pop("allow_origin") or []}
    from ..serving import launch
    from ..storage.locations import without_password

    with launch.served(**options) as url:
        print(f"Serving {without_password(source)} at {url}/v1/predict (Ctrl-C stops it)", flush=True)
        logger.info("Try it at %s/. Prometheus metrics are at %s.", url, ", ".join(launch.metrics_urls()))
        _report_changes(launch.APPLICATION, poll_seconds)


def _report_changes(application: str, poll_seconds: float) -> None:
    """The replicas' own logs are in Ray's folder, where nobody at a terminal would see them."""
    from ray.exceptions import RayError
    from ray.serve import get_app_handle
    from ray.serve.exceptions import RayServeException

    handle: Any = get_app_handle(application)
    shown: list[str] = []
    while True:
        try:
            info = handle.info.remote().result()
        except RayError, RayServeException:
            pass  # Overloaded, or a replica is being replaced.
        else:
            lines = [f"Version {info.model_version} is in use, with {info.n_denied:,} labels denied."]
            lines += [f"Not updated: {reason}" for reason in info.problems.values()]
            if lines != shown:
                logger.info("\n".join(shown := lines))
        time.sleep(poll_seconds)
