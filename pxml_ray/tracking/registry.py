"""Registering models, and finding them again by URI."""

import atexit
import logging
import re
import shutil
import tempfile
from importlib.metadata import version as installed_version
from pathlib import Path

import mlflow
from mlflow.exceptions import MlflowException
from mlflow.utils.uri import is_local_uri

from .. import overrides
from ..errors import InputError
from ..model import Model
from . import pyfunc
from .runs import Run
from .store import explained, open_store, store_uri

CHAMPION = "champion"

_MODEL_URI = re.compile(r"models:/(?P<name>[^/@]+)(?:@(?P<alias>[^/@]+)|/(?P<version>\d+))")


def register_champion(run: Run, model: Model, name: str) -> str:
    """Store `model` in `run` as a pyfunc, register it under `name`, move the alias to it, and return its version."""
    client = run.client
    with tempfile.TemporaryDirectory() as scratch:
        client.log_artifacts(run.id, str(_save_pyfunc(model, Path(scratch))), "model")
    try:
        client.create_registered_model(name)
    except MlflowException as error:
        if error.error_code != "RESOURCE_ALREADY_EXISTS":
            raise
    source = f"{client.get_run(run.id).info.artifact_uri}/model"
    version = str(client.create_model_version(name, source, run.id).version)
    client.set_registered_model_alias(name, CHAMPION, version)
    return version


def model_version(uri: str, tracking_uri: str | None = None, workdir: str | Path | None = None) -> str:
    """The version that `models:/NAME@ALIAS` or `models:/NAME/VERSION` names now. Nothing is downloaded."""
    if not (parts := _MODEL_URI.fullmatch(uri)):
        raise InputError(f"{uri} should look like models:/NAME@{CHAMPION} or models:/NAME/VERSION")
    store = store_uri(tracking_uri, workdir)
    with explained(f"cannot load {uri} from {store}"):
        return parts["version"] or str(open_store(store).get_model_version_by_alias(*parts.group(1, 2)).version)


def model_folder(
    uri: str, tracking_uri: str | None = None, workdir: str | Path | None = None, destination: Path | None = None
) -> tuple[Path, str]:
    """The local model folder and the version of `uri`. A remote model is downloaded, to `destination` if given."""
    store = store_uri(tracking_uri, workdir)
    version, name = model_version(uri, store), re.split("[/@]", uri)[1]
    with explained(f"cannot load {uri} from {store}"):
        source = open_store(store).get_model_version_download_uri(name, version)
        local = is_local_uri(source, is_tracking_or_registry_uri=False)
        target = None if local else str(destination or _folder_until_exit())
        root = mlflow.artifacts.download_artifacts(source, dst_path=target, tracking_uri=store, registry_uri=store)
    return Path(root) / "data" / "model", version


def _save_pyfunc(model: Model, scratch: Path) -> Path:
    model.save(scratch / "model")
    requirement = f"pxml-ray=={installed_version('pxml-ray')}"
    with (
        # MLflow would upload the current folder's pyproject.toml and uv.lock, and warn that uv installs no pip.
        overrides.environment(MLFLOW_UV_AUTO_DETECT="false"),
        overrides.attribute(logging.getLogger("mlflow.utils.environment"), "disabled", True),
    ):
        mlflow.pyfunc.save_model(
            scratch / "pyfunc", pyfunc.__name__, data_path=scratch / "model", pip_requirements=[requirement]
        )
    return scratch / "pyfunc"


def _folder_until_exit() -> str:
    folder = tempfile.mkdtemp(prefix="pxml-model-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
