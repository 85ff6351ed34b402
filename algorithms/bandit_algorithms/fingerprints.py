"""Hashes of all the code and constants that a function reaches, by which its machine code is cached."""

import contextlib
import hashlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

import numpy as np
from numba.extending import is_jitted

LIBRARIES = {"numba", "llvmlite", "numpy", "scipy", *sys.stdlib_module_names}
"""Their code is not followed: their versions stand for it."""


def fingerprint(value: object) -> str:
    """A hash of a function's code and of every function and constant that it reaches."""
    return hashlib.sha256("\0".join(_describe(value, set())).encode()).hexdigest()


def _describe(value: Any, seen: set[int]) -> Iterator[str]:
    if is_jitted(value):
        yield from _describe(value.targetoptions, seen)
        yield from _describe_function(cast(FunctionType, value.py_func), seen)
    elif isinstance(value, FunctionType):
        yield value.__qualname__
        if not is_library(value.__module__):
            # An intrinsic, or a stub whose overload stands elsewhere in its file.
            with contextlib.suppress(OSError):
                yield Path(inspect.getfile(value)).read_text(encoding="utf-8")
            yield from _describe_function(value, seen)
    elif isinstance(getattr(value, "__wrapped__", None), FunctionType):
        yield from _describe(value.__wrapped__, seen)
    elif isinstance(value, CodeType):
        yield repr((value.co_name, value.co_code, value.co_names, value.co_varnames, value.co_argcount))
        yield from _describe(value.co_consts, seen)
    elif isinstance(value, np.ndarray):
        yield repr((value.dtype, value.shape, value.tobytes()))
    elif isinstance(value, tuple | list | dict):
        yield f"{type(value).__name__} {len(value)} {getattr(value, '_fields', '')}"
        for item in value.items() if isinstance(value, dict) else value:
            yield from _describe(item, seen)
    elif isinstance(value, set | frozenset):
        yield repr(sorted(map(repr, value)))
    elif isinstance(value, ModuleType):
        yield value.__name__
    else:
        yield f"{value!r} {getattr(value, '_fields', '')}"


def _describe_function(function: FunctionType, seen: set[int]) -> Iterator[str]:
    if id(function) in seen:
        yield function.__qualname__
        return
    seen.add(id(function))
    yield from _describe((function.__code__, function.__defaults__), seen)
    yield from _describe([cell.cell_contents for cell in function.__closure__ or ()], seen)
    names = sorted(names_in(function.__code__))
    scopes, visited = [function.__globals__], set()
    for scope in scopes:
        for value in (scope[name] for name in names if name in scope):
            yield from _describe(value, seen)
            if isinstance(value, ModuleType) and not is_library(value.__name__) and value not in visited:
                visited.add(value)
                scopes.append(vars(value))


def names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def is_library(module: str) -> bool:
    return module.partition(".")[0] in LIBRARIES
