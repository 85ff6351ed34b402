"""`@compiled`: numba's `njit` with a disk cache that is never stale.

numba's own cache watches only the file that defines a function, so it runs old code after an edit to a callee or a
constant elsewhere, and it writes beside the sources. Here an entry is named by a hash of all the code and constants
that the function reaches, and lives in the user's cache folder, or in NUMBA_CACHE_DIR if that is set.
Writing an entry removes those that nothing has used for a month.

This module imports numba, which takes a while: import modules that use it inside the function that needs them.
"""

import contextlib
import os
import pickle
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast, overload

import cloudpickle
import numba
import numpy as np
import platformdirs
from numba.core.compiler import CompileResult
from numba.extending import register_jitable

from bandit_algorithms.fingerprints import fingerprint, is_library, names_in

Function = TypeVar("Function", bound=Callable[..., Any])

UNUSED_SECONDS = 30 * 24 * 3600
INLINED: Any = {"forceinline": True, "error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


@overload
def compiled(function: Function, /) -> Function: ...
@overload
def compiled(**options: Any) -> Callable[[Function], Function]: ...
def compiled(function: Any = None, /, **options: Any) -> Any:
    """Compile on the first call. Options are `numba.njit`'s; by default the GIL is released and 1/0 is inf."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}

    def decorate(function: FunctionType) -> Any:
        if function.__closure__:
            # Machine code is linked by name, so closures of one definition must not share theirs.
            function.__qualname__ += "_" + fingerprint(function)[:16]
        admit_callees(function)
        dispatcher = cast(Any, numba.njit(**options)(function))
        dispatcher._cache = _DiskCache(dispatcher)
        return dispatcher

    return decorate if function is None else decorate(function)


_admitted: set[FunctionType] = set()


def admit_callees(function: FunctionType) -> None:
    """Lets compiled code call the plain functions that this one names, and those that they name."""
    for callee in map(function.__globals__.get, names_in(function.__code__)):
        if isinstance(callee, FunctionType) and not is_library(callee.__module__) and callee not in _admitted:
            _admitted.add(callee)
            register_jitable(**INLINED)(callee)
            admit_callees(callee)


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("bandit-verify")) / "compiled"


class _DiskCache:
    """One file for each compiled signature. A cache that cannot be read or written only costs time.

    It takes the place of numba's, which has no public hook for its key. `cache=True` in a folder named by the hash
    would still miss every closure over a compiled function, and raise on a damaged file.
    """

    cache_path = None

    def __init__(self, dispatcher: Any) -> None:
        self.dispatcher = dispatcher

    def _path(self, signature: Any, codegen: Any) -> Path:
        function = self.dispatcher.py_func
        checked = os.environ.get("NUMBA_BOUNDSCHECK")
        setting = (sys.version, numba.__version__, np.__version__, codegen.magic_tuple(), checked)
        argument_types = [(repr(kind), getattr(kind, "fields", None)) for kind in signature]
        key = fingerprint((self.dispatcher, function.__module__, argument_types, setting))
        return cache_folder() / f"{function.__name__.strip('<>')}-{key[:32]}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        path = self._path(sig, target_context.codegen())
        try:
            payload = pickle.loads(path.read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        return cast(Any, CompileResult)._rebuild(target_context, *payload)

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:
            return
        path = self._path(sig, cres.codegen)
        partial = path.with_suffix(f".{uuid.uuid4().hex}")
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                partial.write_bytes(cloudpickle.dumps(cres._reduce()))
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
            for entry in path.parent.glob("*-" + "[0-9a-f]" * 32):
                if entry.stat().st_mtime < time.time() - UNUSED_SECONDS:
                    entry.unlink()
