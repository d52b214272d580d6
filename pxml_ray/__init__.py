"""Tagging and recommendation from millions of labels, most of them rare."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .data import Dataset, read_dataset
    from .estimator import PfastreXML, Scorer
    from .model import Model

__all__ = ["Dataset", "InputError", "Model", "PfastreXML", "Scorer", "read_dataset"]

# In a checkout, tuning/ and serving/ lie beside this folder, and Python that starts there prefers it to the wheel.
if not (Path(__file__).parent / "serving").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

# Imported on first use: Numba and scikit-learn would cost `pxml --help` seconds.
_MODULES = {
    "Dataset": ".data",
    "read_dataset": ".data",
    "Model": ".model",
    "PfastreXML": ".estimator",
    "Scorer": ".estimator",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
