"""Texts and items -> tf-idf features."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..data.names import NameLists, Names, merged
from ..data.packed_list import PackedList, by_block
from ..data.stacking import folder_of, stacked
from ..data.words import joined_words, tokenize
from ..errors import InputError
from ..kernels.jit import I64, U32, frozen
from ..runtime.parallel import in_parallel
from ..sparse import Csr, with_new_values
from ..storage.schema import Stored
from ..workers import Workers
from ..workers.threads import ThreadWorkers
from .counting import count_terms, merge_columns_from, spell_terms, weigh

Parts = Callable[[Sequence[Any]], Sequence[Any]]

_BLOCK_CHARACTERS = 2**20


class Analyzer(NamedTuple):
    """Cuts a row into terms: runs of up to `word_ngrams` words, and of `char_ngrams` characters within a word."""

    word_ngrams: int = 1
    char_ngrams: int = 0
    items: bool = False  # Rows are Items, and each is a term as it stands.

    def word_lists(self, rows: Sequence[Any]) -> NameLists:
        """Each row's words and phrases, or its distinct items."""
        if self.items:
            return NameLists.of(map(dict.fromkeys, rows))
        if self.word_ngrams > 1:
            return NameLists.of(map(self._words_and_phrases, rows))
        return _words_of_one(rows[0]) if len(rows) == 1 else NameLists.of_joined(joined_words(rows))

    def terms_of(self, words: Names) -> tuple[Names, I64]:
        """The terms of each word in turn, and where each word's begin."""
        if not self.char_ngrams:
            return words, np.arange(len(words) + 1)
        text, indptr = spell_terms(words.text, self.word_ngrams > 0, self.char_ngrams)
        return Names(text=text), indptr

    def _words_and_phrases(self, text: str) -> list[str]:
        words = tokenize(text)
        terms = words[:]
        for length in range(2, self.word_ngrams + 1):
            terms += map(" ".join, zip(*(words[start:] for start in range(length)), strict=False))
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
    def fit_encode(
        cls, texts: Sequence[Any], analyzer: Analyzer | None = None, workers: Workers | None = None, parts: Parts = list
    ) -> tuple[Self, Csr]:
        """`fit` and `encode` in one pass over the texts, or Items. `parts` gives what is read of some of them."""
        analyzer = analyzer or Analyzer()
        blocks, workers = _word_lists(texts, parts, analyzer, workers or ThreadWorkers())
        words, positions = merged([block.names for block in blocks])
        if not len(words):
            raise InputError("the training rows hold no words")
        spelled, indptr = analyzer.terms_of(words)
        terms, (own_columns,) = merged([spelled])
        shared, items = (indptr, own_columns.astype(np.int64), len(terms)), zip(blocks, positions, strict=True)
        counts = stacked(
            zip(workers.stream("Counting terms", _count_block, shared, items)), 1, folder_of(workers.spool)
        )[0]
        if analyzer.word_ngrams > 1 and not analyzer.items:
            terms, counts = _without_single_phrases(terms, counts)
        idf = (1 + np.log((1 + len(texts)) / (1 + counts.column_counts()))).astype(np.float32)
        return cls(terms, idf, analyzer), with_new_values(counts, lambda block: weigh(block, idf, 0.0), workers.spool)

    def encode(self, texts: Sequence[Any], with_unknown: bool = False) -> Csr:
        """One row for each text. Unknown terms are left out or, `with_unknown`, share one more column at the end."""
        if sum(map(len, texts)) < _BLOCK_CHARACTERS:
            return self._encode_block(with_unknown, texts)
        return stacked(zip(in_parallel(partial(self._encode_block, with_unknown), _blocks(texts))), 1)[0]

    def transform(self, texts: Sequence[str]) -> Any:
        """`encode`, as a SciPy CSR matrix."""
        return self.encode(texts).to_scipy()

    def stored(self) -> Stored:
        return Stored.of(terms=self.terms.text, idf=self.idf)

    @classmethod
    def restore(cls, stored: Stored, analyzer: Analyzer) -> Self:
        terms = Names.stored(stored.path + "terms", stored.array("terms", "uint8"))
        idf = stored.array("idf", "float32", len(terms))
        if not ((idf >= 1) & (idf < 100)).all():
            raise InputError(f"{stored.path}idf is out of range")
        return cls(terms, idf, analyzer)

    def __len__(self) -> int:
        return len(self.idf)

    @cached_property
    def _rarest_idf(self) -> float:
        return float(self.idf.max(initial=1))

    def _encode_block(self, with_unknown: bool, texts: Sequence[Any]) -> Csr:
        words, bounds, entries = self.analyzer.word_lists(texts)
        terms, indptr = self.analyzer.terms_of(words)
        columns, width = self.terms.find(terms), len(self)
        if with_unknown and len(unknown := (columns < 0).nonzero()[0]):
            if self.analyzer.word_ngrams > 1:  # Training drops rare phrases too.
                unknown = unknown[[" " not in term for term in terms.subset(unknown)]]
            columns[unknown] = width + unknown
        X = weigh(count_terms(bounds, entries, indptr, columns, width), self.idf, self._rarest_idf)
        return merge_columns_from(X, width) if with_unknown else X


def _word_lists(
    inputs: Sequence[Any], parts: Parts, analyzer: Analyzer, workers: Workers
) -> tuple[list[NameLists], Workers]:
    """Those of each block of rows, and the workers that made them."""
    if isinstance(inputs, PackedList):
        return list(by_block("Finding words", lambda rows: analyzer.word_lists(parts(rows)), inputs, workers)), workers
    texts = parts(inputs)
    # Sending items to another process is as much work as listing them, and few texts are not worth the wait.
    if analyzer.items or sum(map(len, texts)) < 2 * _BLOCK_CHARACTERS:
        workers, blocks = ThreadWorkers(), _blocks(texts)
    else:
        blocks = (list(map(str, block)) for block in _blocks(texts))  # A Record's fields stay behind.
    return list(workers.stream("Finding words", analyzer.word_lists, (), blocks)), workers


def _count_block(indptr: I64, columns: I64, n_terms: int, item: tuple[NameLists, U32]) -> Csr:
    block, positions = item
    return count_terms(block.indptr, positions[block.entries], indptr, columns, n_terms)


@lru_cache(1)
def _words_of_one(text: str) -> NameLists:
    """A title that is asked about alone is the same text to both of its views."""
    return NameLists.of_joined(joined_words([text]))


def _blocks(texts: Sequence[Any]) -> Iterator[Sequence[Any]]:
    """At least one run of rows."""
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)))
    cuts = np.flatnonzero(np.diff(ends // _BLOCK_CHARACTERS)) + 1
    return (texts[start:stop] for start, stop in pairwise([0, *cuts.tolist(), len(texts)]))


def _without_single_phrases(terms: Names, counts: Csr) -> tuple[Names, Csr]:
    """A phrase seen once says nothing that its words do not, and most are seen once."""
    kept = (counts.column_counts() > 1) | np.array([" " not in term for term in terms])
    counts, columns = counts.where(kept[counts.indices]), (np.cumsum(kept) - 1).astype(np.uint32)
    terms = terms.subset(np.flatnonzero(kept))
    return terms, frozen(counts._replace(indices=columns[counts.indices], n_columns=len(terms)))
