"""From Python's arguments to a call of the library that shows its progress and stops on Ctrl-C."""

import ctypes
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from neckline._errors import InputError
from neckline._files import FilePath
from neckline._library import CColumn, CRequest, CSpecimen, Doubles, Handle, ProgressFunction, encoded

Columns: TypeAlias = Mapping[str, ArrayLike]
"""A specimen in memory: arrays by the headings that its table would have, such as "x [mm]" or "time [s]"."""
Specimen: TypeAlias = FilePath | Columns
Value: TypeAlias = FilePath | float
Setting: TypeAlias = "Value | bool | Iterable[Value] | Mapping[str, Setting] | None"
Progress: TypeAlias = Callable[[float], object]
"""Is called in the caller's thread with the share that is done. An exception from it stops the work."""


def toml_of(setting: object) -> str:
    if isinstance(setting, Mapping):
        pairs = (f"{toml_of(str(key))} = {toml_of(value)}" for key, value in setting.items() if value is not None)
        return f"{{{', '.join(pairs)}}}"
    if isinstance(setting, Iterable) and not isinstance(setting, str):
        return f"[{', '.join(map(toml_of, setting))}]"
    if isinstance(setting, os.PathLike):
        setting = Path(setting).absolute()
    return json.dumps(
        setting.item() if isinstance(setting, np.generic) else setting, ensure_ascii=False, default=str
    )


def flags_of(settings: Mapping[str, Setting]) -> Iterator[str]:
    for key, setting in settings.items():
        name = key.replace("_", "-")
        if setting is None:
            continue
        if key == "exclude" and isinstance(setting, Mapping):
            yield f"set=specimens = {toml_of({left: {'exclude': right} for left, right in setting.items()})}"
        elif key in ("exclude", "specimens", "certificate"):
            yield f"set={key} = {toml_of([setting] if isinstance(setting, str) else setting)}"
        elif isinstance(setting, bool):
            yield f"{name}={str(setting).lower()}"
        elif isinstance(setting, Mapping):
            yield from (f"{name}={left}={right}" for left, right in setting.items())
        else:
            for value in setting if isinstance(setting, Iterable) and not isinstance(setting, str) else [setting]:
                yield f"{name}={os.fspath(value) if isinstance(value, os.PathLike) else value}"


def specimen_of(name: str, columns: Columns, kept: list[Doubles]) -> CSpecimen:
    """The result points into arrays that are added to `kept`."""
    arrays = {
        heading: np.ascontiguousarray(np.ma.filled(np.ma.asarray(values, np.float64), np.nan))
        for heading, values in columns.items()
    }
    shape = max((array.shape for array in arrays.values()), key=len, default=())
    if len(shape) not in (2, 3):
        raise InputError(f"{name}: its arrays must be [stage, point] or [stage, row, column]")
    for heading, array in arrays.items():
        if array.shape not in (shape, shape[1:], shape[:1]):
            raise InputError(f'{name}: "{heading}" has the shape {array.shape}, which does not fit {shape}')
    kept += arrays.values()
    described = [CColumn(encoded(heading), array.ctypes.data, array.size) for heading, array in arrays.items()]
    height = shape[1] if len(shape) == 3 else 1
    return CSpecimen(encoded(name), shape[0], height, shape[-1], (CColumn * len(arrays))(*described), len(arrays))


class ProgressLine:
    """On standard error, in place. Short jobs show nothing."""

    def __init__(self) -> None:
        self._due = time.monotonic() + 1
        self._shown = ""

    def __call__(self, done: float) -> None:
        line = f"Evaluating: {100 * done:3.0f} %"
        if line != self._shown and time.monotonic() > self._due:
            self._shown = line
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown:
            print(f"\r{' ' * len(self._shown)}\r", end="", file=sys.stderr, flush=True)


def run(
    function: str,
    source: FilePath | Mapping[str, Columns],
    settings: Mapping[str, Setting],
    progress: Progress | None,
) -> Handle:
    done, stop = 0.0, False

    def hear(share: float, _data: object) -> bool:
        nonlocal done
        done = share
        return stop

    flags = [encoded(flag) for flag in flags_of(settings)]
    request = CRequest(
        settings=(ctypes.c_char_p * len(flags))(*flags), setting_count=len(flags), progress=ProgressFunction(hear)
    )
    kept: list[Doubles] = []
    if isinstance(source, Mapping):
        specimens = [specimen_of(name, columns, kept) for name, columns in source.items()]
        request.specimens, request.specimen_count = (CSpecimen * len(specimens))(*specimens), len(specimens)
    else:
        request.path = encoded(source)
        Path(source).stat()

    def work(_kept: object) -> Handle:
        return Handle("result", function, ctypes.byref(request))

    line = ProgressLine()
    show = progress or (None if settings.get("quiet") else line)
    # Python handles Ctrl-C only between its own instructions, so the caller's thread must not be in the library.
    with ThreadPoolExecutor(1) as worker:
        try:
            job = worker.submit(work, kept)
            while not job.done():
                wait([job], 0.1)
                if show:
                    show(done)
            return job.result()
        finally:
            stop = True
            line.clear()


def run_on_specimen(
    function: str, specimen: Specimen, settings: Mapping[str, Setting], progress: Progress | None
) -> Handle:
    return run(function, {"specimen": specimen} if isinstance(specimen, Mapping) else specimen, settings, progress)
