"""Tf-idf of a text's terms, or of a user's items."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, compress
from typing import Any, Self

from ..data.names import Names
from ..data.words import tokenize
from ..errors import InputError
from ..kernels.jit import F32
from ..sparse import Csr
from ..storage.schema import Stored
from ..workers import Workers
from .base import View
from .terms import Analyzer, Vocabulary
from .titles import split_title


@dataclass(frozen=True)
class TermView(View):
    """The words and n-grams of a whole text. Its settings are `word_ngrams` and `char_ngrams`.

    A last column holds the terms that training never saw, so that a text of mostly such terms counts for little.
    """

    vocabulary: Vocabulary
    counts_unknown: bool = True  # False for items, and in models of format 1.

    @property
    def n_features(self) -> int:
        return len(self.vocabulary) + self.counts_unknown

    @property
    def idf(self) -> F32:
        return self.vocabulary.idf

    @classmethod
    def fit(cls, settings: Mapping[str, Any], inputs: Any, workers: Workers) -> tuple[Self, Csr]:
        if not any(analyzer := Analyzer(**settings)):
            raise InputError("word_ngrams and char_ngrams cannot both be 0")
        vocabulary, X = Vocabulary.fit_encode(inputs, analyzer, workers, cls._parts)
        view = cls(vocabulary, counts_unknown=not analyzer.items)
        return view, X._replace(n_columns=view.n_features)

    def encode(self, inputs: Any) -> Csr:
        return self.vocabulary.encode(self._parts(inputs), self.counts_unknown)

    @staticmethod
    def _parts(inputs: Any) -> Any:
        """What it reads of each input."""
        return inputs

    def columns_by_word(self, text: str) -> Iterator[tuple[str, int]]:
        """Each distinct word that it reads in `text`, with the column of each term that the word has a part in."""
        words = list(dict.fromkeys(tokenize(self._parts([text])[0])))
        own = self.vocabulary.encode(words)
        yield from zip(map(words.__getitem__, own.row_of_each_entry().tolist()), own.indices.tolist(), strict=True)
        for column in self.vocabulary.encode(self._parts([text])).indices.tolist():
            if " " in (phrase := self.feature_name(column)):
                yield from ((word, column) for word in set(phrase.split()))

    def stored(self) -> Stored:
        analyzer = self.vocabulary.analyzer
        return self.vocabulary.stored() | Stored.of(
            word_ngrams=analyzer.word_ngrams, char_ngrams=analyzer.char_ngrams, counts_unknown=self.counts_unknown
        )

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        return cls(Vocabulary.restore(stored, cls._analyzer(stored)), stored.setting("counts_unknown", bool))

    @staticmethod
    def _analyzer(stored: Stored) -> Analyzer:
        return Analyzer(stored.whole("word_ngrams", 0, 4), stored.whole("char_ngrams", 0, 8))

    def feature_name(self, column: int) -> str:
        return self.vocabulary.terms[column] if column < len(self.vocabulary) else "unknown words"

    def reading_options(self) -> dict[str, Any]:
        """Those that differ from plain words, which leave the n-grams to be chosen again."""
        own, plain = self.vocabulary.analyzer._asdict(), Analyzer()._asdict()
        return {name: own[name] for name in ("word_ngrams", "char_ngrams") if own[name] != plain[name]}


class TitleView(TermView):
    """The words and n-grams of a text's title, which would otherwise drown in the rest."""

    @staticmethod
    def _parts(inputs: Any) -> Any:
        return [split_title(text)[0] for text in inputs]

    def reading_options(self) -> dict[str, Any]:
        return {}


class PhraseView(TermView):
    """A further view of a whole text, with its phrases. A parameter asks for it, and no reading option."""

    def reading_options(self) -> dict[str, Any]:
        return {}


class ItemView(TermView):
    """The distinct items that a user has."""

    @classmethod
    def fit(cls, settings: Mapping[str, Any], inputs: Any, workers: Workers) -> tuple[Self, Csr]:
        return super().fit({"items": True}, inputs, workers)

    @staticmethod
    def _analyzer(stored: Stored) -> Analyzer:
        return Analyzer(items=True)

    def remarks(self, inputs: Any, label_names: Names) -> list[dict[str, Any]]:
        """The items that training saw neither as a feature nor as a label."""
        distinct = list(set(chain.from_iterable(inputs)))
        unknown = set(compress(distinct, (self.vocabulary.terms.find(distinct) < 0) & (label_names.find(distinct) < 0)))
        return [{"unknown_items": [item for item in dict.fromkeys(items) if item in unknown]} for items in inputs]
