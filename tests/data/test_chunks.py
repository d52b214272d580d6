"""A large file that jobs parse in chunks gives the rows, notices, faults and model that it gives whole."""

import gzip
import json
import logging

import numpy as np
import pandas as pd
import pytest

from pxml_ray import training
from pxml_ray.data import pack_dataset, packed_list, read_dataset
from pxml_ray.data.packed_list import LazyList, PackedList
from pxml_ray.data.readers import chunks, source
from pxml_ray.errors import InputError
from pxml_ray.model import log_design
from pxml_ray.runtime.spool import Spool
from pxml_ray.workers.actors import RayWorkers
from pxml_ray.workers.threads import ThreadWorkers

N = 300
TEXTS = [f"tea w{row % 7} of the {'ö' * (row % 3)}map n{row % 40}" for row in range(N)]
TAGS = [[f"t{row % 7}", f"u{row % 5}"][: 1 + row % 2] for row in range(N)]
BOOKS = pd.DataFrame({"id": range(1, N + 1), "title": TEXTS, "tags": TAGS})
CELLS = BOOKS.assign(tags=list(map("|".join, TAGS)))
EVENTS = pd.DataFrame({"user": np.arange(3 * N) % 31, "item": np.arange(3 * N) ** 2 % 43, "time": range(3 * N)})


def jsonl(frame):
    return frame.to_json(orient="records", lines=True)


def changed(frame, column, values):
    return frame.assign(**{column: [values.get(row, cell) for row, cell in enumerate(frame[column])]})


