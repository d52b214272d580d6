"""Stored sweeps. The tags of format 1 are written out here, since every later release must read them."""

import json

import pytest
from pxml_ray.tuning import SweepConfig, Trial
from pxml_ray.tuning.split import Split
from pxml_ray.tuning.study import FORMAT, resume_study, setup_of
from pxml_ray.tuning.trials import Ledger

from pxml_ray import InputError, tracking

CONFIG = SweepConfig(params={"method": "fastxml"})
SETUP = """{"data": "rows", "split": "%s", "objective": "PSnDCG@5", "floor": {}, "validation_share": 0.2,
"evaluation_a": 0.55, "evaluation_b": 1.5, "seed": 0,
"params": {"method": "fastxml", "n_trees": 50, "max_leaf_size": 10, "tail_weight": 0.0, "propensity_a": 0.55,
    "propensity_b": 1.5, "alpha": 0.8, "gamma": 30.0, "shortlist_size": 100, "c_label": 0.3, "random_state": 0},
"space": {"c_delta": {"low": 0.3, "high": 30.0, "log": true}, "c_rank": {"low": 0.1, "high": 100.0, "log": true}}}"""
TRIAL = """{"point": {"c_delta": 2.0, "c_rank": 1.0}, "drafts": [{"PSnDCG@5": 0.4}], "metrics": {}, "error": null,
"number": 3, "seconds": 1.5}"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tracking.store_uri(workdir=tmp_path_factory.mktemp("study"))


@pytest.fixture(scope="module")
def setup(tagged_texts):
    return setup_of(CONFIG, Split.of(*tagged_texts, CONFIG), "rows")


def stored(store, name, setup, format):
    tags = {"pxml.format": str(format), "pxml.setup": SETUP % setup["split"], "version.pxml-ray": "0.0.1"}
    run = tracking.Run.start(tracking.open_store(store, create=True), name, "sweep", tags)
    run.child("trial 3", {"pxml.trial": TRIAL})


def test_a_sweep_of_format_1_resumes(store, setup):
    stored(store, "old", setup, 1)
    trials = Ledger(resume_study(store, "old", json.loads(json.dumps(setup))), CONFIG).trials
    assert trials == [Trial({"c_delta": 2.0, "c_rank": 1.0}, [{"PSnDCG@5": 0.4}], number=3, seconds=1.5)]


def test_a_later_format_is_refused(store, setup):
    stored(store, "new", setup, FORMAT + 1)
    with pytest.raises(InputError, match="later format"):
        resume_study(store, "new", setup)
