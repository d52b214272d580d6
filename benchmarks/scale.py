"""Training and prediction on generated data of the paper's sizes, for docs/measurements/sizing.md."""

import argparse
import json
import socket
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from pxml_ray.data import Dataset, pack_blocks, read_dataset
from pxml_ray.model import Model
from pxml_ray.model.encoding import Encoded
from pxml_ray.ranking.methods.plus import Plus
from pxml_ray.ranking.sizing import Size
from pxml_ray.ranking.training import memory_needed, warm_up
from pxml_ray.workers import Memory
from pxml_ray.workers.memory import gigabytes
from pxml_ray.workers.nodes import ACTOR_BYTES

from . import sets
from .compare import measure
from .generated import WIKILSHTC, Generator, Shape
from .machine import best_of, processor, seconds
from .observed import Observed, observed_training
from .replay import Growth, Measured, Projection, project
from .report import table
from .storage import Matrix

CORES = 2
TEST_ROWS = 20_000
SINGLE_ROWS = 500
SHAPES = {
    "tenth": WIKILSHTC._replace(n_rows=WIKILSHTC.n_rows // 10),
    "wikilshtc": WIKILSHTC,
    "long-rows": Shape(150_000, 200_000, 13_000, 200, 5),
    "many-labels": Shape(1_000_000, 200_000, 900_000),
    "9m-labels": Shape(2_200_000, 2_000_000, 9_000_000),
    "10m-rows": Shape(10_000_000, 2_000_000, 9_000_000),
}
_PYTHON_BYTES = 2**27  # with the kernels, and without Ray
_TINY = Shape(3000, 1000, 100)
ADS_ROWS = 70_455_530


class Run(NamedTuple):
    training: Observed
    figures: dict[str, str]
    psndcg: float
    measured: Measured
    memory_at_ads: Memory


def run(shape: Shape, scratch: Path, n_actors: int = CORES, serve: bool = False, backend: str = "ray") -> Run:
    """Train with the whole command, then use the model."""
    generator, data, folder = Generator(shape), scratch / f"data-{shape.n_rows}", scratch / "model"
    if not data.exists():
        pack_blocks(generator.training_blocks(), data)
    training = observed_training(data, folder, CORES, f"--n-jobs={n_actors}", backend=backend)
    if backend == "ray":
        training = training._replace(start_s=_start_seconds(scratch))
    load_s = best_of(lambda: seconds(partial(Model.load, folder)), 3)
    model, rows = Model.load(folder), read_dataset(data)
    X, Y = generator.test_rows(TEST_ROWS)
    test = Dataset(X, Y)
    psndcg = model.evaluate(test)["PSnDCG@5"]
    batch_s = best_of(lambda: seconds(partial(model.predict_topk, X)), 3)
    single = [partial(model.predict_topk, X[row]) for row in range(SINGLE_ROWS)]
    estimate = estimated_peak(memory_needed(Encoded.of(rows).data, model.params), n_actors, backend)
    figures = {
        "Rows": f"{shape.n_rows:,}",
        "Features": f"{shape.n_features:,}",
        "Labels": f"{shape.n_labels:,}",
        "Labels that occur": f"{(model.label_counts > 0).sum():,}",
        "Packed data, GB": f"{_gigabytes(data):.2f}",
        "`pxml train`, s": f"{training.wall_s:.1f}",
        **(_chain(training) if backend == "ray" else {}),
        "Peak memory, GB": f"{training.peak_gb():.2f}",
        "The same without files' pages, GB": f"{training.peak_gb('needed_gb'):.2f}",
        "Its estimate, GB": f"{estimate / 1e9:.2f}",
        "Most private to the driver, GB": f"{training.peak_gb('driver_gb'):.2f}",
        "Most private to an actor, GB": f"{training.peak_gb('actor_gb'):.2f}",
        "Model, GB": f"{_gigabytes(folder):.2f}",
        "Loading it, s": f"{load_s:.2f}",
        "Batch on one core, µs a row": f"{batch_s / TEST_ROWS * 1e6:.0f}",
        "One row, µs": f"{statistics.median(map(seconds, single)) * 1e6:.0f}",
        "Served, 256 rows a request, µs a row": f"{_served_seconds(folder, X[:256]) / 256 * 1e6:.0f}" if serve else "",
        "PSnDCG@5": f"{100 * psndcg:.2f}",
        "P@1 with t = 0": f"{100 * model.evaluate(test, tail_weight=0)['P@1']:.2f}",
    }
    measured = Measured(training, shape.n_rows, shape.n_labels, 1e9 * _gigabytes(data), 1e9 * _gigabytes(folder))
    return Run(training, figures, psndcg, measured, _memory_at_ads(shape, model))


def _memory_at_ads(shape: Shape, model: Model) -> Memory:
    """With more rows each label is commoner, and those that did not occur get a few."""
    size, counts = Size(*shape._replace(n_rows=ADS_ROWS)), np.maximum(model.label_counts, 0.3) * ADS_ROWS / shape.n_rows
    return size.memory(Plus.made_bytes(size, counts.astype(np.int64), model.params))


def _start_seconds(scratch: Path) -> float:
    pack_blocks(Generator(_TINY).training_blocks(), scratch / "tiny")
    return observed_training(scratch / "tiny", scratch / "tiny-model", CORES, "--n-jobs=1").driver_s


def estimated_peak(memory: Memory, n_workers: int, backend: str) -> int:
    """The estimate, with Python itself. On Ray that is the driver, each actor, and Ray's own processes as one more."""
    python = ACTOR_BYTES * (2 + n_workers) if backend == "ray" else _PYTHON_BYTES
    return memory.shared + memory.driver + n_workers * memory.job + python + memory.model * (backend != "ray")


def _chain(training: Observed) -> dict[str, str]:
    """On threads, the jobs' time cannot be told from the driver's."""
    start, chain, work = training.start_s, training.chain_s, training.work_s
    return {
        "All work, CPU s": f"{work:.1f}",
        "The driver's main thread, CPU s": f"{training.driver_s:.1f}",
        "Of that, what it takes on 3,000 rows": f"{start:.1f}",
        "Its other threads, CPU s": f"{training.helpers_s:.1f}",
        "The longest chain, % of the work": f"{100 * chain / work:.1f}",
        "The same without the start": f"{100 * (chain - start) / (work - start):.1f}",
    }


def _gigabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.iterdir()) / 1e9


