import json

import numpy as np
import pytest

from pxml_ray import InputError
from pxml_ray.storage import read_folder, write_folder


@pytest.fixture
def folder(tmp_path):
    write_folder(tmp_path / "new/model", {"n": 1}, {"values": np.arange(100), "empty": np.zeros(0, np.uint8)})
    return tmp_path / "new/model"


def test_arrays_come_back_mapped_and_read_only(folder):
    manifest, arrays = read_folder(folder)
    assert (manifest["n"], manifest["format_version"], arrays["empty"].shape) == (1, 1, (0,))
    assert arrays["values"].tolist() == list(range(100))
    assert isinstance(arrays["values"].base, np.memmap)
    assert not arrays["values"].flags.writeable


def test_replacing_a_model_spares_other_files_and_open_models(folder):
    (folder / "notes.txt").write_text("mine")
    _, before = read_folder(folder)
    write_folder(folder, {}, {"values": np.ones(3)})
    assert read_folder(folder)[1]["values"].tolist() == [1, 1, 1]
    assert before["values"][-1] == 99
    assert sorted(path.suffix for path in folder.iterdir()) == [".json", ".npy", ".txt"]


def test_a_failed_save_leaves_the_old_model_whole(folder):
    files = sorted(folder.parent.rglob("*"))
    with pytest.raises(ValueError, match="allow_pickle"):
        write_folder(folder, {}, {"values": np.ones(3), "objects": np.array([None])})
    assert sorted(folder.parent.rglob("*")) == files
    assert len(read_folder(folder)[1]["values"]) == 100


@pytest.mark.parametrize("target", [".", "manifest.json", "manifest.json/model"])
def test_never_replaces_what_is_not_a_model(tmp_path, target):
    (tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    with pytest.raises(InputError, match=r"not a model|not a writable folder"):
        write_folder(tmp_path / target, {}, {})
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"name": "a web app"}']


@pytest.mark.parametrize(
    ("pattern", "damage", "reason"),
    [
        ("values*", lambda content: content[:-8], "truncated"),
        ("values*", lambda content: content[:-1] + b"\1", "checksum is wrong"),
        ("values*", None, "is missing"),
        ("*.json", None, "has no manifest.json"),
        ("*.json", lambda content: content[:-8], "truncated"),
        ("*.json", lambda content: json.dumps(json.loads(content) | {"n": 2}).encode(), "has been altered"),
        ("*.json", lambda content: json.dumps(json.loads(content) | {"format_version": 2}).encode(), "version 2"),
    ],
)
def test_damage_is_refused_with_the_reason(folder, pattern, damage, reason):
    (path,) = folder.glob(pattern)
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    with pytest.raises(InputError, match=reason):
        read_folder(folder)
