"""`pxml serve`"""

import time
from typing import Annotated

from typer import Option

from .options import ModelSource, TrackingUri, Workdir


def serve(
    source: ModelSource,
    port: Annotated[int, Option(min=0, max=65535, help="The port on 127.0.0.1; 0 takes any free one.")] = 8000,
    tracking_uri: TrackingUri = None,
    workdir: Workdir = None,
    address: Annotated[str | None, Option(help="A Ray cluster to join.", show_default="a private Ray")] = None,
) -> None:
    """Answer POST /v1/predict with MODEL, until Ctrl-C."""
    from ..serving import served

    with served(source, port, tracking_uri, workdir, address) as url:
        print(f"Serving {source} at {url}/v1/predict (Ctrl-C stops it)", flush=True)
        while True:
            time.sleep(3600)
