"""What `mlflow.pyfunc.load_model` returns for a registered model. Stored models name this module: do not move it."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..model import Model


@dataclass(frozen=True)
class PyfuncModel:
    model: Model

    def predict(self, model_input: Any) -> Any:
        """Five labels and their scores for each text, list of items, or row of a matrix or table."""
        if isinstance(model_input, pd.DataFrame | pd.Series):
            table = pd.DataFrame(model_input)
            if self.model.kind == "items":
                model_input = [list(items) for items in table.iloc[:, 0]]
            else:
                model_input = table if self.model.kind == "texts" else table.to_numpy()
        return self.model.answers(model_input, 5)


def _load_pyfunc(path: str) -> PyfuncModel:
    return PyfuncModel(Model.load(path))
