import json
import logging
import resource
from contextlib import suppress

import numpy as np
import pytest

from pxml_ray import InputError, PfastreXML
from pxml_ray.params import Params
from pxml_ray.runtime import overrides
from pxml_ray.sparse import Csr, as_csr
from pxml_ray.workers import Memory
from pxml_ray.workers.checkpoints import open_checkpoints
from pxml_ray.workers.records import digest, read_record, write_record
from pxml_ray.workers.threads import ThreadWorkers

INPUTS = np.arange(4), Params.resolve()


def train(folder, inputs=INPUTS, stop_at=None, n_jobs=1, offset=0, restart=False):
    """Two stages of the same name. Returns the last results and the items that ran."""
    ran = []

    def job(base, item):
        if item == stop_at:
            raise KeyboardInterrupt
        ran.append(item)
        return np.full(100, base + item)

    with suppress(KeyboardInterrupt), open_checkpoints(folder, restart) as checkpoints:
        workers = ThreadWorkers(n_jobs, checkpoints=checkpoints)
        workers.prepare(inputs, Memory(0, 0, 0))
        first = workers.map("Stage", job, (offset,), [0, 1, 2])
        return [int(each[0]) for each in workers.map("Stage", job, (sum(first)[0],), [3, 4, 5])], sorted(ran)


def test_a_stopped_training_repeats_no_job_and_leaves_nothing(tmp_path):
    train(tmp_path / "new/folder", stop_at=4)
    assert train(tmp_path / "new/folder", n_jobs=2) == ([6, 7, 8], [4, 5])
    assert list((tmp_path / "new").iterdir()) == []


@pytest.mark.parametrize("inputs", [(np.arange(1, 5), INPUTS[1]), (INPUTS[0], Params.resolve(c_rank=2))])
def test_other_inputs_are_refused_and_nothing_is_deleted(tmp_path, inputs):
    (tmp_path / "notes.job").write_text("mine")
    train(tmp_path, stop_at=4)
    files = sorted(tmp_path.iterdir())
    with pytest.raises(InputError, match=r"other data or parameters.*--restart"):
        train(tmp_path, inputs)
    assert sorted(tmp_path.iterdir()) == files
    assert train(tmp_path, inputs, restart=True)[1] == [0, 1, 2, 3, 4, 5]
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_other_code_is_refused(tmp_path, monkeypatch):
    train(tmp_path, stop_at=4)
    monkeypatch.setattr("pxml_ray.workers.checkpoints.code_digest", lambda: "0" * 16)
    with pytest.raises(InputError, match="another version of pxml-ray"):
        train(tmp_path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content, other: b"",
        lambda content, other: content[:30],
        lambda content, other: content[:-8],
        lambda content, other: content[:-1] + b"\1",
        lambda content, other: other,
    ],
)
def test_a_damaged_checkpoint_is_redone(tmp_path, damage):
    train(tmp_path, stop_at=4)
    first, second, *_ = sorted(tmp_path.glob("*.job"))
    second.write_bytes(damage(second.read_bytes(), first.read_bytes()))
    assert train(tmp_path) == ([6, 7, 8], [1, 4, 5])


def test_later_stages_are_redone_if_an_earlier_job_comes_out_differently(tmp_path):
    train(tmp_path, stop_at=5)
    min(tmp_path.glob("*.job")).unlink()
    assert train(tmp_path, offset=10) == ([16, 17, 18], [0, 3, 4, 5])


def test_a_second_training_has_checkpoints_of_its_own(tmp_path):
    def run(second):
        ran = []
        with suppress(KeyboardInterrupt), open_checkpoints(tmp_path) as checkpoints:
            workers = ThreadWorkers(1, checkpoints=checkpoints)
            for number in 1, second:
                workers.prepare((number,), Memory(0, 0, 0))
                workers.map("Stage", ran.append, (), [number])
            raise KeyboardInterrupt
        return ran

    assert [run(2), run(2), run(3)] == [[1, 2], [], [3]]


def test_two_runs_cannot_share_a_folder(tmp_path):
    with open_checkpoints(tmp_path), pytest.raises(InputError, match="another run is writing"):
        train(tmp_path, restart=True)


def test_a_full_disk_does_not_stop_the_training(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        train(tmp_path / "folder", stop_at=5)
        assert not (tmp_path / "folder").exists()
        assert train(tmp_path / "folder")[0] == [6, 7, 8]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_record_keeps_types_and_digest(tmp_path):
    value = as_csr(np.eye(2)), [None, True, 1, 0.1, "é", np.float32(2)], np.eye(3)[:, :2], np.zeros((0, 4), bool), ()
    write_record(tmp_path / "record", value)
    found = read_record(tmp_path / "record")
    assert (type(found[0]), type(found[1][-1]), digest(found)) == (Csr, np.float32, digest(value))
    np.testing.assert_equal(found, value)
    assert not found[0].indices.flags.writeable  # As kernels declare it.


def test_reading_a_record_calls_nothing(tmp_path):
    (tmp_path / "record").write_text(json.dumps(["tuple", "os", "mkdir", [str(tmp_path / "made")]]))
    with pytest.raises(TypeError):
        read_record(tmp_path / "record")
    with (tmp_path / "record").open("wb") as file:
        file.write(b'["array", "|O", [1]]\n')
        np.save(file, np.array([print]))
    with pytest.raises(ValueError, match="allow_pickle"):
        read_record(tmp_path / "record")
    assert not (tmp_path / "made").exists()


def test_a_fit_resumes_from_python(tagged_texts, text_model, tmp_path, caplog):
    def interrupt(record):
        raise KeyboardInterrupt

    estimator, stages = PfastreXML(n_trees=4, backend="threads"), logging.getLogger("pxml_ray.stages")
    rows = tagged_texts[0].replace(reading=text_model.reading)  # With no trial of n-grams, which is not resumed.
    caplog.set_level("DEBUG", "pxml_ray")
    with overrides.attribute(stages, "filters", [interrupt]), pytest.raises(KeyboardInterrupt):
        estimator.fit(rows, checkpoints=tmp_path)
    estimator.fit(rows, checkpoints=tmp_path)
    assert next(record.timing.n_jobs for record in caplog.records if record.name == stages.name) == 0
    np.testing.assert_equal(estimator.model_.ranker.stored().arrays, text_model.ranker.stored().arrays)
    assert not list(tmp_path.iterdir())
