import bz2
import gzip
import lzma
from compression import zstd
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.datasets import dump_svmlight_file

from pxml_ray import InputError, read_dataset
from pxml_ray.data import read_batches, read_matrix
from pxml_ray.data.readers import source

CLEAN = (Path(__file__).parents[1] / "samples/train.txt").read_bytes()
X = np.float32(
    [[0.5, 0, 0, 1.25, 0], [0, 1, -0.25, 0, 0], [0, 0, 0, 0, 2], [3, 0, 0, 0, 1e-3], [0] * 5, [0, 0.75, 0, 0, 1500.5]]
)
Y = [[1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0], [1, 0, 0, 1], [0, 0, 1, 0], [0, 1, 0, 1]]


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
    "rows.txt.zst": zstd.compress(CLEAN),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_reads_the_same_rows_however_saved(read, name):
    data = read(name, SAVED_AS[name])
    np.testing.assert_array_equal(data.X.toarray(), X)
    np.testing.assert_array_equal(data.Y.toarray(), Y)
    assert data.label_names == ["0", "1", "2", "3"]


def test_reads_a_named_encoding(read):
    np.testing.assert_array_equal(read("rows.txt", CLEAN.decode().encode("utf-16"), encoding="utf-16").X.toarray(), X)


def test_a_blank_line_is_a_row_when_the_header_counts_it(read):
    assert read("rows.txt", b"3 1 1\n0 0:1\n\n0 0:2\n\n").X.toarray().tolist() == [[1], [0], [2]]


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
        (b"a,b\n", "line 1: cannot tell its format"),
        (b"1 99999999999999\n0:1\n", "this is a matrix of features"),
        (b"0 1:1\n1 999999999999:1\n", "line 2: .* the limit is 100,000,000 features"),
        (CLEAN.decode().encode("utf-16"), "line 1: not UTF-8"),
        (b" \n", "the file is empty"),
    ],
)
def test_faults_name_the_file_line_and_cause(read, content, message):
    with pytest.raises(InputError, match=f"rows.txt: {message}"):
        read("rows.txt", content)


@pytest.mark.parametrize("name", ["rows.txt.gz", "rows.txt.bz2", "rows.txt.xz", "rows.txt.zst"])
def test_damaged_archives_are_refused(read, name):
    for content in (SAVED_AS[name][:-9], CLEAN):
        with pytest.raises(InputError, match=f"{name}: .*damaged"):
            read(name, content)


def test_like_gives_the_training_widths(read):
    train = read("rows.txt", CLEAN)
    narrow = read("rows.txt", b"1 2 2\n1 1:2\n", like=train)
    assert (narrow.X.toarray().tolist(), narrow.Y.toarray().tolist()) == ([[0, 2, 0, 0, 0]], [[0, 1, 0, 0]])
    wide = read("rows.txt", b"1 7 6\n1,5 1:2 6:1\n", like=train)
    assert (wide.X.toarray().tolist(), wide.Y.toarray().tolist()) == ([[0, 2, 0, 0, 0]], [[0, 1, 0, 0, 0, 1]])


@pytest.mark.parametrize("name", ["clean.txt", "blank lines.txt", "windows.txt"])
def test_blocks_change_neither_rows_nor_line_numbers(save, read, monkeypatch, name):
    monkeypatch.setattr(source, "_BLOCK_CHARACTERS", 8)
    np.testing.assert_array_equal(read(name, SAVED_AS[name]).X.toarray(), X)
    batches = list(read_batches(name))
    assert len(batches) > 2
    np.testing.assert_array_equal(sp.vstack([batch.X for batch in batches]).toarray(), X)
    with pytest.raises(InputError, match="line 8: expected feature:value"):
        read("bad.txt", CLEAN + b"0 x\n")


@pytest.mark.parametrize("zero_based", [True, False])
def test_libsvm_ids_are_columns_unless_a_base_is_given(save, zero_based):
    dump_svmlight_file(X, np.array(Y), save("rows.svm", ""), zero_based=zero_based, multilabel=True, comment="Ours")
    data = read_dataset("rows.svm")
    np.testing.assert_array_equal(data.X.toarray()[:, 1 - zero_based :], X)
    np.testing.assert_array_equal(data.Y.toarray(), Y)
    np.testing.assert_array_equal(read_dataset("rows.svm", index_base=1 - zero_based).X.toarray(), X)


@pytest.mark.parametrize(("base", "row"), [(None, [0, 0, 5, 0]), (1, [0, 5, 0])])
def test_a_libsvm_test_file_gets_the_training_base_and_width(read, base, row):
    train = read("train.svm", "0 1:1 3:1\n1 2:1\n", index_base=base)
    assert read("test.svm", "1 2:5\n", like=train).X.toarray().tolist() == [row]


def test_a_wrong_base_is_refused(read):
    with pytest.raises(InputError, match="line 2: a feature has the id 0"):
        read("rows.svm", "0 1:1\n1 0:1\n", index_base=1)


@pytest.mark.parametrize("names", [("trn_X_Xf.txt", "trn_X_Y.txt"), ("trn_ft_mat.txt", "trn_lbl_mat.txt")])
def test_two_files_in_which_a_blank_line_is_a_row(save, rows_of, names):
    features, labels = map(save, names, ["3 2\n1:0.5\n\n0:2\n", "3 3\n\n2:1 0:1\n\n"], strict=True)
    expected = [([0, 0.5], set()), ([0, 0], {"0", "2"}), ([2, 0], set())]
    assert rows_of(read_dataset(features)) == expected
    assert rows_of(read_dataset(Path(features).rename("other.txt"), label_file=labels)) == expected
    assert read_matrix(labels).toarray().tolist() == [[0, 0, 0], [1, 0, 1], [0, 0, 0]]


@pytest.mark.usefixtures("save")
def test_npz_and_npy_of_any_type():
    untidy = sp.csr_matrix((np.int8([1, 1, 0, 1]), [2, 0, 1, 2], [0, 4, 4, 4, 4, 4, 4]), shape=(6, 3))
    sp.save_npz("Y.trn.npz", untidy)
    sp.save_npz("X.trn.npz", sp.coo_array(X.astype(np.float64)))
    np.save("X.trn.npy", X)
    for name in "X.trn.npz", "X.trn.npy":
        data = read_dataset(name)
        np.testing.assert_array_equal(data.X.toarray(), X)
        assert data.Y.toarray().tolist() == [[1, 0, 1]] + [[0, 0, 0]] * 5


@pytest.mark.parametrize(
    ("shape", "index", "message"), [((2, 1), 7, "indices must be < 2"), ((10**12, 1), 0, "limit of 100,000,000")]
)
@pytest.mark.usefixtures("save")
def test_a_false_npz_is_refused_before_scipy_converts_it(shape, index, message):
    np.savez("X.npz", format="csc", shape=shape, data=[1.0], indices=[index], indptr=[0, 1])
    with pytest.raises(InputError, match=message):
        read_matrix("X.npz")
