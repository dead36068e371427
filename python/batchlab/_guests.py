"""The descriptors by which the library runs classes written in Python, on any of its threads.

No exception may cross into C, so each hook turns one into a bl_error. In the program, runs with
guests take turns: the interpreter's lock would let only one work anyway, and each then has `random`
to itself, so results do not depend on the number of threads.
"""
from __future__ import annotations

import contextlib
import copy
import ctypes
import functools
import itertools
import os
import random
import signal
import sys
import threading
import traceback
from ctypes import POINTER, c_bool, c_char_p, c_int64, c_size_t, c_void_p
from types import FrameType
from typing import Any, Callable, Iterator, NamedTuple

from ._advisers import Predictor, Selector, borrow
from ._hosted import HostedPolicy, HostedPredictor, HostedSelector
from ._loading import find_class, instantiate, read_source, run_afresh
from ._native import HEEDS_LIMITS, INTERRUPTED, Error, Message, lib
from ._policy import Policy

_FRAMES_SHOWN = 6


class _Guest(NamedTuple):
    hosted: Any
    leave: contextlib.ExitStack  # undoes all that was done for its sake


class _Process:
    """What all guests share."""
    is_program = False  # the interpreter is there for them alone
    turn = threading.RLock()
    guests: dict[int, _Guest] = {}  # by the number that the library has as their state
    numbers = itertools.count(1)
    is_under_way = False  # a guest that is still there has been called
    is_interrupted = False


def _explain(cause: BaseException) -> str:
    """As Python would, with only the user's own frames."""
    if isinstance(cause, KeyboardInterrupt) and not _Process.is_program:
        return INTERRUPTED
    frames = [(frame, line) for frame, line in traceback.walk_tb(cause.__traceback__)
              if frame.f_globals.get("__package__") != __package__]
    if isinstance(cause, Error) and not frames:
        return str(cause)
    places = traceback.StackSummary.extract(iter(frames[-_FRAMES_SHOWN:])).format()
    what = (str(cause) if isinstance(cause, Error)
            else "".join(traceback.format_exception_only(type(cause), cause)))
    return "\n".join([what.strip("\n")[:600], "".join(places)[-1100:]]).rstrip()


def _guard(work: Callable[..., Any], *arguments: Any) -> Any:
    """Returns what `work` does, or 0 after filling the bl_error that is the last argument."""
    try:
        return _attempt(work, arguments[:-1])
    except BaseException as cause:
        text = _explain(cause).replace("\0", " ").encode(errors="backslashreplace")
        Message.from_address(arguments[-1]).text = text[:ctypes.sizeof(Message) - 1]
        return 0


