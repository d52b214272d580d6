import json
import os
import subprocess
import sys
from ipaddress import ip_address

import pytest
import ray

import pxml_ray
from pxml_ray.runtime.session import cluster_cpus, ray_session

PRIVATE_SESSION = """
import contextlib, json, os, signal, time, psutil, ray
from ray._private.authentication.authentication_utils import is_token_auth_enabled
from pxml_ray.runtime import ray_session

def settings():
    return [dict(os.environ), str(signal.getsignal(signal.SIGTERM)), is_token_auth_enabled()]

def of_each(processes, ask):
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):  # Ray's helpers come and go.
            yield ask(process)

def running(processes):
    return list(filter(None, of_each(processes, lambda it: it.status() != psutil.STATUS_ZOMBIE and it.name())))

before = settings()
with ray_session(num_cpus=1):
    worker = ray.get(ray.remote(lambda: [dict(os.environ), os.getcwd(), is_token_auth_enabled()]).remote())
    package = ray.get(ray.remote(lambda: __import__("pxml_ray").__file__).remote())
    children = psutil.Process().children(recursive=True)
    sockets = sum(of_each([psutil.Process(), *children], psutil.Process.net_connections), [])
    commands = list(of_each(children, psutil.Process.cmdline))
    seen = {"worker": worker, "hosts": [s.laddr.ip for s in sockets], "commands": commands}
deadline = time.monotonic() + 60
while (left := running(children)) and time.monotonic() < deadline:
    time.sleep(0.1)
print(json.dumps(seen | {"package": package, "before": before, "after": settings(), "left": left}))
"""


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """What a program saw of its private Ray, when it had imported Ray first and set it up for an open cluster."""
    folder = tmp_path_factory.mktemp("private")
    environment = os.environ | {"RAY_AUTH_MODE": "disabled", "RAY_USAGE_STATS_ENABLED": "1", "no_proxy": "mine"}
    (folder / "pxml_ray").mkdir()  # As in a checkout. With -P, as for the `pxml` script, the driver does not see it.
    (folder / "pxml_ray/__init__.py").touch()
    command = [sys.executable, "-P", "-c", PRIVATE_SESSION]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout) | {"folder": str(folder)}


def test_every_socket_is_on_loopback(private):
    assert private["hosts"]
    assert all(ip_address(host.removeprefix("::ffff:")).is_loopback for host in private["hosts"])


def test_the_process_that_calls_cloud_metadata_never_starts(private):
    programs = {os.path.basename(word) for command in private["commands"] for word in command}  # noqa: PTH119
    assert "raylet" in programs
    assert "dashboard.py" not in programs


def test_workers_need_the_token_and_keep_the_users_proxy_and_folder(private):
    environment, folder, needs_token = private["worker"]
    assert needs_token
    assert (environment["RAY_USAGE_STATS_ENABLED"], environment["no_proxy"]) == ("0", "mine")
    assert folder == private["folder"]


def test_workers_import_the_drivers_package_and_not_one_in_the_current_folder(private):
    assert private["package"] == pxml_ray.__file__


def test_nothing_is_left_behind(private):
    assert private["after"] == private["before"]
    assert private["left"] == []


def test_a_running_ray_is_used_and_left_running(shared_ray):
    with ray_session(num_cpus=7) as stops:
        assert (stops, cluster_cpus()) == (False, 2)
    assert ray.is_initialized()


@pytest.mark.parametrize("by_variable", [False, True])
def test_a_cluster_is_joined_when_asked_for(shared_ray, by_variable):
    address = ray.get_runtime_context().gcs_address
    program = f"""
import ray, pxml_ray.runtime
with pxml_ray.runtime.ray_session({None if by_variable else address!r}):
    print(ray.get_runtime_context().gcs_address)
"""
    environment = os.environ | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_ADDRESS": address * by_variable}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment, text=True).strip() == address
    assert ray.get(ray.remote(lambda: "still up").remote()) == "still up"


def test_a_ray_that_cannot_start_is_one_line_with_the_cause(tagged_files, tmp_path):
    command = [sys.executable, "-m", "pxml_ray", "train", tagged_files / "train.jsonl", "--out", tmp_path / "model"]
    too_long_for_a_socket = {"RAY_TMPDIR": str(tmp_path / ("x" * 120)), "RAY_ADDRESS": ""}
    done = subprocess.run([*command, "--backend", "ray"], env=os.environ | too_long_for_a_socket, capture_output=True)
    assert (done.returncode, b"Traceback" in done.stderr) == (1, False)
    assert done.stderr.splitlines()[-1].startswith(b"pxml: Ray did not start: ")
