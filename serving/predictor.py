"""From a valid request to its answers. Nothing here knows of HTTP or Ray."""

from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from pxml_ray.errors import InputError
from pxml_ray.model import Model

from .schema import Features, Items, PredictRequest


class FieldError(InputError):
    """A field that is well formed but does not suit this model."""

    def __init__(self, location: tuple[str | int, ...], message: str) -> None:
        super().__init__(message)
        self.location = location


@dataclass(frozen=True)
class Predictor:
    model: Model
    version: str

    def predict(self, request: PredictRequest) -> dict[str, Any]:
        texts = {row: given for row, given in enumerate(request.inputs) if isinstance(given, str)}
        features = {row: given for row, given in enumerate(request.inputs) if isinstance(given, Features)}
        items = {row: {"items": given.items} for row, given in enumerate(request.inputs) if isinstance(given, Items)}
        for kind, rows in ("texts", texts), ("items", items):
            if rows and self.model.kind != kind:
                raise FieldError(
                    ("inputs", min(rows)), f"This model was not trained on {kind}, but on {self.model.kind}"
                )
        answers: dict[int, Any] = {}
        if features:
            answers.update(zip(features, self.model.answers(self._matrix(features), request.top_k), strict=True))
        if named := texts or items:
            found = self.model.answers(list(named.values()), request.top_k, repeats=request.repeats)
            answers.update(zip(named, found, strict=True))
        return {"predictions": [answers[row] for row in sorted(answers)], "model_version": self.version}

    def _matrix(self, rows: dict[int, Features]) -> Any:
        width = self.model.ranker.n_features
        for row, given in rows.items():
            if max(given.indices, default=-1) >= width:
                raise FieldError(("inputs", row, "features", "indices"), f"This model's indices go up to {width - 1}")
        values = np.fromiter(chain.from_iterable(given.values for given in rows.values()), np.float32)
        indices = np.fromiter(chain.from_iterable(given.indices for given in rows.values()), np.int64)
        offsets = np.cumsum([0, *(len(given.indices) for given in rows.values())])
        return sparse.csr_array((values, indices, offsets), shape=(len(rows), width))
