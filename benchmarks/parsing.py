"""How fast Repository text is read, beside scikit-learn: python -m benchmarks.parsing DATA_FOLDER"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import fsspec
from sklearn.datasets import load_svmlight_file

from pxml_ray.data import read_dataset


def cpu_seconds(read: Callable[[], object], repeats: int = 3) -> float:
    """The least of several runs, so that loading kernels is left out."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        read()
        times.append(time.process_time() - started)
    return min(times)


def compare(file: Path, scratch: Path) -> str:
    """Both read uncompressed text; scikit-learn's copy has no header, which it cannot read."""
    with fsspec.open(file, compression="infer") as opened:
        content = opened.read()
    (scratch / "ours.txt").write_bytes(content)
    (scratch / "theirs.txt").write_bytes(content.partition(b"\n")[2])
    ours = cpu_seconds(partial(read_dataset, scratch / "ours.txt"))
    theirs = cpu_seconds(partial(load_svmlight_file, scratch / "theirs.txt", multilabel=True, zero_based=True))
    return f"| {file.parent.name} | {len(content) / 1e6:.1f} | {ours:.3f} | {theirs:.3f} | {theirs / ours:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER", help="a set in each sub-folder: train.txt*")
    files = sorted(parser.parse_args().data.glob("*/train.txt*"))
    print("| Set | MB | read_dataset, CPU s | load_svmlight_file, CPU s | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for file in files:
            print(compare(file, Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
