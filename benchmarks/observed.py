"""A whole `pxml train` command, with the time of each stage and the memory of all its processes."""

import json
import logging
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from .machine import pinned

DRIVER_CORES = 8  # that its helper threads are taken to have on a cluster
_SAMPLING_SHARE = 0.03  # of a core. Reading a large process's PSS is slow.
_SECONDS_BETWEEN_SAMPLES = 0.05  # of private memory, which is quick to read


class StageRun(NamedTuple):
    name: str
    wall_s: float
    jobs_s: list[float]  # CPU seconds
    result_bytes: int
    shared_bytes: list[int]  # of each object in Ray's store that it is the first to read
    end: float  # by the clock


class Sample(NamedTuple):
    clock: float
    total_gb: float  # the summed PSS
    needed_gb: float  # the same without the pages of files, which the system can drop
    driver_gb: float  # private, as is the next
    actor_gb: float


class Observed(NamedTuple):
    wall_s: float
    driver_s: float  # The CPU time of its main thread: importing, reading, scaling, sending jobs, joining and saving.
    helpers_s: float  # That of its other threads, which make its passes over large arrays.
    stages: list[StageRun]
    samples: list[Sample]
    start_s: float = 0  # The part of `driver_s` that any training on Ray takes, however little its data.

    @property
    def work_s(self) -> float:
        return self.driver_s + self.helpers_s + sum(sum(stage.jobs_s) for stage in self.stages)

    @property
    def serial_driver_s(self) -> float:
        return self.driver_s + self.helpers_s / DRIVER_CORES

    @property
    def chain_s(self) -> float:
        """What more nodes do not shorten: the driver, and the longest job of each stage."""
        return self.serial_driver_s + sum(max(stage.jobs_s) for stage in self.stages)

    def peak_gb(self, of: str = "total_gb") -> float:
        return float(max(getattr(sample, of) for sample in self.samples))

    def named(self, name: str) -> list[StageRun]:
        return [stage for stage in self.stages if stage.name == name]

    def peak_gb_in(self, name: str) -> float | None:
        spans = [(stage.end - stage.wall_s, stage.end) for stage in self.named(name)]
        return max((size for at, size, *_ in self.samples if any(a <= at <= b for a, b in spans)), default=None)


def observed_training(data: Path, model: Path, cores: int, *options: str, backend: str = "ray") -> Observed:
    log, started = model.with_suffix(".stages"), time.time()
    samples: list[Sample] = []
    command = [sys.executable, "-m", __name__, str(log), "train", str(data), "--out", str(model), "--no-progress"]
    command += ["--backend", backend]
    with subprocess.Popen([*pinned(cores), *command, *options], cwd=Path(__file__).parents[1]) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                samples += _samples(process)
    if process.returncode:
        raise SystemExit(f"pxml train failed with status {process.returncode}")
    *stages, driver = map(json.loads, log.read_text().splitlines())
    return Observed(time.time() - started, driver[0], driver[1], [StageRun(*stage) for stage in stages], samples)


def _samples(driver: "subprocess.Popen[bytes]") -> Iterator[Sample]:
    """One look at the pages that processes share, and then many at their own.

    PSS divides a shared page among the processes that map it, so the sum counts it once.
    """
    before = time.thread_time()
    pids = [driver.pid, *(child.pid for child in psutil.Process(driver.pid).children(recursive=True))]
    rollups = [_gigabytes(pid, "smaps_rollup") for pid in pids]
    store, files = (sum(each[kind] for each in rollups) for kind in ("Pss_Shmem", "Pss_File"))
    deadline = time.time() + (time.thread_time() - before) / _SAMPLING_SHARE
    while time.time() < deadline and driver.poll() is None:
        own, *others = private = [_gigabytes(pid, "status")["RssAnon"] for pid in pids]
        yield Sample(time.time(), sum(private) + store + files, sum(private) + store, own, max(others, default=0))
        time.sleep(_SECONDS_BETWEEN_SAMPLES)


def _gigabytes(pid: int, file: str) -> dict[str, float]:
    """The sizes in one of Linux's files on a process. All are 0 if it has ended."""
    sizes: dict[str, float] = defaultdict(float)
    with suppress(OSError):
        for name, size in re.findall(r"(\w+):\s+(\d+) kB", Path(f"/proc/{pid}/{file}").read_text()):
            sizes[name] = 1024 * int(size) / 1e9
    return sizes


class _TimingFormat(logging.Formatter):
    def __init__(self) -> None:
        super().__init__()
        self._known: set[str] = set()
        self._new_bytes: list[int] = []

    def watch_sharing(self) -> None:
        """Note the size of each object that a stage is the first to read."""
        from ray.experimental import get_local_object_locations

        from pxml_ray.workers.sharing import Packed, SharedArrays
        from pxml_ray.workers.stages import Stage

        pack = SharedArrays.pack

        def noting(arrays: SharedArrays, value: object) -> Packed:
            packed = pack(arrays, value)
            if isinstance(value, Stage):
                new = [reference for reference in packed.objects if reference.hex() not in self._known]
                self._known.update(reference.hex() for reference in new)
                self._new_bytes += [found["object_size"] for found in get_local_object_locations(new).values()]
            return packed

        SharedArrays.pack = noting  # type: ignore[method-assign, assignment]

    def format(self, record: logging.LogRecord) -> str:
        shared, self._new_bytes = self._new_bytes, []
        return json.dumps([*record.__dict__["timing"], shared, record.created])


if __name__ == "__main__":
    from pxml_ray.cli import main

    handler, logger = logging.FileHandler(sys.argv.pop(1), "w"), logging.getLogger("pxml_ray.stages")
    handler.setFormatter(formatter := _TimingFormat())
    if "ray" in sys.argv:
        formatter.watch_sharing()
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
    logger.propagate = False
    try:
        main()
    finally:
        print([time.thread_time(), time.process_time() - time.thread_time()], file=handler.stream, flush=True)
