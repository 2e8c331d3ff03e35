"""Fails on an include that points against the order of the layers, and on code that would not travel."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BASE = {"engine/base"}
LIBRARIES = BASE | {"engine", "stats", "io", "nn"}
EVALUATION = ["forming/field", "forming/neck", "forming/specimen", "forming/methods", "forming/flc", "forming/part"]
FORMING = {*EVALUATION, "forming/sim", "forming/study", "forming/stages"}
# A file belongs to the first folder that it lies in.
MAY_USE = {
    "engine/base": set(),
    "engine": BASE,
    "stats": BASE,
    "io": BASE,
    "nn": BASE | {"engine", "io"},
    **{layer: LIBRARIES | set(EVALUATION[:index]) for index, layer in enumerate(EVALUATION)},
    "forming/sim": LIBRARIES | {"forming/field", "forming/neck"},
    "forming/study": LIBRARIES | {*EVALUATION, "forming/sim"},
    "forming/stages": LIBRARIES | set(EVALUATION),
    "apps/report": LIBRARIES | FORMING,
    "apps/job": LIBRARIES | set(EVALUATION) | {"apps/report"},
    "apps/api": LIBRARIES | set(EVALUATION) | {"apps/report", "apps/job"},
    "apps/cli": LIBRARIES | FORMING | {"apps/report", "apps/job"},
}

# Only for the folders of one system.
UNPORTABLE = (
    r"^#\s*(?:if|elif).*(?:_WIN32|_MSC_VER|__MINGW|__linux|__unix|__ELF__)|^#include <(?:windows.h|unistd.h|sys/)"
    r"|filesystem::(?:absolute|canonical|weakly_canonical|relative|proximate)\b|lexically_normal\("
)
# MinGW puts such an array into another section from file to file, and then cannot link them.
DEDUCED_ARRAY = r"^inline constexpr std::array (\w+)"


def layer_of(path):
    return next((layer for layer in MAY_USE if path.startswith(layer + "/")), None)


def main():
    faults, seen = [], 0
    for file in sorted(
        file for top in {layer.split("/")[0] for layer in MAY_USE} for file in (ROOT / top).rglob("*")
    ):
        if file.suffix not in (".h", ".cpp", ".cu"):
            continue
        name = file.relative_to(ROOT).as_posix()
        own = layer_of(name)
        if own is None:
            faults.append(f"{name}: lies in no layer")
            continue
        if file.parent.name not in ("linux", "windows"):
            found = re.findall(UNPORTABLE, file.read_text(), re.MULTILINE)
            faults += [f"{name}: {words} belongs in the platform's own files" for words in found]
        found = re.findall(DEDUCED_ARRAY, file.read_text(), re.MULTILINE)
        faults += [f"{name}: write {array} with std::to_array" for array in found]
        for included in re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE):
            seen += 1
            if layer_of(included) not in MAY_USE[own] | {own}:
                faults.append(f"{name}: {own} may not include {included}")
    print("\n".join(faults) or f"{seen} includes point the right way")
    return 1 if faults or seen == 0 else 0


if __name__ == "__main__":
    sys.exit(main())
