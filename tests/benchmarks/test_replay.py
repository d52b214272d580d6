import pytest

from benchmarks.observed import Observed, StageRun
from benchmarks.replay import Growth, Measured, project
from pxml_ray.workers import Memory


def measured(n_rows):
    """Each stage has a job of a second for each row, and the last reads 1 GB however many there are."""
    names = "Growing tree tops", "Routing rows", "Training scorers"
    stages = [StageRun(name, 0, [1.0] * n_rows, 0, [10**9] * (name == names[-1]), 0) for name in names]
    return Measured(Observed(0, 2 + n_rows**0.5, 0, stages, [], start_s=2), n_rows, 1, 0, 2e9)


def test_each_quantity_grows_at_its_own_rate_and_jobs_share_the_actors_that_fit():
    growth = Growth(measured(4), measured(16), 64)
    on_one, on_two = (project(growth, Memory(30 * 10**9, 2 * 10**9, 10**10), cores) for cores in (16, 32))
    assert on_one == pytest.approx((10, 14, 2, 5 * 7, 0))
    assert on_two == pytest.approx((24, 14, 2, 5 * 3, 10**9))
    assert on_two.total(8) == pytest.approx(32)
