"""Plain Python objects as arguments of `@compiled` functions, which then call their methods in machine code.

The object is built in Python. Compiled code sees its numbers, arrays, random generators and the objects that it holds,
changes them in place, and leaves the object as Python would have. Methods, properties and the plain functions that
they call are compiled and inlined. Machine code depends on their code and on the attributes' types, but not on any
value or size, so a subclass that only changes `__init__` or a constant shares its parent's.

Attributes are lent to compiled code and count no references, which makes them as quick as local variables. So a method
may assign to a number, and may fill an array (`self.x[:] = y`, `self.x += y`), but may not replace an array or object.
An object that is held in two places is lent twice, so its numbers must not change.
"""

# mypy: disable-error-code="untyped-decorator"
import hashlib
import inspect
from collections.abc import Callable
from functools import cache, partial, wraps
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numba.extending
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate

from bandit_algorithms.compiled import INLINED, admit_callees
from bandit_algorithms.fingerprints import fingerprint, is_library

Object = TypeVar("Object")
extending: Any = numba.extending

_NUMBERS = (types.Number, types.Boolean)
_TYPE_CLASSES: dict[str, type["_Instance"]] = {}
"""By the hash of a class's methods and properties."""


def compilable(instance: Object) -> Object:
    """Lets this object, and any other of its class, be passed to compiled functions."""
    _type_class(type(instance))  # type: ignore[arg-type]
    return instance


class _Instance(types.Type):
    """numba looks methods up by the class of a type, so each set of methods has a subclass."""

    code: str

    def __init__(self, fields: dict[str, types.Type]) -> None:
        self.attributes = fields
        super().__init__("object_" + hashlib.sha256(repr((self.code, fields)).encode()).hexdigest()[:24])

    def __reduce__(self) -> Any:
        return _unpickled, (self.code, self.attributes)


def _unpickled(code: str, fields: dict[str, types.Type]) -> _Instance:
    return _TYPE_CLASSES[code](fields)


@cache
def _type_class(kind: type) -> type[_Instance]:
    members = {
        name: member
        for name, member in inspect.getmembers_static(kind)
        if isinstance(member, FunctionType | property) and not name.startswith("__")
    }
    functions: dict[str, Any] = {name: getattr(member, "fget", member) for name, member in members.items()}
    code = fingerprint((functions, Path(__file__).read_bytes()))
    if code not in _TYPE_CLASSES:
        type_class = type("Instance", (_Instance,), {"code": code})
        extending.register_model(type_class)(_Model)
        for name, member in members.items():
            overload = extending.overload_attribute if isinstance(member, property) else extending.overload_method
            overload(type_class, name, jit_options=INLINED, strict=False)(_implemented_by(functions[name]))
        _TYPE_CLASSES.setdefault(code, type_class)  # Last, and only once, since trials start in several threads.
    extending.typeof_impl.register(kind)(lambda instance, context: _type_of(instance))
    return _TYPE_CLASSES[code]


def _implemented_by(method: FunctionType) -> Any:
    @wraps(method)  # numba reads the parameters and their defaults from here.
    def implementation(*kinds: Any, **named_kinds: Any) -> FunctionType:
        admit_callees(method)
        return method

    return implementation


def _type_of(instance: Any) -> _Instance:
    kind, fields = type(instance), {}
    constants = {name: value for base in reversed(kind.__mro__[:-1]) for name, value in vars(base).items()}
    for name, value in sorted((constants | vars(instance)).items()):
        if name.startswith("__"):
            continue
        if isinstance(value, int | float | np.number | np.bool_ | np.ndarray | np.random.Generator):
            fields[name] = numba.typeof(value)
        elif name in vars(instance) and not callable(value) and not is_library(type(value).__module__):
            fields[name] = numba.typeof(value) if isinstance(value, tuple) else _type_of(value)
    return _type_class(kind)(fields)  # type: ignore[arg-type]


class _Model(extending.models.StructModel):  # type: ignore[misc]
    """Passed by value, so that the optimiser knows where each array is. Numbers can change, so they are pointers."""

    def __init__(self, manager: Any, kind: _Instance) -> None:
        members = [
            (f"field_{name}", types.CPointer(field) if isinstance(field, _NUMBERS) else field)
            for name, field in kind.attributes.items()
        ]
        super().__init__(manager, kind, members)

    def traverse(self, builder: Any) -> list[Any]:
        return []  # Python owns every attribute.


def _on_stack(context: Any, builder: Any, field: types.Type) -> Any:
    with builder.goto_entry_block():
        return builder.alloca(context.get_data_type(field))


