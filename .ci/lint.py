"""Runs clang-format on all C++, and clang-tidy on each file that has not passed as it is, or with --all on all."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from os import sched_getaffinity
from os.path import relpath
from pathlib import Path

# The digest of each file as it last passed. A clean clone has none, so there everything is linted.
PASSED = Path("build/linted.json")
# What only the build for Windows compiles, as one unit. It finds fmt and GoogleTest after its own headers.
WINDOWS_UNIT = "build/windows_unit.cpp"
WINDOWS_FLAGS = ["--", "--target=x86_64-w64-mingw32", "-std=c++20", "-I.", "-idirafter", "/usr/include"]


def all_files() -> list[str]:
    folders = ("apps", "bench", "engine", "forming", "io", "nn", "stats", "tests")
    return sorted(
        str(path)
        for folder in folders
        for path in Path(folder).rglob("*")
        if path.suffix in (".h", ".hpp", ".c", ".cpp", ".cu")
    )


def digest(file: str) -> str:
    """With the rules, so that a change to them counts as one to every file."""
    return sha256(b"".join(Path(name).read_bytes() for name in (file, ".clang-tidy", __file__))).hexdigest()


def units_covering(wanted: set[str], files: list[str]) -> dict[str, set[str]]:
    """Some of the build's translation units, which between them include each wanted file, and those files."""
    units = [entry["file"] for entry in json.loads(Path("build/compile_commands.json").read_text())]

    # clang-tidy 19 cannot read CUDA 13. The one .cu file only launches kernels, which are linted as host code.
    units = [unit for unit in units if not unit.endswith(".cu")]

    for_windows = [file for file in files if "/windows/" in file and file.endswith(".cpp")]
    Path(WINDOWS_UNIT).write_text("".join(f'#include "{Path(file).resolve()}"\n' for file in for_windows))
    units.append(WINDOWS_UNIT)

    includes = {
        relpath(file): set(map(relpath, re.findall(r'^#include "(.+)"', Path(file).read_text(), re.MULTILINE)))
        for file in files + units
    }

    def reach(file: str) -> set[str]:
        return {file}.union(*map(reach, includes.get(file, ())))

    holds = {unit: reach(relpath(unit)) & wanted for unit in units}
    chosen = {}
    while any(holds.values()):
        fullest = max(holds, key=lambda unit: len(holds[unit]))
        covered = chosen[fullest] = holds[fullest]
        holds = {unit: left - covered for unit, left in holds.items()}
    return chosen


def tidy(source: str) -> bool:
    # Warnings are the compiler's job. Kernels are linted for one instruction set; the others are the same text.
    extra = ["--extra-arg=-w", "--extra-arg=-DHWY_COMPILE_ONLY_STATIC"]
    command = ["clang-tidy-19", "-p", "build", "--config-file=.clang-tidy", "--quiet", *extra, source]
    if source == WINDOWS_UNIT:
        command += WINDOWS_FLAGS
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    files = all_files()
    formatted = subprocess.run(["clang-format-19", "--dry-run", "--Werror", *files], check=False).returncode == 0
    digests = {file: digest(file) for file in files}
    passed = json.loads(PASSED.read_text()) if PASSED.exists() and "--all" not in sys.argv else {}
    sources = units_covering({file for file in files if passed.get(file) != digests[file]}, files)
    with ThreadPoolExecutor(len(sched_getaffinity(0))) as pool:
        clean = list(pool.map(tidy, sources))
    for covered, is_clean in zip(sources.values(), clean, strict=True):
        passed |= {file: digests[file] if is_clean else "" for file in covered}
    PASSED.write_text(json.dumps(passed))
    print(f"clang-tidy found faults in {clean.count(False)} of {len(clean)} translation units")
    return 0 if formatted and all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
