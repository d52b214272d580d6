"""On a real cluster: a head with no CPU, and nodes of one CPU each that come and go."""

import logging
import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest
import ray
from ray._private.state import actors
from ray.cluster_utils import Cluster

from pxml_ray import InputError, Model
from pxml_ray.cli import main
from pxml_ray.data.readers import request
from pxml_ray.runtime import overrides
from pxml_ray.runtime.cores import usable_cores
from pxml_ray.runtime.session import private_settings, ray_session
from pxml_ray.workers import Memory, dispatch
from pxml_ray.workers.actors import RayWorkers

NODE = {"num_cpus": 1, "memory": 2 * 10**9}


@pytest.fixture(scope="module")
def running_cluster():
    assert not ray.is_initialized()
    with (
        private_settings(),
        # The file by which `--address auto` finds a cluster is the user's.
        overrides.attribute(ray._private.utils, "write_ray_address", lambda _: None),
        overrides.attribute(ray._common.utils, "reset_ray_address", lambda: None),
    ):
        quick = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 300}
        cluster = Cluster(True, head_node_args={"num_cpus": 0, "include_dashboard": False, "_system_config": quick})
        try:
            with ray_session(cluster.address):
                yield cluster
        finally:
            for node in reversed(cluster.list_all_nodes()):
                cluster.remove_node(node, allow_graceful=False)
            cluster.shutdown()
    ray._raylet.Config.initialize("")


@pytest.fixture
def cluster(running_cluster, monkeypatch):
    monkeypatch.setattr(dispatch, "_SECONDS_BEFORE_MORE_NODES", 3600)  # Or a slow machine would add actors.
    while len(running_cluster.worker_nodes) < 2:
        running_cluster.add_node(**NODE)
    return running_cluster


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class Held(RayWorkers):
    """Each job of the first stage leaves a file with its node and process, and then waits for the file "go"."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.first_stage, self.n_items = folder, None, 0

    def map(self, stage, job, shared, items, workspace=0):
        if self.first_stage:
            return super().map(stage, job, shared, items, workspace)
        self.first_stage, self.n_items, folder = stage, len(items), self.folder

        def held(*arguments):
            (folder / f"{time.time_ns()} {ray.get_runtime_context().get_node_id()} {os.getpid()}").touch()
            while not (folder / "go").exists():
                time.sleep(0.01)
            return job(*arguments)

        return super().map(stage, held, shared, items, workspace)

    def started(self):
        """The node and process of each job so far."""
        return [path.name.split()[1:] for path in sorted(self.folder.glob("* *"))]


@pytest.fixture
def training(tagged_texts, text_model, tmp_path):
    """A training whose first jobs wait for the end of the block. Its model must equal that of one thread."""

    @contextmanager
    def run(n_lost):
        with Held(tmp_path) as workers, ThreadPoolExecutor() as pool:
            fit = pool.submit(
                Model.fit, tagged_texts[0].replace(reading=text_model.reading), text_model.params, workers
            )
            try:
                yield workers
            finally:
                (tmp_path / "go").touch()
            np.testing.assert_equal(fit.result(120).ranker.stored().arrays, text_model.ranker.stored().arrays)
        assert "trees" in workers.first_stage
        assert len(workers.started()) == workers.n_items + n_lost

    return run


def count_actors(state=None):
    return sum(state in (None, actor["State"]) for actor in actors().values())


def test_trees_grow_on_each_node_that_joins_and_a_backlog_asks_for_more(running_cluster, training, monkeypatch):
    assert not running_cluster.worker_nodes
    monkeypatch.setattr(dispatch, "_SECONDS_BEFORE_MORE_NODES", 3600)  # However slowly the nodes start.
    with training(n_lost=0) as workers:
        for n_nodes in 1, 2:
            running_cluster.add_node(**NODE)
            wait_until(lambda n_nodes=n_nodes: len(workers.started()) == n_nodes)
        assert {node for node, _ in workers.started()} == {node.node_id for node in running_cluster.worker_nodes}
        assert count_actors("PENDING_CREATION") == 0
        monkeypatch.setattr(dispatch, "_SECONDS_BEFORE_MORE_NODES", 0)
        wait_until(lambda: count_actors("PENDING_CREATION"))


def test_a_node_fetches_only_once_another_has_the_arrays(cluster, tmp_path):
    class Noting:
        """Notes when each node begins and ends its fetch."""

        def __reduce__(self):
            return note, (tmp_path / "log",)

    def note(log):
        for event in "begin", "end":
            with log.open("a") as file:
                print(event, file=file)
            time.sleep(0.3)

    def meet(folder, _, item):
        (folder / f"job {ray.get_runtime_context().get_node_id()}").touch()
        deadline = time.monotonic() + 120
        while len(list(folder.glob("job *"))) < 2:
            assert time.monotonic() < deadline
            time.sleep(0.01)

    with RayWorkers() as workers:
        (tmp_path / "start").mkdir()
        workers.map("", meet, (tmp_path / "start", None), range(2))
        workers.map("", meet, (tmp_path, Noting()), range(2))
    assert (tmp_path / "log").read_text().split() == ["begin", "end"] * 2


def test_a_killed_actor_costs_only_its_job_in_hand(cluster, training):
    with training(n_lost=1) as workers:
        wait_until(lambda: len(workers.started()) == 2)
        os.kill(int(workers.started()[0][1]), signal.SIGKILL)
        wait_until(lambda: len(workers.started()) == 3)


def test_a_killed_driver_resumes_on_any_back_end(cluster, tagged_files, tmp_path, background_pxml, caplog, monkeypatch):
    def train(out, *options):
        """The number of jobs that ran, and the manifest, which holds each array's checksum."""
        caplog.clear()
        with pytest.raises(SystemExit, match="0"):
            main([*command, out, *options])
        return sum(record.timing.n_jobs for record in timings.records), Path(out, "manifest.json").read_text()

    monkeypatch.chdir(tmp_path)
    timings = caplog.handler
    monkeypatch.setattr(timings, "filters", [lambda record: hasattr(record, "timing")])
    caplog.set_level("DEBUG", "pxml_ray.stages")
    monkeypatch.setattr(logging.getLogger("pxml_ray.stages"), "handlers", [timings])
    monkeypatch.setattr(logging.getLogger("pxml_ray.stages"), "propagate", False)
    # No trial of n-grams, whose inner jobs are counted only on threads.
    command = ["train", str(tagged_files / "train.jsonl"), "--char-ngrams", "0", "--set", "n_trees=100", "--out"]
    n_jobs, manifest = train("undisturbed", "--backend", "threads")

    with background_pxml(*command, "model", "--address", cluster.address) as driver:
        wait_until(lambda: driver.poll() is not None or len(list(tmp_path.glob("model.checkpoints/*.job"))) > 20)
        driver.kill()
        assert driver.wait() == -signal.SIGKILL, driver.stderr.read()
    n_left = n_jobs - len(list(tmp_path.glob("model.checkpoints/*.job")))
    shutil.copytree("model.checkpoints", "copy.checkpoints")
    for n_run, resumed in train("model", "--address", cluster.address), train("copy", "--backend", "threads"):
        assert resumed == manifest
        assert n_left <= n_run <= n_left + usable_cores()  # Each saving thread may have left a file half-written.
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy", "model", "undisturbed"]


