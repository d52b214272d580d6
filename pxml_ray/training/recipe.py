"""Everything that makes a model, apart from its training files."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from ..data import Dataset, read_dataset
from ..data.options import PATHS
from ..data.readers.files import read_inheriting
from ..data.readers.paths import Paths
from ..errors import InputError
from ..model import Model
from ..model.serialisation import checked_evaluation_pair
from ..params import DEFAULT_A, DEFAULT_B, Params
from ..runtime.handover import Handover
from ..storage.locations import local_path
from ..workers import Workers

logger = logging.getLogger("pxml_ray")


@dataclass(frozen=True)
class Recipe:
    """How files are read, and how a model is fitted on their rows. Build one with `Recipe.of`."""

    params: Params
    evaluation_pair: tuple[float, float]
    reading: Mapping[str, Any]
    propensities: str | None
    like: Model | None = None  # The earlier model that it was taken from.

    @classmethod
    def of(
        cls,
        settings: Mapping[str, Any] | None = None,
        reading: Mapping[str, Any] | None = None,
        *,
        propensities: str | None = None,
        like: Model | None = None,
    ) -> Self:
        """Check the given choices, and take the others from `like` or from the defaults.

        Args:
            settings: Fields of `Params`, and `evaluation_a` and `evaluation_b`.
            reading: Options of `read_dataset`. An empty path drops the one that `like` has.
            propensities: A file of your own 1/p by label.
            like: An earlier model, as with `--params-from`.
        """
        settings, reading = dict(settings or {}), dict(reading or {})
        cleared = [name for name in PATHS if reading.get(name) == ""]
        if like is not None:
            settings = _inherited(like.settings, settings.get("method")) | settings
            reading = like.reading_options | reading
            # A URL with a secret is not stored. Only for a vocabulary does the model hold all that it gave.
            if lost := [name for name in PATHS if reading.get(name) == "" and name not in ("vocab", *cleared)]:
                raise InputError(f"the earlier model could not keep its --{lost[0].replace('_', '-')}: give it again")
            if like.own_weights is not None and not propensities:
                raise InputError("the earlier model was trained with its own propensities: give --propensities too")
        reading = {name: value for name, value in reading.items() if name not in cleared}
        pair = checked_evaluation_pair(settings.pop("evaluation_a", DEFAULT_A), settings.pop("evaluation_b", DEFAULT_B))
        return cls(Params.resolve(**settings), pair, reading, propensities, like)

    def read(self, data: Paths, workers: Workers | None = None) -> Dataset:
        """The training rows in `data`. With `workers`, it is parsed as jobs."""
        if self.like is None:
            return read_dataset(data, workers=workers, **self.reading)
        options, vocab = dict(self.reading), self.reading.get("vocab")
        if is_lost := vocab is not None and vocab == self.like.reading.vocab and not _is_there(vocab):
            logger.warning("Kept the earlier model's labels, since its vocabulary is not at hand: --vocab gives one.")
            options["vocab"] = None
        rows = read_inheriting(data, workers, **options)
        if _ends_earlier(rows, self.like) and not options.keys() & {"test_share", "cut"}:
            rows = read_inheriting(data, workers, **options, test_share=0)  # Format 1 did not store this option.
        if is_lost:
            rows = rows.with_vocabulary_of(self.like).replace(reading=replace(rows.reading, vocab=vocab))
        return rows

    def fit(self, rows: Dataset | Handover[Dataset], workers: Workers) -> Model:
        """A model of `rows`."""
        return Model.fit(rows, self.params, workers, *self.evaluation_pair, self.propensities)


def _is_there(source: str) -> bool:
    path = local_path(source)
    return bool(source) and (path is None or path.exists())


def _ends_earlier(rows: Dataset, model: Model) -> bool:
    ends = rows.reading.trained_until, model.reading.trained_until
    return ends[0] is not None and ends[1] is not None and ends[0] < ends[1]


def _inherited(settings: dict[str, Any], method: str | None) -> dict[str, Any]:
    """An earlier model's settings. Under another `method`, its own method's defaults give way to the new one's."""
    if method in (None, settings["method"]):
        return settings
    defaults = asdict(Params.resolve(method=settings["method"]))
    return {name: value for name, value in settings.items() if value not in (None, defaults.get(name))}