ANNIF = "".join(f"{text}\t<{'> <'.join(tags)}>\n" for text, tags in zip(TEXTS, TAGS, strict=True))
CUT = {
    "lists.jsonl": jsonl(BOOKS),
    "late-field.jsonl": jsonl(BOOKS) + json.dumps({"title": "a", "abstract": "\ud800", "tags": [], "shelf": 1}),
    "records.parquet": BOOKS.assign(abstract=TEXTS[::-1]).to_parquet(),
    "annif.tsv.gz": gzip.compress(ANNIF.replace("\n", "\r\n").encode(), 0),
    "fasttext.txt": "".join(f"__label__t{row % 7}{',' * (row < 99)} {text}\n" for row, text in enumerate(TEXTS)),
    "libmultilabel.txt": "".join(f"{row}\t{' '.join(TAGS[row])}\t{text}\n" for row, text in enumerate(TEXTS)),
    "titled.csv": "Books\n\n" + CELLS.to_csv(index=False),
    "line-breaks.csv": CELLS.assign(title=[f'{text}\n"a"\n\nb' for text in TEXTS]).to_csv(index=False),
    "stray-quote.csv": CELLS.to_csv(index=False).replace("n39", 'n39"', 1),
    "repeated-ids.csv": pd.concat([BOOKS.explode("tags"), BOOKS[:9].explode("tags")]).to_csv(index=False),
    "continued.csv": changed(changed(CELLS, "title", {200: ""}), "id", {200: ""}).to_csv(index=False),
    "repeated-texts.csv": BOOKS.explode("tags").drop(columns="id").to_csv(index=False),
    # What these labels mean shows only in the last chunk.
    "decimals.csv": changed(BOOKS.assign(tags=[f"{row % 9}.0" for row in range(N)]), "tags", {N - 1: "2.5"}).to_csv(),
    "separator.csv": changed(CELLS.assign(tags=["a,b", "c", "a,b"] * (N // 3)), "tags", {N - 1: "a,b|c"}).to_csv(),
    "log.csv": EVENTS.assign(event=["view", "", "buy"] * N).to_csv(index=False),
    "log.parquet": EVENTS.to_parquet(),
}
WHOLE = {
    "array.json": BOOKS.to_json(orient="records", indent=1),
    "fenced.csv": f"```\n{CELLS[:200].to_csv(index=False)}```\n{CELLS[200:].to_csv(index=False)}",
    "long-cell.csv": changed(CELLS, "title", {200: "a line\n" * 999}).to_csv(index=False),
}
FAULTY = {
    "bad.jsonl": jsonl(BOOKS[:200]) + "{no}\n" + jsonl(BOOKS[200:]) + "[]\n",
    "bad.tsv": ANNIF + "a text\tno uri\n",
    "bytes.tsv": ANNIF.encode() * 9 + b"\xff\t<t1>\n",
    "bad.csv": CELLS.to_csv(index=False) + '1,"open,a\n',
    "bad.parquet": BOOKS.assign(tags=[*TAGS[:-1], ["a\0"]]).to_parquet(),
    "cut-short.tsv.gz": gzip.compress(ANNIF.encode() * 9, 0)[:-99],
}


@pytest.fixture(scope="module")
def workers(shared_ray):
    class Counting(RayWorkers):
        def stream(self, stage, *arguments):
            for result in super().stream(stage, *arguments):
                self.n_chunks += stage == "Reading chunks" and result is not None
                yield result

    with Counting(1) as actors:
        yield actors


@pytest.fixture(autouse=True)
def small_chunks(workers, monkeypatch):
    workers.n_chunks = 0
    monkeypatch.setattr(chunks, "_CHUNK_BYTES", 2000)
    monkeypatch.setattr(source, "_BLOCK_CHARACTERS", 2000)
    monkeypatch.setattr(packed_list, "_BLOCK_BYTES", 4000)
    monkeypatch.setattr(source, "_HEAD_CHARACTERS", 1000)


def written(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def described(rows):
    inputs, ids = [(row, getattr(row, "fields", None)) for row in rows.X], rows.ids and list(rows.ids)
    return inputs, ids, rows.Y.toarray(), list(rows.label_names), rows.reading, rows.log and rows.log.stored().arrays


def assert_same_models(path, recipe, workers, folder):
    recipe.fit(recipe.read(path), ThreadWorkers(1)).save(folder / "threads")
    recipe.fit(recipe.read(path, workers), workers).save(folder / "ray")
    threads, ray = ({file.name: file.read_bytes() for file in (folder / name).iterdir()} for name in ("threads", "ray"))
    assert threads == ray


@pytest.mark.parametrize("name", [*CUT, *WHOLE])
def test_chunks_change_no_row_and_no_notice(shared_ray, workers, tmp_path, caplog, name):
    path = written(tmp_path, name, (CUT | WHOLE)[name])
    caplog.set_level(logging.INFO, "pxml_ray")
    whole, notices = read_dataset(path), list(caplog.messages)
    caplog.clear()
    np.testing.assert_equal(described(read_dataset(path, workers=workers)), described(whole))
    assert caplog.messages == notices
    assert isinstance(whole.X, list)
    assert name in WHOLE or workers.n_chunks > 1


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_is_named_as_it_is_without_chunks(shared_ray, workers, tmp_path, name):
    path, messages = written(tmp_path, name, FAULTY[name]), []
    for given in None, workers:
        with pytest.raises(InputError) as raised:
            read_dataset(path, workers=given)
        messages.append(str(raised.value))
    assert messages[0] == messages[1]
    assert workers.n_chunks


@pytest.mark.parametrize(
    "name", ["lists.jsonl", "records.parquet", "line-breaks.csv", "stray-quote.csv", "annif.tsv.gz"]
)
def test_the_driver_has_no_object_for_a_text(shared_ray, workers, tmp_path, name):
    path = written(tmp_path, name, CUT[name])
    assert isinstance(read_dataset(path, workers=workers).X, PackedList)
    packed, rows = pack_dataset(path, tmp_path / "packed"), read_dataset(tmp_path / "packed", workers=workers)
    assert isinstance(rows.X, PackedList)
    np.testing.assert_equal(described(rows)[:4], described(packed)[:4])


@pytest.mark.parametrize("method", ["pfastrexml+", "pfastrexml"])
def test_the_model_of_a_log_is_that_of_threads(shared_ray, workers, tmp_path, monkeypatch, method):
    monkeypatch.setattr(log_design, "_MOST_FOREST_ROWS", 50)
    monkeypatch.setattr(log_design, "_MOST_WINDOWS", 1)
    monkeypatch.setattr(RayWorkers, "spool", Spool(100))
    path = written(tmp_path, "log.csv", CUT["log.csv"])
    assert isinstance(read_dataset(path, workers=workers).X, LazyList)
    assert_same_models(path, training.Recipe.of({"method": method, "n_trees": 1}), workers, tmp_path)


def test_the_model_of_records_is_that_of_threads(shared_ray, workers, tmp_path):
    fields = {"shelf": [f"s{row % 4}" for row in range(N)], "year": [None, *range(1, N)]}
    books = changed(BOOKS, "title", {5: "tea", 6: "tea"}).assign(**fields, place=[[row % 7, 0.1] for row in range(N)])
    path = written(tmp_path, "books.jsonl", jsonl(books))
    vocab = written(tmp_path, "vocab.tsv", "".join(f"<{kind}{n}>\tname w{n}\n" for kind in "tu" for n in range(7)))
    reading = {"category_column": "shelf", "number_column": "year", "vector_column": "place", "vocab": str(vocab)}
    recipe = training.Recipe.of({"n_trees": 1, "calibration_rows": 50, "ngram_fields": "title"}, reading)
    assert_same_models(path, recipe, workers, tmp_path)
