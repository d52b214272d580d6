"""Reading Repository text beside scikit-learn, then reading and packing a large file. Linux only."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import fsspec
import psutil
from sklearn.datasets import load_svmlight_file

from pxml_ray.data import pack_dataset, read_dataset

from .machine import best_of, pinned, processor
from .report import table

# Each process loads its kernels first, and then waits, so that its idle memory can be read.
_SCRIPT = """
import time
from pxml_ray.kernels import jit
from pxml_ray.data import pack_dataset, read_dataset
jit.compile_all()
print(flush=True), input()
start = time.perf_counter()
rows = {}
print(time.perf_counter() - start)
"""


def cpu_seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def beside_scikit_learn(name: str, content: bytes, scratch: Path) -> list[str]:
    """Both read uncompressed text; scikit-learn's copy has no header, which it cannot read."""
    (scratch / "ours.txt").write_bytes(content)
    (scratch / "theirs.txt").write_bytes(content.partition(b"\n")[2])
    read_dataset(scratch / "ours.txt")  # Loads the kernels.
    readers = (
        partial(read_dataset, scratch / "ours.txt"),
        partial(load_svmlight_file, scratch / "theirs.txt", multilabel=True, zero_based=True),
    )
    ours, theirs = (best_of(partial(cpu_seconds, read), budget=2) for read in readers)
    return [name, f"{len(content) / 1e6:.0f}", f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.1f}"]


def in_fresh_process(call: str, cores: int, scratch: Path) -> tuple[float, int]:
    """Seconds, and the peak growth in bytes of private memory: the system can take back a mapped file's pages."""
    command = [*pinned(cores), sys.executable, "-c", _SCRIPT.format(call)]
    with psutil.Popen(command, cwd=scratch, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        sizes = [process.memory_info()]
        process.stdin.write(b"\n")
        process.stdin.flush()
        while process.status() != psutil.STATUS_ZOMBIE:
            sizes.append(process.memory_info())
            time.sleep(0.01)
        private = [size.rss - size.shared for size in sizes]
        return float(process.stdout.read()), max(private) - private[0]


def large_file(content: bytes, megabytes: int, cores: int, scratch: Path) -> str:
    header, _, rows = content.partition(b"\n")
    n_rows, widths = header.split(maxsplit=1)
    copies = max(round(megabytes * 1e6 / len(rows)), 1)
    with (scratch / "large.txt").open("wb") as file:
        file.writelines([b"%d %s\n" % (copies * int(n_rows), widths), *[rows] * copies])
    n_entries = pack_dataset(scratch / "large.txt", scratch / "packed").X.nnz
    size = sum(file.stat().st_size for file in (scratch / "packed").iterdir())
    lines = []
    for step, call, n_cores in [
        ("read the text", "read_dataset('large.txt')", 1),
        ("read the text", "read_dataset('large.txt')", cores),
        ("pack it", "pack_dataset('large.txt', 'again')", cores),
        ("open the folder", "read_dataset('packed')", cores),
    ]:
        seconds, peak = in_fresh_process(call, n_cores, scratch)
        lines.append([step, str(n_cores), f"{seconds:.2f}", f"{peak / size:.2f}"])
    title = f"{copies * len(rows) / 1e6:.0f} MB of text, {n_entries / 1e6:.0f}M values, {size / 1e6:.0f} MB packed"
    return table(title, ["Step", "Cores", "Seconds", "Peak private memory / packed size"], lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.parsing", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER", help="a set in each sub-folder: train.txt*")
    parser.add_argument("--megabytes", type=int, default=1000, help="of the largest set, repeated; default: 1000")
    parser.add_argument("--cores", type=int, default=2, help="default: 2")
    options = parser.parse_args()
    if not (files := sorted(options.data.glob("*/train.txt*"), key=lambda file: file.stat().st_size)):
        parser.error(f"{options.data} has no sub-folder with a train.txt*")
    with tempfile.TemporaryDirectory() as scratch:
        lines = []
        for file in files:
            with fsspec.open(file, compression="infer") as opened:
                content = opened.read()
            lines.append(beside_scikit_learn(file.parent.name, content, Path(scratch)))
        print(table(processor(), ["Set", "MB", "`read_dataset`, CPU s", "`load_svmlight_file`, CPU s", "Ratio"], lines))
        print(large_file(content, options.megabytes, options.cores, Path(scratch)))


if __name__ == "__main__":
    main()
