import pytest
import ray

from pxml_ray.workers.backends import open_workers


def chosen(backend):
    with open_workers(backend, n_jobs=1) as workers:
        return type(workers).__name__


def test_threads_are_the_default_without_ray():
    assert chosen(None) == "ThreadWorkers"


@pytest.mark.usefixtures("shared_ray")
def test_ray_is_the_default_in_its_driver_only():
    @ray.remote
    def chosen_in_a_task():
        with open_workers(None, n_jobs=1) as workers:
            return type(workers).__name__

    assert (chosen(None), chosen("threads")) == ("RayWorkers", "ThreadWorkers")
    assert ray.get(chosen_in_a_task.remote()) == "ThreadWorkers"
