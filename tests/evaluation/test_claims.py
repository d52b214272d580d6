"""The paper's claims, on the demo's data, whose labels are complete."""

import pytest

from benchmarks.missing_labels import KS, Experiment, standard_errors


@pytest.fixture(scope="module")
def experiment():
    return Experiment()


def test_propensity_scored_metrics_are_unbiased_and_precision_is_not(experiment):
    complete, drops = experiment.estimates()
    assert len(drops["P@1"]) == 20
    for k in KS:
        assert abs(standard_errors(complete, drops, f"PSP_raw@{k}")) < 3
        assert abs(standard_errors(complete, drops, f"PSnDCG_raw@{k}")) < 3
        assert standard_errors(complete, drops, f"P@{k}") < -30


def test_each_kind_of_evidence_recovers_the_curve(experiment):
    for fit in experiment.fits().values():
        assert fit.a == pytest.approx(0.55, abs=0.04)
        assert experiment.largest_error(fit) < 0.02
