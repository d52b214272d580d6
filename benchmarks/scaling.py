"""Training on several workers against one, on threads and on Ray actors.

Timed: a whole `fit` with the data in memory, the kernels compiled and Ray already started. On Ray that includes
starting the actors, their loading of the kernels, and copying the data to the object store. No run is pinned, so a
single actor's driver has a core to itself.
"""

import argparse
from contextlib import nullcontext

from pxml_ray import PfastreXML
from pxml_ray.params import DEFAULT_METHOD, METHODS
from pxml_ray.runtime import ray_session
from pxml_ray.training import warm_up

from . import sets
from .machine import best_of, chosen_cores, processor, seconds
from .report import table
from .storage import Matrix, load_matrix

BUDGET_S = 20.0


def training_seconds(X: Matrix, Y: Matrix, method: str, backend: str, workers: int) -> float:
    model = PfastreXML(method=method, backend=backend, n_jobs=workers, random_state=0)
    return best_of(lambda: seconds(lambda: model.fit(X, Y)), BUDGET_S)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scaling", description=__doc__)
    sets.add_options(parser)
    parser.add_argument("set", help="a sub-folder of DATA_FOLDER, or demo, long or dense")
    parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--backends", nargs="+", choices=["threads", "ray"], default=["threads", "ray"])
    options = parser.parse_args()
    chosen_cores(options.workers)
    data = sets.prepared(options.set, options.data, options.cache)
    X, Y = load_matrix(data, "Xtrain"), load_matrix(data, "Ytrain")
    warm_up()
    rows = []
    for backend in options.backends:
        with ray_session(num_cpus=options.workers) if backend == "ray" else nullcontext():
            one, many = (training_seconds(X, Y, options.method, backend, count) for count in (1, options.workers))
        rows.append([backend, f"{one:.2f}", f"{many:.2f}", f"{one / many:.2f}"])
    header = ["Back end", "1 worker, s", f"{options.workers} workers, s", "Speed-up"]
    print(table(f"{options.method} on {options.set} ({processor()})", header, rows))


if __name__ == "__main__":
    main()
