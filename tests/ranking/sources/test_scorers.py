import numpy as np
import pytest
from scipy.optimize import minimize

from pxml_ray.kernels.jit import frozen
from pxml_ray.ranking.sources.solver import CEILING, LEAST_WEIGHT, LabelBlock, fit_scorers
from pxml_ray.sparse import Csr, as_csr


def fit(X, positive, n_fitting):
    positives, everyone = as_csr(positive[None]).pattern(), as_csr(np.ones((1, X.n_rows))).pattern()
    return fit_scorers(X, n_fitting, LabelBlock(0, positives, everyone, frozen(np.float32([0.6])), 0.3), 0)


def test_the_scorer_nearly_minimises_its_squared_hinge_loss(topics):
    X, positive = topics.X.to_scipy().astype(float), topics.Y.to_scipy().toarray()[:, 5] > 0

    def loss(weights):
        scores = X @ weights
        errors = np.where(positive, np.minimum(scores - 1, 0), np.maximum(scores - CEILING, 0))
        costs = np.where(positive, 0.6, 0.3)
        return weights @ weights / 2 + costs @ errors**2, weights + 2 * X.T @ (costs * errors)

    best = minimize(loss, np.zeros(X.shape[1]), jac=True, method="L-BFGS-B").x
    found = fit(topics.X, positive, 1200)[0].to_scipy().toarray()[0]
    assert loss(found)[0] < 1.02 * loss(best * (abs(best) > LEAST_WEIGHT))[0]


def test_held_out_rows_are_scored_unseen_and_then_learnt(topics):
    positive = topics.Y.to_scipy().toarray()[:, 5] > 0
    flipped = np.concatenate([positive[:1200], ~positive[1200:]])
    (scorer, scores), (other_scorer, other_scores) = fit(topics.X, positive, 1200), fit(topics.X, flipped, 1200)
    assert len(scores) == topics.X.n_rows - 1200
    np.testing.assert_array_equal(scores, other_scores)
    assert abs(scorer.to_scipy() - other_scorer.to_scipy()).max() > 0.1


@pytest.mark.parametrize(("every", "n_learnt"), [(2, 300_000), (100_000, 12)])
def test_only_a_very_common_label_learns_from_a_sample_of_its_rows(every, n_learnt):
    """Each row has a feature of its own, which gets a weight only if the row is learnt from."""
    rows = np.arange(1_200_000, dtype=np.uint32)
    X = frozen(Csr(np.arange(len(rows) + 1), rows, np.ones(len(rows), np.float32), len(rows)))
    scorers, held_out_scores = fit(X, rows % every == 0, len(rows) - 1000)
    assert (len(held_out_scores), (scorers.indices % every).max()) == (1000, 0)
    assert np.histogram(scorers.indices, 4, (0, len(rows)))[0] == pytest.approx([n_learnt / 4] * 4, rel=0.02)
