import numpy as np
import pytest
import scipy.sparse as sp

from pxml_ray import Dataset, InputError

TRAIN = Dataset.from_texts(["a", "b", "c"], [["tea", "map"], ["sea"], []])


def names_by_row(data):
    return [{data.label_names[label] for label in row.indices} for row in data.Y]


def test_like_keeps_known_ids_and_appends_unseen_labels():
    test = Dataset.from_texts(["x", "y"], [["tea", "art"], ["map"]], like=TRAIN)
    assert test.label_names == ["map", "sea", "tea", "art"]
    assert names_by_row(test) == [{"tea", "art"}, {"map"}]


def test_numbers_and_names_align_by_name():
    numbered, named = Dataset(["a"], [[0, 0, 1]]), Dataset.from_texts(["a"], [[2, "02", 10]])
    assert named.aligned(numbered).label_names == ["0", "1", "2", "02", "10"]
    assert numbered.aligned(named).Y.toarray().tolist() == [[0, 0, 1]]
    assert names_by_row(numbered.aligned(named)) == [{"2"}]


@pytest.mark.parametrize("rows", [[1, 2], np.array([False, True, True]), slice(1, None)])
def test_take(rows):
    part = TRAIN.take(rows)
    assert (part.X, names_by_row(part), part.label_names) == (["b", "c"], [{"sea"}, set()], TRAIN.label_names)


def test_leaves_its_inputs_alone():
    Y = sp.csr_matrix([[2.0, 0], [0, 3]])
    assert Dataset(np.eye(2), Y).Y.toarray().tolist() == [[1, 0], [0, 1]]
    assert Y.data.tolist() == [2, 3]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Dataset(["a"], np.eye(2)), "X has 1 rows and Y has 2"),
        (lambda: Dataset(["a", None], np.eye(2)), "row 1 of X is not a text"),
        (lambda: Dataset(["a"], [[1, -1]]), "negative"),
        (lambda: Dataset(["a"], [[1, 0]], ["x"]), "2 columns, but there are 1 label names"),
        (lambda: Dataset(["a"], [[1, 0]], ["x", "x"]), "same name"),
        (lambda: Dataset.from_texts(["a"], ["tea"]), "list of names"),
        (lambda: Dataset(np.eye(2), np.eye(2)).aligned(TRAIN), "training rows were texts"),
        (lambda: TRAIN.aligned(Dataset(np.eye(2), np.eye(2))), "training rows were numeric"),
    ],
)
def test_refusals(build, message):
    with pytest.raises(InputError, match=message):
        build()
