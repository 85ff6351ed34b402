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
from functools import cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numba.extending
import numpy as np
from numba.core import cgutils, errors, imputils, types
from numba.core.typing import templates

from bandit_algorithms.compiled import INLINED, admit_callees
from bandit_algorithms.fingerprints import fingerprint, is_library

Object = TypeVar("Object")
extending: Any = numba.extending

_NUMBERS = (types.Number, types.Boolean)
_MEMBERS: dict[str, dict[str, Any]] = {}
"""Methods and properties, by the hash of their code. A type holds only the hash, since the disk cache pickles it."""


def compilable(instance: Object) -> Object:
    """Lets this object, and any other of its class, be passed to compiled functions."""
    _code_of(type(instance))  # type: ignore[arg-type]
    return instance


class _Instance(types.Type):
    def __init__(self, code: str, fields: dict[str, types.Type]) -> None:
        self.code, self.attributes = code, fields
        super().__init__("object_" + hashlib.sha256(repr((code, fields)).encode()).hexdigest()[:24])


@cache
def _code_of(kind: type) -> str:
    members = {
        name: member
        for name, member in inspect.getmembers_static(kind)
        if isinstance(member, FunctionType | property) and not name.startswith("__")
    }
    functions = {name: getattr(member, "fget", member) for name, member in members.items()}
    code = fingerprint((functions, Path(__file__).read_bytes()))
    _MEMBERS[code] = members
    extending.typeof_impl.register(kind)(lambda instance, context: _type_of(instance))
    return code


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
    return _Instance(_code_of(kind), fields)  # type: ignore[arg-type]


@cache
def _inlined(method: FunctionType) -> Any:
    admit_callees(method)
    return numba.njit(**INLINED)(method)


def _dispatcher(method: Any) -> Any:
    return types.Dispatcher(_inlined(method))


@extending.register_model(_Instance)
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


@extending.unbox(_Instance)
def _lend(kind: _Instance, instance: Any, c: Any) -> Any:
    struct, failed, cleanups = c.context.make_helper(c.builder, kind), cgutils.false_bit, list[Callable[[], None]]()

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
            place = cgutils.alloca_once(c.builder, c.context.get_data_type(field))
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
            place = place or cgutils.alloca_once(builder, context.get_data_type(field))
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


@templates.infer_getattr
class _Attributes(templates.AttributeTemplate):
    key = _Instance

    def generic_resolve(self, kind: _Instance, name: str) -> Any:  # type: ignore[override]
        if name in kind.attributes:
            return kind.attributes[name]
        member = _MEMBERS[kind.code].get(name)
        if isinstance(member, property):
            return _dispatcher(member.fget).get_call_type(self.context, (kind,), {}).return_type
        if member is None:
            raise errors.TypingError(f"{name} is no number, array, generator, object or method of this object")

        class Method(templates.AbstractTemplate):
            key = _method_key(name)

            def generic(self, arguments: Any, keywords: Any) -> Any:
                return _dispatcher(member).get_call_type(self.context, (kind, *arguments), keywords).as_method()

        return types.BoundFunction(Method, kind)


def _call(context: Any, builder: Any, method: Any, signature: Any, arguments: Any) -> Any:
    call = context.get_function(_dispatcher(method), signature)
    context.add_linking_libs(getattr(call, "libs", ()))
    return call(builder, arguments)


@cache
def _method_key(name: str) -> Any:
    @extending.lower_builtin((_Instance, name), _Instance, types.VarArg(types.Any))
    def call_method(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(context, builder, _MEMBERS[signature.args[0].code][name], signature, arguments)

    return _Instance, name


@extending.lower_getattr_generic(_Instance)
def _get(context: Any, builder: Any, kind: _Instance, instance: Any, name: str) -> Any:
    if name not in kind.attributes:
        getter = _MEMBERS[kind.code][name].fget
        signature = _dispatcher(getter).get_call_type(context.typing_context, (kind,), {})
        return _call(context, builder, getter, signature, [instance])
    field, value = kind.attributes[name], getattr(context.make_helper(builder, kind, instance), f"field_{name}")
    if isinstance(field, _NUMBERS):
        return context.unpack_value(builder, field, value)
    if isinstance(field, types.Array | types.NumPyRandomGeneratorType):
        lent = context.make_helper(builder, field, value)
        lent.meminfo = cgutils.get_null_value(lent.meminfo.type)
        return lent._getvalue()
    return imputils.impl_ret_borrowed(context, builder, field, value)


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
        raise errors.TypingError(f"{name} began as {field}, and a compiled method cannot set it to this value")
