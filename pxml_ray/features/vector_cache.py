"""The vectors that encoders gave to training texts, kept on disk so that no later training computes them again."""

import os
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path
from xxhash import xxh3_128_digest

_PATIENCE_SECONDS = 600  # for another training that is writing


class VectorCache:
    """One encoder's file in the user's cache folder. It holds hashes of the texts, not the texts."""

    def __init__(self, encoder_digest: bytes) -> None:
        folder = user_cache_path("pxml-ray")
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        name = f"vectors-{encoder_digest.hex()}.sqlite"
        self.path = folder / name if os.access(folder, os.W_OK) else ":memory:"  # A read-only home keeps nothing.

    def find(self, texts: Iterable[str]) -> dict[str, NDArray[np.float16]]:
        """The vectors of those texts that are here."""
        with closing(self._connect()) as database:
            query = "SELECT vector FROM vectors WHERE text = ?"
            found = ((text, database.execute(query, (text_key(text),)).fetchone()) for text in texts)
            return {text: np.frombuffer(row[0], np.float16) for text, row in found if row}

    def add(self, vectors: Mapping[str, NDArray[np.float16]]) -> None:
        with closing(self._connect()) as database, database:
            rows = ((text_key(text), vector.tobytes()) for text, vector in vectors.items())
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self.path, timeout=_PATIENCE_SECONDS)
        database.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
        return database


def text_key(text: str) -> bytes:
    return xxh3_128_digest(text.encode("utf-8", "surrogatepass"))
