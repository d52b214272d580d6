import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from pxml_ray.data.words import tokenize
from pxml_ray.features import terms as text
from pxml_ray.features.terms import Analyzer, Vocabulary


def test_agrees_with_scikit_learn():
    train, test = ["tea tea tea map", "", "green tea", "старая карта map"], ["map map карта unknown", "nothing", ""]
    vocabulary, X = Vocabulary.fit_encode(train)
    reference = TfidfVectorizer(analyzer=tokenize, sublinear_tf=True, vocabulary=list(vocabulary.terms)).fit(train)
    np.testing.assert_allclose(X.to_scipy().toarray(), reference.transform(train).toarray(), rtol=1e-6)
    np.testing.assert_allclose(vocabulary.transform(test).toarray(), reference.transform(test).toarray(), rtol=1e-6)
    assert vocabulary.transform(["nothing"]).nnz == 0


def test_word_and_character_ngrams():
    terms = Vocabulary.fit(["A teas"] * 2, Analyzer(2, 4)).terms
    assert list(terms) == ["a", "#<a>", "teas", "#<tea", "#teas", "#eas>", "a teas"]
    vocabulary = Vocabulary.fit(["green tea", "green tea leaves"], Analyzer(2))
    assert list(vocabulary.terms) == ["green", "tea", "green tea", "leaves"]
    by_characters = Vocabulary.fit(["kartta", "tee"], Analyzer(0, 4))
    assert by_characters.transform(["karttakirja"]).nnz == 4


@pytest.mark.parametrize("analyzer", [Analyzer(), Analyzer(2, 3)])
def test_blocks_change_no_term_and_no_bit(monkeypatch, analyzer):
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in rng.zipf(1.5, rng.integers(9))) for _ in range(200)]
    whole, X = Vocabulary.fit_encode(texts, analyzer)
    monkeypatch.setattr(text, "_BLOCK_CHARACTERS", 100)
    in_blocks, blocks = Vocabulary.fit_encode(texts, analyzer)
    assert in_blocks.terms == whole.terms
    for found in blocks, in_blocks.encode(texts):
        assert all(map(np.array_equal, found, X, strict=True))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text("aä я茶𠀀", max_size=20), max_size=4), st.integers(1, 8))
def test_character_ngrams_are_those_of_a_plain_loop(texts, length):
    def grams(text):
        marked = [f"<{word}>" for word in tokenize(text)]
        return ["#" + word[at : at + length] for word in marked for at in range(max(len(word) - length, 0) + 1)]

    texts = [*texts, "𠀀"]
    vocabulary, X = Vocabulary.fit_encode(texts, Analyzer(0, length))
    assert set(vocabulary.terms) == {gram for text in texts for gram in grams(text)}
    reference = TfidfVectorizer(analyzer=grams, sublinear_tf=True, vocabulary=list(vocabulary.terms))
    for found in X, vocabulary.encode(texts):
        np.testing.assert_allclose(found.to_scipy().toarray(), reference.fit_transform(texts).toarray(), rtol=1e-6)
