"""napkinXC's probabilistic label trees, as an ensemble of 3. Each call has a fixed cost that grows with the model."""

from typing import Any

from napkinxc.models import PLT

from ..storage import Arrays, Matrix
from . import SHORTLIST, System, as_pairs, padded


class Adapter(System):
    def fit(self, *training_input: Any) -> None:
        self.model = PLT(str(self.folder), ensemble=3, threads=self.threads, seed=0)
        self.model.fit(*training_input)

    def save(self) -> None:
        self.model.load()  # `fit` has written it.

    def row_input(self, row: Matrix) -> Any:
        return list(as_pairs(row))

    def predict(self, batch: Any, k: int) -> Any:
        return self.model.predict_proba(batch, top_k=k)

    def answers(self, X: Matrix) -> Arrays:
        return padded(self.predict(X, SHORTLIST), X.shape[0])
