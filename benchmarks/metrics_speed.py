"""How fast a million rows of top-5 predictions are scored, beside napkinXC: python -m benchmarks.metrics_speed"""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from pxml_ray.metrics import evaluate, inverse_propensity

from .environments import python_for
from .parsing import cpu_seconds

N_ROWS, N_LABELS, K = 1_000_000, 500_000, 5

# Lists are the input that it reads fastest, and making them is not timed.
_NAPKINXC = """
import json, sys, time
import numpy as np
from napkinxc import metrics

saved = np.load(sys.argv[1])
ids, ends, weights, ranked = saved["ids"].tolist(), saved["ends"].tolist(), saved["weights"], saved["ranked"].tolist()
truth, results = [ids[start:stop] for start, stop in zip(ends, ends[1:])], {}
for name, function in {"P": "precision", "nDCG": "ndcg", "PSP": "psprecision", "PSnDCG": "psdcg"}.items():
    started = time.process_time()
    values = getattr(metrics, function + "_at_k")(truth, ranked, *[weights] * name.startswith("PS"), k=5)
    results[name] = time.process_time() - started, values.tolist()
print(json.dumps(results))
"""


def main() -> None:
    random = np.random.default_rng(0)
    drawn = (N_LABELS ** random.random((N_ROWS, 2 * K))).astype(np.int32) - 1  # Long-tailed.
    is_true = random.random(drawn.shape) < 0.5
    Y = sp.csr_array((is_true[is_true], (is_true.nonzero()[0], drawn[is_true])), shape=(N_ROWS, N_LABELS))
    # napkinXC would count a repeated prediction twice.
    ranked = random.permuted(np.sort(drawn[:, :K]) + np.arange(K, dtype=np.int32), axis=1) % N_LABELS
    weights, ks = inverse_propensity(Y), range(1, K + 1)
    ours, scores = cpu_seconds(lambda: evaluate(Y, ranked, weights, ks)), evaluate(Y, ranked, weights, ks)
    with tempfile.TemporaryDirectory() as scratch:
        np.savez(file := Path(scratch, "rows.npz"), ids=Y.indices, ends=Y.indptr, weights=weights, ranked=ranked)
        python = python_for("napkinxc", Path("~/.cache/pxml-ray/benchmarks").expanduser())
        theirs = json.loads(subprocess.check_output([python, "-c", _NAPKINXC, file]))
    for name, (seconds, values) in theirs.items():
        gap = max(abs(value - scores[f"{name}@{k}"]) for k, value in zip(ks, values, strict=True))
        print(f"napkinXC, {name}@1 to {K}: {seconds:.1f} CPU s; largest difference from ours {gap:.1e}")
    total = sum(seconds for seconds, _ in theirs.values())
    print(f"Ours, {len(scores) // K} metrics at each k: {ours:.2f} CPU s, {total / ours:.0f} times faster than those 4")


if __name__ == "__main__":
    main()
