import numpy as np
import pytest
from pxml_ray.tuning import SweepConfig
from pxml_ray.tuning.split import Split

from pxml_ray import Dataset, metrics
from pxml_ray.errors import InputError
from pxml_ray.params import Params
from pxml_ray.workers.threads import ThreadWorkers

CONFIG = SweepConfig(evaluation_a=0.6, evaluation_b=2.6)


@pytest.fixture(scope="module")
def split(tagged_texts):
    return Split.of(*tagged_texts[0].take(np.tile(np.arange(600), 40)).split(), CONFIG)


def test_copies_of_a_row_stay_on_one_side(split):
    fit, validation = ({row.tobytes() for row in X.to_scipy().toarray()} for X in (split.X_fit, split.X_validation))
    assert not fit & validation
    assert split.X_fit.n_rows + split.X_validation.n_rows == 24_000
    assert 4_400 <= split.X_validation.n_rows <= 4_800


def test_the_yardstick_is_the_evaluation_pair_on_the_fitted_rows(split):
    for each in split, *split.drafts(CONFIG):
        np.testing.assert_array_equal(each.weights, metrics.inverse_propensity(each.Y_fit, 0.6, 2.6))


def test_identical_predictions_get_the_same_objective_whatever_the_training_pair(split):
    # FastXML ignores the pair, so its predictions are the same and its scores must be.
    flat, steep = (Params.resolve(method="fastxml", n_trees=2, propensity_a=a, propensity_b=a) for a in (0.01, 1.2))
    for each in split, *split.drafts(CONFIG):
        assert each.score(flat, CONFIG, ThreadWorkers(1)) == each.score(steep, CONFIG, ThreadWorkers(1))


def test_drafts_have_a_share_of_the_rows_and_of_the_trees(split):
    rankers = [draft.fit(Params.resolve(n_trees=12), ThreadWorkers(1)) for draft in split.drafts(CONFIG)]
    assert [ranker.params.n_trees for ranker in rankers] == [1, 3]
    assert [ranker.rarity.n_rows for ranker in rankers] == [round(split.X_fit.n_rows / share) for share in (8, 3)]


def test_too_few_rows_are_refused():
    with pytest.raises(InputError, match="too few distinct labelled rows"):
        Split.of(*Dataset(np.eye(2), np.eye(2)).split(), CONFIG)
