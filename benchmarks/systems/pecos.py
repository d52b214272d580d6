"""PECOS XR-Linear with PIFA label clustering and its defaults."""

from pathlib import Path
from typing import Any

from pecos.xmc import Indexer, LabelEmbeddingFactory
from pecos.xmc.xlinear.model import XLinearModel

from ..storage import Arrays, Matrix, as_users_hold_it
from . import SHORTLIST, System, as_pairs, padded


class Adapter(System):
    def training_input(self, data: Path) -> tuple[Any, ...]:
        X, Y = super().training_input(data)
        return as_users_hold_it(X), Y.tocsc()

    def fit(self, *training_input: Any) -> None:
        X, Y = training_input
        embedding = LabelEmbeddingFactory.create(Y, X, method="pifa", threads=self.threads)
        clusters = Indexer.gen(embedding, indexer_type="hierarchicalkmeans", threads=self.threads)
        del embedding
        self.model = XLinearModel.train(X, Y, C=clusters, threads=self.threads)

    def save(self) -> None:
        self.model.save(str(self.folder))
        self.model = XLinearModel.load(str(self.folder), is_predict_only=True)

    def predict(self, batch: Any, k: int) -> Any:
        return self.model.predict(batch, only_topk=k, threads=self.threads)

    def predict_row(self, row: Any, k: int) -> Any:
        return self.model.predict(row, only_topk=k, threads=1)

    def answers(self, X: Matrix) -> Arrays:
        return padded(as_pairs(self.predict(X, SHORTLIST)), X.shape[0])
