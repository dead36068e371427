"""The public C interface of include/batchlab/, as ctypes sees it."""
from __future__ import annotations

import ctypes
import os
import struct
import weakref
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int32, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any, Callable, NoReturn

SECOND = 1000
NEVER = (2**63 - 1) // 4
HEEDS_LIMITS = 1
SONAME = "libbatchlab.so.1"
INTERRUPTED = "interrupted by Ctrl-C"  # how the message of a guest ends, if it was

# bl_request, as far as `queue`.
REQUEST = struct.Struct("@N iiiIq qqqqq Q IiIII")


class Error(Exception):
    """Bad input or a wrong decision. The message says where, why and what to do."""


class Message(ctypes.Structure):
    """bl_error"""
    _fields_ = [("text", ctypes.c_char * 2048)]


class Slot(ctypes.Structure):
    """bl_slot"""
    _fields_ = [("start", c_int64), ("end", c_int64), ("placement", ctypes.c_uint32)]


class Step(ctypes.Structure):
    """batchlab_step"""
    _fields_ = [("size", c_size_t), ("view", c_void_p), ("now", c_int64), ("free_cores", c_int32),
                ("is_over", c_bool), ("arrived", POINTER(c_void_p)), ("arrived_count", c_size_t),
                ("ended", POINTER(ctypes.c_uint32)), ("ended_count", c_size_t),
                ("cancelled", POINTER(ctypes.c_uint32)), ("cancelled_count", c_size_t)]


class ForecastRow(ctypes.Structure):
    """batchlab_forecast"""
    _fields_ = [("size", c_size_t), ("index", ctypes.c_uint32), ("arrival", c_int64),
                ("start", c_int64), ("end", c_int64)]


JOB_TEXTS = ("id", "user", "account", "queue", "state")
JOB_REALS = ("submit", "start", "end", "wait", "limit", "bounded_slowdown", "utility",
             "utility_offered", "charge")
JOB_COUNTS = ("cores", "gpus", "memory")
JOB_ENERGY = ("energy_kwh", "energy_cost", "carbon_kg")


class JobRow(ctypes.Structure):
    """batchlab_job"""
    _fields_ = [("size", c_size_t), *((name, c_char_p) for name in JOB_TEXTS),
                *((name, c_double) for name in JOB_REALS),
                *((name, c_int64) for name in JOB_COUNTS),
                *((name, c_double) for name in JOB_ENERGY)]


