"""How a file becomes rows: the options of `read_dataset`, of a sweep's `reading:` and of every command."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from ..errors import InputError
from ..params import checked
from ..storage.locations import lasting_place

FORMATS = (
    *("csv", "tsv", "xlsx", "parquet", "jsonl", "annif", "libmultilabel", "fasttext", "lines", "document"),
    *("repository", "libsvm", "matrix", "npz", "npy", "arff"),
)
DEFAULT_TEST_SHARE = 0.1
# These options act on rows once they are parsed, so they go with a packed folder as they do with its file.
AFTER_PARSING = (
    *("vocab", "language", "filter_file", "cut", "test_share", "repeats", "trained_until"),
    *("word_ngrams", "char_ngrams", "learn_names", "encoder", "calibrate_on"),
)
# A model stores, and `--params-from` carries, every option but these.
_OF_ONE_FILE = ("format", "label_file", "split_file", "filter_file", "cut")
PATHS = ("vocab", "calibrate_on", "encoder")


def _option(help: str, kind: type = str, allowed: Any = None, *, kept: bool = False, use: str = "any") -> Any:
    """A `kept` option holds for files that are read like a model's. `use` says which commands take it."""
    return field(default=None, metadata={"help": help, "kind": kind, "allowed": allowed, "kept": kept, "use": use})


@dataclass(frozen=True)
class Reading:
    """None leaves an option to the file, or to the training file's. Build one with `Reading.of`."""

    format: str | None = _option(f"One of {', '.join(FORMATS)}.", allowed=FORMATS)
    encoding: str | None = _option("Such as cp1252 or utf-16, for a file that is not UTF-8.")
    sheet: str | None = _option("The sheet of a workbook.")
    text_column: Sequence[str] | None = _option("A column of text. Repeatable.", list, kept=True)
    label_column: Sequence[str] | None = _option("A column of labels. Repeatable.", list, kept=True, use="labels")
    category_column: Sequence[str] | None = _option("A column of categories. Repeatable.", list, kept=True)
    number_column: Sequence[str] | None = _option("A column of numbers. Repeatable.", list, kept=True)
    vector_column: Sequence[str] | None = _option("A column of vectors. Repeatable.", list, kept=True)
    id_column: str | None = _option("The column of row ids.", kept=True)
    label_separator: str | None = _option("What stands between the labels in a cell.", kept=True)
    label_file: str | None = _option("The label matrix of a feature matrix, or the XML of an ARFF file.")
    vocab: str | None = _option("A file of the allowed labels, with their display names.")
    language: str | None = _option("The language of the display names, such as fi.", use="fit")
    filter_file: str | None = _option("A file of `row label` pairs that are never suggested.")
    index_base: int | None = _option("1 shifts the feature ids of a LIBSVM file down by one.", int, (0, 1), kept=True)
    split_file: str | None = _option("A file of the row numbers to read, from 1.", use="labels")
    split: int | None = _option("Which column of the split file.", int, (1, 10_000), kept=True, use="labels")
    user_column: str | None = _option("The users of an interaction log.", kept=True)
    item_column: str | None = _option("The items of an interaction log.", kept=True)
    time_column: str | None = _option("The times of an interaction log.", kept=True)
    time_format: str | None = _option("Such as %d/%m/%Y, for times that are not ISO 8601 or numbers.", kept=True)
    event_column: str | None = _option("The types of a log's events, such as view and purchase.", kept=True)
    event_weight: Sequence[str] | None = _option("TYPE=WEIGHT; 0 leaves that type out. Repeatable.", list, kept=True)
    weight_column: str | None = _option("How much each event of a log counts.", kept=True)
    quantity_column: str | None = _option("The quantities in a log; 0 or less is a return.", kept=True)
    rating_column: str | None = _option("The ratings in a log.", kept=True)
    min_rating: float | None = _option("The lowest rating that shows a liking.", float, (-1e9, 1e9), kept=True)
    order: str | None = _option(
        "For a log without times: rows (they are in time order) or any.", str, ("rows", "any"), kept=True
    )
    cut: str | None = _option("The time at which a log's test events start.", use="labels")
    test_share: float | None = _option(
        f"The latest share of a log that is kept for testing; {DEFAULT_TEST_SHARE} by default.",
        float,
        (0, 0.9),
        use="labels",
    )
    repeats: bool | None = _option("Suggest items that a user already has.", bool, kept=True)
    word_ngrams: int | None = _option("The longest run of words that is a term; 0 for none.", int, (0, 4), use="fit")
    char_ngrams: int | None = _option(
        "The length of character n-grams; 0 for none. By default held-out rows decide.", int, (0, 8), use="fit"
    )
    encoder: str | None = _option("A sentence encoder in ONNX: a folder, or a name on the Hugging Face Hub.", use="fit")
    calibrate_on: str | None = _option("Labelled rows like those that the model will be asked about.", use="fit")
    learn_names: bool | None = _option("Train on the display names too, as by default.", bool, kept=True, use="fit")
    trained_until: float | None = _option("The time of a log's last training event.", float, kept=True, use="none")

    @classmethod
    def of(cls, **given: Any) -> Self:
        known = {option.name: option.metadata for option in fields(cls)}
        if unknown := sorted(given.keys() - known):
            raise InputError(f"unknown reading option {unknown[0]!r}; the options are {', '.join(list(known)[:-1])}")
        return cls(**{name: _checked(name, value, known[name]) for name, value in given.items() if value is not None})

    def kept(self) -> dict[str, Any]:
        names = [option.name for option in fields(self) if option.metadata["kept"]]
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    @property
    def fields(self) -> tuple[str, ...]:
        """The columns that make a row's input."""
        return (*(self.text_column or ()), *self.other_fields)

    @property
    def other_fields(self) -> tuple[str, ...]:
        """Those that are not text."""
        roles = self.category_column, self.number_column, self.vector_column
        return tuple(name for names in roles for name in names or ())

    def of_fitting(self) -> dict[str, Any]:
        """The options that act when a model is fitted, set or not."""
        return {option.name: getattr(self, option.name) for option in fields(self) if option.metadata["use"] == "fit"}

    def for_model(self) -> Self:
        """What a model stores: every option but those of one file, with paths that hold from any folder."""
        changes: dict[str, Any] = {name: lasting_place(path) for name in PATHS if (path := getattr(self, name))}
        if self.trained_until is not None and self.test_share is None and self.cut is None:
            changes["test_share"] = DEFAULT_TEST_SHARE  # So that None means unknown, as in format 1.
        return replace(self, **dict.fromkeys(_OF_ONE_FILE), **changes)

    def chosen(self) -> dict[str, Any]:
        return {option.name: value for option in fields(self) if (value := getattr(self, option.name)) is not None}

    def following(self, earlier: Reading) -> Self:
        """These options, with the gaps filled from those of the training file."""
        return replace(self, **{name: value for name, value in earlier.kept().items() if getattr(self, name) is None})


def _checked(name: str, value: Any, option: Any) -> Any:
    kind, allowed = option["kind"], option["allowed"]
    if kind is list:
        return tuple(map(str, value if isinstance(value, list | tuple) else [value])) or None
    if kind is str:
        value = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    return checked(name, value, kind, allowed)
