import bz2
import gzip
import json
import lzma
import random
import zipfile
from compression import zstd

import pytest

from pxml_ray import InputError, read_dataset
from pxml_ray.data.readers import limits, rows, source, unpacking
from pxml_ray.data.readers.opening import opened
from pxml_ray.data.readers.tables import open_table
from pxml_ray.storage.settings import read_settings

SUFFIXES = {gzip: "gz", bz2: "bz2", lzma: "xz", zstd: "zst"}


@pytest.mark.parametrize(
    ("name", "start", "piece"),
    [("a.csv", "text,tags\n", "tea "), ("a.jsonl", '{"text": "', "tea "), ("a.svm", "0 1:1\n1 ", "2:1 ")],
)
def test_a_very_long_line(read, monkeypatch, name, start, piece):
    monkeypatch.setattr(source, "MAX_LINE", 1000)
    monkeypatch.setattr(source, "_BLOCK_CHARACTERS", 100)
    with pytest.raises(InputError, match=f"{name}: .*longer than the limit"):
        read(name, start + piece * 1000)


def test_a_very_long_json_array(read, monkeypatch):
    monkeypatch.setattr(rows, "MAX_JSON", 100)
    with pytest.raises(InputError, match=r"a\.json: .* write it as JSON Lines"):
        read("a.json", json.dumps([{"text": "tea", "tags": "a"}] * 9))


def test_a_small_file_that_unpacks_to_a_huge_one(read, save):
    with pytest.raises(InputError, match=r"a\.csv\.gz: .*it unpacks to over 256 MB"):
        read("a.csv.gz", gzip.compress(b"text,tags\n") + gzip.compress(b"tea,a\n" * 2**20) * 500)
    with zipfile.ZipFile("a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/worksheets/sheet1.xml", bytes(2**26))
    with pytest.raises(InputError, match=r"a\.xlsx: it unpacks to 64 MB"):
        read_dataset("a.xlsx")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.svm", "0 1:1\n99999999 2:1\n"),
        ("a.svm", "0 1:1\n1 99999999:1\n"),
        ("a.txt", "1 3 100000000\n0 1:1\n"),
        ("a.jsonl", '{"title": "tea", "target_ind": [99999999]}'),
    ],
)
def test_ids_far_beyond_the_rows(read, name, content):
    with pytest.raises(InputError, match=f"{name}: its (label|feature) ids reach 99,999,999"):
        read(name, content)


def test_a_sample_of_a_set_with_millions_of_labels_is_read(read):
    assert len(read("a.txt", f"1 3 {limits.MAX_UNUSED_IDS}\n0 1:1\n").label_names) == limits.MAX_UNUSED_IDS


def test_a_row_holds_no_cell_for_other_rows_keys(save):
    lines = (json.dumps({"text": f"row {number}", "tags": "a", f"key {number}": 1}) for number in range(500))
    assert read_dataset(save("a.jsonl", "\n".join(lines))).X[-1] == "row 499"
    with opened("a.jsonl") as file:
        assert {len(row.fields) for row in open_table(file, "jsonl", []).rows([])} == {3}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a: " + "[" * 5000, "nested more than 20 levels"),
        ("k0: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(40)), "aliases"),
    ],
    ids=["deep", "aliases"],
)
def test_settings(save, content, cause):
    with pytest.raises(InputError, match=f"a.yaml: .*{cause}"):
        read_settings(save("a.yaml", content))


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_a_sound_beginning_hides_nothing(read, monkeypatch, module):
    monkeypatch.setattr(unpacking, "MAX_DENSELY_PACKED", 2**24)
    monkeypatch.setattr(unpacking, "_SUSPICIOUS", 2**18)
    rng = random.Random(0)
    sound = module.compress(b"text,tags\n" + "".join(f"{rng.randbytes(500).hex()},a\n" for _ in range(1000)).encode())
    dense, name = module.compress((b"tea " * 255 + b"on,a\n") * 1024), f"a.csv.{SUFFIXES[module]}"
    assert len(read(name, sound + dense * 2)) == 3048
    with pytest.raises(InputError, match="it unpacks to over 16 MB"):
        read(name, sound + dense * 400)
