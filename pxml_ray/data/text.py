"""Texts -> tf-idf features, for any script."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..jit import frozen
from ..sparse import Csr
from .inputs import kind_of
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


class Analyzer(NamedTuple):
    """Cuts a row into terms: runs of up to `word_ngrams` words, and of `char_ngrams` characters within a word."""

    word_ngrams: int = 1
    char_ngrams: int = 0
    items: bool = False  # Rows are Items, and each is a term as it stands.

    def terms(self, row: Any) -> Collection[str]:
        if self.items:
            return dict.fromkeys(row)
        words = tokenize(row)
        terms = words[:] if self.word_ngrams else []
        for length in range(2, self.word_ngrams + 1):
            terms += map(" ".join, zip(*(words[start:] for start in range(length)), strict=False))
        if length := self.char_ngrams:
            # The # keeps them apart from words; < and > mark a word's ends.
            for word in map("<{}>".format, words):
                terms += ["#" + word[start : start + length] for start in range(max(len(word) - length, 0) + 1)]
        return terms


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Terms and their inverse document frequencies. A term weighs (1 + ln count) · idf, in rows of unit length."""

    terms: Names
    idf: NDArray[np.float32]
    analyzer: Analyzer

    @classmethod
    def fit(cls, texts: Sequence[Any], analyzer: Analyzer | None = None) -> Self:
        return cls.fit_encode(texts, analyzer)[0]

    @classmethod
    def fit_encode(cls, texts: Sequence[Any], analyzer: Analyzer | None = None) -> tuple[Self, Csr]:
        """`fit` and `encode` in one pass over the texts, or Items."""
        analyzer = Analyzer(items=True) if kind_of(texts) == "items" else analyzer or Analyzer()
        terms, rows, columns = number_names(map(analyzer.terms, texts))
        if not terms:
            raise InputError("the training rows hold no words")
        rows, columns, counts = _count(rows, columns)
        n_rows_with = np.bincount(columns)
        # A phrase seen once says nothing that its words do not, and most are seen once.
        kept = (n_rows_with > 1) | np.array([" " not in term for term in terms]) | analyzer.items
        if not kept.all():
            terms, n_rows_with, found = list(compress(terms, kept)), n_rows_with[kept], kept[columns]
            rows, columns, counts = rows[found], (np.cumsum(kept) - 1)[columns[found]], counts[found]
        idf = 1 + np.log((1 + len(texts)) / (1 + n_rows_with))
        vocabulary = cls(Names.of(terms), idf.astype(np.float32), analyzer)
        return vocabulary, vocabulary._weigh(len(texts), rows, columns, counts)

    def encode(self, texts: Sequence[Any]) -> Csr:
        """One row for each text. Unknown terms are left out."""
        terms, rows, entries = number_names(map(self.analyzer.terms, texts))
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
