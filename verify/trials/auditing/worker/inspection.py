"""What the audit needs to know of a factory or a learner, in order to call it."""

# ruff: noqa: UP006, UP035, UP045
import gc
import inspect
import pickle
import random
import sys
from contextlib import suppress
from types import MethodType
from typing import Any, Dict, List, Optional

Facts = Dict[str, Any]


def factory_facts(factory: Any) -> Facts:
    return {
        "callable": callable(factory),
        "parameters": parameters_of(factory),
        "forwarded": _forwarded_parameters(factory),
        "classes": classes_of(factory),
        "numpy": "numpy" in sys.modules,
    }


def learner_facts(learner: Any) -> Facts:
    methods, attributes = {}, []
    for name in dir(learner):
        # Looked up without running a property, which may not work before the first round.
        member = inspect.getattr_static(learner, name, None)
        if inspect.ismemberdescriptor(member):  # A slot.
            member = getattr(learner, name, None)
        if not (callable(member) or isinstance(member, (staticmethod, classmethod))):
            attributes.append(name)
        elif not name.startswith("__"):
            methods[name] = _method_parameters(learner, name)
    return {"methods": methods, "attributes": attributes, "classes": classes_of(type(learner))}


def _method_parameters(learner: Any, name: str) -> Optional[List[Facts]]:
    """An override that takes only `*args` and `**kwargs` passes them on to the method that it overrides."""
    own = parameters_of(getattr(learner, name))
    if not own or any(not p["kind"].startswith("VAR_") for p in own):
        return own
    for base in type(learner).__mro__:
        if inspect.isfunction(vars(base).get(name)):
            inherited = parameters_of(MethodType(vars(base)[name], learner)) or []
            if not any(p["kind"].startswith("VAR_") for p in inherited):
                return inherited
    return own


def delegated_methods(learner: Any, names: List[str]) -> Facts:
    """Those that a wrapper passes on through `__getattr__`, which `dir` does not list."""
    hidden = [name for name in names if name not in dir(learner)]
    return {name: parameters_of(getattr(learner, name)) for name in hidden if callable(getattr(learner, name, None))}


def generator_states() -> Dict[Any, bytes]:
    """Of each generator of `random` and NumPy that is alive."""
    kinds = {random.Random, *(getattr(sys.modules.get("numpy.random"), x, None) for x in ("Generator", "RandomState"))}
    return {each: pickle.dumps(each) for each in gc.get_objects() if type(each) in kinds}


def parameters_of(function: Any) -> Optional[List[Facts]]:
    with suppress(TypeError, ValueError):
        return [
            {
                "name": p.name,
                "kind": p.kind.name,
                "required": p.default is p.empty and not p.kind.name.startswith("VAR_"),
                "default": p.default if p.default is None or type(p.default) in (bool, int, float) else "other",
                "annotation": "" if p.annotation is p.empty else inspect.formatannotation(p.annotation),
            }
            for p in _signature(function)
        ]
    return None


def _signature(function: Any) -> List[inspect.Parameter]:
    """Seen through a decorator that lacks `functools.wraps`, whose closure holds the function that it calls."""
    parameters = list(inspect.signature(function).parameters.values())
    if [p.kind.name for p in parameters] != ["VAR_POSITIONAL", "VAR_KEYWORD"]:
        return parameters
    wrapper = function.__init__ if inspect.isclass(function) else function
    cells = (cell.cell_contents for cell in getattr(wrapper, "__closure__", None) or ())
    inner = [each for each in cells if inspect.isfunction(each)]
    if len(inner) != 1:
        return parameters
    has_self = inspect.isclass(function) or inspect.ismethod(function)
    return list(inspect.signature(MethodType(inner[0], function) if has_self else inner[0]).parameters.values())


def _forwarded_parameters(factory: Any) -> Optional[List[Facts]]:
    """Of a class that only passes on `*args` or `**kwargs`: those of the first base that names any."""
    for base in getattr(factory, "__mro__", (object,))[:-1]:
        parameters = (parameters_of(vars(base)["__init__"]) or [])[1:] if "__init__" in vars(base) else None
        if parameters is not None and not any(p["kind"].startswith("VAR_") for p in parameters):
            return parameters
        if parameters and any(p["required"] for p in parameters):
            return parameters
    return None


def classes_of(kind: Any) -> List[str]:
    return [f"{base.__module__}.{base.__name__}" for base in getattr(kind, "__mro__", ())]
