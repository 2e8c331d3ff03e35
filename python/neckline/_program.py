"""The commands that only write files. They run in the program, whose progress they show."""

import subprocess
import sys
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

from neckline._errors import Error, SpecimenWarning, UsageError
from neckline._files import PROGRAM, FilePath
from neckline._library import with_keywords
from neckline._request import Setting, flags_of

USAGE_STATUS, INCOMPLETE_STATUS = 2, 3
PREFIX = "neckline: "


def run_program(command: str, inputs: FilePath | Iterable[FilePath], settings: Mapping[str, Setting]) -> Path:
    """Returns its output."""
    paths = inputs if isinstance(inputs, Iterable) and not isinstance(inputs, str) else [inputs]
    arguments = [*(f"--{flag}" for flag in flags_of(settings)), *(str(Path(path).absolute()) for path in paths)]
    complaint = ""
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
                print(with_keywords(line), end="", file=sys.stderr, flush=True)
                # The further lines of a message are indented.
                if line.startswith(PREFIX):
                    complaint = line.removeprefix(PREFIX)
                elif line.startswith(" "):
                    complaint += line
        except KeyboardInterrupt:
            # A terminal's Ctrl-C has reached the program too, which may still be writing a checkpoint.
            try:
                program.communicate(timeout=5)
            except subprocess.TimeoutExpired:
                program.terminate()
            raise
    message = with_keywords(complaint.strip()) or f"the program ended with status {program.returncode}"
    if program.returncode == INCOMPLETE_STATUS:
        warnings.warn("some specimens have failed, and are named above", SpecimenWarning, stacklevel=3)
    elif program.returncode:
        raise (UsageError if program.returncode == USAGE_STATUS else Error)(message)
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
