"""Training from raw text, beside ready-made features of the same rows: python -m benchmarks.texts DATA_FOLDER/yso"""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from pxml_ray import Dataset, PfastreXML, read_dataset

CHOICES: dict[str, dict[str, Any]] = {
    "words": {"word_ngrams": 1, "learn_names": False},
    "words, names": {"word_ngrams": 1},
    "words and pairs, names": {"word_ngrams": 2},
    "words and 5 characters, names": {"word_ngrams": 1, "char_ngrams": 5},
}
METRICS = ("P@1", "P@5", "PSP@5", "PSnDCG@5")


def measure(name: str, train: Dataset, test: Dataset) -> str:
    started = time.process_time()
    model = PfastreXML(n_jobs=1).fit(train)
    seconds, scores = time.process_time() - started, model.evaluate(test)
    cells = [
        name,
        f"{model.model_.ranker.n_features:,}",
        f"{seconds:.1f}",
        *(f"{100 * scores[m]:.2f}" for m in METRICS),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="with vocab.tsv, and train and test as .tsv.gz and .txt.xz")
    parser.add_argument("--choices", action="store_true", help="compare text options on validation rows instead")
    arguments = parser.parse_args()
    texts = read_dataset(arguments.set / "train.tsv.gz", vocab=arguments.set / "vocab.tsv")
    PfastreXML(n_jobs=1).fit(texts.take(slice(2000)))  # Loads the kernels.
    print(f"| Input | Features | Fit, CPU s | {' | '.join(METRICS)} |\n{'|---' * (3 + len(METRICS))}|")
    if arguments.choices:
        fit, validation = texts.split(0.1)
        for name, options in CHOICES.items():
            print(measure(name, fit.replace(reading=replace(fit.reading, **options)), validation), flush=True)
        return
    features = read_dataset(arguments.set / "train.txt.xz")
    for name, train, test in ("ready-made features", features, "test.txt.xz"), ("text", texts, "test.tsv.gz"):
        print(measure(name, train, read_dataset(arguments.set / test, like=train)), flush=True)


if __name__ == "__main__":
    main()
