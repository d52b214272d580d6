"""Files that are parsed as jobs give the rows, notices and faults that they give without."""

import gzip
import json
import logging

import numpy as np
import pandas as pd
import pytest

from pxml_ray.data import read_dataset
from pxml_ray.errors import InputError
from pxml_ray.features import terms
from pxml_ray.workers.actors import RayWorkers


@pytest.fixture(scope="module")
def workers(shared_ray):
    class Counting(RayWorkers):
        def stream(self, stage, *arguments):
            for result in super().stream(stage, *arguments):
                self.n_streamed += stage in ("Reading files", "Finding words", "Counting terms")
                yield result

    with Counting(1) as actors:
        yield actors


def write_tables(folder):
    books = pd.DataFrame({"Title": ["green tea", "old maps"], "year": [1, 2], "tags": ["tea|plants", "maps"]})
    books.to_csv(folder / "1.csv", index=False)
    books.rename(columns=str.lower).to_parquet(folder / "2.parquet")
    (folder / "3.tsv.gz").write_bytes(gzip.compress(b"title\tshelf\ttags\nblack tea\tA\ttea\n"))
    for name in "4", "5":
        (folder / f"{name}.jsonl").write_text(json.dumps({"title": f"atlas {name}", "tags": ["maps", name]}))


def write_numbers(folder):
    for number in range(3):
        (folder / f"{number}.svm").write_text(f"{number},4 1:0.5 {number + 2}:2\n0 3:1\n")


def write_logs(folder):
    rng = np.random.default_rng(0)
    events = pd.DataFrame({"user": rng.integers(20, size=300), "item": rng.integers(30, size=300), "time": range(300)})
    events[:100].assign(event="purchase").to_csv(folder / "1.csv", index=False)
    events[100:200][["time", "item", "user"]].to_parquet(folder / "2.parquet")
    events[200:].to_json(folder / "3.jsonl", orient="records", lines=True)


def described(rows):
    inputs = rows.X.toarray() if rows.n_features else [getattr(row, "fields", row) for row in rows.X]
    return inputs, rows.Y.toarray(), list(rows.label_names), rows.reading, rows.log and rows.log.stored().arrays


@pytest.mark.parametrize(("write", "n_jobs"), [(write_tables, 6), (write_numbers, 3), (write_logs, 3)])
def test_jobs_change_no_row_and_no_notice(shared_ray, workers, tmp_path, caplog, write, n_jobs):
    write(tmp_path)
    caplog.set_level(logging.INFO, "pxml_ray")
    workers.n_streamed = 0
    alone, notices = read_dataset(tmp_path), list(caplog.messages)
    caplog.clear()
    np.testing.assert_equal(described(read_dataset(tmp_path, workers=workers)), described(alone))
    assert (caplog.messages, workers.n_streamed) == (notices, n_jobs)


def test_the_first_fault_is_named_with_its_file_and_line(shared_ray, workers, tmp_path):
    write_numbers(tmp_path)
    workers.n_streamed = 0
    for name in "1.svm", "2.svm":
        (tmp_path / name).write_text("0 3:1\n0 3:x\n")
    with pytest.raises(InputError, match=r"^\S+/1\.svm: line 2: "):
        read_dataset(tmp_path, workers=workers)


def test_jobs_change_no_term_and_no_bit(shared_ray, workers, monkeypatch, tagged_texts):
    texts, analyzer, workers.n_streamed = tagged_texts[0].X[:200], terms.Analyzer(2, 3), 0
    whole, X = terms.Vocabulary.fit_encode(texts, analyzer)
    monkeypatch.setattr(terms, "_BLOCK_CHARACTERS", sum(map(len, texts)) // 4)
    by_jobs, blocks = terms.Vocabulary.fit_encode(texts, analyzer, workers)
    assert workers.n_streamed >= 8
    assert by_jobs.terms == whole.terms
    np.testing.assert_equal(blocks, X)
