"""The peer of `pxml train` on an Annif file: python -m benchmarks.systems.pecos_from_text TRAIN.tsv.gz OUT CORES"""

import gzip
import pickle
import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MultiLabelBinarizer

from . import create


def main(train: str, out: str, cores: str) -> None:
    with gzip.open(train, "rt", encoding="utf-8") as file:
        rows = [line.split("\t") for line in file]
    vectorizer = TfidfVectorizer(sublinear_tf=True, dtype=np.float32)
    binarizer = MultiLabelBinarizer(sparse_output=True)
    X = vectorizer.fit_transform(text for text, _ in rows)
    X.sort_indices()
    Y = binarizer.fit_transform(labels.split() for _, labels in rows).astype(np.float32).tocsc()
    pecos = create("pecos", int(cores), Path(out))
    pecos.fit(X, Y)
    pecos.model.save(out)  # The adapter's `save` would load the model again.
    Path(out, "text.pickle").write_bytes(pickle.dumps((vectorizer, binarizer)))


if __name__ == "__main__":
    main(*sys.argv[1:])
