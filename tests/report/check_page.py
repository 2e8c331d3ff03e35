"""Works a report in headless Chromium, and evaluates with the settings that it saves: check_page.py PROGRAM"""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from browser import Browser, wait_until

NAMES = ["<img src=x onerror=alert(1)>-1", "<!--<script>@DATA@-1", "=1+1-1"]
SETTINGS = """
operator = '</script><b>Kim'
[certificate]
customer = "Müller \\"Press\\" <b>"
[specimens.'=1+1-1']
onset_stage = 70
"""


def decide(browser, ends):
    """By mouse and keys: leaves out the second specimen, and changes the first one's onset and sections."""

    def click(selector):
        browser.value(f"document.querySelector('{selector}').scrollIntoView({{block: 'center'}})")
        browser.drag(selector, (0.5, 0.5), (0.5, 0.5))

    assert browser.value("byId('changes').hidden")
    click("nav a:nth-of-type(2)")
    click("#specimen-1 [name=reason]")
    browser.call("Input.insertText", text='a "scratch"')
    click("nav a")
    click("#specimen-0 [name=onset_stage] + button")
    places = browser.value(
        "[...byId('specimen-0').querySelectorAll('.handle rect')].map((r) => r.getBoundingClientRect().toJSON())"
    )
    widths_per_mm = (places[3]["x"] - places[0]["x"]) / (ends[3] - ends[0]) / places[3]["width"]
    click("#specimen-0 .handle:last-child rect")
    browser.drag("#specimen-0 .handle:last-child rect", (0.5, 0.5), (0.5 + 3 * widths_per_mm, 0.5))
    click("#specimen-0 .sections button")
    browser.value("document.querySelector('#specimen-0 [name=use]').focus()")
    browser.call("Input.dispatchKeyEvent", type="char", text="d")
    click("#changes button")


def copied(browser, button):
    """What a click on that button puts on the clipboard: the rows as text, and the markup."""
    browser.value("""addEventListener("copy", ({clipboardData: data}) => {
        window.seen = ["text/plain", "text/html"].map((type) => data.getData(type));
    })""")
    browser.value(f"document.querySelector('{button}').scrollIntoView({{block: 'center'}})")
    browser.drag(button, (0.5, 0.5), (0.5, 0.5))
    lines, markup = browser.value("seen")
    return [line.split("\t") for line in lines.split("\n")], markup


def check_copying(browser, result):
    rows, markup = copied(browser, "#limits .copy button")
    assert sorted(row[0] for row in rows[1:]) == sorted([*NAMES[:2], "'" + NAMES[2]])
    assert "<img" not in markup
    assert rows[1][1] == f"{result['specimens'][0]['methods']['network']['major']:.3f}"
    rows, _ = copied(browser, "#curve .copy button + button")
    point = result["curves"]["network"][0]
    assert rows[1][2:5] == [f"{point[strain]:.3f}".replace(".", ",") for strain in ("major", "minor")] + [""]
    assert rows[1][3].startswith("-")


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:

        def run(*arguments):
            subprocess.run([sys.argv[1], *arguments], cwd=scratch, check=True, stdout=subprocess.PIPE)

        few = ["--widths", "20,30,40", "--repeats", "1", "--frame-rate", "15", "--stages", "90"]
        run("simulate", "-o", "tests", *few)
        for file, name in zip(sorted(Path(scratch, "tests").glob("*.nkseq")), NAMES, strict=True):
            file.rename(file.with_name(f"{name}.nkseq"))
        settings = Path(scratch, "tests/campaign.toml")
        settings.write_text(settings.read_text() + SETTINGS)
        Path(scratch, "other.csv").write_text("minor [true],major [true]\n-0.5,0.8\n0,0.3\n")

        def evaluate(*flags):
            run("flc", "tests", "-o", "out", *flags)
            return json.loads(Path(scratch, "out/result.json").read_text())

        before = evaluate("--compare", "other.csv")
        assert "<b>" not in Path(scratch, "out/certificate.html").read_text()
        download = Path(scratch, "saved/campaign.toml")
        with Browser(scratch) as browser:
            # What a browser's own bars leave of a laptop's 1366 x 768.
            browser.call(
                "Emulation.setDeviceMetricsOverride", width=1366, height=640, deviceScaleFactor=1, mobile=False
            )
            browser.open(Path(scratch, "out/report.html"))
            faults = browser.value(Path(__file__).with_name("checks.js").read_text())
            assert faults == [], faults
            check_copying(browser, before)
            shown = browser.value("views[0].stages[document.querySelector('.slider input').value]")
            decide(browser, before["specimens"][0]["methods"]["iso"]["sections"][2]["windows_mm"])
            wait_until(download.exists)
            assert not browser.faults, browser.faults

        earlier, saved = tomllib.loads(settings.read_text()), tomllib.loads(download.read_text())
        assert {**saved, "specimens": None} == {**earlier, "specimens": None}
        download.replace(settings)
        after = evaluate("--methods", "line_fit,iso")

    assert after["excluded"] == [{"name": before["specimens"][1]["name"], "reason": 'a "scratch"'}]
    assert len(after["curves"]["line_fit"]) == 2
    old, new = (result["specimens"][0]["methods"]["iso"] for result in (before, after))
    wanted = old["sections"][2]["windows_mm"]
    wanted[3] += 3
    assert new["sections"][2]["windows_mm"] == wanted
    assert new["sections"][0]["reason"] == "dropped by hand"
    assert abs(new["sections"][2]["limit"] - old["sections"][2]["limit"]) > 1e-4
    assert after["specimens"][0]["methods"]["line_fit"]["stage"] == shown
    assert after["specimens"][1]["methods"]["line_fit"]["stage"] == 70


if __name__ == "__main__":
    main()
