"""`n_jobs` limits every thread of a prediction, and only of that prediction."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pxml_ray import PfastreXML
from pxml_ray.evaluation import Comparison
from pxml_ray.features import terms
from pxml_ray.runtime import cores
from pxml_ray.runtime.cores import CallLimit, usable_cores


@pytest.fixture(scope="module")
def estimator(tagged_texts):
    return PfastreXML(backend="threads", n_jobs=1).fit(tagged_texts[0])


@pytest.fixture
def encoders(monkeypatch):
    """The threads that encode texts, on a machine of 8 cores where every input is large."""
    threads, encode = set(), terms.Vocabulary._encode_block

    def watched(*arguments):
        threads.add(threading.current_thread())
        return encode(*arguments)

    monkeypatch.setattr(terms.Vocabulary, "_encode_block", watched)
    monkeypatch.setattr(terms, "_BLOCK_CHARACTERS", 50)
    monkeypatch.setattr(cores, "granted_cores", lambda: 8)
    return threads


@pytest.mark.parametrize("method", ["answers", "predict_topk", "predict", "predict_proba", "explain"])
def test_one_job_encodes_in_the_callers_thread(estimator, tagged_texts, encoders, method):
    getattr(estimator, method)(tagged_texts[1].X[:20])
    assert encoders == {threading.current_thread()}


def test_evaluation_keeps_to_one_job(estimator, tagged_texts, encoders):
    estimator.evaluate(tagged_texts[1])
    Comparison(tagged_texts[1], {"model": estimator.model_}, n_jobs=1)
    assert encoders == {threading.current_thread()}


def test_more_jobs_encode_on_other_threads(estimator, tagged_texts, encoders):
    estimator.model_.answers(tagged_texts[1].X[:20], n_jobs=2)
    assert encoders - {threading.current_thread()}


def test_threads_that_rank_long_texts_start_no_more(estimator, tagged_texts, encoders):
    rows = estimator.model_.rows([" ".join(tagged_texts[1].X[:20])] * 256)
    encoders.clear()
    estimator.model_.rank(rows, n_jobs=2)
    assert 1 <= len(encoders) <= 2


def test_a_limit_holds_for_its_own_call_alone(encoders):
    with CallLimit(1), ThreadPoolExecutor(1) as other:
        assert (usable_cores(), other.submit(usable_cores).result()) == (1, 8)
    assert usable_cores() == 8
