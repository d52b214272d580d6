import pickle
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

from pxml_ray import Dataset, InputError, PfastreXML, read_dataset
from pxml_ray.metrics import evaluate, inverse_propensity
from pxml_ray.params import Params

SAMPLES = Path(__file__).parent / "samples"
SMALL = {"n_trees": 5, "max_leaf_size": 2, "backend": "threads"}


@pytest.fixture(scope="module")
def train():
    return read_dataset(SAMPLES / "train.jsonl")


@pytest.fixture(scope="module")
def model(train):
    return PfastreXML(**SMALL, propensity_a=1.1, propensity_b=9).fit(train)


def test_answers_name_labels_and_are_empty_for_unknown_words(model):
    tea, unknown = model.answers(["green tea leaves", "zzz"], k=2)
    assert set(tea["labels"]) == {"tea", "drink"}
    assert tea["scores"][0] >= tea["scores"][1] > 0
    assert unknown == {"labels": [], "scores": []}


def test_evaluation_takes_the_evaluation_pair_not_the_training_pair(model, train):
    test = read_dataset(SAMPLES / "test.jsonl", like=model)
    labels, _ = model.predict_topk(test.X, k=5)
    assert model.evaluate(test) == evaluate(test.Y, labels, inverse_propensity(train.Y, a=0.55, b=1.5))
    assert model.evaluate(test) != evaluate(test.Y, labels, inverse_propensity(train.Y, a=1.1, b=9))


def test_labels_in_another_order_score_the_same(model):
    test = read_dataset(SAMPLES / "test.jsonl")
    backwards = Dataset(test.X, test.Y[:, ::-1], test.label_names[::-1])
    unnamed = test.aligned(model).Y.toarray()
    assert model.evaluate(backwards) == model.evaluate(test) == model.evaluate(test.X, unnamed)
    assert model.evaluate(test)["P@1"] >= 0.75


@pytest.mark.parametrize("name", ["train.jsonl", "train.txt"])
def test_save_load_and_pickle_keep_the_answers(tmp_path, name):
    data = read_dataset(SAMPLES / name)
    fitted = PfastreXML(**SMALL, c_delta=3, evaluation_a=0.6, evaluation_b=2.6).fit(data)
    fitted.save(tmp_path)
    for copy in PfastreXML.load(tmp_path), pickle.loads(pickle.dumps(fitted)):
        assert copy.answers(data.X) == fitted.answers(data.X)
        assert copy.evaluate(data) == fitted.evaluate(data)
        assert (copy.c_delta, copy.evaluation_a, copy.label_names) == (3, 0.6, data.label_names)


def test_a_saved_model_predicts_without_the_heavy_libraries(model, tmp_path):
    model.save(tmp_path)
    script = f"""
import sys, pxml_ray
assert pxml_ray.Model.load({str(tmp_path)!r}).answers(["tea"])[0]["labels"]
print(sorted(sys.modules.keys() & {{"sklearn", "ray", "mlflow"}}))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_fit_takes_texts_with_names_or_a_matrix(model, train):
    names = [[train.label_names[label] for label in row.indices] for row in train.Y]
    for Y in names, train.Y:
        assert clone(model).fit(np.array(train.X), Y).answers(train.X) == model.answers(train.X)


def test_grid_search():
    X = np.tile(np.eye(3), (10, 1))
    search = GridSearchCV(PfastreXML(**SMALL), {"c_delta": [1, 10]}, cv=2, error_score="raise").fit(X, X)
    assert search.best_score_ == pytest.approx(1)


def test_has_every_parameter_with_its_default():
    given = PfastreXML().get_params()
    assert Params.resolve(**{field.name: given[field.name] for field in fields(Params)}) == Params.resolve()


def test_refusals(model, train):
    with pytest.raises(NotFittedError):
        PfastreXML().predict_topk(["tea"])
    with pytest.raises(InputError, match="not one string"):
        model.predict_topk("tea")
    with pytest.raises(InputError, match="no vocabulary"):
        PfastreXML(**SMALL).fit(np.eye(3), np.eye(3)).predict_topk(["tea"])
    with pytest.raises(InputError, match="their labels Y"):
        PfastreXML().fit(train.X)
    with pytest.raises(InputError, match="backend must be"):
        PfastreXML(backend="dask").fit(train)
    with pytest.raises(InputError, match="evaluation_a must be"):
        PfastreXML(**SMALL, evaluation_a=-1).fit(train)
