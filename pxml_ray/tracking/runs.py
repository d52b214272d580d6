"""Runs, with their parameters and metrics."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from mlflow import MlflowClient, entities
from mlflow.utils.mlflow_tags import MLFLOW_PARENT_RUN_ID

from .store import sqlite_file


@dataclass(frozen=True)
class Run:
    """One MLflow run. Only the driver writes to it, so a cluster's nodes need no access to the store."""

    client: MlflowClient
    experiment_id: str
    id: str

    @classmethod
    def start(cls, client: MlflowClient, experiment: str, name: str, tags: Mapping[str, str]) -> Self:
        experiment_id = _experiment_id(client, experiment)
        return cls(client, experiment_id, client.create_run(experiment_id, tags=dict(tags), run_name=name).info.run_id)

    @classmethod
    def latest(cls, client: MlflowClient, experiment: str, name: str) -> Self | None:
        found = client.get_experiment_by_name(experiment)
        runs = found and client.search_runs([found.experiment_id], f"run_name = '{name}'", max_results=1)
        return cls(client, runs[0].info.experiment_id, runs[0].info.run_id) if runs else None

    @property
    def tags(self) -> dict[str, str]:
        return dict(self.client.get_run(self.id).data.tags)

    @contextmanager
    def active(self) -> Iterator[Self]:
        """Mark the run as running, and then as finished, failed or killed, by how the block ends."""
        self.client.update_run(self.id, "RUNNING")
        try:
            yield self
        except BaseException as error:
            self.end("FAILED" if isinstance(error, Exception) else "KILLED")
            raise
        self.end("FINISHED")

    def end(self, status: str) -> None:
        self.client.set_terminated(self.id, status)

    def log(self, params: Mapping[str, Any], **metrics_by_rows: Mapping[str, float]) -> None:
        """`test={"P@1": 0.6}` is logged as test/P_at_1, since MLflow allows no @ in a name."""
        now = round(time.time() * 1000)
        metrics = [
            entities.Metric(f"{rows}/{name.replace('@', '_at_')}", value, now, 0)
            for rows, values in metrics_by_rows.items()
            for name, value in values.items()
        ]
        self.client.log_batch(self.id, metrics, [entities.Param(name, str(value)) for name, value in params.items()])

    def child(self, name: str, tags: Mapping[str, str] | None = None) -> Self:
        run = self.client.create_run(
            self.experiment_id, tags={MLFLOW_PARENT_RUN_ID: self.id, **(tags or {})}, run_name=name
        )
        return type(self)(self.client, self.experiment_id, run.info.run_id)

    def children_tags(self) -> Iterator[dict[str, str]]:
        """The tags of each child run, oldest first."""
        query, token = f"tags.`{MLFLOW_PARENT_RUN_ID}` = '{self.id}'", None
        while True:
            page = self.client.search_runs([self.experiment_id], query, order_by=["start_time ASC"], page_token=token)
            yield from (run.data.tags for run in page)
            if not (token := page.token):
                return


def _experiment_id(client: MlflowClient, name: str) -> str:
    if found := client.get_experiment_by_name(name):
        return str(found.experiment_id)
    # By default MLflow would keep a SQLite store's files in the current folder, away from the store.
    file = sqlite_file(client.tracking_uri)
    return client.create_experiment(name, artifact_location=(file.parent / "artifacts").as_uri() if file else None)
