"""Servers on loopback for the length of a block: any command, and a `ray start` head."""

import os
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_START_SECONDS = 120


class Head(NamedTuple):
    environment: dict[str, str]  # In which `ray job` and `serve` find it.
    address: str
    folder: Path


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def own_commands_first() -> dict[str, str]:
    """The environment, with this Python's `pxml`, `ray` and `mlflow` ahead of any other."""
    return os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


@contextmanager
def daemon(command: str, port: int, environment: dict[str, str], folder: Path) -> Iterator[None]:
    """Enters once the port answers."""
    with (log := folder / f"{port}.log").open("w") as file:
        process = psutil.Popen(command.split(), env=environment, cwd=folder, stdout=file, stderr=file)
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not _answers(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command} did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield
    finally:
        for each in [process, *process.children(recursive=True)] if process.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


@contextmanager
def ray_head(n_cpus: int) -> Iterator[Head]:
    gcs, dashboard, agent = free_ports(3)
    # Ray's sockets need a short path.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        environment = own_commands_first() | {
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": os.urandom(16).hex(),
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
            "RAY_GRAFANA_HOST": "DISABLED",
            # `ray start` asks for cloud metadata and reports its usage whatever the settings. Both end here.
            "RAY_USAGE_STATS_REPORT_URL": nowhere,
            "http_proxy": nowhere,
            "no_proxy": "127.0.0.1,localhost",
        }
        command = (
            f"ray start --head --block --num-cpus {n_cpus} --disable-usage-stats --temp-dir {scratch} --port {gcs} "
            f"--dashboard-port {dashboard} --dashboard-agent-listen-port {agent} "
            "--min-worker-port 0 --max-worker-port 0"
        )
        with daemon(command, agent, environment, Path(scratch)):
            found_at = dict.fromkeys(
                ["RAY_API_SERVER_ADDRESS", "RAY_DASHBOARD_ADDRESS"], f"http://127.0.0.1:{dashboard}"
            )
            yield Head(environment | found_at, f"127.0.0.1:{gcs}", Path(scratch))


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
