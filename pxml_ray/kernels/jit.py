"""How kernels are compiled: once, for one signature, free of the GIL, and cached on disk."""

import functools
import hashlib
import logging
import re
import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, cast, get_type_hints

import numba
import numpy as np
from numba.extending import overload
from numpy.typing import NDArray

from ..runtime import compat


def _array(dtype: Any, ndim: int = 1, readonly: bool = True) -> Any:
    # A read-only signature takes writable arrays too, so the object store's arrays cost no second compile.
    return numba.types.Array(dtype, ndim, "C", readonly=readonly)


F32 = Annotated[NDArray[np.float32], _array(numba.float32)]
F64 = Annotated[NDArray[np.float64], _array(numba.float64)]
I32 = Annotated[NDArray[np.int32], _array(numba.int32)]
I64 = Annotated[NDArray[np.int64], _array(numba.int64)]
U8 = Annotated[NDArray[np.uint8], _array(numba.uint8)]
U32 = Annotated[NDArray[np.uint32], _array(numba.uint32)]
F32Table = Annotated[NDArray[np.float32], _array(numba.float32, 2)]
I32Table = Annotated[NDArray[np.int32], _array(numba.int32, 2)]
ScratchF32 = Annotated[NDArray[np.float32], _array(numba.float32, readonly=False)]
ScratchI64 = Annotated[NDArray[np.int64], _array(numba.int64, readonly=False)]
ScratchU32 = Annotated[NDArray[np.uint32], _array(numba.uint32, readonly=False)]
OutF32Table = Annotated[NDArray[np.float32], _array(numba.float32, 2, readonly=False)]
OutI32Table = Annotated[NDArray[np.int32], _array(numba.int32, 2, readonly=False)]

_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean}
# No fastmath: LLVM would order a sum one way in a fresh kernel and another in its cached copy, and models would differ.
_INNER = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_compiling = threading.Lock()
_loaders: list[Callable[[], Any]] = []
_modules: set[str] = set()


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A step that only other kernels call."""
    return cast(Function, numba.njit(function, **compat.REFERENCE_COUNTS, **_INNER))


def loop[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that allocates nothing, and so is spared Numba's atomic reference counting."""
    return cast(Function, numba.njit(function, **compat.NO_REFERENCE_COUNTS, **_INNER))


def inline[Function: Callable[..., Any]](function: Function) -> Function:
    """A `loop` small enough to be copied into its callers."""
    return cast(Function, numba.njit(function, forceinline=True, **compat.NO_REFERENCE_COUNTS, **_INNER))


def entry[**Arguments, Result](function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A kernel that Python calls, compiled on first use for the signature in its annotations. Kernels can too."""
    return _on_first_use(function, compat.REFERENCE_COUNTS, checks_types=True)


def hot_entry[**Arguments, Result](function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """An `entry` whose arguments' types go unchecked, so it takes only arrays that this package made or validated.

    On a single row, Numba's check would cost more than the work. NUMBA_BOUNDSCHECK=1 restores it.
    """
    return _on_first_use(function, compat.REFERENCE_COUNTS, numba.config.BOUNDSCHECK)


def hot_loop[**Arguments, Result](function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A `hot_entry` that returns no array, and allocates only in a `kernel`. Its arguments cost far less to pass."""
    return _on_first_use(function, compat.NO_REFERENCE_COUNTS, numba.config.BOUNDSCHECK)


def compile_all() -> None:
    """Compile every entry that has been imported, or load it from the cache."""
    for load in _loaders:
        load()


def compile_package() -> int:
    """Compile every entry of the package, and return how many there are."""
    package = Path(__file__).parents[1]
    for path in sorted(package.rglob("*.py")):
        if re.search(r"^@(entry|hot_entry|hot_loop)$", path.read_text("utf-8"), re.MULTILINE):
            parts = path.relative_to(package.parent).with_suffix("").parts
            import_module(".".join(parts).removesuffix(".__init__"))
    compile_all()
    return len(_loaders)


def kernel_modules() -> list[str]:
    """The names of this package's modules whose entries have been imported."""
    return sorted(name for name in _modules if name.startswith("pxml_ray."))


def _on_first_use[**Arguments, Result](
    function: Callable[Arguments, Result], options: dict[str, bool], checks_types: bool
) -> Callable[Arguments, Result]:
    compiled = None

    def load() -> Any:
        nonlocal compiled
        with _compiling:
            compiled = compiled or _compile(function, options, checks_types)
        return compiled

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        return (compiled or load())(*arguments)

    overload(call, strict=False, jit_options=options | _INNER)(lambda *_: function)
    _loaders.append(load)
    _modules.add(function.__module__)
    return cast(Callable[Arguments, Result], call)


def _compile(function: Any, options: dict[str, bool], checks_types: bool) -> Any:
    # Numba checks only a kernel's own file for changes; the cache file's name covers those it calls.
    function.__qualname__ = f"{function.__name__}_{_kernel_sources_digest(Path(function.__code__.co_filename))}"
    compiled = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    compat.cache_on_any_disk(compiled)
    with compat.on_compilation(_announce_compilation):
        compiled.compile(_signature(function))
    compiled.disable_compile()
    return compiled if checks_types else compat.without_type_checks(compiled, _signature(function))


def _signature(function: Any) -> tuple[Any, ...]:
    hints = get_type_hints(function, include_extras=True)
    return tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")


def frozen[Result](value: Result) -> Result:
    """A read-only view of an array, or of every array in a named tuple, as `entry` kernels require."""
    if isinstance(value, np.ndarray):
        view = np.asarray(value).view()
        view.flags.writeable = False
        return cast(Result, view)
    if isinstance(value, tuple):
        return cast(Result, type(value)(*map(frozen, value)))
    return value


def _numba_type(hint: Any) -> Any:
    if hint in _SCALARS:
        return _SCALARS[hint]
    if hasattr(hint, "__metadata__"):
        return hint.__metadata__[0]
    members = [_numba_type(member) for member in get_type_hints(hint, include_extras=True).values()]
    return numba.types.BaseTuple.from_types(members, hint)


@functools.cache
def _kernel_sources_digest(path: Path) -> str:
    """Of the files with kernels that this one imports, directly or through others."""
    files, pending = {path, Path(__file__)}, [path]
    while pending:
        imported = _read_module(pending.pop())[1] - files
        files |= imported
        pending += imported
    return hashlib.sha256(b"".join(sorted(_read_module(file)[0] for file in files))).hexdigest()[:12]


@functools.cache
def _read_module(path: Path) -> tuple[bytes, frozenset[Path]]:
    """A file's source if it has kernels, and the files that it imports names from."""
    source = path.read_bytes()
    imports = re.findall(r"^from (\.+)([\w.]*) import ", source.decode(), re.MULTILINE)
    places = [path.parents[len(dots) - 1].joinpath(*name.split(".")) for dots, name in imports]
    files = [place / "__init__.py" if place.is_dir() else place.with_suffix(".py") for place in places]
    return source if b"import numba" in source or b"jit import " in source else b"", frozenset(files)


@functools.cache
def _announce_compilation() -> None:
    logging.getLogger("pxml_ray").warning(
        "Compiling kernels for this CPU. Each is compiled once, when it is first needed."
    )
