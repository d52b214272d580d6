"""Each finished job's result on the driver's disk, so that a training that was killed can go on."""

import logging
import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from ..errors import InputError
from ..runtime.cores import usable_cores
from ..storage.scratch import own_folder
from .records import code_digest, digest, read_record, write_record

_JOB_FILE = re.compile(r"(?P<training>\d+)-(?P<code>[0-9a-f]{16})-(?P<inputs>[0-9a-f]{16})-\d+-\d+\.job")

_log = logging.getLogger("pxml_ray")


@contextmanager
def open_checkpoints(
    folder: str | os.PathLike[str], restart: bool = False, supersede: bool = False
) -> Iterator[Checkpoints]:
    """Checkpoints in `folder`, which are removed if the block ends well.

    `restart` discards those already there. Those of another training are an error, unless this one may `supersede` it.
    """
    checkpoints = Checkpoints(Path(folder).expanduser().resolve(), supersede)
    with own_folder(checkpoints.folder, wait=False):
        if restart:
            checkpoints.remove()
        try:
            yield checkpoints
        except BaseException:
            if checkpoints.n_saved:
                _log.info(f"The finished jobs are kept in {folder}: start the same training again to resume.")
            raise
        checkpoints.remove()


class Checkpoints:
    """A file for each job, named by the training's number, code and inputs, and by the stage's and job's numbers.

    A file holds a seal over its result, its item and all results of earlier stages. So one that is half-written or
    damaged is redone, as is one whose earlier stages came out differently the second time, say on another CPU type.
    """

    def __init__(self, folder: Path, supersede: bool = False) -> None:
        self.folder, self._supersede = folder, supersede
        self.n_saved = self._n_trainings = self._n_stages = 0
        self._training = ""
        self._keys: list[str] = []  # What each of the present stage's jobs started from.
        self._seals: dict[int, str] = {}
        self._first_failure = Lock()  # Taken by the one thread that warns.

    def begin_training(self, inputs: tuple[Any, ...]) -> None:
        """Only the first training must match the folder. Later ones, such as the registry's, may change freely."""
        identity = digest(inputs)
        self._n_trainings += 1
        if self._n_trainings == 1:
            self._check_earlier_run(identity)
        self._training = f"{self._n_trainings}-{code_digest()}-{identity}"
        self._n_stages, self._seals = 0, {}

    def begin_stage(self, name: str, items: Sequence[Any]) -> Iterator[tuple[int, Any]]:
        """The results that an earlier run left, each with its position."""
        history = digest((self._training, name, sorted(self._seals.items())))
        self._n_stages += 1
        self._keys, self._seals = [digest((history, *item)) for item in enumerate(items)], {}
        return self._earlier_results()

    @contextmanager
    def saving(self) -> Iterator[Callable[[int, Any], None]]:
        """A function that saves a result at a position, without making the caller wait. The block's end waits."""
        saves: list[Future[bool]] = []
        try:
            with ThreadPoolExecutor(usable_cores()) as pool:
                yield lambda position, result: saves.append(pool.submit(self._save, position, result))
        finally:
            self.n_saved += sum(save.result() for save in saves)

    def remove(self) -> None:
        for found in self._files():
            (self.folder / found.string).unlink()

    def _save(self, position: int, result: Any) -> bool:
        """A full disk costs the checkpoint, not the training."""
        self._seals[position] = digest((self._keys[position], result))
        try:
            write_record(self._path(position), (self._seals[position], result))
        except OSError as error:
            self._path(position).unlink(missing_ok=True)
            if self._first_failure.acquire(blocking=False):
                _log.warning(f"Training goes on, but a checkpoint could not be written to {self.folder}: {error}")
            return False
        return True

    def _earlier_results(self) -> Iterator[tuple[int, Any]]:
        for position, key in enumerate(self._keys):
            try:
                seal, result = read_record(self._path(position))
            except Exception:  # A damaged file can fail in any way, and its job is then redone.
                continue
            if seal == digest((key, result)):
                self._seals[position] = seal
                yield position, result

    def _check_earlier_run(self, identity: str) -> None:
        earlier = [found for found in self._files() if found["training"] == "1"]
        for part, present, other in [
            ("code", code_digest(), "another version of pxml-ray"),
            ("inputs", identity, "other data or parameters"),
        ]:
            if any(found[part] != present for found in earlier):
                if self._supersede:
                    _log.info(f"Discarding the checkpoints of an unfinished training with {other}.")
                    self.remove()
                    return
                raise InputError(
                    f"{self.folder} holds checkpoints of an unfinished training with {other}; repeat that training "
                    "to finish it, or discard them: give `pxml train` --restart, or delete the folder's .job files"
                )
        if earlier:
            _log.info(f"Resuming from {len(earlier):,} finished jobs in {self.folder}.")

    def _path(self, position: int) -> Path:
        return self.folder / f"{self._training}-{self._n_stages}-{position}.job"

    def _files(self) -> list[re.Match[str]]:
        return [found for path in self.folder.iterdir() if (found := _JOB_FILE.fullmatch(path.name))]
