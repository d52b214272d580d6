"""Omikuji with its defaults (Parabel, 3 trees). It trains from a file and predicts a row at a time: both are timed."""

from pathlib import Path
from typing import Any

import omikuji

from ..storage import Arrays, Matrix
from . import SHORTLIST, System, as_pairs, padded


class Adapter(System):
    def training_input(self, data: Path) -> tuple[Any, ...]:
        return (str(data / "train.txt"),)

    def fit(self, *training_input: Any) -> None:
        self.model = omikuji.Model.train_on_data(*training_input, n_threads=self.threads)

    def save(self) -> None:
        self.model.save(str(self.folder))
        self.model.densify_weights(n_threads=self.threads)
        self.model.init_prediction_thread_pool(self.threads)

    def batch_input(self, X: Matrix) -> Any:
        return list(as_pairs(X))

    def predict(self, batch: Any, k: int) -> Any:
        return [self.model.predict(row, top_k=k) for row in batch]

    def answers(self, X: Matrix) -> Arrays:
        return padded((self.model.predict(row, top_k=SHORTLIST) for row in as_pairs(X)), X.shape[0])
