"""Texts -> words, for any script."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

# Saved models rely on these rules: a change needs a new model format.
_ASCII_WORD = re.compile("[a-z0-9]+")
# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words.
_UNSPACED = re.compile(
    "([\u0e01-\u0edf\u1000-\u1049\u1780-\u17d3\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\U00020000-\U000323af]+)"
)
# Soft hyphens, direction marks and variation selectors sit unseen inside words.
_INVISIBLE = re.compile("[\u00ad\u200d-\u200f\u2060\ufe00-\ufe0f\ufeff]")

_FEW_CHARACTERS = 2**17  # Too few to repay building the table of folded characters.
_N_TABLED = 0x2200  # Past the alphabets of Europe and the Near East, punctuation and currency signs.
_NOT_TABLED = 0xFFFF
_HANGUL_JAMO = range(0x1100, 0x1200)


@cache
def _any_word() -> re.Pattern[str]:
    """`\\w` leaves out combining marks, and so would cut Hindi or Tamil words at each vowel."""
    marks = "".join(char for char in map(chr, range(0x300, 0x10000)) if unicodedata.category(char)[0] == "M")
    return re.compile(rf"\w[\w{marks}]*")


def folded(text: str) -> str:
    """In lower case, with each character in its plain form."""
    # Turkish İ folds to an i with a second dot.
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold().replace("i\u0307", "i")


def tokenize(text: str) -> list[str]:
    """Case-folded words; in scripts without spaces, each character and each pair of neighbours."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    parts = _UNSPACED.split(folded(text).replace("_", " "))
    tokens = _any_word().findall(" ".join(parts[::2]))
    for run in parts[1::2]:
        tokens += [*run, *map(str.__add__, run, run[1:], strict=False)]
    return tokens


def joined_words(texts: Sequence[str]) -> list[str]:
    """`tokenize` for many texts: each one's words, with one or more NULs between them."""
    if sum(map(len, texts)) < _FEW_CHARACTERS:
        return ["\0".join(tokenize(text)) for text in texts]
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<u4")
    bounds = np.cumsum([0, *map(len, texts)])
    tabled = _folding_table().take(codes, mode="clip")
    whole = str(tabled.data, "utf-16-le")
    rows = [whole[start:stop] for start, stop in pairwise(bounds.tolist())]
    for row in np.unique(bounds.searchsorted(np.flatnonzero(tabled == _NOT_TABLED), side="right") - 1).tolist():
        rows[row] = "\0".join(tokenize(texts[row]))
    return rows


@cache
def _folding_table() -> NDArray[np.uint16]:
    """What `tokenize` makes of each character, where that is one character or a gap whatever its neighbours are."""
    return np.array([*map(_folded, map(chr, range(_N_TABLED))), _NOT_TABLED], "<u2")


def _folded(char: str) -> int:
    plain = unicodedata.normalize("NFKC", char)
    joins = any(unicodedata.category(part)[0] == "M" or ord(part) in _HANGUL_JAMO for part in plain)
    if joins or _INVISIBLE.match(char) or _UNSPACED.search(plain):
        return _NOT_TABLED
    if not (words := tokenize(char)):
        return 0
    return ord(words[0]) if len(plain.casefold()) == 1 else _NOT_TABLED
