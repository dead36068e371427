"""What sim/guests/python.c runs to reach _guests.py. It is a script, and is never imported.

In an interpreter that the program has started, it first makes the copy of this package that is
built into the program importable. So none needs installing, and the two are of one version.
"""
from __future__ import annotations

import ctypes
import importlib
import importlib.abc
import importlib.machinery
import itertools
import sys
import types
from typing import Sequence


class Asset(ctypes.Structure):
    """bl_asset_file"""
    _fields_ = [("path", ctypes.c_char_p), ("text", ctypes.c_char_p), ("size", ctypes.c_size_t)]


class Handshake(ctypes.Structure):
    _fields_ = [("assets", ctypes.POINTER(Asset)), ("is_embedded", ctypes.c_bool),
                ("descriptors", ctypes.c_void_p * 3), ("error", ctypes.c_char * 2048)]


class BuiltInPackage(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, sources: dict[str, bytes]) -> None:
        self._sources = sources

    def find_spec(self, name: str, path: Sequence[str] | None,
                  target: types.ModuleType | None = None) -> importlib.machinery.ModuleSpec | None:
        stem = "python/" + name.replace(".", "/")
        for file in f"{stem}/__init__.py", f"{stem}.py":
            if file in self._sources:
                return importlib.machinery.ModuleSpec(name, self, loader_state=file,
                                                      is_package=file != f"{stem}.py")
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        assert module.__spec__
        file = module.__spec__.loader_state
        exec(compile(self._sources[file], f"<{file}>", "exec", dont_inherit=True), vars(module))


def start(shared: Handshake) -> None:
    if "batchlab" not in sys.modules:
        assets = itertools.takewhile(lambda asset: asset.path,
                                     (shared.assets[n] for n in itertools.count()))
        sys.meta_path.insert(0, BuiltInPackage({each.path.decode(): each.text for each in assets}))
    try:
        guests = importlib.import_module("batchlab._guests")
        shared.descriptors[:] = guests.describe(shared.is_embedded)
    except Exception as cause:
        shared.error = f"Python could not start: {cause}".encode(errors="replace")[:2000]


if __name__ == "batchlab start":
    start(Handshake.from_address(globals()["HANDSHAKE"]))