def test_a_large_file_is_answered_on_the_cluster_as_it_is_here(
    cluster, text_model, tagged_files, tmp_path, monkeypatch
):
    def predict(*options):
        before = count_actors()
        with pytest.raises(SystemExit, match="0"):
            main(["predict", "model", str(tagged_files / "test.jsonl"), "--out", "answers.csv", *options])
        return Path("answers.csv").read_bytes(), count_actors() - before

    monkeypatch.chdir(tmp_path)
    text_model.save("model")
    Path("deny.txt").write_text("tag 0\n")
    monkeypatch.setenv("RAY_ADDRESS", cluster.address)  # as in a Ray job
    answers, n_actors = predict("--deny", "deny.txt")
    assert (answers.count(b"\n"), n_actors) == (201, 0)
    monkeypatch.setattr(request, "_BATCH_ROWS", 7)
    assert predict("--deny", "deny.txt") == (answers, 2)


def test_parts_are_read_and_answered_on_the_nodes(cluster, text_model, tagged_files, tmp_path, monkeypatch):
    def predict(*options):
        with pytest.raises(SystemExit, match="0"):
            main(["predict", "model", "parts", *options])

    monkeypatch.chdir(tmp_path)
    text_model.save("model")
    Path("parts").mkdir()
    for name, source in ("a", "test"), ("b", "train"):
        shutil.copy(tagged_files / f"{source}.jsonl", f"parts/{name}.jsonl")
    predict("--out", "whole.jsonl")
    monkeypatch.setattr(Model, "answers", None)  # The driver answers nothing.
    predict("--out-dir", "answers", "--address", cluster.address)
    assert b"".join(path.read_bytes() for path in sorted(Path("answers").iterdir())) == Path("whole.jsonl").read_bytes()


def test_a_job_that_fits_no_node_is_refused_where_none_can_be_added(cluster):
    refusal = r"3\.0 GB for its largest job .* no node has more than 1\.7 GB"
    with RayWorkers() as workers, pytest.raises(InputError, match=refusal):
        workers.prepare((), Memory(0, 3 * 10**9, 0))


def test_a_killed_node_costs_only_its_job_in_hand(cluster, training):
    with training(n_lost=1) as workers:
        wait_until(lambda: len(workers.started()) == 2)
        node_id, pid = workers.started()[0]
        cluster.remove_node(next(node for node in cluster.worker_nodes if node.node_id == node_id), False)
        with suppress(ProcessLookupError):  # It would go on for a second, unlike on a machine that is lost.
            os.kill(int(pid), signal.SIGKILL)


def test_a_result_outlasts_the_node_that_made_it(cluster):
    def make(size):
        return np.arange(size), ray.get_runtime_context().get_node_id(), os.getpid()

    with RayWorkers(1) as workers:
        ((numbers, node_id, pid),) = workers.map("", make, (), [10**6])
        cluster.remove_node(next(node for node in cluster.worker_nodes if node.node_id == node_id), False)
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
        assert workers.map("", lambda numbers, at: int(numbers[at]), (numbers,), [7, -1]) == [7, 10**6 - 1]
