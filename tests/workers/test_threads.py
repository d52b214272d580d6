import threading
import time

import pytest

from pxml_ray import InputError
from pxml_ray.workers.threads import ThreadWorkers


def test_results_keep_their_order_when_jobs_finish_out_of_it():
    second_done = threading.Event()

    def job(base, item):
        second_done.set() if item else second_done.wait(10)
        return base + item

    assert ThreadWorkers(2).map("stage", job, (10,), range(3)) == [10, 11, 12]


def test_one_worker_runs_inline_with_its_bar_on_stderr(capsys):
    idents = ThreadWorkers(1, progress=True).map("[b]Trees", lambda _: threading.get_ident(), (), range(2))
    assert idents == [threading.get_ident()] * 2
    out, err = capsys.readouterr()
    assert (out, "[b]Trees" in err, "2/2" in err) == ("", True, True)


def test_an_interrupt_cancels_pending_jobs():
    started = []

    def job(item):
        if item == 0:
            raise KeyboardInterrupt
        started.append(item)
        time.sleep(0.02)

    with pytest.raises(KeyboardInterrupt):
        ThreadWorkers(2).map("stage", job, (), range(1000))
    assert len(started) < 999


@pytest.mark.parametrize("n_jobs", [0, 1.5, "2"])
def test_bad_n_jobs(n_jobs):
    with pytest.raises(InputError, match="n_jobs"):
        ThreadWorkers(n_jobs)