# The type of each function's result, then those of its arguments.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "batchlab_version": (c_char_p,),
    "batchlab_scenario_new": (c_void_p, c_void_p),
    "batchlab_scenario_set": (c_bool, c_void_p, c_char_p, c_char_p, c_void_p),
    "batchlab_scenario_free": (None, c_void_p),
    "batchlab_workload_load": (c_void_p, c_void_p, c_void_p),
    "batchlab_workload_free": (None, c_void_p),
    "batchlab_workload_jobs": (c_size_t, c_void_p),
    "batchlab_workload_offset": (c_int64, c_void_p, c_size_t),
    "batchlab_branch_open": (c_void_p, c_void_p, ctypes.c_int, c_void_p),
    "batchlab_branch_free": (None, c_void_p),
    "batchlab_branch_view": (c_void_p, c_void_p),
    "batchlab_branch_request": (c_void_p, c_void_p, c_void_p),
    "batchlab_branch_step": (c_void_p, c_void_p, c_void_p),
    "batchlab_branch_play": (c_bool, c_void_p, c_char_p, c_void_p),
    "batchlab_branch_job": (c_void_p, c_void_p, c_size_t),
    "batchlab_run": (c_void_p, c_void_p, c_void_p, c_void_p),
    "batchlab_result_free": (None, c_void_p),
    "batchlab_result_json": (c_char_p, c_void_p),
    "batchlab_result_jobs": (c_size_t, c_void_p),
    "batchlab_result_job": (c_bool, c_void_p, c_size_t, c_size_t, c_void_p),
    "batchlab_simulation_open": (c_void_p, c_void_p, c_void_p, c_char_p, ctypes.c_uint32, c_void_p),
    "batchlab_simulation_free": (None, c_void_p),
    "batchlab_simulation_step": (c_void_p, c_void_p, c_void_p),
    "batchlab_simulation_result": (c_void_p, c_void_p, c_void_p),
    "bl_view_now": (c_int64, c_void_p),
    "bl_view_seed": (ctypes.c_uint64, c_void_p),
    "bl_view_disturbances": (ctypes.c_uint64, c_void_p),
    "bl_view_feature": (ctypes.c_uint32, c_void_p, c_char_p, c_void_p),
    "bl_view_feature_name": (c_char_p, c_void_p, c_size_t),
    "bl_view_text": (c_char_p, c_void_p, c_void_p, ctypes.c_uint32),
    "bl_view_number": (c_double, c_void_p, c_void_p, ctypes.c_uint32),
    "bl_view_plan": (c_void_p, c_void_p),
    "bl_view_cores": (c_int32, c_void_p),
    "bl_view_has_limits": (c_bool, c_void_p),
    "bl_view_has_cancellations": (c_bool, c_void_p),
    "bl_view_holder": (c_char_p, c_void_p, c_void_p),
    "bl_view_running": (c_void_p, c_void_p),
    "bl_view_next": (c_void_p, c_void_p),
    "bl_view_value": (c_double, c_void_p, c_void_p, c_int64),
    "bl_view_try_start": (c_bool, c_void_p, c_void_p),
    "bl_view_wake": (None, c_void_p, c_int64),
    "bl_plan_free_cores": (c_int32, c_void_p),
    "bl_plan_earliest": (c_int64, c_void_p, c_void_p, c_int64),
    "bl_plan_reserve": (c_bool, c_void_p, c_void_p, c_int64, c_void_p),
    "bl_plan_release": (None, c_void_p, c_void_p, c_void_p),
}


def _locate() -> str | None:
    if "__file__" not in globals():
        return None  # this is the copy in the program, which has the library's functions itself
    package = Path(__file__).resolve().parent
    nearby = (package / "libbatchlab.so", package.parent.parent / "build/libbatchlab.so")
    found = [str(path) for path in nearby if path.exists()]
    return os.environ.get("BATCHLAB_LIBRARY") or (found[0] if found else SONAME)


def _load() -> ctypes.CDLL:
    try:
        # Plug-ins are not linked to the library, so its symbols must be global.
        library = ctypes.CDLL(_locate(), ctypes.RTLD_GLOBAL)
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, arguments
    except (OSError, AttributeError) as cause:
        raise ImportError(f"cannot load batchlab's library: {cause}; run `make` in the checkout, "
                          "or set BATCHLAB_LIBRARY to the path of libbatchlab.so") from None
    return library


lib = _load()


def encode(text: str) -> bytes:
    if "\0" in text:
        raise Error(f"{text!r} holds a NUL character; remove it")
    return os.fsencode(text)


def decode(text: bytes | None) -> str:
    return (text or b"").decode(errors="backslashreplace")


def failure(message: Message) -> BaseException:
    text = decode(message.text)
    return KeyboardInterrupt() if text.endswith(INTERRUPTED) else Error(text)


def call(function: Callable[..., int | None], *arguments: object) -> int:
    """Calls a function whose last parameter is a bl_error, and raises that if it fails."""
    message = Message()
    outcome = function(*arguments, ctypes.byref(message))
    if not outcome:
        raise failure(message)
    return outcome


class Handle:
    """Owns a C object: frees it with the last reference, and before the one that it borrows."""

    def __init__(self, address: int, free: Callable[[int], None],
                 borrowed: Handle | None = None) -> None:
        self._as_parameter_ = c_void_p(address)
        weakref.finalize(self, lambda kept: free(address), borrowed).atexit = False

    def __reduce__(self) -> NoReturn:
        raise TypeError("batchlab's objects cannot be copied or pickled; their rows can")
