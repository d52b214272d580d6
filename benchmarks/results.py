"""The results file, a JSON object a line, and the comparisons drawn from it."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, Self

from .reference import CPP, RECORDED

Record = dict[str, Any]


class Figure(NamedTuple):
    value: float
    borrowed: bool = False  # It rests on a recorded figure, not on this run alone.


def append(file: Path, record: Record) -> None:
    with file.open("a", encoding="utf-8") as lines:
        print(json.dumps(record), file=lines)


class Results:
    """Records by set, system and core count. A later figure replaces an earlier one."""

    def __init__(self, records: Iterable[Record]) -> None:
        self.records: dict[tuple[str, str, int], Record] = {}
        for record in records:
            self.records.setdefault((record["set"], record["system"], record["cores"]), {}).update(record)
        self.sets = {name: record for (name, _, _), record in self.records.items()}
        self.cores = sorted({cores for _, _, cores in self.records})

    @classmethod
    def read(cls, file: Path) -> Self:
        return cls(map(json.loads, file.read_text(encoding="utf-8").splitlines()))

    def figure(self, name: str, system: str, field: str, cores: int = 1) -> Figure | None:
        """What was measured, or else what `reference` allows in its place."""
        if (value := self.records.get((name, system, cores), {}).get(field)) is not None:
            return Figure(value)
        if cores != 1 or not (recorded := RECORDED.get((name, system))):
            return None
        if system == CPP and field in ("train_s", "batch_us"):
            pecos, then = self.figure(name, "pecos", field), RECORDED[name, "pecos"]
            factor = recorded.train_s / then.train_s if field == "train_s" else recorded.batch_ms / then.batch_ms
            return pecos and Figure(pecos.value * factor, borrowed=True)
        portable = {
            "psndcg": recorded.psndcg_percent / 100,
            "precision": recorded.precision_percent / 100,
            "size_mb": recorded.size_mb,
        }
        return Figure(portable[field], borrowed=True) if field in portable else None

    def ratio(self, name: str, field: str, system: str, rivals: Iterable[str], cores: int = 1) -> Figure | None:
        """How many times better `system` is than the best of `rivals`: above 1 is a win, for costs too."""
        ours = self.figure(name, system, field, cores)
        theirs = [figure for rival in rivals if (figure := self.figure(name, rival, field, cores))]
        if not ours or not theirs:
            return None
        is_gain = field in ("psndcg", "precision")
        pick: Callable[[list[Figure]], Figure] = max if is_gain else min
        best = pick(theirs)
        above, below = (ours, best) if is_gain else (best, ours)
        return Figure(above.value / below.value, ours.borrowed or best.borrowed) if below.value else None
