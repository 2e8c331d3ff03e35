"""Unpacks the archive for Windows and uses it under Wine, beside Linux: check_archive.py BUILD [CAMPAIGN]

`./run` has started Wine. Without a campaign, a small one is simulated.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv[1]).resolve()
CAMPAIGN = Path(sys.argv[2]).resolve() if sys.argv[2:] else None
TOOLS = "x86_64-w64-mingw32-"
TOLERANCE = 1e-4


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, f"{command}:\n{done.stdout}{done.stderr}"
    return done.stdout


def check_binary(file):
    headers = run(TOOLS + "objdump", "-p", file)
    needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)", headers)}
    assert "kernel32.dll" in needed and needed <= {
        "kernel32.dll",
        "msvcrt.dll",
        "shell32.dll",
        "advapi32.dll",
        "ole32.dll",
        "bcrypt.dll",
        "crypt32.dll",
    }, needed
    exported = re.findall(r"^\t\[ *\d+\] (\w+)$", headers, re.MULTILINE)
    assert all(name.startswith("neckline_") for name in exported), exported
    # Also for the instruction set that this machine may lack: an aligned move would crash on Windows' stack.
    code = run(TOOLS + "objdump", "-d", "--no-show-raw-insn", file)
    assert "%zmm" in code and "%ymm" in code, "a kernel is missing"
    assert not re.findall(r"\tvmov(?:ap[sd]|dqa\d*) .*(?:\(.*%[yz]mm|%[yz]mm.*\().*", code)


def compare(linux, windows):
    """Every method's verdict and limit, and that the same files were read and written."""
    results = [json.loads((Path(folder) / "result.json").read_text()) for folder in (linux, windows)]
    differences = []
    for wanted, got in zip(*(result["specimens"] for result in results), strict=True):
        assert (got["name"], got["sha256"]) == (wanted["name"], wanted["sha256"])
        assert wanted["methods"]["network"]["status"] != "invalid"
        for method, onset in wanted["methods"].items():
            other = got["methods"][method]
            assert other["status"] == onset["status"], (wanted["name"], method, onset, other)
            if onset["status"] == "necked":
                differences += [abs(other[strain] - onset[strain]) for strain in ("major", "minor")]
    assert differences and all(difference <= TOLERANCE for difference in differences), differences
    files = [{file.relative_to(folder) for file in Path(folder).rglob("*")} for folder in (linux, windows)]
    assert files[0] == files[1] and Path("report.html") in files[1], files
    print(f"{len(differences) // 2} limits differ from Linux's by at most {max(differences):.1e}")


def check_jobs(linux, windows):
    campaign = Path("Blech ä 钢")
    if CAMPAIGN:
        shutil.copytree(CAMPAIGN, campaign)
    else:
        run(*linux, "simulate", "-o", campaign, "--widths", "30,70,110", "--repeats", "1", "--mesh", "1.5")
    run(*linux, "flc", campaign, "-o", "linux-flc")
    run(*windows, campaign)
    results = campaign / "neckline-results"
    compare("linux-flc", results)
    assert (results / "certificate.html").read_text().rstrip().endswith("</html>")
    formats = re.search(r"--format \S*\{(.*?)\}", run(*windows, "export", "--help"))[1].split(",")
    cards = [name for name in formats if name not in ("npy", "png")]
    for name in cards:
        for system, program in ("linux", linux), ("windows", windows):
            run(*program, "export", results, "--format", name, "--fractures", "omit", "-o", f"{system}-{name}")
        assert Path(f"windows-{name}").read_bytes() == Path(f"linux-{name}").read_bytes(), name
    print(f"The same bytes as Linux's for {', '.join(cards)}")

    # On a share, over 260 characters deep, with its settings in the folder above it.
    deep = Path(150 * "a", 150 * "b")
    with tarfile.open(ROOT / "examples/dogbone.tar.xz") as archive:
        archive.extractall(deep)
    (deep / "campaign.toml").write_text("thickness = 1.2\nmm_per_px = 0.055\n")
    share = Path(os.environ["WINEPREFIX"], "dosdevices/unc/lab/dic")
    share.parent.mkdir(parents=True, exist_ok=True)
    share.unlink(missing_ok=True)
    share.symlink_to(Path.cwd())
    run(*linux, "onset", deep / "dogbone", "-o", "linux-onset")
    run(*windows, "\\".join([r"\\lab\dic", *deep.parts, "dogbone"]))
    compare("linux-onset", deep / "dogbone/neckline-results")


def check_library(home):
    model = home / "weights/network.safetensors"
    strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    link = ["-I", home / "include", home / "lib/neckline.lib", "-o", home / "follow.exe"]
    run(TOOLS + "gcc-posix", *strict, f'-DMODEL="{model}"', home / "examples/follow.c", *link)
    said = run("wine", home / "follow.exe")
    # The example's band appears at once in stage 60 and gains 0.005 a stage. It counts within 0.03.
    assert re.match(r"neck at stage 6[1-6], from a major strain of 0.2[3-7]", said), said


def main():
    [archive] = BUILD.glob("*windows*.zip")
    zipfile.ZipFile(archive).extractall("Prüf stand")
    [home] = Path("Prüf stand").resolve().iterdir()
    for name in ("README.md", "LICENSE", "docs/windows.md", "licences/libhdf5-dev.txt"):
        assert (home / name).stat().st_size > 0, name
    for name in ("neckline.exe", "neckline.dll"):
        check_binary(home / name)
    [wheel] = BUILD.glob("*-win_amd64.whl")
    for name in ("neckline.exe", "neckline.dll", "weights/network.safetensors"):
        assert zipfile.ZipFile(wheel).read(f"neckline/native/{name}") == (home / name).read_bytes(), name
    windows = ["wine", home / "neckline.exe"]
    check_jobs([BUILD / "neckline"], windows)
    check_library(home)
    run(sys.executable, ROOT / "tests/check_dropped.py", *windows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        main()