def _attempt(work: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    if _Process.is_interrupted:
        _Process.is_interrupted = False
        raise KeyboardInterrupt
    return work(*arguments)


def _on_ctrl_c(number: int, frame: FrameType | None) -> None:
    """One that comes while C is at work surfaces as a hook begins, where nothing could catch it."""
    if frame is None or frame.f_code is not _guard.__code__:
        raise KeyboardInterrupt
    _Process.is_interrupted = True


@contextlib.contextmanager
def _catching_ctrl_c() -> Iterator[None]:
    def replace(old: Any, new: Any) -> bool:
        is_ours = (threading.current_thread() is threading.main_thread()
                   and signal.getsignal(signal.SIGINT) is old)
        if is_ours:
            signal.signal(signal.SIGINT, new)
        return is_ours

    has_replaced = replace(signal.default_int_handler, _on_ctrl_c)
    yield
    if has_replaced:
        replace(_on_ctrl_c, signal.default_int_handler)
        _Process.is_interrupted = False


def _settle_in(leave: contextlib.ExitStack) -> None:
    if not _Process.is_program:
        leave.enter_context(_catching_ctrl_c())
        return
    leave.enter_context(_Process.turn)
    # Python would otherwise forget this thread, and its thread-local values, after each hook.
    leave.callback(ctypes.pythonapi.PyGILState_Release, ctypes.pythonapi.PyGILState_Ensure())
    leave.callback(sys.stderr.flush)


# A file that is edited meanwhile must not change the later runs of a study.
_read_once = functools.lru_cache(maxsize=None)(read_source)


def _make(base: type, settings: dict[str, str], seed: int, leave: contextlib.ExitStack) -> object:
    settings.pop("label", None)
    if "path" not in settings:
        original = borrow(settings["object"])
        if not isinstance(original, base):
            raise Error(f"{settings['object']} is not a batchlab.{base.__name__}")
        leave.callback(id, original)  # keeps it alive for the run's branches
        return copy.deepcopy(original)
    path = settings.pop("path")
    seeds = _Process.is_program and not _Process.is_under_way  # not again for a branch
    if seeds:
        random.seed(seed)
    source = _read_once(path) if _Process.is_program else read_source(path)
    module = run_afresh(path, source, leave)
    if _Process.is_program:
        leave.callback(vars(module).clear)  # closes its files, as the interpreter never ends
    if seeds and "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)
    return instantiate(find_class(module, base, settings.pop("class", None)), settings)


def _create(base: type, host: type, texts: Any, view: int) -> int:
    words = map(os.fsdecode, itertools.takewhile(lambda text: text is not None,
                                                 map(texts.__getitem__, itertools.count())))
    settings = {key.lower() if key.lower() in ("path", "class", "object", "label") else key: value
                for key, value in zip(words, words)}
    with contextlib.ExitStack() as leave:
        _settle_in(leave)
        hosted = host(_make(base, settings, lib.bl_view_seed(view), leave), view)
        leave.callback(hosted.destroy)
        number = next(_Process.numbers)
        _Process.guests[number] = _Guest(hosted, leave.pop_all())
    return number


def _destroy(number: int) -> None:
    leave = _Process.guests.pop(number).leave
    _Process.is_under_way &= bool(_Process.guests)
    leave.close()


def _call(name: str, number: int, *arguments: Any) -> bool:
    _Process.is_under_way = True
    getattr(_Process.guests[number].hosted, name)(*arguments)
    return True


def _hook(name: str, *between: Any) -> Any:
    """It takes a state and a view, then arguments of these types, and then an error."""
    signature = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p, *between, c_void_p)
    return signature(functools.partial(_guard, functools.partial(_call, name)))


def _lifetime(base: type, host: type) -> list[Any]:
    signature = ctypes.CFUNCTYPE(c_void_p, POINTER(c_char_p), c_void_p, c_void_p)
    return [signature(functools.partial(_guard, functools.partial(_create, base, host))),
            ctypes.CFUNCTYPE(None, c_void_p)(_destroy)]


def _descriptor(*fields: Any) -> ctypes.Structure:
    """A struct of a bl_component and then these values."""
    values = (c_char_p(b"python"), c_char_p(), c_void_p(), c_size_t(), c_void_p(), *fields)
    layout = [(f"field{number}", type(value)) for number, value in enumerate(values)]
    descriptor: ctypes.Structure = type("Descriptor", (ctypes.Structure,),
                                        {"_fields_": layout})(*values)
    return descriptor


# bl_policy, bl_predictor and bl_node_selector, in the order of bl_guest_role.
_DESCRIPTORS = (
    _descriptor(ctypes.c_int(0), *_lifetime(Policy, HostedPolicy), _hook("arrive", c_void_p),
                _hook("end", c_void_p, c_bool), _hook("schedule"), ctypes.c_uint32(HEEDS_LIMITS),
                _hook("cancel", c_void_p), c_void_p()),
    _descriptor(*_lifetime(Predictor, HostedPredictor), _hook("predict", c_void_p, c_void_p),
                _hook("correct", c_void_p, c_int64, c_void_p), _hook("learn", c_void_p, c_int64)),
    _descriptor(*_lifetime(Selector, HostedSelector),
                _hook("choose", c_void_p, c_int64, c_void_p, c_void_p)),
)


def describe(is_program: bool) -> list[int]:
    """Readies the interpreter for guests, and returns the addresses of the descriptors."""
    _Process.is_program = is_program
    if is_program:
        sys.stdout = sys.stderr  # the standard output is the result's
    return [ctypes.addressof(descriptor) for descriptor in _DESCRIPTORS]
