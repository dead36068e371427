"""From `python:path=FILE.py,class=NAME,KEY=VALUE` to an instance of the user's class."""
from __future__ import annotations

import contextlib
import difflib
import inspect
import os
import sys
import types
from typing import Callable, Iterable, Mapping

from ._native import Error

_FLAGS = {"yes": True, "true": True, "on": True, "1": True,
          "no": False, "false": False, "off": False, "0": False}


def read_source(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as cause:
        raise Error(cause.strerror) from None


def run_afresh(path: str, source: bytes, leave: contextlib.ExitStack) -> types.ModuleType:
    """A new module of the file, so that its globals are one run's own."""
    folder, file = os.path.split(os.path.abspath(path))
    if folder not in sys.path:
        sys.path.append(folder)
    module = types.ModuleType("guest_" + os.path.splitext(file)[0])
    module.__file__ = path
    # Dataclasses and pickle look there. The file may serve another role, or a branch, meanwhile.
    while sys.modules.setdefault(module.__name__, module) is not module:
        module.__name__ += "_"
    name = module.__name__
    leave.callback(lambda: sys.modules.pop(name, None))
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def _unknown(kind: str, name: str, known: Iterable[str]) -> Error:
    names = list(known)
    near = difflib.get_close_matches(name, names, 1)
    return Error(f"unknown {kind} '{name}'; "
                 + (f"did you mean '{near[0]}'?" if near else
                    f"there is {', '.join(names) or 'none'}"))


def find_class(module: types.ModuleType, base: type, name: str | None) -> type:
    classes = {key: each for key, each in vars(module).items()
               if isinstance(each, type) and issubclass(each, base) and each is not base}
    if not classes:
        raise Error(f"it has no subclass of batchlab.{base.__name__}")
    if name is not None:
        if name not in classes:
            raise _unknown("class", name, classes)
        return classes[name]
    whole = [key for key in classes if not inspect.isabstract(classes[key])] or list(classes)
    own = [key for key in whole if classes[key].__module__ == module.__name__] or whole
    if len(own) > 1:
        raise Error(f"it has {', '.join(own)}; choose one, as in class={own[0]}")
    return classes[own[0]]


def _number(text: str) -> float:
    try:
        return int(text)
    except ValueError:
        return float(text)


def _number_or_text(text: str) -> float | str:
    try:
        return _number(text)
    except ValueError:
        return text


_READERS: dict[str, tuple[Callable[[str], object], str]] = {
    "bool": (lambda text: _FLAGS[text.lower()], "yes or no"),
    "int": (int, "a whole number"),
    "float": (float, "a number"),
    "number": (_number, "a number"),
    "str": (str, "a text"),
}


def _convert(parameter: inspect.Parameter, text: str) -> object:
    """By its annotation or else its default. A default of 1 does not rule out 0.5."""
    annotated = getattr(parameter.annotation, "__name__", str(parameter.annotation))
    implied = "number" if type(parameter.default) is int else type(parameter.default).__name__
    read, wanted = _READERS.get(annotated) or _READERS.get(implied) or (_number_or_text, "")
    try:
        return read(text)
    except (KeyError, ValueError):
        raise Error(f"{parameter.name}: '{text}' is not {wanted}") from None


def instantiate(chosen: type, settings: Mapping[str, str]) -> object:
    if inspect.isabstract(chosen):
        lacking = ", ".join(sorted(getattr(chosen, "__abstractmethods__")))
        raise Error(f"{chosen.__name__} has no method {lacking}")
    every = inspect.signature(chosen).parameters.values()
    named = {each.name: each for each in every
             if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)}
    any_other = next((each for each in every if each.kind == each.VAR_KEYWORD), None)
    arguments = {}
    for key, text in settings.items():
        name = key.replace("-", "_")
        parameter = named.get(name, any_other)
        if parameter is None:
            raise _unknown("parameter", key, named)
        arguments[name] = _convert(parameter, text)
    for name, parameter in named.items():
        if parameter.default is parameter.empty and name not in arguments:
            raise Error(f"{chosen.__name__} needs {name}; add {name}=...")
    return chosen(**arguments)
