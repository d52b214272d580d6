"""The Ray Serve application, and running it for a block of code."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel, ConfigDict
from ray import serve

from pxml_ray import overrides
from pxml_ray.errors import InputError
from pxml_ray.model import Model
from pxml_ray.runtime import ray_session

from .api import create_api
from .predictor import Predictor
from .schema import Features, PredictRequest

HOST = "127.0.0.1"

_QUIET = {"log_level": "ERROR", "enable_access_log": False}


class ModelSource(BaseModel):
    """A model folder, or an MLflow URI with the store that holds it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str
    tracking_uri: str | None = None
    workdir: Path | None = None

    def absolute(self) -> "ModelSource":
        """The same source for a process with another current folder and environment."""
        if not self.model.startswith("models:"):
            return ModelSource(model=str(Path(self.model).resolve()))
        from pxml_ray import tracking

        return ModelSource(model=self.model, tracking_uri=tracking.store_uri(self.tracking_uri, self.workdir))

    def load(self) -> Predictor:
        """A predictor that has answered once, so that its kernels are ready."""
        if self.model.startswith("models:"):
            from pxml_ray import tracking

            folder, version = tracking.model_folder(self.model, self.tracking_uri, self.workdir)
        else:
            folder, version = Path(self.model), Path(self.model).resolve().name
        predictor = Predictor(Model.load(folder), version)
        predictor.predict(PredictRequest(inputs=[Features(indices=[0], values=[1.0])]))
        return predictor


@serve.deployment(max_ongoing_requests=16, max_queued_requests=1024, logging_config=_QUIET)
@serve.ingress()
class Tagger:
    def __init__(self, source: ModelSource) -> None:
        self.predictor = source.load()

    def __serve_build_asgi_app__(self) -> FastAPI:
        return create_api(self.predictor)


def build(source: ModelSource) -> Any:
    """The application, for `serve.run` or for the `import_path` of a Serve config."""
    return Tagger.bind(source.absolute())  # type: ignore[attr-defined]


@contextmanager
def served(
    model: str | Path,
    port: int = 8000,
    tracking_uri: str | None = None,
    workdir: str | Path | None = None,
    address: str | None = None,
) -> Iterator[str]:
    """Serve a model folder or MLflow URI on loopback, and yield the server's URL. Port 0 means any free port."""
    source = ModelSource(model=str(model), tracking_uri=tracking_uri, workdir=Path(workdir) if workdir else None)
    source.load()  # A bad model is reported before Ray starts, and replicas find the kernels compiled.
    port = _free_port(port)
    with ray_session(address) as ray_stops, overrides.attribute(logging.getLogger("ray.serve"), "disabled", True):
        if serve.status().proxies:
            # It would keep its own host and port, and stopping it would end other people's applications.
            raise InputError("Ray Serve already runs on this cluster: add the model to its config, for `serve deploy`")
        try:
            serve.start("HeadOnly", {"host": HOST, "port": port}, logging_config=_QUIET)
            serve.run(build(source), name="pxml")
            yield f"http://{HOST}:{port}"
        finally:
            # A signal to the whole process group may have ended a private Ray, and this would wait for it.
            if not ray_stops:
                serve.shutdown()


def _free_port(port: int) -> int:
    try:
        with socket.create_server((HOST, port)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise InputError(f"port {port} is in use or not allowed: choose another with --port") from error
