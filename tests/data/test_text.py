import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from pxml_ray.data.text import Analyzer, Vocabulary
from pxml_ray.data.words import tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Vitamin C, snake_case B12!", ["vitamin", "c", "snake", "case", "b12"]),
        ("Vitamin C, snake_case B12…", ["vitamin", "c", "snake", "case", "b12"]),
        ("Cafe\u0301 CAFÉ Straße ﬁne İzmir hy\u00adphen", ["café", "café", "strasse", "fine", "izmir", "hyphen"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("東京都のＰＣ", ["pc", "東", "京", "都", "の", "東京", "京都", "都の"]),
    ],
)
def test_tokenize(text, tokens):
    assert tokenize(text) == tokens


def test_agrees_with_scikit_learn():
    train, test = ["tea tea tea map", "", "green tea", "старая карта map"], ["map map карта unknown", "nothing", ""]
    vocabulary, X = Vocabulary.fit_encode(train)
    reference = TfidfVectorizer(analyzer=tokenize, sublinear_tf=True, vocabulary=list(vocabulary.terms)).fit(train)
    np.testing.assert_allclose(X.to_scipy().toarray(), reference.transform(train).toarray(), rtol=1e-6)
    np.testing.assert_allclose(vocabulary.transform(test).toarray(), reference.transform(test).toarray(), rtol=1e-6)
    assert vocabulary.transform(["nothing"]).nnz == 0


def test_word_and_character_ngrams():
    assert Analyzer(2, 4).terms("A teas") == ["a", "teas", "a teas", "#<a>", "#<tea", "#teas", "#eas>"]
    vocabulary = Vocabulary.fit(["green tea", "green tea leaves"], Analyzer(2))
    assert list(vocabulary.terms) == ["green", "tea", "green tea", "leaves"]
    by_characters = Vocabulary.fit(["kartta", "tee"], Analyzer(0, 4))
    assert by_characters.transform(["karttakirja"]).nnz == 4
