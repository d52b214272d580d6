import bz2
import gzip
import lzma
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pxml_ray import InputError, read_dataset
from pxml_ray.data.repository import read_repository

CLEAN = (Path(__file__).parents[1] / "samples/train.txt").read_bytes()
X = np.float32(
    [[0.5, 0, 0, 1.25, 0], [0, 1, -0.25, 0, 0], [0, 0, 0, 0, 2], [3, 0, 0, 0, 1e-3], [0] * 5, [0, 0.75, 0, 0, 1500.5]]
)
Y = [[1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0], [1, 0, 0, 1], [0, 0, 1, 0], [0, 1, 0, 1]]


def read(tmp_path, content, name="rows.txt", **options):
    (tmp_path / name).write_bytes(content)
    return read_dataset(tmp_path / name, **options)


SAVED_AS = {
    "clean.txt": CLEAN,
    "windows.txt": b"\xef\xbb\xbf" + CLEAN.replace(b"\n", b"\r\n"),
    "mac.txt": CLEAN.replace(b"\n", b"\r"),
    "no final newline.txt": CLEAN.rstrip(),
    "blank lines.txt": b"\n" + CLEAN.replace(b"\n", b"\n\n"),
    "tabs.txt": CLEAN.replace(b" ", b"\t"),
    "spaces [1].txt": CLEAN.replace(b",", b", ").replace(b"\n", b"  \n"),
    "repeated label.txt": CLEAN.replace(b"0,2", b"0,2,0"),
    "rows.txt.gz": gzip.compress(CLEAN),
    "rows.txt.bz2": bz2.compress(CLEAN),
    "rows.txt.xz": lzma.compress(CLEAN),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_reads_the_same_rows_however_saved(tmp_path, name):
    data = read(tmp_path, SAVED_AS[name], name)
    np.testing.assert_array_equal(data.X.toarray(), X)
    np.testing.assert_array_equal(data.Y.toarray(), Y)
    assert data.label_names == ["0", "1", "2", "3"]


def test_a_blank_line_is_a_row_when_the_header_counts_it(tmp_path):
    assert read(tmp_path, b"3 1 1\n0 0:1\n\n0 0:2\n\n").X.toarray().tolist() == [[1], [0], [2]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"1 3 2\n2 0:1\n", "line 2: .*'2' is out of range: the header says 2 labels"),
        (b"2 3 2\n0 0:1\n1 3:1\n", "line 3: .*'3:1' is out of range: the header says 3 features"),
        (b"1 3 2\n0 18446744073709551616:1\n", "line 2: .* out of range"),
        (b"1 3 2\ntea 0:1\n", "line 2: expected label ids .* 'tea'"),
        (b"1 3 2\n0, 0:1\n", "line 2: expected label ids"),
        (b"1 3 2\n0 1 2:1\n", "line 2: expected feature:value, found '1'"),
        *(
            (b"1 3 2\n0 1:%s\n" % bad, "line 2: the value")
            for bad in (b"nan", b"inf", b"1e39", b"0,5", b"", b"1e", b".")
        ),
        (b"3 3 2\n0 0:1\n", "line 1: the header says 3 rows, but the file has 1"),
        (b"1 3 2\n0 0:1\n1 1:1\n", "line 1: the header says 1 rows, but the file has 2"),
        (b"99999999999999 3 2\n0 0:1\n", "line 1: .* more than the file can hold"),
        (b"1 3 99999999999999\n0 0:1\n", "line 1: .* limit of 100,000,000"),
        (b"0,1 0:1\n", "line 1: expected the header"),
        (b"a,b\n", "line 1: expected JSON Lines"),
        (CLEAN.decode().encode("utf-16"), "line 1: not UTF-8"),
        (b" \n", "the file is empty"),
    ],
)
def test_faults_name_the_file_line_and_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"rows.txt: {message}"):
        read(tmp_path, content)


@pytest.mark.parametrize("name", ["rows.txt.gz", "rows.txt.bz2", "rows.txt.xz"])
def test_damaged_archives_are_refused(tmp_path, name):
    for content in (SAVED_AS[name][:-9], CLEAN):
        with pytest.raises(InputError, match=f"{name}: .*damaged"):
            read(tmp_path, content, name)


def test_like_gives_the_training_widths(tmp_path):
    train = read(tmp_path, CLEAN)
    narrow = read(tmp_path, b"1 2 2\n1 1:2\n", like=train)
    assert (narrow.X.toarray().tolist(), narrow.Y.toarray().tolist()) == ([[0, 2, 0, 0, 0]], [[0, 1, 0, 0]])
    wide = read(tmp_path, b"1 7 6\n1,5 1:2 6:1\n", like=train)
    assert (wide.X.toarray().tolist(), wide.Y.toarray().tolist()) == ([[0, 2, 0, 0, 0]], [[0, 1, 0, 0, 0, 1]])


values = st.floats(width=32, allow_nan=False, allow_infinity=False)
rows = st.lists(st.tuples(st.sets(st.integers(0, 11)), st.dictionaries(st.integers(0, 11), values)), max_size=6)


@settings(derandomize=True, deadline=None, database=None)
@given(rows, st.sampled_from(["{!r}", "{:.9E}", "{:+.50f}"]))
def test_round_trip(rows, style):
    lines = [
        " ".join([",".join(map(str, labels)), *(f"{i}:{style.format(value)}" for i, value in features.items())])
        for labels, features in rows
    ]
    data = read_repository("\n".join([f"{len(rows)} 12 12", *lines, ""]).encode(), labels=True)
    assert data.X.toarray().tolist() == [[features.get(i, 0) for i in range(12)] for _, features in rows]
    assert [set(row.indices) for row in data.Y] == [labels for labels, _ in rows]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.text("019,:.e- \n\r\0é", max_size=12))
def test_any_text_is_read_or_refused(text):
    try:
        data = read_repository(f"1 10 10\n{text}".encode(), labels=True)
    except InputError as error:
        assert str(error).startswith("line ")  # noqa: PT017
    else:
        assert data.X.shape == data.Y.shape == (1, 10)
