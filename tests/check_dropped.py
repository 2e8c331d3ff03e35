"""Gives the program a bare folder, with and without a terminal: check_dropped.py COMMAND..."""

import json
import os
import pty
import re
import select
import subprocess
import sys
import tarfile
import tempfile
import time
import tty
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = sys.argv[1:]
QUICK = ["--methods", "line_fit"]
UNDER_WINE = PROGRAM[0] == "wine"
# There it is alone on its console, as it is after a drop.
CLOSING = [("Press Enter to close", "")] if UNDER_WINE else []


def squeezed(text):
    """Without white space and escape codes, with which a console lays its lines out as it likes."""
    return re.sub(r"\x1b\[[?\d;]*\w|\s", "", text)


def at_terminal(arguments, dialogue):
    """Types each reply once its words have been shown. Gives the exit status and all that was shown."""
    pid, terminal = pty.fork()
    if pid == 0:
        if UNDER_WINE:
            # Its console does so only once it reads, which a quick reply comes before.
            tty.setraw(0)
        os.execvp(PROGRAM[0], [*PROGRAM, *arguments])
    shown, answered, waiting = b"", 0, dialogue + CLOSING
    try:
        while select.select([terminal], [], [], 120)[0]:
            part = os.read(terminal, 4096)
            shown += part
            seen = squeezed(shown.decode(errors="ignore"))
            if waiting and squeezed(waiting[0][0]) in seen[answered:]:
                answered = len(seen)
                os.write(terminal, waiting.pop(0)[1].encode() + b"\r")
        os.kill(pid, 9)
    except OSError:
        pass
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert not waiting, f"it never said {waiting[0][0]!r}:\n{shown.decode(errors='replace')}"
    return status, squeezed(shown.decode(errors="ignore"))


def in_a_script(*arguments):
    return subprocess.run([*PROGRAM, *arguments], input="1\n1\n1\n", capture_output=True, text=True, timeout=120)


def result_in(folder):
    return json.loads((Path(folder) / "result.json").read_text())


def reports_opened(count):
    log = Path("opened")
    for _ in range(300):
        if len(log.read_text().splitlines()) >= count:
            break
        time.sleep(0.1)
    return log.read_text().splitlines()


def main():
    browser = Path("xdg-open")
    browser.write_text(f'#!/bin/sh\necho "$1" >>"{Path.cwd()}/opened"\n')
    browser.chmod(0o755)
    Path("opened").touch()
    os.environ["PATH"] = f"{Path.cwd()}:{os.environ['PATH']}"
    if UNDER_WINE:
        # As on any Windows. Wine hands that kind to xdg-open.
        subprocess.run(["wine", "reg", "add", r"HKCR\.html", "/ve", "/d", "htmlfile", "/f"], check=True)
    campaign = Path("Prüf stand 试样")
    with tarfile.open(ROOT / "examples/dogbone.tar.xz") as archive:
        archive.extractall(campaign)
    specimen = (campaign / "dogbone").rename(campaign / "A-1")
    settings = campaign / "campaign.toml"
    notes = "\ufeff# Greased twice\r\n[specimens.A-1]\r\nkeep = true\r\n".encode()
    settings.write_bytes(notes)

    refused = in_a_script(campaign, *QUICK)
    assert refused.returncode == 1 and "--mm-per-px" in refused.stderr and not refused.stdout, refused
    alone = in_a_script(specimen, "--mm-per-px", "0.055", "--thickness", "1.2", *QUICK)
    assert alone.returncode == 0, alone
    assert result_in(specimen / "neckline-results")["provenance"]["command"].startswith("neckline onset ")
    assert in_a_script(campaign, specimen).returncode == 2

    scale, thickness, keep = "pixel on the sheet, in mm:", "of the sheet, in mm:", "for next time? [Y/n]"
    status, shown = at_terminal([campaign, *QUICK], [(scale, "")])
    assert status == 1 and squeezed("neckline: A-1: its lengths are in pixels") in shown, shown
    status, shown = at_terminal([campaign, "--thickness=1.2", "-o", "out", *QUICK], [(scale, "0.055"), (keep, "n")])
    assert status == 0 and settings.read_bytes() == notes, shown

    # A word, a number out of range, and one that leaves the points too far apart.
    wrong = [(scale, "groß"), (scale, "55"), (scale, "5.5")]
    status, shown = at_terminal([campaign, *QUICK], [*wrong, (scale, "0,055"), (thickness, "1.2 mm"), (keep, "")])
    assert status == 0 and "Prüfstand" in shown, shown
    assert settings.read_bytes() == notes[:3] + b"thickness = 1.2\nmm_per_px = 0.055\n" + notes[3:]
    answered = result_in(campaign / "neckline-results")
    assert answered["provenance"]["command"].startswith("neckline flc ") and not answered.get("left_out"), answered

    status, shown = at_terminal([campaign, *QUICK], [])
    assert status == 0, shown
    limits = [
        result_in(folder)["specimens"][0]["methods"]["line_fit"]["major"]
        for folder in (specimen / "neckline-results", "out", campaign / "neckline-results")
    ]
    assert limits == 3 * [answered["specimens"][0]["methods"]["line_fit"]["major"]], limits
    opened = reports_opened(3)
    assert len(opened) == 3 and all(name.endswith("report.html") for name in opened), opened


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        main()
