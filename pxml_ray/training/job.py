"""One training: read, fit, save, and pass the registry's gate. MLflow is imported only to register."""

import os
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..data import read_beside
from ..data.readers.paths import Paths
from ..errors import InputError
from ..metrics import cutoff
from ..model import Model
from ..runtime.handover import Handover
from ..storage import check_destination
from ..storage.locations import check_name, checkpoint_folder, destination
from ..workers.backends import open_workers
from ..workers.checkpoints import open_checkpoints
from .recipe import Recipe

if TYPE_CHECKING:
    from ..tracking import Outcome


@dataclass(frozen=True)
class Registration:
    """Under which name a model is registered, and how it is judged."""

    name: str
    promote: bool = True  # Whether it may become the champion.
    promotion: str | None = None  # A file of rows on which to compare it with the champion.
    objective: str | None = None  # The metric; by default the champion's.
    accept_change: bool = False  # Whether a break from the champion's record is intended.

    def __post_init__(self) -> None:
        check_name(self.name)
        if self.objective:
            cutoff(self.objective)


@dataclass(frozen=True)
class Compute:
    """Where training runs and keeps its checkpoints. None of it changes the model."""

    # "ray", "threads", or "auto" for Ray if a cluster is named. By default Ray only if this process already has it.
    backend: str | None = None
    address: str | None = None  # Of a Ray cluster.
    n_jobs: int | None = None
    progress: bool = False
    checkpoints: bool = True
    checkpoint_dir: Path | None = None
    restart: bool = False  # Whether to discard an unfinished training's checkpoints.

    def __post_init__(self) -> None:
        if self.address and self.backend not in ("ray", "auto"):
            raise InputError("--address needs --backend ray")

    @property
    def chosen_backend(self) -> str | None:
        """On one machine, threads share the arrays for nothing, while a private Ray must start and copy them."""
        if self.backend != "auto":
            return self.backend
        return "ray" if self.address or os.environ.get("RAY_ADDRESS") else "threads"


class Trained(NamedTuple):
    model: Model
    outcome: Outcome | None  # The gate's, if the model was registered.


def train(
    data: Paths,
    recipe: Recipe | None = None,
    *,
    out: str | None = None,
    register: Registration | None = None,
    compute: Compute | None = None,
    workdir: Path | None = None,
    tracking_uri: str | None = None,
) -> Trained:
    """Train a model, and save it, register it, or both. A place that cannot take it is refused before the work.

    Args:
        data: Labelled rows or an interaction log: as `read_dataset` takes them.
        recipe: The parameters and reading options.
        out: The model folder to write: a path or a URL.
        register: Its name in the registry, and the gate's options.
        compute: The workers and checkpoints.
        workdir: The folder of the registry's mlflow.db.
        tracking_uri: The MLflow server or database, in place of `workdir`.

    Returns:
        The model, and the gate's outcome if it was registered.
    """
    recipe, compute, outcome = recipe or Recipe.of(), compute or Compute(), None
    # The checkpoints go last, once the model has been uploaded and registered.
    with ExitStack() as last, ExitStack() as stack:
        if out:
            check_destination(folder := stack.enter_context(destination(out, is_folder=True)))
        if register:
            from .. import tracking

            tracking.check_store_lasts(store := tracking.store_uri(tracking_uri, workdir))
        kept = None
        if compute.checkpoints:
            place = checkpoint_folder(out, register.name if register else None, compute.checkpoint_dir, workdir)
            # A scheduled retraining must not be stopped by what yesterday's failure left.
            kept = last.enter_context(
                open_checkpoints(place, compute.restart, bool(register) or recipe.like is not None)
            )
        backend, working = compute.chosen_backend, stack.enter_context(ExitStack())
        opened = open_workers(backend, compute.n_jobs, compute.address, compute.progress, kept)
        # Threads would only take turns at parsing.
        workers = working.enter_context(opened) if backend == "ray" else None
        rows = recipe.read(data, workers)
        if register:
            promotion_rows = read_beside(register.promotion, rows, **recipe.reading) if register.promotion else None
            client = tracking.open_store(store, create=True)
            run = stack.enter_context(tracking.Run.start(client, register.name, "train", {}).active())
        workers = workers or working.enter_context(opened)
        handed = Handover(rows)
        if not register:  # Only the gate needs the rows again. Otherwise training frees them once they are encoded.
            del rows
        model = recipe.fit(handed, workers)
        if not register:  # A cluster need not wait for the save.
            working.close()
        if out:
            model.save(folder)
        if register:
            gate = tracking.Gate(model, rows, workers, register.objective, promotion_rows, register.accept_change)
            outcome = gate.register(run, register.name, register.promote)
    return Trained(model, outcome)
