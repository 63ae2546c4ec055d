"""Compiles kernels with numba, or leaves them as Python where numba is missing.

Kernels keep every integer within 63 bits and use no floating-point function, so that they give
the same answers compiled or not, on any machine.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from engine import kernel_cache

try:
    import numba
except ImportError:
    COMPILED = False
else:
    COMPILED = os.environ.get("NUMBA_DISABLE_JIT", "0") == "0"

Function = TypeVar("Function", bound=Callable[..., Any])


def _cache_folder() -> Path | None:
    """This process's cache. A confined bot's starts as a copy of what the site has compiled."""
    folder = kernel_cache.writable_folder(f"kernels-{kernel_cache.source_version()}")
    if folder and (shared := os.environ.get(kernel_cache.SHARED_VARIABLE)):
        # Not `copytree`, which sets times and modes: the sandbox forbids that.
        for compiled in Path(shared).glob("*/*.nb?"):
            copy = folder / compiled.relative_to(shared)
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(compiled.read_bytes())
    return folder


CACHE_FOLDER = _cache_folder() if COMPILED else None


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result on disk. It may not allocate."""
    if not COMPILED:
        return function
    # numba files the result under the source's path, and a confined bot imports through a link.
    source = Path(function.__code__.co_filename).resolve()
    function.__code__ = function.__code__.replace(co_filename=str(source))
    # numba reads its setting as it wraps the function; the caller's own kernels keep theirs.
    settings: Any = numba.config
    theirs, settings.CACHE_DIR = settings.CACHE_DIR, str(CACHE_FOLDER or "")
    try:
        return _compile(function, cache=CACHE_FOLDER is not None, nogil=True)
    finally:
        settings.CACHE_DIR = theirs


def inlined(function: Function) -> Function:
    """Compile a function that only kernels call, into each of them."""
    if not COMPILED:
        return function
    return _compile(function, forceinline=True, no_cpython_wrapper=True)


def _compile(function: Function, **options: bool) -> Function:
    # Without numba's runtime, arrays are passed with no reference counting.
    njit: Any = numba.njit
    wrap = njit(_nrt=False, error_model="numpy", no_cfunc_wrapper=True, **options)
    return cast(Function, wrap(function))
