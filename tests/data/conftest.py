import pytest

from pxml_ray import read_dataset


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Writes a file in a fresh current folder, and returns its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def read(save):
    return lambda name, content, **options: read_dataset(save(name, content), **options)


@pytest.fixture(scope="session")
def rows_of():
    """A Dataset as (input, set of label names) pairs."""

    def pairs(data):
        inputs = data.X if isinstance(data.X, list) else data.X.toarray().tolist()
        return [(row, set(data.label_names.take(labels.indices))) for row, labels in zip(inputs, data.Y, strict=True)]

    return pairs
