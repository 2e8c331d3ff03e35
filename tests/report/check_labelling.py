"""Labels a specimen in headless Chromium, by keys and mouse, and trains on the saved file.

Usage: check_labelling.py PROGRAM
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from browser import Browser, wait_until

NAME = '=<b>"a",b-1'


def give_name(browser, name):
    browser.drag("#rater", (0.5, 0.5), (0.5, 0.5))
    browser.value("byId('rater').select()")
    browser.call("Input.insertText", text=name)
    browser.press("Enter")
    assert browser.value("notebook?.rater") == name


def label(browser, page):
    browser.open(page)
    assert browser.value("document.querySelectorAll('canvas').length") == 3
    assert NAME in browser.text("#specimens") and browser.value("document.querySelector('b')") is None
    browser.press("1")
    assert "name" in browser.text("#message")
    give_name(browser, "Kim")

    picture = "document.querySelector('canvas').toDataURL()"
    early = browser.value(picture)
    browser.press("ArrowRight", "1", "ArrowRight", "ArrowRight", "ArrowRight", shift=True)
    browser.press("ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft", "2", "ArrowLeft", "3")
    assert "must begin after" in browser.text("#message")
    wait_until(lambda: browser.value(picture) != early)

    before = browser.value("byId('sections').innerHTML")
    browser.drag(".map", (0.3, 0.5), (0.7, 0.5))
    assert browser.value("byId('sections').innerHTML") != before
    (left, _), (right, _) = browser.value("viewer.section")
    assert abs((right - left) / browser.value("current.width") - 0.4) < 0.02

    # Closing the page asks first, and loses nothing. Another rater sees none of it.
    browser.open(page)
    assert browser.asked == 1
    give_name(browser, "Lee")
    assert browser.text("#saved").startswith("0 of 2")
    give_name(browser, "Kim")
    assert "not saved" in browser.text("#saved"), browser.text("#saved")
    browser.press(*["ArrowRight"] * 4, "3", shift=True)
    wait_until(lambda: browser.value("viewer.strains[0].filter(Number.isNaN).length") > 20)
    browser.press("s")


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)

        def run(arguments):
            return subprocess.run(
                [sys.argv[1], *arguments.split()], cwd=scratch, check=True, stdout=subprocess.PIPE, text=True
            ).stdout

        run(
            "simulate -o tests --widths 20 --repeats 2 --mesh 1.5 --spacing 1 --frame-rate 5 --stages 45 --raters 3"
        )
        (scratch / "tests/S020-1.nkseq").rename(scratch / f"tests/{NAME}.nkseq")
        run("stages label tests -o label.html")
        with Browser(folder) as browser:
            label(browser, scratch / "label.html")
            wait_until((scratch / "saved/Kim.csv").exists)
            assert (scratch / "saved/Kim.csv").read_text().endswith(",11,37,41\n")
            run("stages train tests --labels saved/Kim.csv --area single-24 -o forests.safetensors")

            (scratch / f"tests/{NAME}.nkseq").rename(scratch / "tests/S020-1.nkseq")
            run("stages crossval tests --quick --features homogeneity --areas single-24 -o out")
            browser.open(scratch / "out/report.html")
            for curve in ("diffuse", "local", "crack", "raters_diffuse", "raters_local", "raters_crack"):
                assert browser.value(f"document.querySelector('#diagram .{curve}').points.length") == 1, curve
            assert "simulated raters" in browser.text("#agreement h2")
            assert "Recall" in browser.text("#confusion") and "homogeneity" in browser.text("#ranking")
            assert "NaN" not in browser.value("document.querySelector('main').innerHTML")
            assert not browser.faults, browser.faults
    print("all hold")


if __name__ == "__main__":
    main()
