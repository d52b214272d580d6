import numpy as np
import pytest
import scipy.sparse as sp

from benchmarks.scoring import calibration_error, score

# Label 0 is in all 100 training rows, and label 1 in one.
Y_TRAIN = sp.csr_matrix([[1, 1]] + [[1, 0]] * 99)
LABELS = np.array([[0, 1, -1, -1, -1]])


def test_a_peer_gets_its_best_reweighting_and_precision_without_it():
    shortlist = {"labels": np.arange(6)[None], "scores": np.array([[0.9, 0.8, 0.7, 0.6, 0.5, 0.1]])}
    Y_train = sp.csr_matrix([[1] * 6] + [[1] * 5 + [0]] * 99)
    figures = score(shortlist, Y_train, sp.csr_matrix([[0, 0, 0, 0, 0, 1]]))
    assert figures == pytest.approx({"psndcg": 1, "precision": 0, "power": 2})


def test_our_ranking_is_scored_as_it_is_and_padding_is_no_answer():
    answers = {"labels": LABELS, "plain_labels": LABELS, "probabilities": np.array([[0.35, 0.75, 0, 0, 0]])}
    assert score(answers, Y_TRAIN, sp.csr_matrix([[0, 1]])) == pytest.approx(
        {"psndcg": 1 / np.log2(3), "precision": 0.2, "ece": 0.3, "rare_ece": 0.25, "rare_answers": 1}
    )


def test_calibration_errors_cancel_only_within_a_bin():
    assert calibration_error(np.array([0.5, 0.5]), np.array([True, False])) == 0
    assert calibration_error(np.array([0.25, 0.75]), np.array([True, False])) == 0.75
    assert calibration_error(np.array([0.9, 1.0]), np.array([True, False])) == pytest.approx(0.45)
