"""The commands that only write files. They run in the program, whose progress they show."""

import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from neckline._errors import Error, UsageError
from neckline._files import PROGRAM, FilePath
from neckline._library import with_keywords
from neckline._request import Setting, flags_of

USAGE_STATUS = 2


def run_program(command: str, inputs: FilePath | Iterable[FilePath], settings: Mapping[str, Setting]) -> Path:
    """Returns its output."""
    paths = inputs if isinstance(inputs, Iterable) and not isinstance(inputs, str) else [inputs]
    arguments = [*(f"--{flag}" for flag in flags_of(settings)), *(str(Path(path).absolute()) for path in paths)]
    lines = []
    # Through a pipe, since a notebook does not show what a child process prints.
    with subprocess.Popen(
        [PROGRAM, command, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as program:
        try:
            for line in program.stdout or ():
                lines.append(with_keywords(line.removeprefix("neckline: ")))
                print(lines[-1], end="", file=sys.stderr, flush=True)
        except KeyboardInterrupt:
            # A terminal's Ctrl-C has reached the program too, which may still be writing a checkpoint.
            try:
                program.communicate(timeout=5)
            except subprocess.TimeoutExpired:
                program.terminate()
            raise
    if program.returncode == USAGE_STATUS:
        raise UsageError(lines[-1].strip())
    if program.returncode:
        raise Error(lines[-1].strip() if lines else f"the program ended with status {program.returncode}")
    return Path(str(settings["output"]))


def simulate(output: FilePath, **settings: Setting) -> Path:
    """`neckline simulate`: writes a campaign of simulated tests, and returns its folder."""
    return run_program("simulate", [], dict(output=output, **settings))


def train(campaigns: FilePath | Iterable[FilePath], output: FilePath, **settings: Setting) -> Path:
    """`neckline train`: writes a model, and returns its file. After Ctrl-C, the same call resumes."""
    return run_program("train", campaigns, dict(output=output, **settings))


def crossval(campaigns: Iterable[FilePath], output: FilePath, **settings: Setting) -> Path:
    """`neckline crossval`: trains with one material left out at a time, and returns the folder of the scores."""
    return run_program("crossval", campaigns, dict(output=output, **settings))
