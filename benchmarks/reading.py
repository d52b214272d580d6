"""The driver's CPU time and private memory while files are read and their rows are encoded. Linux only."""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from select import select
from typing import NamedTuple

import numpy as np
import psutil

from pxml_ray.data import read_dataset
from pxml_ray.model.encoding import Encoded
from pxml_ray.model.plans import choose_design
from pxml_ray.params import Params
from pxml_ray.ranking.training import warm_up
from pxml_ray.workers.backends import open_workers

from .machine import processor
from .report import table

_SECONDS_BETWEEN_SAMPLES = 0.02
_SETUPS = ("threads", 1), ("ray", 1), ("ray", 16)  # A back end, and how many files hold the rows.


class Case(NamedTuple):
    """A file, repeated with a change in each copy."""

    file: str
    vocab: str | None
    n_copies: int
    changed: Callable[[str, int], str]
    has_header: bool = False


def _other_record(line: str, copy: int) -> str:
    record = json.loads(line)
    return json.dumps(record | {"id": f"{record['id']}-{copy}", "title": f"{record['title']} {copy}"}) + "\n"


CASES = {
    "titles": Case("yso/train.tsv.gz", "yso/vocab.tsv", 4, lambda line, copy: f"{copy} {line}"),
    "records": Case("tib/train.jsonl.gz", "tib/vocab.csv", 4, _other_record),
    "purchases": Case("logs/retail.csv.gz", None, 25, lambda line, copy: f"{copy}-{line}", has_header=True),
    "clicks": Case("logs/yoochoose.csv.gz", None, 140, lambda line, copy: f"{copy}-{line}", has_header=True),
}


def write_files(case: Case, data: Path, n_files: int, folder: Path) -> None:
    with gzip.open(data / case.file, "rt", encoding="utf-8") as file:
        header, lines = file.readline() if case.has_header else "", file.readlines()
    for number, rows in enumerate(np.array_split(np.arange(case.n_copies * len(lines)), n_files)):
        with (folder / f"{number:02}{Path(case.file).suffixes[0]}").open("w", encoding="utf-8") as file:
            file.write(header)
            file.writelines(case.changed(lines[row % len(lines)], row // len(lines)) for row in rows.tolist())


def run_steps(backend: str, folder: str, vocab: str) -> None:
    """Print the CPU seconds of starting, of reading and of encoding, each as it ends."""
    before = 0.0

    def end_step() -> None:
        nonlocal before
        print(time.process_time() - before, flush=True)
        time.sleep(5 * _SECONDS_BETWEEN_SAMPLES)
        before = time.process_time()

    warm_up()
    with open_workers(backend, None) as workers:
        workers.map("Starting", abs, (), [0])
        end_step()
        rows = read_dataset(folder, workers=workers if backend == "ray" else None, vocab=vocab or None)
        end_step()
        Encoded.of(rows, choose_design(rows, Params.resolve(), workers), workers)
        end_step()


def measured(backend: str, folder: str, vocab: str) -> list[str]:
    """In a new process: the CPU seconds of reading and of encoding, and the peak private memory of both."""
    command = [sys.executable, "-m", "benchmarks.reading", "--steps", backend, folder, vocab]
    seconds: list[float] = []
    peak = 0
    with psutil.Popen(command, stdout=subprocess.PIPE) as driver:
        while driver.status() != psutil.STATUS_ZOMBIE:
            memory = driver.memory_info()
            peak = max(peak, memory.rss - memory.shared) if seconds else 0
            if select([driver.stdout], [], [], _SECONDS_BETWEEN_SAMPLES)[0] and (line := driver.stdout.readline()):
                seconds.append(float(line))
    if driver.returncode:
        raise SystemExit(driver.returncode)
    return [f"{seconds[1]:.1f}", f"{seconds[2]:.1f}", f"{peak / 1e9:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reading", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER", help="with the sub-folders yso, tib and logs")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES), help="each takes about two minutes")
    options, lines = parser.parse_args(), []
    for name, (backend, n_files) in product(options.cases, _SETUPS):
        with tempfile.TemporaryDirectory() as folder:
            write_files(case := CASES[name], options.data, n_files, Path(folder))
            vocab = str(options.data.resolve() / case.vocab) if case.vocab else ""
            lines.append([name, backend, str(n_files), *measured(backend, folder, vocab)])
    print(table(processor(), ["Rows", "Back end", "Files", "Reading, s", "Encoding, s", "Peak, GB"], lines))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--steps"]:
        run_steps(*sys.argv[2:])
    else:
        main()
