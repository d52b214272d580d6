"""Texts -> tf-idf features, for any script."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..jit import frozen
from ..sparse import Csr
from .names import Names, number_names

# Saved models rely on these rules: a change needs a new model format.
_ASCII_WORD = re.compile("[a-z0-9]+")
# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words.
_UNSPACED = re.compile(
    "([\u0e01-\u0edf\u1000-\u1049\u1780-\u17d3\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\U00020000-\U000323af]+)"
)
# Soft hyphens, direction marks and variation selectors sit unseen inside words.
_INVISIBLE = re.compile("[\u00ad\u200d-\u200f\u2060\ufe00-\ufe0f\ufeff]")


@cache
def _any_word() -> re.Pattern[str]:
    """`\\w` leaves out combining marks, and so would cut Hindi or Tamil words at each vowel."""
    marks = "".join(char for char in map(chr, range(0x300, 0x10000)) if unicodedata.category(char)[0] == "M")
    return re.compile(rf"\w[\w{marks}]*")


def tokenize(text: str) -> list[str]:
    """Case-folded words; in scripts without spaces, each character and each pair of neighbours."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    folded = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    # Turkish İ folds to an i with a second dot.
    parts = _UNSPACED.split(folded.replace("i\u0307", "i").replace("_", " "))
    tokens = _any_word().findall(" ".join(parts[::2]))
    for run in parts[1::2]:
        tokens += [*run, *map(str.__add__, run, run[1:])]
    return tokens


def as_texts(X: Any) -> list[str] | None:
    """`X` as a list of texts if it is a list, array or series of them; None if it is not texts."""
    if isinstance(X, str):
        raise InputError("X must be a list of texts, not one string")
    if isinstance(X, Csr) or not (isinstance(X, (list, tuple)) or getattr(X, "ndim", None) == 1):
        return None
    is_text = [isinstance(row, str) for row in X]
    if all(is_text):
        return list(X)
    if any(is_text):
        raise InputError(f"row {is_text.index(False)} of X is not a text, though others are")
    return None


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Terms and their inverse document frequencies. A term weighs (1 + ln count) · idf, in rows of unit length."""

    terms: Names
    idf: NDArray[np.float32]

    @classmethod
    def fit(cls, texts: Sequence[str]) -> Self:
        return cls.fit_encode(texts)[0]

    @classmethod
    def fit_encode(cls, texts: Sequence[str]) -> tuple[Self, Csr]:
        """`fit` and `encode` in one pass over the texts."""
        terms, rows, columns = number_names(map(tokenize, texts))
        if not terms:
            raise InputError("the training texts hold no words")
        rows, columns, counts = _count(rows, columns)
        idf = 1 + np.log((1 + len(texts)) / (1 + np.bincount(columns)))
        vocabulary = cls(Names.of(terms), idf.astype(np.float32))
        return vocabulary, vocabulary._weigh(len(texts), rows, columns, counts)

    def encode(self, texts: Sequence[str]) -> Csr:
        """One row for each text. Unknown terms are left out."""
        terms, rows, entries = number_names(map(tokenize, texts))
        columns = self.terms.find(terms)[entries]
        known = columns >= 0
        return self._weigh(len(texts), *_count(rows[known], columns[known]))

    def transform(self, texts: Sequence[str]) -> Any:
        """`encode`, as a SciPy CSR matrix."""
        return self.encode(texts).to_scipy()

    def __len__(self) -> int:
        return len(self.idf)

    def _weigh(
        self, n_rows: int, rows: NDArray[np.int64], columns: NDArray[np.int64], counts: NDArray[np.int64]
    ) -> Csr:
        values = (1 + np.log(counts)) * self.idf[columns]
        values /= np.sqrt(np.bincount(rows, values * values))[rows]
        indptr = rows.searchsorted(np.arange(n_rows + 1))
        return frozen(Csr(indptr, columns.astype(np.uint32), values.astype(np.float32), len(self)))


def _count(rows: NDArray[np.int64], columns: NDArray[np.int64]) -> tuple[NDArray[np.int64], ...]:
    """The distinct (row, column) pairs in order, and how often each occurs."""
    pairs, counts = np.unique(rows << 32 | columns, return_counts=True)
    return pairs >> 32, pairs & 0xFFFFFFFF, counts
