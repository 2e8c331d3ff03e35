"""neckline.h in ctypes, which releases the GIL for every call."""

import ctypes
import functools
import os
import re
import weakref
from ctypes import POINTER, c_char_p, c_double, c_float, c_int, c_int32, c_int64, c_size_t, c_void_p
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from neckline._errors import Error, InputError, UsageError
from neckline._files import LIBRARY

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
ProgressFunction = ctypes.CFUNCTYPE(c_int, c_double, c_void_p)


class CColumn(ctypes.Structure):
    _fields_ = (("heading", c_char_p), ("values", c_void_p), ("count", c_size_t))


class CSpecimen(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        *((name, c_size_t) for name in ("stages", "height", "width")),
        ("columns", POINTER(CColumn)),
        ("column_count", c_size_t),
    )


class CRequest(ctypes.Structure):
    _fields_ = (
        ("path", c_char_p),
        ("specimens", POINTER(CSpecimen)),
        ("specimen_count", c_size_t),
        ("settings", POINTER(c_char_p)),
        ("setting_count", c_size_t),
        ("progress", ProgressFunction),
        ("progress_data", c_void_p),
    )


class CArray(ctypes.Structure):
    _fields_ = (("values", POINTER(c_float)), ("axes", c_size_t), ("shape", c_size_t * 4))


class CState(ctypes.Structure):
    _fields_ = (
        ("stage", c_int64),
        ("neck_stage", c_int64),
        *((name, c_double) for name in ("onset_major", "onset_minor", "score", "major", "minor")),
        ("core", c_double * 3),
    )


class CGrid(ctypes.Structure):
    _fields_ = (
        ("width", c_int32),
        ("height", c_int32),
        *((name, c_double * 3) for name in ("origin", "step_x", "step_y")),
    )


@dataclass(frozen=True, eq=False)
class Grid:
    """Node [row, column] lies, undeformed and in the input's axes, at origin + column * step_x + row * step_y."""

    origin: Doubles
    step_x: Doubles
    step_y: Doubles


@functools.cache
def library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(LIBRARY))
    except OSError as error:
        raise Error(
            f"Neckline's library could not be loaded ({error}). Install the wheel that was built for this system"
        ) from error


def version() -> str:
    function = library().neckline_version
    function.restype = c_char_p
    return str(function().decode())


def call(name: str, *arguments: object) -> None:
    """Calls a function that returns a status, and raises what it reports."""
    message = ctypes.create_string_buffer(512)
    if status := library()[f"neckline_{name}"](*arguments, message):
        raise {1: UsageError, 2: InputError}.get(status, Error)(
            with_keywords(message.value.decode(errors="replace"))
        )


def with_keywords(message: str) -> str:
    """Spells the program's flags as Python's keywords."""
    return re.sub(r"(?<![^\s(`])--([a-z][a-z-]*)", lambda flag: flag[1].replace("-", "_"), message)


def encoded(text: str | os.PathLike[str]) -> bytes:
    if b"\0" in (result := os.fsencode(text)):
        raise UsageError(f"{text!r} holds a null character")
    return result


class Handle:
    """Owns one of the library's objects, and stands for it in a call."""

    def __init__(self, kind: str, opener: str, *arguments: object) -> None:
        self._as_parameter_ = c_void_p()
        call(opener, *arguments, ctypes.byref(self._as_parameter_))
        # At the interpreter's exit, other threads may still use it.
        weakref.finalize(self, library()[f"neckline_{kind}_close"], self._as_parameter_).atexit = False


def text_of(result: Handle, name: str) -> str:
    content = c_char_p()
    call("result_text", result, name.encode(), ctypes.byref(content))
    return (content.value or b"").decode(errors="replace")


def array_of(result: Handle, name: str) -> Floats:
    array = CArray()
    call("result_array", result, name.encode(), ctypes.byref(array))
    values = np.empty(array.shape[: array.axes], np.float32)
    ctypes.memmove(values.ctypes.data, array.values, values.nbytes)
    return values
