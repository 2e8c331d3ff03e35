"""Prints the certificate of 30 specimens in headless Chromium, in both languages: check_certificate.py PROGRAM"""

import base64
import hashlib
import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from browser import Browser, wait_until

SETTINGS = """material = "HC420/780DP"
thickness = 1.2
punch_speed = 1
batch = "C-4711"
lubricant = "PTFE, grease and PVC"
operator = "K. Lindqvist"
smooth = true
[specimens.S030-2]
exclude = "the paint flaked off beside the neck, long before the crack"
[specimens.S060-1]
onset_stage = 80
last_stage = 98
[certificate]
lab = "Forming laboratory\\nExample Street 1, 12345 Example"
logo = "logo.svg"
customer = "Example Press Works"
report_number = "2027-0042"
date = 2027-01-05
rig = "Nakajima, 100 mm punch"
dic_system = "Stereo, 12 megapixels, 20 Hz"
temperature = 23
punch_diameter = 100
yield_strength = 480
tensile_strength = 810
elongation = 17.50
remarks = "The blanks were milled."
"""
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 3 1"><path d="M0 0h3v1H0z"/></svg>'


def history(geometry, repeat):
    """Strains evenly, and from 4.2 s on in a neck."""
    ratio = -0.45 + 0.13 * geometry
    limit = (0.25 + 0.3 * abs(ratio - 0.07)) * (1 + 0.02 * math.sin(3 * geometry + 2 * repeat))
    rows = ["time [s],major [true],minor [true]"]
    for time in (stage / 20 for stage in range(100)):
        even = limit * time / 4.2
        rows.append(f"{time},{even + 0.3 * max(time - 4.2, 0) ** 2:.5f},{ratio * even:.5f}")
    return "\n".join(rows)


def printed(browser, page):
    browser.call("Page.navigate", url=page.as_uri())
    wait_until(lambda: browser.value("document.readyState === 'complete' && location.href") == page.as_uri())
    return base64.b64decode(browser.call("Page.printToPDF", preferCSSPageSize=True)["data"])


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, Browser(scratch) as browser:
        folder = Path(scratch, "tests")
        folder.mkdir()
        for geometry in range(10):
            for repeat in (1, 2, 3):
                (folder / f"S{30 + 15 * geometry:03}-{repeat}.csv").write_text(history(geometry, repeat))
        (folder / "logo.svg").write_text(LOGO)
        counted = [file for file in sorted(folder.glob("*.csv")) if file.stem != "S030-2"]
        digests = "".join(f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.stem}\n" for file in counted)

        for language, words in (
            ("en", ["Rise of the strain rate", "Left out by hand", "23 °C", "milled"]),
            ("de", ["Auftraggeber", "1,2 mm", "17,50 %", "φ1"]),
        ):
            (folder / "campaign.toml").write_text(f'{SETTINGS}language = "{language}"\n')
            summary = subprocess.check_output([sys.argv[1], "flc", "tests", "-o", language], cwd=scratch, text=True)
            assert "logo" not in summary
            page = Path(scratch, language, "certificate.html")
            markup = page.read_text()
            words += [
                "2027-0042",
                "data:image/svg+xml",
                "<td>29</td>",
                hashlib.sha256(digests.encode()).hexdigest(),
            ]
            assert [word for word in words if word not in markup] == []
            assert len(re.findall(r"<td>S\d+-\d</td>", markup)) == 30
            pdf = printed(browser, page)
            sizes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
            assert [(round(float(x) * 25.4 / 72), round(float(y) * 25.4 / 72)) for x, y in sizes] == [
                (210, 297)
            ] * 2


if __name__ == "__main__":
    main()
