"""What a replica adds to Serve's own Prometheus metrics."""

from ray.serve.metrics import Gauge, Histogram

from .follower import Follower


class Telemetry:
    def __init__(self) -> None:
        sizes: list[float] = [1, 2, 4, 8, 16, 64, 256, 1024]
        self._batches = Histogram("pxml_batch_inputs", "Inputs in each call to the model.", sizes, ("model_version",))
        self._serving = Gauge("pxml_model_serving", "1 for the version in use.", ("model_version",))
        self._failing = Gauge("pxml_reload_failing", "1 while the model or deny list cannot be updated.", ("part",))
        self._versions: set[str] = set()

    def record_batch(self, version: str, n_inputs: int) -> None:
        self._batches.observe(n_inputs, {"model_version": version})

    def record_state(self, follower: Follower) -> None:
        current = follower.predictor.version
        for version in self._versions | {current}:
            self._serving.set(int(version == current), {"model_version": version})
        self._versions = {current}
        for part in "model", "deny":
            self._failing.set(int(part in follower.problems), {"part": part})
