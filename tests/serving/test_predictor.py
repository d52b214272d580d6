from dataclasses import replace

import pytest
from pxml_ray.serving.predictor import FieldError, Predictor
from pxml_ray.serving.schema import PredictRequest


def test_a_model_of_features_refuses_text(text_model):
    predictor = Predictor(replace(text_model, vocabulary=None), "1")
    with pytest.raises(FieldError, match="not trained on text") as error:
        predictor.predict(PredictRequest(inputs=[{"indices": [0], "values": [1]}, "tea"]))
    assert error.value.location == ("inputs", 1)
