"""The driver's CPU time and private memory while Ray actors read files and encode their rows. Linux only."""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from select import select
from typing import NamedTuple

import numpy as np
import psutil

from pxml_ray.data import read_dataset
from pxml_ray.model.encoding import Encoded
from pxml_ray.model.plans import choose_design
from pxml_ray.params import Params
from pxml_ray.workers.backends import open_workers

from .machine import processor
from .report import table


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


def steps(folder: str, vocab: str) -> Iterator[None]:
    """It pauses once the actors are up, after reading, and after encoding."""
    with open_workers("ray", None) as workers:
        workers.map("Starting", abs, (), [0])
        yield
        rows = read_dataset(folder, workers=workers, vocab=vocab or None)
        yield
        Encoded.of(rows, choose_design(rows, Params.resolve(), workers), workers)
        yield


def measured(folder: Path, vocab: Path | None) -> list[str]:
    """The CPU seconds and the peak private memory of each of the `steps`, in a new process."""
    command = [sys.executable, "-m", "benchmarks.reading", "--steps", str(folder), str(vocab or "")]
    cells: list[str] = []
    with psutil.Popen(command, stdout=subprocess.PIPE) as driver:
        peak = 0
        while driver.status() != psutil.STATUS_ZOMBIE:
            memory = driver.memory_info()
            peak = max(peak, memory.rss - memory.shared)
            if select([driver.stdout], [], [], 0.02)[0] and (line := driver.stdout.readline()):
                cells, peak = [*cells, f"{float(line):.1f}", f"{peak / 1e9:.2f}"], 0
    if driver.returncode:
        raise SystemExit(driver.returncode)
    return cells[1:]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reading", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER", help="with the sub-folders yso, tib and logs")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--files", nargs="+", type=int, default=[16, 1], help="how many hold the rows; default: 16 1")
    options, lines = parser.parse_args(), []
    for name in options.cases:
        for n_files in options.files:
            with tempfile.TemporaryDirectory() as folder:
                write_files(case := CASES[name], options.data, n_files, Path(folder))
                size = sum(file.stat().st_size for file in Path(folder).iterdir())
                cells = measured(Path(folder), options.data / case.vocab if case.vocab else None)
                lines.append([name, str(n_files), f"{size / 1e9:.2f}", *cells])
    header = ["Rows", "Files", "GB", "Idle, GB", "Reading, s", "Peak, GB", "Encoding, s", "Peak, GB"]
    print(table(processor(), header, lines))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--steps"]:
        before = 0.0
        for _ in steps(*sys.argv[2:]):
            print(time.process_time() - before, flush=True)
            before = time.process_time()
            time.sleep(0.1)
    else:
        main()
