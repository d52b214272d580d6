"""A path, pipe or URL, plain or compressed, as lines, blocks or bytes."""

import codecs
import io
import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, AnyStr

import fsspec
import numpy as np

from ...errors import InputError
from ...runtime.parallel import in_parallel
from ...workers import Workers
from .limits import MAX_LINE, long_line
from .unpacking import unpacked

logger = logging.getLogger("pxml_ray")


_HEAD_CHARACTERS = 2**16
_BLOCK_CHARACTERS = 2**22


class BlockError(InputError):
    """A fault in a block from `Source.map_blocks`."""

    def __init__(self, message: str, lines_before: int = 0) -> None:
        super().__init__(message)
        self.lines_before = lines_before


class Source:
    """A file that can be read several times. `line` is the line that an InputError raised now would be about."""

    def __init__(self, name: str, path: Path, encoding: str | None) -> None:
        self.name, self.path, self.encoding, self.line = name, path, encoding, 0
        plain = PurePosixPath(name.split("::")[0].split("?")[0].lower() if "://" in name else name.lower())
        self.compression = fsspec.utils.infer_compression(plain.name)
        self.suffix = PurePosixPath(plain.stem if self.compression else plain.name).suffix
        self.unit = "line"  # What `line` counts.
        self.notices: set[str] = set()  # Shared by files that are read together.
        self.workers: Workers | None = None  # They parse its chunks, and pass over its rows.

    def notice(self, message: str) -> None:
        """Say once what was left out or changed."""
        if message not in self.notices:
            self.notices.add(message)
            logger.warning("%s: %s", self.file_name, message)

    def binary(self) -> AbstractContextManager[IO[bytes]]:
        return unpacked(self.path, self.compression) if self.compression else self.path.open("rb")

    @property
    def is_text(self) -> bool:
        """Some programs export text under a workbook's name."""
        with self.binary() as file:
            start = file.read(512)
        return b"\0" not in start or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))

    @cached_property
    def head(self) -> list[str]:
        """The first lines, without their ends."""
        with self._text() as file:
            head = file.read(_HEAD_CHARACTERS) + file.readline(_BLOCK_CHARACTERS)
        if "\0" in head:
            raise self._not_text()
        return head.removesuffix("\n").split("\n")

    def lines(self) -> Iterator[str]:
        with self._text() as file:
            for self.line, line in enumerate(iter(partial(file.readline, MAX_LINE + 1), ""), 1):
                if len(line) > MAX_LINE:
                    raise long_line()
                yield line
        self.line = 0

    def text(self, limit: int) -> str | None:
        """The whole file, or None if it has more than `limit` characters."""
        with self._text() as file:
            return text if len(text := file.read(limit + 1)) <= limit else None

    def map_blocks[Result](self, parse: Callable[[bytes], Result], skip: int = 0) -> Iterator[Result]:
        """`parse`, on threads, of a few megabytes of whole lines at a time after the first `skip` lines."""

        def counted(block: bytes) -> tuple[Result, int]:
            return parse(block), int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))

        first = skip + 1
        try:
            for result, n_lines in in_parallel(counted, self.blocks(skip)):
                self.line = 0
                yield result
                first += n_lines
        except BlockError as error:
            self.line = first + error.lines_before
            raise

    def blocks(self, skip: int = 0) -> Iterator[bytes]:
        """A few megabytes at a time, in UTF-8, with every line ended by one newline."""
        for block in self._utf8_pieces():
            block = block.removeprefix(codecs.BOM_UTF8)
            if b"\r" in block:
                block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            if skip:
                *skipped, block = block.split(b"\n", skip)
                skip -= len(skipped)
            if block:
                yield block if block.endswith(b"\n") else block + b"\n"

    def _utf8_pieces(self) -> Iterator[bytes]:
        # Decoding holds the GIL, and would leave the threads that parse waiting. The head shows whether this is text.
        if self.encoding is None and self.head:
            with self.binary() as file:
                yield from _whole_lines(file)
        else:
            with self._text() as text:
                yield from map(str.encode, _whole_lines(text))

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.name.split("::")[0]).name

    def beside(self, *file_names: str) -> str | None:
        """The first of these other files that lies in the same folder."""
        inner, *outer = self.name.split("::")
        for file_name in file_names:
            name = "::".join([inner.removesuffix(self.file_name) + file_name, *outer])
            system, path = fsspec.url_to_fs(name)
            if file_name != self.file_name and system.isfile(path):
                return name
        return None

    @contextmanager
    def _text(self) -> Iterator[IO[str]]:
        try:
            encoding = codecs.lookup(self.encoding or "utf-8").name
        except LookupError:
            raise InputError(f"unknown encoding {self.encoding!r}") from None
        with self.binary() as file:
            try:
                yield io.TextIOWrapper(file, "utf-8-sig" if encoding == "utf-8" else encoding)
            except UnicodeError:
                raise self._not_text() from None

    def _not_text(self) -> InputError:
        with self.binary() as file:
            lines = iter(partial(io.TextIOWrapper(file, errors="replace", encoding="utf-8").readline, MAX_LINE), "")
            self.line = next((number for number, line in enumerate(lines, 1) if "\ufffd" in line or "\0" in line), 1)
        return InputError(
            f"not {self.encoding or 'UTF-8'} text; save it as UTF-8, give --encoding (such as cp1252 or utf-16) "
            "or, if it is compressed, end its name in .gz or .xz"
        )


def _whole_lines[AnyStr: (bytes, str)](file: IO[AnyStr]) -> Iterator[AnyStr]:
    while start := file.read(_BLOCK_CHARACTERS):
        if len(rest := file.readline(MAX_LINE + 1)) > MAX_LINE:
            raise long_line()
        yield start + rest