def _served_seconds(folder: Path, X: Matrix) -> float:
    """The median time of a request to `pxml serve`, whose answers must be the library's."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    body = json.dumps({"inputs": [{"indices": row.indices.tolist(), "values": row.data.tolist()} for row in X]})
    request = urllib.request.Request(
        f"http://127.0.0.1:{port}/v1/predict", body.encode(), {"Content-Type": "application/json"}
    )

    def post() -> bytes:
        with urllib.request.urlopen(request, timeout=60) as response:
            return bytes(response.read())

    with subprocess.Popen([sys.executable, "-m", "pxml_ray", "serve", folder, f"--port={port}"], stdout=2) as server:
        try:
            for _ in range(120):
                with suppress(OSError):
                    post()
                    break
                time.sleep(1)
            served = [answer["labels"] for answer in json.loads(post())["predictions"]]
            if served != [answer["labels"] for answer in Model.load(folder).answers(X)]:
                raise SystemExit("the endpoint's answers differ from the library's")
            return statistics.median(seconds(post) for _ in range(21))
        finally:
            server.terminate()


def stage_table(training: Observed) -> str:
    rows = []
    for name in dict.fromkeys(stage.name for stage in training.stages):
        jobs, peak = [job for stage in training.named(name) for job in stage.jobs_s], training.peak_gb_in(name)
        rows.append([name, str(len(jobs)), f"{sum(jobs):.1f}", f"{max(jobs):.2f}", f"{peak:.2f}" if peak else ""])
    return table("Stages", ["Stage", "Jobs", "Work, CPU s", "Longest job, CPU s", "Peak, GB"], rows)


def projection(scratch: Path, n_actors: int) -> Iterator[str]:
    small, large = (run(SHAPES[name], scratch, n_actors) for name in ("9m-labels", "10m-rows"))
    yield from (*report(small, "9m-labels", n_actors), *report(large, "10m-rows", n_actors))
    yield projection_table(Growth(small.measured, large.measured, ADS_ROWS), large.memory_at_ads)


def projection_table(growth: Growth, memory: Memory) -> str:
    projections = {str(cores): project(growth, memory, cores) for cores in (16, 64, 256)}
    times: dict[str, Callable[[Projection], float]] = {
        "Jobs, min": lambda each: each.jobs,
        "Driver, min": lambda each: each.driver,
        "Its disk, min": lambda each: each.disk,
        "Network at 25 Gbit/s, min": lambda each: each.network(25),
        "In all, min": lambda each: each.total(25),
        "In all at 10 Gbit/s, min": lambda each: each.total(10),
    }
    rows = [[name, *(f"{time(each) / 60:.1f}" for each in projections.values())] for name, time in times.items()]
    actors = ["Actors that fit", *(str(each.n_actors) for each in projections.values())]
    sizes = f"{gigabytes(memory.shared)} shared, {gigabytes(memory.job)} a job, {gigabytes(memory.driver)} the driver"
    return table(f"Projection for Ads-9M ({sizes})", ["Cores", *projections], [actors, *rows])


def report(measured: Run, name: str, n_actors: int, backend: str = "ray") -> Iterator[str]:
    figures = [[figure, value] for figure, value in measured.figures.items() if value]
    yield table(f"Run ({backend}, workers: {n_actors}, {processor()})", ["", name], figures)
    yield stage_table(measured.training)


def against_pecos(n_rows: int, scratch: Path, cache: Path) -> str:
    """Our whole command against PECOS's fit alone."""
    ours = run(shape := WIKILSHTC._replace(n_rows=n_rows), scratch)
    generator = Generator(shape)
    sets.save_split(scratch, (*generator.training_rows(), *generator.test_rows(TEST_ROWS)))
    if not (pecos := measure("pecos", scratch, CORES, cache, TEST_ROWS // 10, accuracy=True)):
        raise SystemExit("PECOS did not finish; try fewer --rows")
    rows = {
        "pxml-ray": (ours.training.wall_s, 100 * ours.psndcg, ours.training.peak_gb()),
        "PECOS": (pecos["train_s"], 100 * pecos["psndcg"], pecos["peak_mb"] / 1e3),
    }
    cells = [[name, *(f"{value:.2f}" for value in values)] for name, values in rows.items()]
    return table(f"Against PECOS on {n_rows:,} rows", ["", "Training, s", "PSnDCG@5", "Peak, GB"], cells)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("part", choices=[*SHAPES, "ads", "pecos"])
    parser.add_argument("--actors", type=int, default=CORES, help="default: %(default)s")
    parser.add_argument("--backend", choices=["ray", "threads"], default="ray", help="default: %(default)s")
    parser.add_argument("--serve", action="store_true", help="also time the endpoint")
    parser.add_argument("--rows", type=int, default=WIKILSHTC.n_rows, help="for pecos; default: %(default)s")
    sets.add_cache_option(parser)
    options = parser.parse_args()
    warm_up()
    options.cache.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=options.cache) as scratch:
        if options.part == "pecos":
            print(against_pecos(options.rows, Path(scratch), options.cache))
        elif options.part == "ads":
            print(*projection(Path(scratch), options.actors), sep="\n\n")
        else:
            measured = run(SHAPES[options.part], Path(scratch), options.actors, options.serve, options.backend)
            print(*report(measured, options.part, options.actors, options.backend), sep="\n\n")


if __name__ == "__main__":
    main()
