import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pxml_ray.data import words
from pxml_ray.data.words import joined_words, tokenize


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


def by_table(texts):
    padding = " " * words._FEW_CHARACTERS
    return [list(filter(None, row.split("\0"))) for row in joined_words([*texts, padding])[:-1]]


def test_the_table_folds_every_character_as_tokenize_does():
    texts = [f"{char} a{char}{char}\u1100{char}"[:cut] for char in map(chr, range(0x2300)) for cut in (5, 7)]
    assert by_table(texts) == list(map(tokenize, texts))


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text(st.characters(max_codepoint=0x2200) | st.sampled_from("aI ß\0\u0301\u00ad東\ud800😀"))))
def test_many_texts_have_the_words_of_each(texts):
    assert by_table(texts) == list(map(tokenize, texts))
