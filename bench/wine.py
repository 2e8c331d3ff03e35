"""Times the network on Linux and under Wine, turn about: wine.py TURNS [FLAGS OF `neckline bench`]"""

import json
import subprocess
import sys
from statistics import median

PROGRAMS = {"Linux": ["build/neckline"], "Wine": ["wine", "build-windows/neckline.exe"]}


def rates(program: list[str]) -> dict[str, float]:
    command = [*program, "bench", "--json", "--device", "cpu", "--width", "64", *sys.argv[2:]]
    figures = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return {key: value for key, value in figures.items() if key.endswith("_per_s")}


def main() -> None:
    turns = [{system: rates(program) for system, program in PROGRAMS.items()} for _ in range(int(sys.argv[1]))]
    for key in turns[0]["Linux"]:
        linux, wine = (median(turn[system][key] for turn in turns) for system in PROGRAMS)
        ratios = " ".join(f"{turn['Wine'][key] / turn['Linux'][key]:.2f}" for turn in turns)
        print(f"{key}: Linux {linux:.1f}, Wine {wine:.1f}, ratio {wine / linux:.2f} (by turn: {ratios})")


if __name__ == "__main__":
    main()