@extending.unbox(_Instance)
def _lend(kind: _Instance, instance: Any, c: Any) -> Any:
    struct, failed, cleanups = c.context.make_helper(c.builder, kind), ir.IntType(1)(0), list[Callable[[], None]]()

    def write_back(name: str, field: types.Type, place: Any) -> None:
        number = c.pyapi.from_native_value(field, c.context.unpack_value(c.builder, field, place))
        c.pyapi.object_setattr_string(instance, name, number)
        c.pyapi.decref(number)

    for name, field in kind.attributes.items():
        attribute = c.pyapi.object_getattr_string(instance, name)
        native = c.unbox(field, attribute)
        c.pyapi.decref(attribute)
        value, failed = native.value, c.builder.or_(failed, native.is_error)
        if isinstance(field, _NUMBERS):
            place = _on_stack(c.context, c.builder, field)
            c.context.pack_value(c.builder, field, value, place)
            value = place
            cleanups.append(partial(write_back, name, field, place))
        else:
            cleanups.append(partial(c.context.nrt.decref, c.builder, field, value))
        cleanups += [native.cleanup] if native.cleanup else []
        setattr(struct, f"field_{name}", value)
    return extending.NativeValue(
        struct._getvalue(), is_error=failed, cleanup=lambda: [cleanup() for cleanup in cleanups]
    )


def _with_numbers_at(context: Any, builder: Any, kind: _Instance, instance: Any, places: Any = None) -> Any:
    """The object, once its numbers are copied to where another keeps its own; by default, to the stack."""
    old, new = context.make_helper(builder, kind, instance), context.make_helper(builder, kind, places or instance)
    for name, field in kind.attributes.items():
        value, place = getattr(old, f"field_{name}"), places and getattr(new, f"field_{name}")
        if isinstance(field, _Instance):
            setattr(new, f"field_{name}", _with_numbers_at(context, builder, field, value, place))
        elif isinstance(field, _NUMBERS):
            place = place or _on_stack(context, builder, field)
            builder.store(builder.load(value), place)
            setattr(new, f"field_{name}", place)
    return new._getvalue()


@extending.intrinsic
def in_registers(_: Any, kind: Any) -> Any:
    """The same object with local copies of its numbers, which no store to an array can touch. `put_back` ends it."""
    return kind(kind), lambda context, builder, _, arguments: _with_numbers_at(context, builder, kind, *arguments)


@extending.intrinsic
def put_back(_: Any, kind: Any, original: Any) -> Any:
    return kind(kind, kind), lambda context, builder, _, arguments: _with_numbers_at(context, builder, kind, *arguments)


@extending.infer_getattr
class _Fields(AttributeTemplate):
    """`overload_attribute` would compile a function for each field, which makes compiling take half as long again."""

    key = _Instance

    def generic_resolve(self, kind: _Instance, name: str) -> Any:  # type: ignore[override]
        if name not in kind.attributes:
            raise numba.TypingError(f"{name} is no number, array, generator, object or method of this object")
        return kind.attributes[name]


@extending.lower_getattr_generic(_Instance)
def _get(context: Any, builder: Any, kind: _Instance, instance: Any, name: str) -> Any:
    field, value = kind.attributes[name], getattr(context.make_helper(builder, kind, instance), f"field_{name}")
    if isinstance(field, _NUMBERS):
        return context.unpack_value(builder, field, value)
    if isinstance(field, types.Array | types.NumPyRandomGeneratorType):
        lent = context.make_helper(builder, field, value)
        lent.meminfo = lent.meminfo.type(None)
        return lent._getvalue()
    if context.enable_nrt:
        context.nrt.incref(builder, field, value)
    return value


def _insist_same(old: Any, new: Any) -> None:
    if old.ctypes.data != new.ctypes.data:
        raise ValueError("a compiled method cannot replace an array: fill it, as in self.x[:] = y")


@extending.lower_setattr_generic(_Instance)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (kind, field), (instance, value) = signature.args, arguments
    old = getattr(context.make_helper(builder, kind, instance), f"field_{name}")
    truncated = getattr(value, "opname", "") == "fptosi"  # numba has already cast the value to the field's type.
    if isinstance(field, types.Array):
        context.compile_internal(builder, _insist_same, types.none(field, field), [old, value])
    elif isinstance(field, _NUMBERS) and not truncated:
        context.pack_value(builder, field, value, old)
    else:
        raise numba.TypingError(f"{name} began as {field}, and a compiled method cannot set it to this value")
