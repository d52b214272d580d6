import os

import pytest

from pxml_ray import InputError, read_dataset

GOOD = b'{"text": "tea", "labels": ["tea"]}\n'


def read(tmp_path, content, **options):
    (tmp_path / "rows.jsonl").write_bytes(content)
    return read_dataset(tmp_path / "rows.jsonl", **options)


def test_reads_texts_and_names(tmp_path):
    lines = [
        '\ufeff{"text": "one\u2028line", "labels": ["NA", "007", 7, "7"], "id": 1}',
        "",
        '{"labels": ["caf\u00e9", " cafe\u0301 ", ""], "text": null}',
        '{"text": "untagged", "labels": null}',
    ]
    data = read(tmp_path, "\r\n".join(lines).encode())
    assert data.X == ["one\u2028line", "", "untagged"]
    assert data.label_names == ["007", "7", "NA", "café"]
    assert data.Y.toarray().tolist() == [[1, 1, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0]]


def test_labels_can_be_left_out(tmp_path):
    data = read(tmp_path, GOOD + b'{"text": "map"}', labels=False)
    assert (data.X, data.Y.shape) == (["tea", "map"], (2, 0))


def test_reads_a_pipe():
    reader, writer = os.pipe()
    with os.fdopen(reader):
        with os.fdopen(writer, "wb") as file:
            file.write(GOOD)
        assert read_dataset(f"/dev/fd/{reader}").X == ["tea"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "a", "labels": ["b"', "not one whole JSON object"),
        (b'["a"]', "not a JSON object"),
        (b'{"text": "a", "tags": []}', "no \"labels\" field; the fields are .'text', 'tags'"),
        (b'{"text": 3, "labels": []}', '"text" must be a string'),
        (b'{"text": "a", "labels": "b c"}', '"labels" must be a list'),
        (b'{"text": "a", "labels": [1.5]}', "a label must be a name or a whole number"),
        (b'{"text": "a", "labels": ["\\u0000"]}', "a label must be a name"),
        (b'{"text": "caf\xe9", "labels": []}', "not UTF-8"),
        pytest.param(b"[" * 100_000, "the JSON is nested too deeply", id="deep"),
    ],
)
def test_faults_name_the_file_line_and_cause(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"rows.jsonl: line 3: {cause}"):
        read(tmp_path, GOOD + b"\n" + line)
