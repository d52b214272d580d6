"""All the files that one argument or list stands for, opened together and read in their order."""

import logging
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from ...workers import Workers
from ..dataset import Dataset
from ..options import Reading
from .companions import chosen_split, filtered
from .documents import find_documents, read_documents, without_documents
from .long_format import joined_batches
from .opening import blaming, opened_together
from .parts import Part, open_parts, read_ahead, request_for
from .paths import Paths, as_names, expanded
from .request import Request
from .several_logs import read_logs
from .source import Source
from .tables import TABLE_FORMATS, format_by_name
from .usage import check_options

logger = logging.getLogger("pxml_ray")

_OF_ONE_FILE = "filter_file", "split_file"
_MOST_BLANK_BYTES = 16


@dataclass(frozen=True)
class Files:
    documents: list[Source]
    parts: list[Part]
    request: Request
    workers: Workers | None = None  # They parse several files at once, and the chunks of a large one.

    def batches(self) -> Iterator[Dataset]:
        """With labels, one for all the documents, one for all the logs, and one for each other file.

        Without, files that have labels still give a row for each record, so that answers line up with their test rows.
        """
        if not self.request.labels and self.parts and all(part.has_labels(self.request) for part in self.parts):
            return joined_batches(self._batches())
        return self._batches()

    def _batches(self) -> Iterator[Dataset]:
        if self.documents:
            yield from read_documents(self.documents, self.request)
        if len(self.parts) > 1 and any(part.is_log for part in self.parts):
            with blaming(*(part.source for part in self.parts)):
                yield from read_logs(self.parts, self.request, self.workers)
            return
        first, early = None, None
        for number, part in enumerate(self.parts):
            # Later tables spell their fields as the first does, so jobs cannot begin until that is read.
            if early is None and (first or not any(each.table for each in self.parts)):
                early = self._read_ahead(self.parts[number:], first)
            request = request_for(part, self.parts, self.request, first)
            with blaming(part.source):
                batches = (early or {}).pop(part.source, None) or part.read(request)
                for batch in filtered(batches, request.given.filter_file):
                    first = first or (batch.reading if part.table else None)
                    line, part.source.line = part.source.line, 0  # What the caller finds is no line's fault.
                    yield chosen_split(batch, part.source, request) if request.labels else batch
                    part.source.line = line

    def _read_ahead(self, parts: list[Part], first: Reading | None) -> dict[Source, list[Dataset]]:
        requests = ((part, request_for(part, self.parts, self.request, first)) for part in parts)
        return read_ahead(requests, self.request, self.workers) if self.workers else {}

    def blamed(self) -> AbstractContextManager[None]:
        """Names the files in a fault of their rows as a whole."""
        return blaming(*self.documents, *(part.source for part in self.parts))

    @property
    def have_record_ids(self) -> bool:
        return all(part.has_record_ids(request_for(part, self.parts, self.request, None)) for part in self.parts)

    @property
    def have_label_cells(self) -> bool:
        """Whether labels came from text that may hold several."""
        formats = *TABLE_FORMATS, "annif", "libmultilabel", "fasttext"
        return any(part.format in formats and not part.is_log for part in self.parts)


@contextmanager
def opened_files(paths: Paths, request: Request, workers: Workers | None = None) -> Iterator[Files]:
    given, names = request.given, expanded(paths)
    is_one_file = len(names) == 1 and names == as_names(paths)
    if not is_one_file and given.vocab:  # It may lie in the folder.
        names = [name for name in names if Path(name).resolve() != Path(given.vocab).resolve()] or names
    with opened_together(names, given.encoding) as sources:
        for source in sources:
            source.workers = workers
        _keep_json_in_utf8(sources)
        documents = find_documents(sources, request, is_one_file)
        others = without_documents(sources, documents)
        # Spark writes empty parts, and a file of corrections starts empty.
        filled = [source for source in others if not _is_blank(source.path)]
        parts = open_parts(filled if filled or documents else others, request, workers)
        files = Files(documents, parts, request, workers)
        with files.blamed():
            _check(files)
        if not request.labels and not given.format:
            _say_what_a_row_is(files)
        yield files


def _is_blank(path: Path) -> bool:
    """Of no bytes, or of the few that an editor or `echo` leaves."""
    is_tiny = path.is_file() and path.stat().st_size <= _MOST_BLANK_BYTES
    return is_tiny and not path.read_bytes().removeprefix(BOM_UTF8).strip()


def _keep_json_in_utf8(sources: list[Source]) -> None:
    """Among files of other formats, --encoding is meant for those."""
    json_files = [source for source in sources if format_by_name(source) == "jsonl"]
    if len(json_files) < len(sources):
        for source in json_files:
            source.encoding = None


def _say_what_a_row_is(files: Files) -> None:
    if files.documents:
        logger.info("Each file is one document. For an answer to each line, give --format lines.")
    elif any(part.format == "lines" and len(part.source.head) > 1 for part in files.parts):
        logger.info("Each line is a row. For one answer to the whole text, give --format document.")


def _check(files: Files) -> None:
    given = files.request.given
    if files.documents or len(files.parts) > 1:
        for name in filter(lambda name: getattr(given, name), _OF_ONE_FILE):
            raise InputError(f"--{name.replace('_', '-')} numbers the rows of one file")
    if given.label_file and sum(part.format in ("matrix", "npz", "npy") for part in files.parts) > 1:
        raise InputError("--label-file holds the labels of one matrix")
    if files.request.has_own_options:
        check_options(
            given, ["document"] * bool(files.documents) + [kind for each in files.parts for kind in each.kinds]
        )
