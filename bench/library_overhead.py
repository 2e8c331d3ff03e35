"""Times one job through the program, the C interface and Python, turn about.

    python bench/library_overhead.py TURNS flc|onset INPUT [SETTING=VALUE ...]

It needs the installed package. All three write the same files, and the C interface is called without the package's
thread and progress function. Starting the interpreter and importing NumPy are not counted.
"""

import ctypes
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import neckline
from neckline._files import PROGRAM
from neckline._library import CRequest, Handle


def seconds_of(work: Callable[[], object]) -> tuple[float, float]:
    """On the wall, and of the processors."""

    def used() -> float:
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    wall, processors = time.perf_counter(), used()
    work()
    return time.perf_counter() - wall, used() - processors


def main() -> None:
    turns, command, path, *settings = sys.argv[1:]
    with tempfile.TemporaryDirectory() as output:
        settings += [f"output={output}", "device=cpu"]
        encoded = (ctypes.c_char_p * len(settings))(*map(os.fsencode, settings))
        request = CRequest(path=os.fsencode(path), settings=encoded, setting_count=len(settings))
        keywords = dict(setting.split("=", 1) for setting in settings)
        flags = [f"--{setting}" for setting in settings]
        ways: dict[str, Callable[[], object]] = {
            "program": lambda: subprocess.run([PROGRAM, command, path, "--quiet", *flags], check=True),
            "C": lambda: Handle("result", command, ctypes.byref(request)),
            "Python": lambda: getattr(neckline, command)(path, quiet=True, **keywords),
        }
        rounds = [{name: seconds_of(work) for name, work in ways.items()} for _ in range(int(turns))]
    for clock, title in enumerate(("wall", "processors")):
        medians = {name: statistics.median(times[name][clock] for times in rounds) for name in ways}
        shares = (
            f"{name} {value:.3f} s ({value / medians['program'] - 1:+.1%})" for name, value in medians.items()
        )
        print(f"{title}: {', '.join(shares)}")


if __name__ == "__main__":
    main()
