import threading
import time
import weakref

import numpy as np
import pytest

from pxml_ray import InputError
from pxml_ray.workers.memory import Memory, usable_memory
from pxml_ray.workers.threads import ThreadWorkers


def test_results_keep_their_order_when_jobs_finish_out_of_it():
    second_done = threading.Event()

    def job(base, item):
        second_done.set() if item else second_done.wait(10)
        return base + item

    assert ThreadWorkers(2).map("stage", job, (10,), range(3)) == [10, 11, 12]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_fed_results_are_taken_in_order_and_let_go_while_later_jobs_run(n_jobs):
    taken, deadline = [], time.monotonic() + 60

    def job(item):
        while item == 5 and sum(kept() is None for _, kept in taken) < 3:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return np.full(3, item)

    ThreadWorkers(n_jobs).feed(lambda each: taken.append((each[0], weakref.ref(each))), "stage", job, (), range(6))
    assert [item for item, _ in taken] == list(range(6))


def test_one_worker_runs_inline_with_its_bar_on_stderr(capsys):
    idents = ThreadWorkers(1, progress=True).map("[b]Trees", lambda _: threading.get_ident(), (), range(2))
    assert idents == [threading.get_ident()] * 2
    out, err = capsys.readouterr()
    assert (out, "[b]Trees" in err, "2/2" in err) == ("", True, True)


def test_steps_in_turn_show_one_bar_for_all_their_stages(capsys):
    workers = ThreadWorkers(1, progress=True)
    assert workers.in_turn("Folds", lambda n: workers.map("Trees", abs, (), [-n]), [1, 2]) == [[1], [2]]
    err = capsys.readouterr().err
    assert ("Folds" in err, "Trees" in err, workers.progress) == (True, False, True)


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


def test_a_training_that_cannot_fit_is_refused_with_the_estimate():
    with pytest.raises(InputError, match=r"needs about 6,000,000.0 GB .* 2,000,000.0 GB for its largest job.* GB free"):
        ThreadWorkers().prepare((), Memory(10**15, 2 * 10**15, 3 * 10**15))


def test_a_stage_gets_only_the_threads_that_memory_holds():
    workers, large, meeting = ThreadWorkers(2), usable_memory() * 2 // 3, threading.Barrier(2, timeout=10)
    workers.prepare((), Memory(0, large, 0))
    assert set(workers.map("", lambda _: threading.get_ident(), (), range(4), large)) == {threading.get_ident()}
    assert sorted(workers.map("", lambda _: meeting.wait(), (), range(2), 1000)) == [0, 1]


def test_each_stage_logs_its_timing(caplog):
    with caplog.at_level("DEBUG", "pxml_ray.stages"):
        ThreadWorkers(1).map("Trees", time.sleep, (), [0.01, 0.02])
    (timing,) = [record.timing for record in caplog.records]
    assert (timing.stage, timing.n_jobs) == ("Trees", 2)
    assert timing.wall_seconds >= 0.03
