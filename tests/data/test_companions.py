import pytest

from pxml_ray import InputError, read_dataset
from pxml_ray.data import read_inverse_propensities, read_vocab

NUMBERED = "4 1 2\n0 0:1\n1 0:2\n0 0:3\n1 0:4\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("vocab.tsv", '\ufeff<u:007>\t"Tea\t64.1\r\n\r\n<NA>\tName\r\n'),
        ("vocab.tsv", '"<u:007>"\t"""Tea"\n"NA"\t"Name"\n'),
        ("vocab.tsv", 'URI\tName\nu:007\t"""Tea"\nNA\tName\n'),
        ("vocab.csv", 'uri,notation,label_en,label_fi\nu:007,,"""Tea",tee\nNA,,Name,nimi\n'),
        ("vocab.csv", 'Subjects\n\nlabel;name;retired\nu:007;"""Tea";no\nold;Old;yes\nNA;Name;\n'),
    ],
)
def test_vocabulary_files(save, name, content):
    assert read_vocab(save(name, content)) == [("u:007", '"Tea'), ("NA", "Name")]


def test_the_vocabulary_replaces_the_labels(save, read, rows_of, caplog):
    data = read("rows.tsv", "tea\t<b> <old>\nmap\t<a>\n", vocab=save("vocab.tsv", "<b>\tSame\n<a>\tSame\n<new>\n"))
    assert (data.label_names, data.display_names) == (["b", "a", "new"], ["Same", "Same", ""])
    assert rows_of(data) == [("tea", {"b"}), ("map", {"a"})]
    assert "Left out 1 labels that are not in the vocabulary, such as 'old'" in caplog.text
    with pytest.raises(InputError, match="no label of the rows, such as 'tea'"):
        read("rows.tsv", "tea\t<tea>\n", vocab="vocab.tsv")


def test_bare_lines_name_numbered_labels(save, read):
    data = read("rows.txt", NUMBERED, vocab=save("labels.txt", "tea\nmap\n"))
    assert (data.label_names, data.display_names, data.Y.nnz) == (["0", "1"], ["tea", "map"], 4)


def test_split_files_keep_test_rows_out_of_training(save):
    save("set_trSplit.txt", "1 4\n2 3\n3 2\n"), save("set_tstSplit.txt", "4 1\n"), save("Set_data.txt", NUMBERED)
    for split, expected in (None, ([1, 2, 3], [4])), (2, ([4, 3, 2], [1])):
        train = read_dataset("Set_data.txt", split=split)
        assert (train.X.data.tolist(), read_dataset("Set_data.txt", like=train).X.data.tolist()) == expected
    assert len(read_dataset("Set_data.txt", part="all")) == 4
    with pytest.raises(InputError, match=r"zero\.txt: line 1: column 1 must hold a row number from 1 to 4"):
        read_dataset("Set_data.txt", split_file=save("zero.txt", "0\n"))


def test_a_filter_must_fit_its_rows(save, read):
    assert read("rows.txt", NUMBERED, filter_file=save("f.txt", "1.0e+00 0\n1 1\n")).exclude == [[], ["0", "1"], [], []]
    with pytest.raises(InputError, match=r"it has 4 rows, but f\.txt filters row 4"):
        read("rows.txt", NUMBERED, filter_file=save("f.txt", "4 0\n"))


def test_inverse_propensities(save):
    assert read_inverse_propensities(save("inv_prop.txt", "1\r\n2.5\r\n"), 2).tolist() == [1, 2.5]
    for content, cause in ("1\n", "1 inverse propensities, but 2"), ("1\n0.5\n", "line 2"), ("nan\n1\n", "line 1"):
        with pytest.raises(InputError, match=cause):
            read_inverse_propensities(save("inv_prop.txt", content), 2)


@pytest.mark.parametrize("line", ["<u:a>\ttea, hot", '<u:a>,"tea, hot"', "<u:a>;tea, hot", "tea, hot\t<u:a>"])
def test_a_uri_is_the_label_wherever_it_stands(save, line):
    assert read_vocab(save("vocab.tsv", line)) == [("u:a", "tea, hot")]
