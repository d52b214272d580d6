"""Against a real `ray start` head and a real `mlflow server`, both on loopback."""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import mlflow
import psutil
import pytest
from pxml_ray.tuning import SweepConfig
from pxml_ray.tuning.trials import Ledger

from pxml_ray import tracking

ROOT = Path(__file__).parents[2]


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def daemon(command, port, environment, folder):
    """Enters once the port answers."""
    with (log := folder / f"{port}.log").open("w") as file:
        process = psutil.Popen(command.split(), env=environment, cwd=folder, stdout=file, stderr=file)
    try:
        assert any(answers(port) or process.poll() is not None for _ in range(600)), log.read_text()
        assert process.poll() is None, log.read_text()
        yield
    finally:
        for each in [process, *process.children(recursive=True)] if process.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


def answers(port):
    time.sleep(0.2)
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def cluster():
    gcs, dashboard, agent, server = free_ports(4)
    # Ray's sockets need a shorter path than pytest's.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        folder, nowhere = Path(scratch), f"http://127.0.0.1:{deaf.getsockname()[1]}"
        environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": os.urandom(16).hex(),
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
            "RAY_GRAFANA_HOST": "DISABLED",
            "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
            "MLFLOW_MODEL_CATALOG_URI": "",
            # `ray start` asks for cloud metadata and reports its usage whatever the settings. Both end here.
            "RAY_USAGE_STATS_REPORT_URL": nowhere,
            "http_proxy": nowhere,
            "no_proxy": "127.0.0.1,localhost",
        }
        head = (
            f"ray start --head --block --num-cpus 2 --disable-usage-stats --temp-dir {folder} --port {gcs} "
            f"--dashboard-port {dashboard} --dashboard-agent-listen-port {agent} "
            "--min-worker-port 0 --max-worker-port 0"
        )
        store = f"mlflow server --port {server} --workers 1 --backend-store-uri sqlite:///{folder}/mlflow.db"
        with daemon(store, server, environment, folder), daemon(head, agent, environment, folder):
            yield SimpleNamespace(
                environment=environment | {"RAY_API_SERVER_ADDRESS": f"http://127.0.0.1:{dashboard}"},
                address=f"127.0.0.1:{gcs}",
                store=f"http://127.0.0.1:{server}",
                folder=folder,
            )


def test_the_documented_job_leaves_a_champion_that_mlflow_can_load(cluster, tagged_files, tagged_texts, monkeypatch):
    (command,) = re.findall(
        r"^ray job submit --working-dir \. -- .*?[^\\]$", (ROOT / "docs/ray.md").read_text(), re.M | re.S
    )
    shutil.copy(tagged_files / "train.jsonl", cluster.folder / "train.txt")
    command = command.replace("\\\n", "").replace("$PWD", str(cluster.folder))
    arguments = [*shlex.split(command), "--trials", "5", "--tracking-uri", cluster.store]
    done = subprocess.run(arguments, cwd=ROOT, env=cluster.environment, capture_output=True, text=True, timeout=300)
    assert "Registered version 1 as models:/pxml@champion" in done.stdout, done.stdout + done.stderr

    monkeypatch.setenv("MLFLOW_TRACKING_URI", cluster.store)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    found = mlflow.pyfunc.load_model("models:/pxml@champion").predict(["w0x0 w7x1", "w3x2 w1x0 n4"])
    assert [set(answer["labels"][:2]) for answer in found] == [{"tag 0", "tag 7"}, {"tag 3", "tag 1"}]
    (upload,) = cluster.folder.glob("session_latest/runtime_resources/working_dir_files/*/")
    assert all((ROOT / file.relative_to(upload)).exists() for file in upload.rglob("*"))


def test_a_killed_sweep_resumes_with_no_trial_lost_or_repeated(cluster, tagged_files, background_pxml, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    command = f"tune --train {tagged_files}/train.jsonl --trials 24 --name killed --json".split()
    command += ["--address", cluster.address, "--tracking-uri", cluster.store]

    def trials():
        run = tracking.Run.latest(tracking.open_store(cluster.store), "killed", "sweep")
        return Ledger(run, SweepConfig()).trials

    with background_pxml(*command, env=cluster.environment, cwd=cluster.folder) as process:
        assert any(line.startswith("Trial  8") for line in process.stderr)
        process.kill()
    before = trials()
    assert 8 <= len(before) < 24

    with background_pxml(*command, "--resume", env=cluster.environment, cwd=cluster.folder) as process:
        out, err = process.communicate(timeout=300)
    assert json.loads(out)["uri"] == "models:/killed@champion", err
    after = trials()
    assert len(after) == len({str(trial.point) for trial in after}) == 24
    for old, new in zip(before, after, strict=False):
        assert old == new or (old.state, new.state, old.drafts) == ("stopped", "finished", new.drafts)
    assert min(map(int, re.findall(r"Trial +(\d+): draft", err))) == len(before) + 1
